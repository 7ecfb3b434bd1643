# `super()`, decorators on methods, enums, dataclasses and named tuples.

# %% super() where the base's name means something else by then
class Base:
    def who(self):
        return 'first'
class Child(Base):
    def who(self, Base=None):
        return 'child of ' + super().who()
first = Child()
class Base:
    def who(self):
        return 'second'
class Child(Base):
    def who(this):
        return [super().who() for _ in 'a']
print(first.who(), Child().who())

# %% super() in mixins, class methods and properties
class Root:
    def __init__(self, **rest):
        super().__init__(**rest)
        self.log = ['root']
    @classmethod
    def make(cls):
        return cls.__name__
    @property
    def size(self):
        return 1
    @staticmethod
    def plain():
        return 'plain'
class Loud:
    def __init__(self, **rest):
        super().__init__(**rest)
        self.log.append('loud')
class Both(Loud, Root):
    @classmethod
    def make(cls):
        return 'both ' + super().make()
    @property
    def size(self):
        return super().size + 1
    def again(self):
        return super().plain(), super(Loud, self).size
class Last(Both):
    pass
print(Last().log, Last.make(), Last().make(), Last().size, Last().again())

# %% super() in a class that a function makes
def extend(base):
    class Extended(base):
        def name(self):
            return 'more ' + super().name()
    return Extended
class A:
    def name(self):
        return 'a'
print(extend(extend(A))().name())

# %% a property whose name others have too
from collections import namedtuple
class Box:
    @property
    def size(self):
        print('read')
        return 3
    @property
    def count(self):
        return lambda item: 'mine'
class Bag:
    size = 5
Pair = namedtuple('Pair', 'size')
def total(things):
    return sum(thing.size for thing in things)
def times(thing):
    return thing.count('a')
print(total([Box(), Bag(), Pair(1)]), times(Box()), times('aa'), f'{Box().size=}')

# %% an annotation that is wrong
class Box:
    @property
    def name(self):
        return 'box'
    def __len__(self):
        return 0
class Tag:
    name = 'tag'
def label(thing: Box, items: list) -> str:
    return thing.name + ('+' if items else '-')
print(label(Tag(), Box()), label(Box(), [1]))

# %% a setter is called once, after the value, wherever the attribute is assigned
class Cell:
    def __init__(self):
        self._items = []
    @property
    def items(self):
        print('get')
        return self._items
    @items.setter
    def items(self, value):
        print('set', value)
        self._items = value
    @items.deleter
    def items(self):
        print('delete')
    def set_items(self):
        return 'mine'
def pick():
    print('pick')
    return cell
def value():
    print('value')
    return [1]
cell = Cell()
pick().items = value()
held = cell.items
pick().items += [2]
other = cell.items, pick().items = [3], [4]
for cell.items in [[5]]:
    pass
del cell.items
print(held, cell.set_items())

# %% a simple setter
class Dial:
    @property
    def level(self):
        return self._level
    @level.setter
    def level(self, value):
        self._level = min(value, 9)
    def set_level(self):
        return 'mine'
dial = Dial()
dial.level = 4
dial.level *= 1 + 2
print(dial.level, dial.set_level())

# %% a property with no setter, one read by name, and one that a subclass replaces
class A:
    @property
    def v(self):
        return 1
    w = property(lambda self: 2, lambda self, value: print('set', value))
class B(A):
    v = 7
a = A()
try:
    a.v = 2
except AttributeError as error:
    print(error)
a.w = 3
print([getattr(a, name) for name in ['v', 'w']], B().v, A.v.fget(a), hasattr(a, 'v'))

# %% a cached property can be set and cleared
from functools import cached_property
class Report:
    @cached_property
    def total(self):
        print('adding')
        return 3
report = Report()
print(report.total, report.total)
report.total = 9
print(report.total)
del report.total
print(report.total)

# %% a property in a pattern, left: reads `size` by its name
class Box:
    @property
    def size(self):
        return 3
match Box():
    case Box(size=3):
        print('three')

# %% class methods and static methods as values
class Shape:
    @classmethod
    def make(cls, *sizes):
        return cls.__name__, sizes
    @staticmethod
    def area(n):
        return n * n
    @staticmethod
    def check(self):
        return self
class Square(Shape):
    pass
def build(maker):
    return maker.make(1), maker.area(2), maker.check([])
print(list(map(Square.make, [1])), build(Square), build(Shape()), sorted([2, -1], key=Square().area))

# %% stacked decorators on methods
def noted(label):
    print('noting', label)
    return lambda function: lambda *args: (label, function(*args))
class A:
    @classmethod
    @noted('a')
    def make(cls):
        return cls.__name__
    @noted(
        'b'  # the outer one
    )
    @noted('c')
    def use(self): return 1
print(A.make(), A().use())

# %% abstract classes
from abc import ABCMeta, abstractmethod
import abc
class Store(metaclass=ABCMeta):
    @abstractmethod
    def load(self):
        return 'base'
    @property
    @abstractmethod
    def name(self): ...
class Half(Store):
    def load(self):
        return super().load()
class Whole(Half):
    name = 'whole'
class Quiet(abc.ABC):
    @abc.abstractmethod
    def nothing(self): pass
for kind in [Store, Half, Whole]:
    try:
        print(kind().load(), kind().name)
    except TypeError as error:
        print(error)
print(Quiet.nothing(None))

# %% private names
class A:
    def __init__(self):
        self.__v = 'a'
    def peek(self, other):
        return getattr(other, '__v', None), self.__v
class B:
    def __init__(self):
        self.__v = 'b'
class C(A, B):
    def __init__(self):
        A.__init__(self)
        B.__init__(self)
print(C().peek(B()), vars(C()))

# %% classes are printed as on CPython
from enum import Enum
class A:
    pass
class B(A):
    pass
class Colour(Enum):
    RED = 1
def local():
    class C(B):
        pass
    return C
for value in [B(), 1, local()()]:
    print(type(value), f'{value.__class__}', '%s' % type(value))
print(B.__mro__, Colour, B.__module__, local().__qualname__)

# %% an enum through aliases and parameters
import copy
from enum import Enum, auto, unique
@unique
class Planet(Enum):
    EARTH = 5.9, 6
    MARS = 0.6, 3
    def __init__(self, mass, radius):
        self.mass = mass
    @property
    def heavy(self):
        return self.mass > 1
    @classmethod
    def names(cls):
        return [each.name for each in cls]
    @classmethod
    def _missing_(cls, value):
        return cls.MARS
def listed(things):
    return [thing for thing in things], len(things)
Alias = Planet
Animal = Enum('Animal', 'ANT BEE')
print(listed(Alias), listed('ab'), Planet.names(), Planet.EARTH.heavy, Planet(0), Alias['MARS'], Planet.MARS in Planet)
print(copy.deepcopy([Planet.EARTH])[0] is Planet.EARTH, list(Animal), Animal(2))

# %% enums that are strings and numbers
import json
from enum import Enum, Flag, IntEnum, StrEnum, auto
class Status(str, Enum):
    OPEN = 'open'
class Mode(StrEnum):
    FAST = auto()
class Level(IntEnum):
    OFF = 0
    HIGH = 5
class Right(Flag):
    READ = auto()
    WRITE = auto()
    ALL = READ | WRITE
print(json.dumps({'s': Status.OPEN, Mode.FAST: [Level.HIGH]}), Status.OPEN.upper(), '-'.join([Mode.FAST, 'x']))
print(isinstance(Status.OPEN, str), bool(Level.OFF), Level.HIGH // 2, f'{Level.HIGH:03} {Status.OPEN} {Mode.FAST:>6}', repr(Status.OPEN))
print({'open': 1}[Status.OPEN], [0] * Level.HIGH, sorted(Level, reverse=True), Level(5) is Level.HIGH, 1 < Level.HIGH)
print(Right.READ | Right.WRITE, list(Right), Right.READ in Right.ALL, bool(Right.READ & Right.WRITE), ~Right.READ)

# %% a dataclass's inherited default is worked out once
from dataclasses import dataclass, field
def make():
    print('make')
    return (1,)
@dataclass
class A:
    x: tuple = make()
    y: list = field(default_factory=list)
    z: int = 0
@dataclass
class B(A):
    w: int = 4
    y: str = 'mine'
print(B(), B((2,), 'a', 3, 4), B().x is A().x)

# %% a dataclass's options
from dataclasses import KW_ONLY, InitVar, dataclass, field, replace
@dataclass(frozen=True, order=True)
class Job:
    rank: int
    type: str = field(default='t', compare=False)
    tags: list = field(default_factory=list, kw_only=True, compare=False)
    made: int = field(init=False, default=7, repr=False)
@dataclass
class Scaled:
    size: int
    factor: InitVar[int] = 2
    _: KW_ONLY
    unit: str
    def __post_init__(self, factor):
        self.size *= factor
@dataclass(kw_only=True)
class Base:
    name: str = 'n'
@dataclass
class Child(Base):
    age: int
print(Job(1, tags=None), Job(2) > Job(1, 'z'), len({Job(1), Job(1, 'b')}), Job(1).made, replace(Job(1), rank=3))
print(Scaled(3, unit='m'), Scaled(3, 10, unit='m'), Child(4, name='x'))

# %% named tuples with methods
import json
from collections import namedtuple
from typing import NamedTuple
class Span(NamedTuple):
    start: int
    end: int = 9
    @property
    def width(self):
        return self.end - self.start
class Point(namedtuple('Point', 'x y')):
    def __str__(self):
        return 'point'
span = Span(1)
print(span, span.width, len(span), isinstance(span, tuple), span < (2, 0), span + (0,), '%s-%s' % span, json.dumps(span))
print(Point(1, 2), [Point(1, 2)], Point._make([3, 4])._replace(x=0)._asdict(), Point._fields, {(1, 2): 'a'}[Point(1, 2)])

# %% a protocol that isinstance asks about, and abstract bases
from collections.abc import Iterable, Mapping, Sequence, Sized
from numbers import Number
from typing import NewType, Protocol, runtime_checkable
@runtime_checkable
class Closes(Protocol):
    def close(self): ...
class Door:
    def close(self):
        pass
class Row(Mapping):
    def __getitem__(self, key):
        return {'a': 1}[key]
    def __iter__(self):
        return iter('a')
    def __len__(self):
        return 1
Name = NewType('Name', str)
print([isinstance(each, Closes) for each in (Door(), 1)], dict(Row()), Row().get('z'), list(Row().items()), Name(3))
print([[isinstance(each, kind) for kind in (Iterable, Mapping, Sequence, Sized, Number)] for each in (Row(), 'a', {1}, 2.5)])

# %% a subclass of set, and sequences and iterators of one's own
from collections.abc import Callable, Iterator, MutableSequence
from numbers import Integral
class Tags(set):
    def label(self):
        return ','.join(sorted(self))
class Log(MutableSequence):
    def __init__(self): self.items = []
    def __getitem__(self, at): return self.items[at]
    def __setitem__(self, at, value): self.items[at] = value
    def __delitem__(self, at): del self.items[at]
    def __len__(self): return len(self.items)
    def insert(self, at, value):
        print('insert', at, value)
        self.items.insert(at, value)
tags, log = Tags('ab'), Log()
tags.add('c')
log.extend('xyz')
log.reverse()
log.remove('y')
print(tags.label(), sorted(tags - {'a'}), {'a'} <= tags, isinstance(tags, set), list(log), log.pop(), 'z' in log)
print([[isinstance(value, kind) for kind in (Callable, Iterator, Integral)] for value in (len, iter([]), [], True, 1.5)])

# %% an enum that is looked into through a parameter
from enum import Enum
class Size(Enum):
    S = 1
def pick(table, name):
    return table[name]
print(pick(Size, 'S'), pick({'S': 0}, 'S'))

# %% singledispatch, and the types of functions
import operator, sys, timeit, types
from functools import singledispatch
@singledispatch
def show(value):
    return 'thing'
@show.register(int)
def _(value):
    return 'number'
def count():
    yield 1
sys.setrecursionlimit(2000)
table = {'a': [1]}
operator.setitem(table, 'b', operator.iadd(table['a'], [2]))
print(show(True), show('x'), table, operator.methodcaller('split', ',', maxsplit=1)('a,b,c'), timeit.default_timer() > 0)
print(isinstance(count, types.FunctionType), isinstance(count(), types.GeneratorType), types.MethodType(show, 3)())
