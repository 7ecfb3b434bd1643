// A value of each type that Monty provides, to try its methods on.

export interface Sample {
  /** As the reference names the type. */
  name: string
  prelude: string
  expression: string
}

const fromModule = (name: string, call: string): Sample => ({
  name,
  prelude: `import ${name.split('.')[0]}\n`,
  expression: call,
})
const literal = (name: string, expression: string): Sample => ({ name, prelude: '', expression })

/** By the name that ty gives the type. */
export const SAMPLES: Record<string, Sample> = {
  str: literal('str', "'Monty Python'"),
  bytes: literal('bytes', "b'Monty Python'"),
  int: literal('int', '(42)'),
  float: literal('float', '(2.5)'),
  list: literal('list', '[3, 1, 2]'),
  tuple: literal('tuple', '(3, 1, 2)'),
  dict: literal('dict', "{'o': 1, 'n': 2}"),
  set: literal('set', '{1}'),
  frozenset: literal('frozenset', 'frozenset({1})'),
  range: literal('range', 'range(5)'),
  Counter: fromModule('collections.Counter', "collections.Counter('monty mon')"),
  deque: fromModule('collections.deque', 'collections.deque([3, 1, 2])'),
  date: fromModule('datetime.date', 'datetime.date(2024, 3, 5)'),
  datetime: fromModule('datetime.datetime', 'datetime.datetime(2024, 3, 5, 9, 30, tzinfo=datetime.timezone.utc)'),
  timedelta: fromModule('datetime.timedelta', 'datetime.timedelta(days=2, seconds=5)'),
  Decimal: fromModule('decimal.Decimal', "decimal.Decimal('2.50')"),
  Path: fromModule('pathlib.Path', "pathlib.Path('/data/report.tar.gz')"),
  Pattern: fromModule('re.Pattern', "re.compile('o')"),
  Match: fromModule('re.Match', "re.search('(o)', 'Monty')"),
}

/** @param type as ty prints it: `Literal["a"]`, `list[int]`, `Match[str] | None` */
export function sampleFor(type: string): Sample | undefined {
  const literalType = /^Literal\[(?:(")|(b")|-?\d)|^LiteralString/.exec(type)
  if (literalType)
    return SAMPLES[literalType[2] ? 'bytes' : literalType[1] || type.startsWith('LiteralString') ? 'str' : 'int']
  let flat = type
  while (/\[[^[\]]*\]/.test(flat)) flat = flat.replace(/\[[^[\]]*\]/g, '')
  const [only, other] = flat.split(' | ').filter((option) => option !== 'None')
  const name = only?.replace('*', '') ?? ''
  return !other && Object.hasOwn(SAMPLES, name) ? SAMPLES[name] : undefined
}
