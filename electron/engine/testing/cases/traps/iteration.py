# Generators and generator expressions: each item is made when CPython makes it.

# %% a generator that changes what it has given
def rows():
    row = [0]
    for n in range(3):
        row[0] = n
        yield row
def pairs():
    pair = ['a', 0]
    yield pair
    pair[0] = 'b'
    yield pair
print(list(rows()), dict(pairs()), max(rows()))

# %% yield in handlers, else, with, and the middle of a statement
class Note:
    def __enter__(self):
        print('enter')
        return [1]
    def __exit__(self, *details):
        print('exit')
def walk(items):
    for item in items:
        try:
            print('trying')
            number = int(item)
            yield 'parsed'
        except ValueError as error:
            yield 'bad'
            yield str(error)
        else:
            yield number
        finally:
            print('next')
    else:
        yield 'end'
    with Note() as held:
        held = held + [2]
        yield held
        yield held
    n = 2
    while n: yield n; n -= 1
    else: print((yield 'last'))
for each in walk(['1', 'x']):
    print(each)

# %% send, throw, close, yield from and a returned value
def average():
    total = count = 0
    while True:
        try:
            value = yield total / count if count else None
        except KeyError:
            print('reset')
            total = count = 0
            continue
        if value is None:
            return count
        total += value
        count += 1
def outer():
    try:
        count = yield from average()
        yield f'{count} values'
        yield from map(int, 'x')
    except ValueError:
        yield 'caught'
    except GeneratorExit:
        print('closing')
        raise
run = outer()
print(next(run), run.send(2), run.send(4), run.throw(KeyError()), run.send(1), next(run), next(run), next(run, 'over'))
run.close()
run = outer()
next(run)
run.close()
alone = average()
next(alone)
try:
    next(alone)
except StopIteration as stop:
    print(stop.value, type(alone).__name__)

# %% a generator's variables, unpacking, and the names of its rewrite
def tricky(run, advance):
    """Stays its docstring."""
    global seen
    items: list = []
    # A comment above the loop.
    for first, *item1 in [iter('abc'), iter('de')]:
        seen = first
        text = '''two
    lines'''
        yield first, item1, text
        yield lambda: run + advance
    def inner():
        nonlocal run
        run += 1
    inner()
    yield run, items
print([each() if callable(each) else each for each in tricky(1, 2)], seen)

# %% StopIteration inside a generator
def first(items):
    yield next(iter(items))
try:
    print(list(first([])))
except RuntimeError as error:
    print(error)

# %% a generator that is dropped before its clean-up, left: does not finish
def read():
    try:
        yield 1
        yield 2
    finally:
        print('closed')
for n in read():
    break
print('after')

# %% a filter that reads what the loop changes
seen, limit = set(), 2
for n in (n for n in [1, 1, 2, 1] if n not in seen):
    seen.add(n)
    print(n)
small = (n for n in [1, 2, 3] if n < limit)
limit = 4
print(list(small))

# %% generator expressions that are nested, unpack, and never end
import itertools
def say(n):
    print('say', n)
    return n
pairs = (say(a * b) for a, _ in [(1, 0), (2, 0)] if a for b in itertools.count(1) if b % 2 if b > 1)
print(next(pairs), next(pairs))
def evens(source):
    return (n for n in source if n % 2 == 0)
print(list(itertools.islice(evens(itertools.count()), 3)), type(n for n in '').__name__)

# %% an iterator that is shared, and one that is used up
words = iter('abcd')
for place, word in enumerate(words):
    print(place, word, next(words))
pairs = zip('ab', 'cd')
print(('a', 'c') in pairs, list(pairs), list(pairs))

# %% a later item would raise, inside a try
try:
    print(any(1 / n for n in [1, 0]))
except ZeroDivisionError:
    print('wrong')

# %% methods as values keep their object
table = {'a': 1}
get = table.get
table = {'a': 2}
adders = []
for items in ([], []):
    adders.append(items.append)
adders[0](1)
print(get('a'), get('z', 0), items, list(map(str.split, ['a b'])), str.join('-', 'ab'), sorted('ba', key='ab'.index))

# %% map and filter as comprehensions
def make():
    print('make')
    return abs
class Table:
    factor = 2
    rows = list(map(lambda n, factor=factor: n * factor, [1]))
item = 5
print(list(map(make(), [-1, -2])), Table.rows, list(map(lambda n: n + item, [1])), list(map(lambda id: id, 'a')))
print(sum(map(int, filter(None, ['1', '']))), [*map(lambda n: (m := n), [1])], list(filter(lambda n: n if n else 0, [0, 1])))

# %% a method that Monty lacks, beside one of the same name
import sys
class Phrase:
    def translate(self, language):
        return language
def convert(thing, how):
    return thing.translate(how)
numbers = {1, 2}
numbers.difference_update([1])
write = sys.stdout.write
write('a\n')
sys.stdout.flush()
print(convert(Phrase(), 'fr'), convert('ab', {97: 'x'}), numbers, '{a}'.format_map({'a': 1}))

# %% lazy things under other names
import itertools
seen = set()
known = seen
for n in (n for n in [1, 1, 2, 1] if n not in known):
    seen.add(n)
    print(n)
def evens(numbers):
    return (n for n in numbers if n % 2 == 0)
pick = evens
letters = iter('abcd')
same = letters
for at, letter in enumerate(same):
    print(at, letter, next(letters))
print(list(itertools.islice(pick(itertools.count()), 3)))

# %% extend adds each item of a generator before it asks for the next
out = []
def fresh(xs):
    for x in xs:
        if x not in out:
            yield x
def parse(rows):
    for row in rows:
        yield int(row)
out.extend(fresh([1, 5, 5]))
try:
    out.extend(parse(['7', 'x']))
except ValueError:
    print(out)

# %% extend with a generator expression that reads the list, left: adds any
out = [1]
out.extend(x for x in [2, 2] if x not in out)
print(out)
