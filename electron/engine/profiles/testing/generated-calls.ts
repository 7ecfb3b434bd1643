// Arguments, right and wrong, for each tool of typed_tools.py.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'

export const TYPED_TOOLS = readFileSync(`${import.meta.dirname}/typed_tools.py`, 'utf8')

const SCALARS =
  `None|True|0|1|2|-3|51|1700000000|1.0|2.5|float('nan')|''|'1'|' 7 '|'1.50'|'yes'|'red'|'s'|'x'|'Not a code!'|'${'é'.repeat(30)}'|b'2'|b'\\xff'|'2025-03-01'|'2025-02-30'|'01/03/2025'|'2025-03-01T09:30:00+02:00'|'09:30'|'25:00:00'|'PT90M'|'12345678-1234-4234-a234-123456789abc'|d.date(2025, 3, 1)|d.datetime(2025, 3, 1, 9, 30)|d.time(9, 30)|d.timedelta(1)|Decimal('2')|Decimal('1.50')|Path('/a')`.split(
    '|',
  )
const IMPORTS = 'import datetime as d\nfrom decimal import Decimal\nfrom pathlib import Path'

const scalar = fc.constantFrom(...SCALARS)
const record = (keys) =>
  fc.uniqueArray(fc.tuple(fc.constantFrom(...keys), fc.oneof(fc.constantFrom('1', '2', "'x'"), scalar)), {
    selector: ([key]) => key,
    maxLength: 3,
  })
const dict = (pairs) => `{${pairs.map(([key, value]) => `'${key}': ${value}`).join(', ')}}`
const dicts = fc.oneof(record(['sku', 'count']), record(['x', 'y', 'z']), record(['order', 'cents'])).map(dict)
const items = fc.array(fc.oneof(fc.constantFrom('1', "'x'"), scalar, dicts), { maxLength: 3 })
const value = fc.oneof(
  { arbitrary: scalar, weight: 5 },
  dicts,
  items.map((each) => `[${each}]`),
  items.map((each) => `(${each.map((item) => `${item},`).join('')})`),
)
const given = fc.oneof({ arbitrary: value.map((each) => dict([['value', each]])), weight: 8 }, dicts)

/** A program for each tool, which calls it `count` times and gives what came of each call. */
export function generatedPrograms(profile, count, seed) {
  const names = [...TYPED_TOOLS.matchAll(/^async def (\w+)/gm)].map(([, name]) => name)
  return names.map((name, at) => {
    const call = profile === 'fastmcp' ? `call_tool('${name}', given)` : `${name}(**given)`
    const all = fc.sample(given, { numRuns: count, seed: seed + at })
    return `${IMPORTS}
got = []
for given in [${all.join(', ')}]:
    try:
        result = await ${call}
        got.append(f'${name} {given}: {result!r}')
    except Exception as error:
        got.append(f'${name} {given}: {type(error).__name__}: {error}')
'\\n\\n'.join(got)`
  })
}
