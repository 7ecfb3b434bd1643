# Special methods that Monty does not call: each must be called as often as on CPython, and no more.

# %% truth, wherever it is tested
class Flag:
    def __init__(self, on):
        self.on = on
    def __bool__(self):
        print('asked', self.on)
        return self.on
    def __repr__(self):
        return f'Flag({self.on})'
def flags():
    return [Flag(False), Flag(True), Flag(False)]
off, on, _ = flags()
print(off or on or off, on and off and on, (off or 1) + 1, not off, 1 if off or on else 2)
print(any(flags()), all(flags()), list(filter(None, flags())), list(map(bool, flags())), [f for f in flags() if f])
print(any(f for f in flags()), isinstance(on, bool), list(filter(lambda f: f, flags())))
match 1:
    case 1 if off:
        print('wrong')
while on and not off:
    break
assert(on)

# %% len, under another name and as a key
class Rope:
    def __init__(self, n):
        self.n = n
    def __len__(self):
        return self.n
    def __getitem__(self, index):
        if index >= self.n:
            raise IndexError
        return index
size = len
ropes = [Rope(2), Rope(0)]
print(size(ropes[0]), [len(each) for each in sorted(ropes, key=len)], list(map(len, ropes)), len('abc'))
rope = Rope(3)
print(list(rope), 2 in rope, list(reversed(rope)), [*rope])

# %% comparisons evaluate each operand once, and stop early
import bisect, heapq
class Version:
    def __init__(self, n):
        self.n = n
    def __lt__(self, other):
        print(self, '<', other)
        return self.n < getattr(other, 'n', other)
    def __repr__(self):
        return f'v{self.n}'
def make(n):
    print('make', n)
    return Version(n)
print(make(1) < make(2) < make(0) < make(9), 5 > make(1), make(1) < 2 == 2)
versions = [Version(n) for n in (3, 1, 4, 1, 5)]
print(sorted(versions), max(versions), min(versions, key=lambda each: (0, each)))
versions.sort(reverse=True)
heapq.heapify(versions)
ordered = [Version(1), Version(3)]
bisect.insort(ordered, Version(2))
print(versions, ordered)

# %% an object's own sort method, beside objects that are ordered
class Item:
    def __lt__(self, other):
        return False
class Shelf:
    def sort(self, how):
        print('sorting', how)
def tidy(thing, **options):
    thing.sort(**options)
tidy(Shelf(), how='well')
tidy([Item(), Item()])

# %% in-place operators
class Cart:
    def __init__(self):
        self.items = []
    def __iadd__(self, item):
        self.items.append(item)
        return self
    def __imul__(self, times):
        return NotImplemented
    def __mul__(self, times):
        return 'times'
def pick():
    print('pick')
    return 0
def add(target, item):
    target += item
carts, numbers = [Cart()], []
held = carts[0]
carts[pick()] += 'a'
add(held, 'b')
add(numbers, [1])
total = 1
total += 2
print(held.items, numbers, total)
held *= 2
print(held)

# %% != and __format__
class Odd:
    def __ne__(self, other):
        return 'unlike'
    def __format__(self, spec):
        return f'<{spec}>'
    def __repr__(self):
        return 'odd'
odd, width = Odd(), 4
print(odd != 1, 1 != odd, 1 != 2, f'{odd} {odd:>{width}} {odd!r:>5} {odd=} {width:03}', format(odd, 'x'))
print('{} {:{}} {n:x} {{}}'.format(odd, odd, 3, n=255))

# %% __slots__ that the program counts on, left: Monty ignores `__slots__`
class P:
    __slots__ = ('x',)
try:
    P().y = 1
except AttributeError:
    print('refused')

# %% the item that a set gives, left: Which item this takes
print(set([3, 1, 2]).pop())

# %% the order of a set is never changed for it, left: keeps its items in the order
print(list({16, 8, 1}))
