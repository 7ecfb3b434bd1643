// What to write in place of a module, a member or a builtin. It is shown only where a worker turns out to lack one.
import { NO_PLOTTING_LIBRARY } from '@shared/values/charts/data'

const GROUPS: [names: string, advice: string][] = [
  ['heapq', 'Keep a list in order with `bisect.insort` and take `pop(0)`; for the smallest few, `sorted(items)[:n]`.'],
  [
    'operator',
    'Write a `lambda`: `lambda row: row[1]` for `itemgetter(1)`, `lambda item: item.name` for `attrgetter`.',
  ],
  [
    'string',
    "Spell the characters out, as in `'0123456789'`, or use `isdigit` and `isalpha`. An f-string stands in for `Template`.",
  ],
  ['textwrap', 'Split into words and join them in a loop; indent with a comprehension over `splitlines()`.'],
  ['pprint', '`json.dumps(value, indent=2, default=str)` lays data out.'],
  ['io', "Collect pieces in a list and `''.join` them. `csv.reader` takes `text.splitlines()`."],
  ['enum', 'Use strings typed as a `Literal`, or constants in a plain class.'],
  ['abc', 'Use a plain base class whose methods raise `NotImplementedError`.'],
  ['fractions', 'Use `decimal.Decimal`, or a pair of integers with `math.gcd`.'],
  ['contextlib', 'Use `try` and `finally`, or a class with `__enter__` and `__exit__`.'],
  ['calendar', 'Use `datetime`: `weekday()`, and the first of the next month minus one day.'],
  [
    'zoneinfo pytz dateutil',
    'Use `timezone(timedelta(hours=…))` and `datetime.fromisoformat`, or ask the host for the offset.',
  ],
  ['logging warnings', 'Use `print`, with `file=sys.stderr` for what is not output.'],
  ['traceback', "Report `f'{type(error).__name__}: {error}'`. The host gets the traceback of an uncaught exception."],
  ['uuid', "`f'{random.getrandbits(128):032x}'` is unique enough for a label. For a real id, ask the host."],
  ['secrets hashlib', 'Ask the host. `random` is not fit for secrets.'],
  [
    'weakref gc',
    'Monty frees an object only when nothing holds it, and has no way to watch for that. Hold it in a plain dict.',
  ],
  [
    'inspect dis',
    'Monty keeps no source, signature or frame that a program could look at. Pass what you need as data.',
  ],
  ['hmac', 'Hash the padded key and the message twice with `hashlib`, or ask the host.'],
  ['struct', 'Take bytes apart with slices and shifts.'],
  ['html', "Use `replace`, starting with `'&'`."],
  ['ast', '`json.loads` reads data; `eval` reads a Python literal, inside the same sandbox.'],
  ['difflib', 'Compare sets of words, or write the edit distance as a loop.'],
  ['argparse click', 'A snippet has no command line. The host passes values as inputs.'],
  [
    'threading multiprocessing concurrent queue',
    'Use `asyncio.gather` over async host functions, and `collections.deque` for a queue.',
  ],
  ['pickle shelve yaml', 'Use `json`.'],
  ['types', 'Use a dataclass or a dict in place of `SimpleNamespace`.'],
  ['numbers', 'Test with `isinstance(value, (int, float))`.'],
  ['timeit', 'Take `time.perf_counter()` before and after.'],
  ['unittest pytest', 'Use plain `assert` statements.'],
  ['fnmatch', 'Use `re`, or `startswith` and `endswith`.'],
  [
    'numpy scipy',
    'Monty has no third-party packages. Use lists with `math` and `statistics`, or let the host compute.',
  ],
  [
    'pandas polars',
    'Monty has no third-party packages. Use a list of dicts with `csv`, `sorted`, `Counter` and `statistics`.',
  ],
  ['matplotlib pylab seaborn plotly altair bokeh', NO_PLOTTING_LIBRARY],
  ['pydantic attrs', 'Monty has no third-party packages. Use a dataclass, with checks in `__post_init__`.'],
  ['requests httpx aiohttp urllib http socket', 'The sandbox has no network. Declare a host function that fetches.'],
  ['subprocess sqlite3 zlib gzip zipfile platform input', 'Monty has no such thing. Declare a host function for it.'],
  [
    'open',
    'The sandbox sees only the folders that its host mounts, and this path is in none. A host can mount a folder, read-only or not.',
  ],
  ['glob', 'Use `Path(folder).glob(pattern)`, in a folder that the host mounts.'],
  [
    'shutil',
    'In a folder that the host mounts, `Path.rename` moves a file, and `write_bytes(source.read_bytes())` copies one.',
  ],
  [
    'tempfile',
    'Write to a folder that the host mounts as an overlay: what is written there goes when the snippet ends.',
  ],
  ['functools.wraps', 'Leave it out: a Monty function has no name or docstring to copy.'],
  ['functools.lru_cache functools.cache', 'Keep results in a dict, keyed by the arguments.'],
  ['collections.OrderedDict', 'A plain `dict` keeps its order.'],
  ['datetime.UTC', 'Use `timezone.utc`.'],
  ['asyncio.wait_for asyncio.timeout', "The session's time limit bounds a run. Let the host time its own calls out."],
  [
    'asyncio.Queue asyncio.Semaphore asyncio.TaskGroup',
    'Use `asyncio.gather`, in batches if the calls must be limited.',
  ],
  ['typing.TypeVar typing.Generic', 'Write `def first[T](items: list[T]) -> T`.'],
  ['typing.Protocol', 'Leave the annotation out, or declare the protocol in the host stubs.'],
  ['super', 'Name the base class: `Base.__init__(self, value)`.'],
  ['callable', 'Call it and catch `TypeError`, or keep functions apart from data.'],
  ['vars dir globals', '`locals()` lists the names in scope. List the attributes that you need by hand.'],
  ['bytearray memoryview', 'Use a list of integers, and `bytes(items)` at the end.'],
  ['help', 'Type `name?` or `help(name)` alone at the prompt, and the playground answers.'],
  ['exit quit sys.exit', 'Raise an exception, or let the snippet end.'],
  ['str.translate str.maketrans', "Use `replace`, or `''.join` over a comprehension."],
  ['os.environ os.getenv', 'The sandbox sees only the variables that its host sets, and this host sets none.'],
  ['str.format_map', 'Use `text.format(**values)`.'],
]

const SUBSTITUTES = new Map(
  GROUPS.flatMap(([names, advice]) => names.split(' ').map((name) => [name, advice] as const)),
)

/** @param dotted `heapq.heappush` has the substitute of `heapq` */
export function substituteFor(dotted: string): string | undefined {
  return SUBSTITUTES.get(dotted) ?? SUBSTITUTES.get(dotted.split('.')[0] ?? '')
}
