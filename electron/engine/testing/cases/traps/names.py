# Names that a rewrite brings in must be free, and the builtins that it uses must not be shadowed.

# %% the program has rebound the builtins that helpers use
import heapq
from string import capwords
def len(x):
    return 'mine'
list, range, max = [3, 1, 2], 'wide', 0
heapq.heapify(list)
print(heapq.heappop(list), list, len(1), range, max, capwords('a b'))

# %% the program has the names of helpers, and of their imports
import heapq
def heappush(heap, item):
    return 'mine'
Any = _rise = Callable = 'taken'
def add(heappop):
    heapq.heappush(heappop, 1)
    return heapq.heappop(heappop)
print(add([2]), heappush(0, 0), Any, _rise, Callable)

# %% a helper that is there already is shadowed where it is needed next
class Bag:
    def __len__(self):
        return 0
    def __bool__(self):
        return True
def show(is_true, length_of, bag):
    return is_true, length_of, len(bag), 'yes' if bag else 'no'
print(show(1, 2, Bag()), len([Bag()][0]), not [Bag()][0])

# %% an import under another name, in a function, and rebound
from heapq import heappush as push, heappop
import operator as op
def f():
    from string import digits
    import textwrap
    return digits, textwrap.dedent('  a')
def g(op):
    return op.upper()
heap = []
push(heap, 2)
print(heappop(heap), f(), g('x'), op.add(1, 2))
heappop = 'rebound'
print(heappop)

# %% a star import
from operator import *
print(add(1, 2), pow(2, 3), abs(-1), itemgetter(1)('ab'))

# %% an optional import is taken, as on CPython
try:
    from string import digits
except ImportError:
    digits = 'none'
print(digits)

# %% a local has the name of a missing builtin or module
def check(callable, string, vars, super, property):
    return callable + string.upper() + vars + super + property
print(check('a', 'b', 'c', 'd', 'e'), callable(check), callable(3))

# %% the type that a rewrite names is shadowed
class Tool:
    @staticmethod
    def twice(n):
        return 2 * n
    def use(self, type):
        return self.twice(type)
def drop(slice, items, isinstance, dict):
    del items[::slice]
    return items, hasattr(items, 'keys')
print(Tool().use(4), drop(2, [1, 2, 3], 0, 0))

# %% the markers of the helpers, in a string
import string
note = '''
# Helpers that stand in for what Monty lacks.
digits = 1
# End of the helpers.
#
'''
print(string.digits, note)

# %% code in comments and strings
class Box:
    """Not super().x, nor yield, nor del a[0], nor '{0.size}'."""
    @property  # not @size.setter
    def size(self):  # getattr(self, name)
        return 3
text = 'Box().size; exec(x); deque; __len__ _ignore_'
print(Box().size, text)  # type(x).size

# %% a comprehension's variable named like a builtin
print([id for id in 'ab'], [[len for len in row] for row in ['ab']], len('abc'))
print([max for max in range(2) for min in range(max + 1)], f'{[type for type in [1]]=}')

# %% the module's docstring, indented
"""Plans.

    Twice.
"""
class Day:
    """A day."""
    text = __doc__
def show():
    return __doc__
print(repr(show()), Day.text)

# %% a member that no stand-in has, left: Nothing stands in for `textwrap.TextWrapper`
import textwrap
print(textwrap.TextWrapper(width=3).wrap('a b c'))

# %% an argument that a stand-in lacks, left: does not take `tabsize`
import textwrap
print(textwrap.wrap('a\tb', tabsize=2))

# %% a module that is passed around, left: Nothing stands in for `heapq`
import heapq
h = heapq
print(h.nsmallest(1, [2, 1]))

# %% weakref, left: Monty frees
import weakref
class A:
    pass
a = A()
print(weakref.ref(a)() is a)

# %% inspect, left: keeps no source
import inspect
print(inspect.signature(lambda a: 0))

# %% a metaclass, left: A metaclass changes how
class Meta(type):
    pass
class A(metaclass=Meta):
    pass
print(type(A).__name__)

# %% a variable named type
type = [0]
type[0] = 1
print(type)

# %% builtins under other names
from collections.abc import Sized
is_a, size = isinstance, 0
check = isinstance
class Watched:
    def __len__(self):
        return 0
    def __getattribute__(self, name):
        print('get', name)
        return super().__getattribute__(name)
    def label(self):
        return 'watched'
object = Watched()
print(check([], Sized), is_a(size, Sized), object.label())
