// Types from the standard library, by the last component of their names.

function table<T>(rows: [names: string, value: T][]): Map<string, T> {
  return new Map(rows.flatMap(([names, value]) => names.split(' ').map((name) => [name, value])))
}

export const SCALARS = table([
  ...'int float complex bytes date datetime time timedelta Decimal'
    .split(' ')
    .map((name): [string, string] => [name, name]),
  ['str LiteralString Text AnyStr', 'str'],
  ['bool TypeGuard TypeIs', 'bool'],
  ['timezone tzinfo', 'timezone'],
  ['Path PurePath PosixPath PurePosixPath', 'Path'],
])

export const COLLECTIONS = table([
  ['list List MutableSequence deque Deque', ['list']],
  ['Sequence Reversible', ['list', 'tuple', 'str', 'bytes']],
  ['Iterable Collection Container', ['list', 'tuple', 'set', 'frozenset', 'dict', 'str', 'bytes', 'object']],
  ['set MutableSet', ['set']],
  ['Set AbstractSet', ['set', 'frozenset']],
  ['frozenset FrozenSet', ['frozenset']],
])

export const MAPPINGS = new Set(
  'dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict Counter'.split(' '),
)

/** They say something about a type, and their first argument is the type itself. */
export const WRAPPERS = new Set('Annotated Final ClassVar Required NotRequired ReadOnly InitVar'.split(' '))

/** With what to declare instead. */
export const UNCROSSABLE = table([
  ['UUID', 'use str'],
  ['Callable', 'a function arrives as its repr, so pass data instead'],
  ['Iterator Generator AsyncIterator AsyncIterable AsyncGenerator', 'return a list'],
  ['bytearray memoryview', 'use bytes'],
  ['IO TextIO BinaryIO StringIO BytesIO', 'use str or bytes'],
  ['Fraction', 'use float or Decimal'],
  ['Pattern', 'use str'],
])
