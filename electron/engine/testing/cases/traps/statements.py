# `del`, class bodies, `sys.exit`, and the async statements.

# %% del evaluates each part once, and in order
from collections import Counter, deque
def say(value):
    print('say', value)
    return value
rows, table = [[1, 2, 3]], {(1, 2): 0, (3,): 0, 'k': 1}
del say(rows)[say(0)][say(1)], table[say(1), 2], table[3,]
items = list(range(9))
del items[say(1):say(3)], (items[::3]), [items[-1]], items[:]
def drop(holder, key):
    del holder[key]
    return holder
print(rows, table, items, drop(deque([1, 2, 3]), -2), drop(Counter('a'), 'z'), drop([1, 2, 3], slice(1)))

# %% del fails as it does on CPython
for holder, key in [([], 0), ({}, 'k'), ((1,), 0), ({1}, 1)]:
    try:
        del holder[key]
    except (IndexError, KeyError, TypeError) as error:
        print(type(error).__name__, error)
items = [1]
try:
    del items[4]
except IndexError as error:
    print(error)

# %% del on an object with pop and __delitem__
class Shelf:
    def pop(self, key):
        print('pop')
    def __delitem__(self, key):
        print('del', key)
def clear(shelf):
    if shelf: del shelf['a']; del shelf[1:2]
clear(Shelf())

# %% a deleted name
x = 1
del x
try:
    print(x)
except NameError as error:
    print(error)
def f(flag):
    y = 2
    if flag:
        del y
    try:
        return y
    except UnboundLocalError:
        return 'gone'
big = [1]
del big
big = 2
print(f(True), f(False), big)

# %% a deleted attribute
class Base:
    level = 'base'
class Settings(Base):
    level = 'class'
    def __init__(self):
        self.own = 1
s = Settings()
del s.own
print(hasattr(s, 'own'), getattr(s, 'own', 'none'))
for attempt in range(2):
    try:
        s.own += 1
    except AttributeError as error:
        print(error)
        s.own = 5
try:
    del s.level
except AttributeError as error:
    print(error)
del Settings.level
delattr(s, 'own')
print(s.level, Settings.level, hasattr(s, 'own'))

# %% del as the last statement
stock = {'a': 1}
print(stock)
del stock['a']

# %% assignments in a class body
def make():
    print('make')
    return iter([1, 2, 3])
class Table:
    first, *rest = make()
    a = b = []
    (c, d), e = 'xy', 2
    count = 1
    count += 2
    print('body', count)
print(Table.first, Table.rest, Table.a is Table.b, Table.c, Table.e)

# %% inner classes
class Node:
    kind = 'outer'
class Tree:
    size = 2
    class Node:
        kind = 'inner'
    class Leaf(Node):
        """Text
        over lines."""
    class Only:
        def who(self):
            return type(self).__name__
def make():
    class Local:
        class Part:
            n = 1
    return Local
print(Node.kind, Tree.Node.kind, Tree().Leaf.kind, Tree.Only().who(), make().Part.n, Tree.Only)

# %% a loop in a class body, left: Only an assignment
class A:
    for n in range(2):
        pass
print(A.n)

# %% sys.exit ends the program quietly, and no handler of Exception takes it
import sys
def main():
    try:
        print('start')
        sys.exit(0)
    except Exception:
        print('wrong')
    finally:
        print('end')
if __name__ == '__main__':
    sys.exit(main())
print('never')

# %% an exit that is caught
from sys import exit as leave
for status in [None, 3, 'bad']:
    try:
        leave(status)
    except SystemExit as stop:
        print(stop.code, stop.args)
'the value'

# %% exit()
print('a')
exit()
print('b')

# %% async with
import asyncio
from contextlib import asynccontextmanager
class Gate:
    def __init__(self, name, forgives=False):
        self.name, self.forgives = name, forgives
    async def __aenter__(self):
        print('enter', self.name)
        if self.name == 'broken':
            raise KeyError('k')
        return self.name
    async def __aexit__(self, kind, error, traceback):
        print('exit', self.name, kind and kind.__name__)
        return self.forgives
@asynccontextmanager
async def span():
    print('open')
    try:
        yield 1
    finally:
        print('close')
async def main():
    async with Gate('a', True) as a, Gate('b'):
        print(a)
        1 / 0
    async with Gate('c', True), Gate('broken'):
        print('never')
    async with span() as n:
        async with Gate('d'): return n
print(asyncio.run(main()))

# %% async for, and async generators
import asyncio
async def count(n):
    for i in range(n):
        await asyncio.sleep(0)
        print('make', i)
        yield i, i * i
class Down:
    n = 2
    def __aiter__(self):
        return self
    async def __anext__(self):
        if not self.n:
            raise StopAsyncIteration
        self.n -= 1
        return self.n
async def main():
    async for i, square in count(4):
        if i == 0:
            continue
        if square > 1:
            break
        print(i)
    async for n in Down(): print(n)
    else: print('done')
    print([i async for i, _ in count(2)], await anext(count(0), 'empty'))
asyncio.run(main())

# %% an import for the checker, above the import from typing
from collections.abc import MutableSequence
from typing import Any
def first(items: MutableSequence[Any]) -> Any:
    return items[0]
print(first([1]))

# %% two rules take names out of one import
from typing import Generic, NewType, Protocol, TypeAlias, TypeVar, overload
T = TypeVar('T')
Id = NewType('Id', int)
Pair: TypeAlias = tuple[int, int]
class Box(Generic[T]): ...
print(Id(3), type(Box()).__name__)

# %% a function's name, asked for by name
def discount(): ...
for value in [discount, None, int]:
    print(getattr(value, '__name__', 'nameless'), hasattr(value, '__name__'))

# %% a context manager that is a method, and a lazy __reversed__
from contextlib import contextmanager
class Steps:
    @contextmanager
    def within(self, name):
        try:
            yield name
        finally:
            print('left', name)
    def __reversed__(self):
        print('turning')
        yield 2
        yield 1
with Steps().within('a') as name:
    for step in reversed(Steps()):
        print(name, step)

# %% aiter, and quit
import asyncio
async def numbers():
    yield 1
async def main():
    source = aiter(numbers())
    print(await anext(source), await anext(source, 'no more'))
asyncio.run(main())
quit()

# %% a deleted name that hid a builtin, left: uncovers a builtin
slice = 1
del slice
try:
    print(slice)
except NameError:
    print('gone')

# %% an import for the checker, out of the last import
"""Keys."""
from typing import Dict, KeysView
def keys(table: Dict[str, int]) -> KeysView[str]:
    return table.keys()
print(list(keys({'a': 1})))

# %% an echoed expression that holds quotes, a backslash and braces
print(f"{bytearray(b"a\n") = }")
print(f'{callable({'a': 1})=} {callable(len)=!s:>6}')
