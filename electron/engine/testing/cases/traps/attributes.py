# `__dict__`, attribute hooks, descriptors, attributes of functions, and subclasses of builtin types.

# %% vars has what is set, in the order that it was set
import copy, json
from dataclasses import dataclass
class User:
    shared = 1
    def rename(self, name):
        self.name = name
    def __init__(self, age):
        self.age, self.tags = age, []
@dataclass
class Item:
    price: int
user = User(3)
user.rename('a')
user.age += 1
setattr(user, 'extra', Item(2))
twin = copy.copy(user)
twin.only = True
print(vars(user), twin.__dict__, json.dumps(user, default=lambda each: each.__dict__))
print([hasattr(each, '__dict__') for each in (user, 1)])

# %% __dict__ is live
class Bag:
    def __init__(self):
        self.a = 1
    def act(self):
        return 'method'
bag = Bag()
held = vars(bag)
bag.b = 2
held['c'] = 3
held['act'] = lambda: 'own'
del held['a']
print(bag.b, bag.c, hasattr(bag, 'a'), bag.act(), list(held))

# %% a class's own __dict__, left: cannot be listed
class A:
    x = 1
print('x' in A.__dict__)

# %% __getattr__ is asked only for what is missing
class Proxy:
    kind = 'proxy'
    def __init__(self, inner):
        self._inner = inner
    @property
    def broken(self):
        raise AttributeError('broken')
    def __getattr__(self, name):
        print('asked', name)
        return getattr(self._inner, name)
def grow(items):
    items.append(1)
    return items.count(1)
proxy = Proxy([1])
print(proxy.kind, grow(proxy), grow([]), hasattr(proxy, 'nope'), getattr(proxy, 'broken', 'default'))

# %% __setattr__, __delattr__ and __getattribute__
class Watched:
    def __init__(self):
        self.a = 1
    def __setattr__(self, name, value):
        print('set', name)
        super().__setattr__(name, value * 2)
    def __delattr__(self, name):
        print('delete', name)
        super().__delattr__(name)
    def __getattribute__(self, name):
        print('get', name)
        return super().__getattribute__(name)
class Plain:
    pass
def bump(thing):
    thing.a, thing.b = 1, 2
    thing.a += 1
    return thing.a
watched = Watched()
print(bump(watched), bump(Plain()))
del watched.b
print(hasattr(watched, 'b'))

# %% descriptors
class Positive:
    def __set_name__(self, owner, name):
        self.name = name
    def __get__(self, instance, owner):
        return self if instance is None else instance.__dict__[self.name]
    def __set__(self, instance, value):
        if value < 0:
            raise ValueError(self.name)
        instance.__dict__[self.name] = value
class lazy:
    def __init__(self, function):
        self.function = function
    def __get__(self, instance, owner):
        print('once')
        setattr(instance, self.function.__name__, self.function(instance))
        return getattr(instance, self.function.__name__)
class Order:
    price = Positive()
    def __init__(self, price):
        self.price = price
    @lazy
    def twice(self):
        return self.price * 2
order = Order(2)
try:
    order.price -= 5
except ValueError as error:
    print('refused', error)
print(order.twice, order.twice, Order.price.name, vars(order))

# %% attributes of functions
import functools
def counted(function):
    @functools.wraps(function)
    def wrapper(*args):
        wrapper.calls += 1
        return function(*args)
    wrapper.calls = 0
    return wrapper
@counted
def greet():
    """Says hello.

    Twice."""
@counted
def leave():
    pass
class Log:
    calls = 'mine'
greet(), greet(), leave()
print([each.calls for each in (greet, leave, Log())], greet.__name__, greet.__doc__, leave.__doc__, greet.__wrapped__())

# %% an attribute of a function that Monty makes only once, left: only once
def make(n):
    def inner():
        pass
    inner.n = n
    return inner
print([each.n for each in [make(1), make(2)]])

# %% a subclass of dict
import copy, json
class Tally(dict):
    def __setitem__(self, key, value):
        print('set', key)
        super().__setitem__(key.lower(), value)
    def __getitem__(self, key):
        return dict.__getitem__(self, key.lower())
class Attrs(dict):
    __getattr__ = dict.get
tally = Tally(A=1)
tally['B'] = 2
tally.update(C=3)
twin = copy.copy(Attrs(a=1))
def show(**given):
    return given
print(tally, tally['b'], isinstance(tally, dict), json.dumps([tally]), show(**tally), dict(tally), {**tally}, tally | {1: 2})
del tally['b']
print(tally == {'A': 1, 'C': 3}, bool(Tally()), twin.a, twin.b, type(twin).__name__, list(reversed(tally)), Attrs.fromkeys('a'))

# %% subclasses of list, tuple, str and int
import random
class Stack(list):
    def peek(self):
        return self[-1]
class Pair(tuple):
    def __new__(cls, a, b):
        return super().__new__(cls, (a, b))
class Shout(str):
    def loud(self):
        return self.upper() + '!'
class Even(int):
    def __new__(cls, n):
        return int.__new__(cls, n * 2)
stack = held = Stack([3, 1])
stack += [2]
stack.sort()
del stack[0]
random.seed(1)
random.shuffle(stack)
a, b = Pair(1, 2)
print(stack is held, sorted(stack), stack[:1] + [0], len(stack), not Stack(), [9] + Stack([1]), a, b, Pair(1, 2) < (2,))
print(Shout('a').loud(), f'{Shout("b"):>3}', Shout('a') == 'a', Even(2) + 1, Even(0) or 'zero', isinstance(Even(1), int))

# %% a subclass of list in a pattern, left: The `match` on line
class Stack(list):
    pass
match Stack([1]):
    case [only]:
        print(only)

# %% OrderedDict, where a dict would differ
from collections import ChainMap, OrderedDict, UserDict, defaultdict
class Recent(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.move_to_end(key)
class Groups(defaultdict):
    pass
class Upper(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)
one, other = OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)
recent = Recent(one)
recent['a'] = 3
groups = Groups(list)
groups['k'].append(1)
chain = ChainMap({'a': 0}, one).new_child()
chain['z'] = 1
print(one, one == other, one == dict(other), one.keys(), recent, groups, Upper(a=1), chain, dict(chain.parents), len(chain))

# %% bytearray
import hashlib
data = held = bytearray(b'abc')
data[0] = 65
data += b'de'
data.extend([33])
data[1:3] = b'-'
del data[-1]
try:
    data.append(256)
except ValueError as error:
    print(error)
print(data, held is data, len(data), bytes(data), data.decode(), data.hex(), data.upper().split(b'-'), data == b'A-de', data[1:])
print(bytearray(2), bool(bytearray()), b'x' + data, hashlib.md5(data).hexdigest(), isinstance(data, (bytes, bytearray)), data.pop())
