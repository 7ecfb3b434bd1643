# Programs that CPython runs and Monty does not, as they are. Each starts at a marker, and prints what it finds.

# %% properties, static and class methods
class Temperature:
    count = 0

    def __init__(self, celsius):
        self.celsius = celsius  # goes through the setter

    @property
    def celsius(self):
        return self._celsius

    @celsius.setter
    def celsius(self, value):
        if value < -273.15:
            raise ValueError('too cold')
        self._celsius = value

    @property
    def name(self):
        return f'{self.celsius} C'

    @staticmethod
    def to_f(celsius):
        return celsius * 9 / 5 + 32

    @classmethod
    def from_f(cls, f):
        cls.count += 1
        return cls((f - 32) * 5 / 9)


class Indoor(Temperature):
    pass


class Room:
    def __init__(self):
        self.name = 'hall'
        self.celsius = 1


t = Indoor.from_f(212)
t.celsius += 1
for each in [t, Room()]:
    each.celsius = 5
    print(each.name, each.celsius)
for each in [t, Temperature(0)]:
    print(each.to_f(10), type(each.from_f(50)).__name__)
print(f'{t.celsius=}', Indoor.count, Temperature.count, getattr(t, 'celsius'), hasattr(t, 'celsius'))
try:
    t.celsius = -300
except ValueError as error:
    print(error)

# %% a cached property, and a decorator of one's own
import functools
from functools import cached_property


def logged(function):
    @functools.wraps(function)
    def wrapper(*args):
        print('calling', function.__name__)
        return function(*args)

    return wrapper


class Report:
    @cached_property
    def total(self):
        print('adding')
        return 3

    @logged
    def double(self, n):
        return 2 * n


@logged
@logged
def greet():
    return 'hi'


report = Report()
print(report.total, report.total, report.double(4), greet(), greet.__name__)

# %% super(), also in a diamond, and abstract classes
from abc import ABC, abstractmethod


class Shape(ABC):
    def __init__(self, name):
        super().__init__()
        self.name = name

    @abstractmethod
    def area(self): ...

    def describe(self):
        return [self.name]


class Red(Shape):
    def describe(self):
        return ['red'] + super().describe()


class Big(Shape):
    def describe(self):
        return ['big'] + super().describe()


class Square(Red, Big):
    def __init__(self):
        super().__init__('square')

    def area(self):
        return 4


print(Square().describe(), Square().area())
try:
    Shape('x')
except TypeError as error:
    print(error)

# %% __len__, __bool__, __ne__ and __reversed__
class Stack:
    def __init__(self, *items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __reversed__(self):
        return iter(self.items[::-1])

    def __ne__(self, other):
        return 'unlike'


def drain(stack):
    while stack:
        stack.items.pop() if isinstance(stack, Stack) else stack.pop()
    return len(stack)


stacks = [Stack()]
print(any(stacks), all([Stack(1), Stack()]), any(stack for stack in stacks))
for each in [Stack(1, 2), [1], Stack()]:
    print(len(each), list(reversed(each)), bool(each), each != 1, 'full' if each else 'empty', drain(each))

# %% exception classes
class BankError(Exception):
    """Anything that the bank refuses."""


class Overdrawn(BankError):
    def __init__(self, short):
        super().__init__(f'{short} short')
        self.short = short


class BadAccount(KeyError):
    pass


def withdraw(amount):
    if amount > 10:
        raise Overdrawn(amount - 10)
    if amount < 0:
        raise BadAccount('minus')
    if amount == 0:
        raise BankError
    if amount == 1:
        raise EOFError('ended')
    if amount == 2:
        raise ConnectionError('down')
    if amount == 3:
        raise BufferError('full')
    return 1 / (amount - 5)


for amount in [20, -1, 0, 1, 2, 3, 5, 6]:
    try:
        try:
            print(withdraw(amount))
        except Overdrawn as error:
            print('overdrawn', error.short, error)
            raise
        except KeyError as error:
            print('key', error)
        except IOError as error:
            print('io', error)
    except (BankError, ZeroDivisionError) as error:
        print(type(error).__name__, repr(error), error.args)
    except Exception as error:
        print('other', type(error).__name__)

try:
    sorted([20], key=withdraw)
except Overdrawn as error:
    print('through a builtin', error.short)


def attempt(amount, expected):
    try:
        return withdraw(amount)
    except expected as error:
        return error


print([isinstance(attempt(amount, (BankError, KeyError)), Exception) for amount in [20, -1, 6]])

# %% enums
from enum import Enum, IntEnum, StrEnum, auto


class Color(Enum):
    RED = auto()
    GREEN = auto()
    CRIMSON = 1

    def shout(self):
        return self.name + '!'


class Level(IntEnum):
    LOW = 1
    HIGH = 5


class Mode(StrEnum):
    FAST = auto()


class Kind(str, Enum):
    A = 'a'


print(Color.RED, repr(Color(2)), Color['RED'].shout(), list(Color), Color.CRIMSON is Color.RED, len(Color))
print(Level.HIGH > Level.LOW, Level.LOW + 1, max(Level), f'{Mode.FAST}', Mode.FAST == 'fast', Kind.A == 'a', Kind('a'))
match Color(2):
    case Color.GREEN:
        print('green', {Color.RED: 1}[Color(1)])
try:
    Color(9)
except ValueError as error:
    print(error)

# %% typing
from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, NamedTuple, NewType, Protocol, TypeAlias, TypedDict, TypeVar, overload

T = TypeVar('T')
K = TypeVar('K', bound=Hashable)
UserId = NewType('UserId', int)
Pairs: TypeAlias = list[tuple[int, int]]
type Table = dict[str, int]


class Speaks(Protocol):
    def speak(self) -> str: ...


class Box(Generic[T]):
    def __init__(self, item: T) -> None:
        self.item = item

    def speak(self) -> str:
        return f'box of {self.item}'


class Point(NamedTuple):
    x: int
    y: int = 0  # on the axis


class Span(NamedTuple):
    start: int
    end: int

    def width(self) -> int:
        return self.end - self.start


class User(TypedDict):
    id: UserId


@overload
def twice(value: int) -> int: ...
@overload
def twice(value: str) -> str: ...
def twice(value):
    return value * 2


def group(items: Iterable[T], key: Callable[[T], K]) -> Mapping[K, T]:
    return {key(item): item for item in items}


def hear(speaker: Speaks, table: Table, pairs: Pairs) -> str:
    return speaker.speak()


user: User = {'id': UserId(3)}
start, end = Span(1, 4)
print(hear(Box[int](1), {}, []), Point(1), Span(1, 4).width(), Span(1, 4)._replace(end=2), end, user, twice('a'))
print(group(['a', 'bb'], len), [(isinstance(v, Iterable), isinstance(v, Hashable)) for v in [1, 'a', [1]]])

# %% dataclasses
from dataclasses import asdict, astuple, dataclass, field, fields, replace


@dataclass(order=True)
class Task:
    priority: int
    name: str = field(compare=False)
    tags: list[str] = field(default_factory=list, repr=False)


@dataclass
class Job(Task):
    owner: str = 'ada'


jobs = [Job(2, 'b'), Job(1, 'a', ['x'])]
print(sorted([Task(2, 'b'), Task(1, 'z')]), asdict(jobs[1]), astuple(jobs[0]), replace(Task(1, 'a'), name='c'))
print([each.name for each in fields(jobs[0])], Task(1, 'a') == Task(1, 'b'))

# %% generators stay lazy
import itertools


def naturals():
    n = 0
    while True:
        n += 1  # never ends
        yield n


def evens(source):
    for n in source:
        if n % 2:
            continue
        print('even', n)
        yield n
        if n > 4:
            yield -n
        elif n == 2:
            print('two')
        else:
            yield 0


def walk(tree):
    if tree is None:
        return
    left, value, right = tree
    yield from walk(left)
    yield value
    yield from walk(right)


def doubled(items):
    for item in items:
        item = item * 2
        yield item
        print('after', item)
    else:
        print('done')


def running_total():
    total = 0
    while True:
        total += 0
        amount = yield total
        total += amount


def squares(n):
    for k in range(n):
        yield k * k


for n in itertools.islice(evens(naturals()), 5):
    print(n)
for place, n in enumerate(naturals(), 10):
    if place > 11:
        break
    print(place, n)
print(next(walk(((None, 1, None), 2, (None, 3, None)))), list(walk(((None, 1, None), 2, None))), sum(squares(4)))
for value in doubled([1, 2]):
    print(value)
adder = running_total()
print(next(adder), adder.send(2), adder.send(3), next(n * n for n in naturals() if n > 6))
print(next(zip(naturals(), naturals())))
stack = [1, 2, 3]
for item in reversed(stack):
    print(item, stack.pop(0))

# %% contextlib
import contextlib
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress


@contextmanager
def section(name):
    print('open', name)
    try:
        yield name.upper()
    except KeyError:
        print('forgiven')
    finally:
        print('close', name)


class Door:
    def close(self):
        print('shut')


with section('a') as title, contextlib.suppress(IndexError):
    print(title, [][0])
with section('b'):
    {}['x']
with suppress(ValueError), ExitStack() as stack, nullcontext(4) as four:
    stack.enter_context(closing(Door()))
    stack.callback(print, 'called back', four)
    stack.enter_context(section('c'))
    int('x')

# %% del, map, filter and what else comes up
import asyncio
import sys
from collections import Counter, deque
from datetime import UTC, datetime
from timeit import timeit
from types import NoneType, SimpleNamespace

MISSING = object()


class Outer:
    class Inner:
        size = 2

    low, high = 1, 9


async def risky(n):
    return 1 / n


async def main():
    return await asyncio.gather(risky(1), risky(0), return_exceptions=True)


ages, queue, counts, letters = {'a': 1, 'b': 2}, deque([1, 2, 3]), Counter('aab'), list('abcdef')
del (
    ages['a'],  # a key
    queue[1],
    counts['z'],  # not there
    letters[::2],
)
add = letters.append
add('z')
print([id * 2 for id in range(3) if id], {type: max for type, max in [('a', 1)]})
print(ages, queue, counts, letters, ages.get('q', MISSING) is MISSING, Outer.Inner.size, Outer.high)
print(list(map(str.upper, filter(None, ['a', '', 'b']))), next(map(len, ['abc'])), callable(add), callable(1), NoneType)
print(asyncio.run(main()), datetime(2020, 1, 1, tzinfo=UTC), timeit(lambda: 1, number=2) >= 0, SimpleNamespace(a=1))
