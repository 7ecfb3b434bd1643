# Programs that put the helpers to seeded random inputs. The test seeds `random`, which Monty has as CPython does.

# %% heapq and queue
import heapq
from queue import LifoQueue, PriorityQueue, Queue

for _ in range(60):
    heap = [random.randint(0, 9) + random.choice([0, 0.0]) for _ in range(random.randint(1, 12))]
    print(heapq.nsmallest(3, heap), heapq.nlargest(2, heap, key=lambda n: n % 3), list(heapq.merge(sorted(heap), [4])))
    heapq.heapify(heap)
    heapq.heappush(heap, random.randint(0, 9))
    print(heap, heapq.heappop(heap), heapq.heapreplace(heap, 5.0), heapq.heappushpop(heap, random.randint(0, 9)), heap)
    for queue in [Queue(), LifoQueue(), PriorityQueue()]:
        for item in heap:
            queue.put(item)
        print(queue.get(), queue.qsize(), queue.empty())

# %% ordering
from functools import cmp_to_key, total_ordering


@total_ordering
class Card:
    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit

    def __eq__(self, other):
        return self.rank == other.rank

    def __lt__(self, other):
        return self.rank < other.rank

    def __repr__(self):
        return f'{self.rank}{self.suit}'


for _ in range(60):
    cards = [Card(random.randint(1, 4), suit) for suit in 'abcde']
    a, b = cards[:2]
    print(sorted(cards, reverse=random.random() < 0.5), min(cards), max(a, b), a < b, a <= b, a > b, (1, a) >= (1, b))
    print(sorted(cards, key=cmp_to_key(lambda x, y: y.rank - x.rank)))
    cards.sort()
    print(cards)

# %% textwrap
import textwrap

WORDS = ['a', 'of', 'well-known', 'x-y', 'so--then', 'extraordinarily', '1-2', ' ', '\t', '\n', 'e-mail-box', 'end.']
for _ in range(80):
    text = ' '.join(random.choices(WORDS, k=random.randint(0, 9)))
    width = random.randint(6, 24)
    options = {'subsequent_indent': random.choice(['', '  ']), 'break_long_words': random.random() < 0.7}
    print(textwrap.wrap(text, width, break_on_hyphens=random.random() < 0.7, **options), repr(textwrap.fill(text, width)))
    print(textwrap.wrap(text, width + 4, max_lines=random.randint(1, 3), placeholder=random.choice([' [...]', '~'])))
    print(repr(textwrap.shorten(text, width + 10)), repr(textwrap.indent(text, '> ')))
    lines = [random.choice(['', '  ', '    ', '\t']) + random.choice(['', 'x', 'y z']) for _ in range(3)]
    print(repr(textwrap.dedent('\n'.join(lines))))

# %% string and the methods of builtin types
import string
from datetime import timedelta

print(string.ascii_lowercase, string.ascii_uppercase, string.hexdigits, string.octdigits, repr(string.printable))
for _ in range(60):
    text = ''.join(random.choices('ab c$é{}_', k=8))
    table = str.maketrans('ab', random.choice(['xy', 'ba']), random.choice(['', 'c']))
    print(text.translate(table), text.translate(str.maketrans({'a': 'AA', 32: None})), string.capwords(text), ascii(text))
    print(string.Template(text).safe_substitute(a=1, ab=2), string.Template('$a ${b}$$').substitute({'a': text}, b=2))
    n = random.randint(-30000, 30000)
    data = n.to_bytes(2, random.choice(['big', 'little']), signed=True)
    print(data, int.from_bytes(data, 'little', signed=n > 0), '{n:>7}'.format_map({'n': n}))
    print(timedelta(days=random.uniform(-9, 9), hours=n / 8), timedelta(microseconds=n / 2))

# %% operator
import operator as op
from operator import attrgetter, itemgetter

for _ in range(40):
    a, b = random.randint(-9, 9), random.randint(1, 4)
    print([f(a, b) for f in [op.add, op.sub, op.mul, op.truediv, op.floordiv, op.mod, op.pow, op.and_, op.or_, op.xor]])
    print([f(a, b) for f in [op.lshift, op.rshift, op.eq, op.ne, op.lt, op.le, op.gt, op.ge, op.is_, op.is_not]])
    print([f(a) for f in [op.neg, op.pos, op.invert, op.not_, op.truth]], op.concat([a], [b]), op.contains([a], b))
    print(op.getitem('abcde', b), itemgetter(b)('abcde'), itemgetter(0, b)('abcde'), attrgetter('start', 'stop')(slice(a, b)))

# %% io and csv
import csv
import io

for _ in range(60):
    file = io.StringIO(''.join(random.choices('ab\n', k=8)))
    print(repr(file.read(random.randint(0, 3))), repr(file.readline()), file.tell(), file.seek(random.randint(0, 10)))
    print(file.write('xy'), repr(file.getvalue()), file.readlines())
    print(1, 2, sep='-', file=file)
    file.truncate(random.randint(5, 20))
    csv.writer(file).writerow([random.random(), 'a,b'])
    file.seek(0)
    print(list(file))

# %% urllib.parse
from urllib import parse

PATHS = ['', '/', '/a/b', '/a/b/', '/a;p']
for _ in range(100):
    text = ''.join(random.choices('a /é&=%+~4', k=6))
    print(parse.quote(text), parse.quote_plus(text), parse.unquote(text), parse.unquote_plus(parse.quote(text)))
    print(parse.urlencode({text: [1, 2]}, doseq=random.random() < 0.5), parse.parse_qs(text), parse.parse_qsl(text, True))
    base = random.choice(['http://H.org', 'https://u:p@h.org:81']) + random.choice(PATHS) + random.choice(['', '?q=1#f'])
    url = parse.urlparse(base)
    print(url, url.hostname, url.port, url.username, url._replace(query='z').geturl(), parse.urlunparse(url))
    print(parse.urlunsplit(parse.urlsplit(base)))
    print(parse.urljoin(base, random.choice(['c', '../c', '/c/./d', '?x', '#y', '//o.org/z', '..', 'c/', 'ftp://f'])))

# %% re
import re

WORD = re.compile(
    r"""
    (\w) \w*  # a word
    """,
    re.VERBOSE,
)
for _ in range(60):
    text = ''.join(random.choices('ab 12', k=10))
    print(re.sub(r'\d+', lambda m: str(int(m.group()) * 2), text, count=random.randint(0, 2)))
    print(WORD.sub(lambda m: m.group(1).upper(), text), re.subn('a', 'x', text), repr(re.sub(r'(b)', r'\1\n', text)))

# %% OrderedDict and del
from collections import OrderedDict, deque

for _ in range(60):
    cache = OrderedDict((key, key) for key in random.sample(range(9), 5))
    cache.move_to_end(random.choice(list(cache)), last=random.random() < 0.5)
    print(cache.popitem(last=random.random() < 0.5), list(cache))
    for holder in [list(range(6)), deque(range(6)), dict.fromkeys(range(-6, 6))]:
        del holder[random.randint(-5, 5)]
        print(holder)

# %% fractions
from fractions import Fraction

for _ in range(60):
    a, b = Fraction(random.randint(-9, 9), random.randint(1, 9)), Fraction(random.choice(['3/4', '-1.25', 0.5, 2]))
    print(a + b, a - b, 1 - a, a * b, a / b, 2 / b, b**-2, abs(a), a + 0.5, int(a), a < b, a >= 0, a == b, repr(a), bool(a))

# %% calendar
import calendar

for _ in range(60):
    year, month = random.choice([1900, 2000, random.randint(1, 3000)]), random.randint(1, 12)
    day = calendar.weekday(year, month, 5)
    print(calendar.isleap(year), [int(n) for n in calendar.monthrange(year, month)], calendar.day_name[day])
    print(calendar.day_abbr[day], calendar.month_name[month], calendar.month_abbr[month])

# %% pprint
from pprint import pprint


def made_up(depth):
    items = [made_up(depth - 1) for _ in range(random.randint(0, 3))] if depth else []
    return random.choice([items, tuple(items), dict(zip('cab', items))]) if depth else random.randint(0, 10**6)


for _ in range(60):
    pprint(made_up(3), width=random.randint(10, 60), indent=random.choice([1, 4]), sort_dicts=random.random() < 0.5)

# %% struct
import struct

VALUES = {
    'b': lambda: random.randint(-130, 130), 'B': lambda: random.randint(-1, 257), 'h': lambda: random.randint(-2**15, 2**15),
    'H': lambda: random.randint(0, 2**16), 'i': lambda: random.randint(-2**31, 2**31), 'L': lambda: random.randint(0, 2**32),
    'q': lambda: random.randint(-2**62, 2**62), '?': lambda: random.choice([0, 'x']), 'c': lambda: b'k', '3s': lambda: b'abcde'[:random.randint(0, 5)],
    'e': lambda: random.uniform(-9, 9) * 10 ** random.randint(-8, 3), 'f': lambda: random.uniform(-9, 9) * 10.0 ** random.randint(-45, 30),
    'd': lambda: random.choice([random.random() * 10.0 ** random.randint(-320, 300), -0.0, float('inf'), 1]),
}
for _ in range(80):
    codes = random.choices(list(VALUES), k=random.randint(1, 4))
    layout = random.choice('<>!=') + random.choice(['', '2x', ' ']).join(codes)
    values = [VALUES[code]() for code in codes]
    try:
        packed = struct.pack(layout, *values)
    except struct.error as error:
        print(layout, values, error)
        continue
    print(layout, packed, struct.calcsize(layout), struct.unpack(layout, packed), struct.unpack_from(layout, b'.' + packed + b'.', 1))
    print(list(struct.iter_unpack(layout, packed * 2)), struct.Struct(layout).size)
print(struct.pack('bhi', 1, 2, 3))
for layout, data in [('<h', b'abc'), ('<y', b'')]:
    try:
        struct.unpack(layout, data)
    except struct.error as error:
        print(error)

# %% hmac and html
import hashlib
import hmac
import html

for _ in range(20):
    key, message = [bytes([random.randrange(256) for _ in range(random.choice([0, 5, 64, 130]))]) for _ in 'km']
    name = random.choice(['md5', 'sha1', 'sha256', 'sha512'])
    signer = hmac.new(key, message, name)
    other = signer.copy()
    other.update(b'more')
    print(signer.hexdigest(), other.digest(), signer.name, signer.digest_size, hmac.digest(key, message, name))
    print(hmac.compare_digest(signer.hexdigest(), hmac.new(key, message, digestmod=hashlib.sha256).hexdigest()))
PIECES = ['<', '>', '&', '"', "'", ' ', '&amp;', '&lt ', '&#39;', '&#x1F600;', '&#128;', '&#0;', '&#xD800;', '&eacute;', '&mdash;', '&#', '&copy.']
for _ in range(60):
    text = ''.join(random.choices(PIECES, k=5))
    print(html.escape(text), html.escape(text, quote=False), ascii(html.unescape(text)))

# %% ChainMap and UserDict
from collections import ChainMap, UserDict


class Upper(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)


chain, upper = ChainMap({'a': 1}, {'b': 2, 'a': 0}), Upper(x=1)
for step in range(60):
    key = random.choice('abcd')
    action = random.choice(['set', 'set', 'del', 'pop', 'child', 'parents', 'default'])
    try:
        if action == 'set':
            chain[key] = upper[key] = step
        elif action == 'del':
            del chain[key]
        elif action == 'pop':
            print(chain.pop(key, None), upper.pop(key.upper(), None))
        elif action == 'default':
            print(chain.setdefault(key, -step), upper.setdefault(key, step))
        else:
            chain = chain.new_child() if action == 'child' else chain.parents
    except KeyError as error:
        print(error)
    print(chain, len(chain), list(chain.items()), key in chain, chain.get(key), dict(chain), bool(chain), upper, len(upper))

# %% bytearray
data = bytearray(b'start')
for _ in range(60):
    place, byte = random.randint(-6, 6), random.choice([0, 97, 255, 256])
    try:
        match random.randrange(7):
            case 0: data.append(byte)
            case 1: data[place] = byte
            case 2: data[place:place + 2] = b'xyz'
            case 3: data += b'a,'
            case 4: data.insert(place, byte)
            case 5: del data[:1]
            case 6: print(data.pop(), data[place])
    except (ValueError, IndexError) as error:
        print(type(error).__name__)
    print(data, len(data), data.hex(), bytes(data), data[1:3], data.split(b','), data == b'start', 97 in data, data.find(b'a'))

# %% the arguments of urllib.parse and pprint
from pprint import pp
from urllib.parse import parse_qs, quote, quote_plus, unquote, unquote_plus, urlencode

for _ in range(30):
    text = ''.join(random.choices('aé ÿ/+%&', k=5))
    encoding = random.choice(['utf-8', 'latin-1'])
    quoted = quote_plus(text, encoding=encoding)
    print(quoted, unquote_plus(quoted, encoding=encoding), ascii(unquote(quote(text, encoding='latin-1'), errors=random.choice(['replace', 'ignore']))))
    query = urlencode({'k': [text, '']}, doseq=True, encoding=encoding, quote_via=quote)
    pp({'query': query, 'parsed': parse_qs(query, keep_blank_values=True, encoding=encoding)}, width=50)

# %% sets, weeks, and objects in sorted lists
import bisect
import datetime


class Rank:
    def __init__(self, n, label):
        self.n, self.label = n, label

    def __lt__(self, other):
        return self.n < other.n


ranks = []
for step in range(30):
    rank = Rank(random.randrange(6), step)
    print(bisect.bisect_left(ranks, rank), bisect.bisect(ranks, rank))
    bisect.insort_left(ranks, rank)
    one, two, other = [set(random.choices('abcde', k=3)) for _ in range(3)]
    one.intersection_update(other)
    two.symmetric_difference_update(other)
    day = datetime.date(random.randint(datetime.MINYEAR + 1, datetime.MAXYEAR - 1), 1, 1) + datetime.timedelta(days=random.randint(-5, 5))
    print(sorted(one), sorted(two), tuple(day.isocalendar()), day.isocalendar().week)
print([rank.label for rank in ranks])
