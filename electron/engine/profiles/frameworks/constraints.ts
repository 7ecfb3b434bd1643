// The ranges, lengths and patterns that a stub declares, with pydantic's `Field(le=50)` or with JSON Schema's keywords.
import { createContext, Script } from 'node:vm'
import { counted } from '@shared/text'
import type { Shape } from '../../host/declarations/types'
import { recentMemo } from '../../memo'
import { repr } from '../../monty/repr'
import { isCompound, type Value } from '../../monty/values'
import { readValue } from '../../python/read-value'
import { parseExpression } from '../../python/syntax'
import { numberOf } from './scalars'
import { type Problem, shouldBe } from './validation-errors'

/** By pydantic's names. A value that is not a literal is undefined. */
export type Constraints = ReadonlyMap<string, Value | undefined>

export const SCHEMA_KEYWORDS = new Map<Value, string>(
  Object.entries({
    minimum: 'ge',
    maximum: 'le',
    exclusiveMinimum: 'gt',
    exclusiveMaximum: 'lt',
    multipleOf: 'multiple_of',
    minLength: 'min_length',
    maxLength: 'max_length',
    minItems: 'min_length',
    maxItems: 'max_length',
  }),
)
/** What the first argument is, for `Field` and for the classes of annotated-types. */
const FIRST_ARGUMENTS = new Map(
  Object.entries({
    Field: 'default',
    Gt: 'gt',
    Ge: 'ge',
    Lt: 'lt',
    Le: 'le',
    MultipleOf: 'multiple_of',
    MinLen: 'min_length',
    MaxLen: 'max_length',
    Interval: '',
    StringConstraints: '',
  }),
)
/** In the order in which pydantic tries them. */
const BOUNDS: [key: string, type: string, words: string, holds: (number: number, bound: number) => boolean][] = [
  [
    'multiple_of',
    'multiple_of',
    'a multiple of',
    (number, step) => Math.abs(number / step - Math.round(number / step)) < 1e-9,
  ],
  ['le', 'less_than_equal', 'less than or equal to', (number, bound) => number <= bound],
  ['lt', 'less_than', 'less than', (number, bound) => number < bound],
  ['ge', 'greater_than_equal', 'greater than or equal to', (number, bound) => number >= bound],
  ['gt', 'greater_than', 'greater than', (number, bound) => number > bound],
]
const COLLECTION_NAMES: Record<string, string> = {
  list: 'List',
  tuple: 'Tuple',
  set: 'Set',
  frozenset: 'Frozenset',
  dict: 'Dictionary',
}

/** A session file may hold a pattern that backtracks for ever, and only a script can be given a time limit. */
const MATCHING = new Script('form.test(text)')
const MAX_MATCHING_MS = 200
let context: object | undefined
const matchingContext = () => {
  context ??= createContext({})
  return context
}

const callIn = recentMemo(1_000, (text) => ({ call: text.endsWith(')') ? parseExpression(text) : undefined }))

/** The arguments of a call such as `Field(3, le=50)`; null for any other text. */
export function fieldArguments(text: string): Constraints | null {
  const { call } = callIn(text)
  const first = FIRST_ARGUMENTS.get(call?.get('function')?.text.split('.').at(-1) ?? '')
  if (first === undefined) return null
  const given = call?.get('arguments')?.children.filter((each) => (each.get('value') ?? each).type !== 'ellipsis') ?? []
  return new Map(
    given.map((each) =>
      each.type === 'keyword_argument'
        ? [each.get('name')?.text ?? '', readValue(each.get('value')?.text ?? '')]
        : [first, readValue(each.text)],
    ),
  )
}

export function constraintsOf({ limits, metadata = [] }: Shape): Constraints {
  return new Map([
    ...[...(limits ?? [])].map(([key, limit]): [string, Value] => [SCHEMA_KEYWORDS.get(key) ?? String(key), limit]),
    ...metadata.flatMap((text) => [...(fieldArguments(text) ?? [])]),
  ])
}

export function isConstrained(constraints: Constraints): boolean {
  return ['min_length', 'max_length', 'pattern', ...BOUNDS.map(([key]) => key)].some((key) => constraints.has(key))
}

/** The first that the value breaks. @param value as it has been converted */
export function brokenConstraint(value: Value, constraints: Constraints): Problem | null {
  const limit = (key: string) => numberOf(constraints.get(key) ?? null)
  const number = numberOf(value)
  if (number !== null) {
    const [key = '', type, words] =
      BOUNDS.find(([key, , , holds]) => limit(key) !== null && !holds(number, limit(key) ?? 0)) ?? []
    const bound = constraints.get(key) ?? null
    return type
      ? shouldBe(
          type,
          `${words} ${typeof bound === 'bigint' || isCompound(value) ? repr(bound, Infinity) : limit(key)}`,
        )
      : null
  }
  const size = sizeOf(value)
  if (size === null) return null
  const [fewest, most] = [limit('min_length') ?? 0, limit('max_length') ?? Infinity]
  const [kind, bound] = size < fewest ? ['too_short', fewest] : ['too_long', most]
  const wanted = `should have at ${size < fewest ? 'least' : 'most'}`
  if (size < fewest || size > most) {
    if (typeof value === 'string')
      return [`string_${kind}`, `String ${wanted} ${bound} character${bound === 1 ? '' : 's'}`]
    if (!isCompound(value)) return [`bytes_${kind}`, `Data ${wanted} ${bound} byte${bound === 1 ? '' : 's'}`]
    return [
      kind,
      `${COLLECTION_NAMES[value.kind]} ${wanted} ${counted(bound, 'item').replaceAll(',', '')} after validation, not ${size}`,
    ]
  }
  const pattern = constraints.get('pattern')
  return typeof value === 'string' && typeof pattern === 'string' && !mayMatch(pattern, value)
    ? ['string_pattern_mismatch', `String should match pattern '${pattern}'`]
    : null
}

function sizeOf(value: Value): number | null {
  if (typeof value === 'string') return [...value].length
  if (value instanceof Uint8Array) return value.length
  return !isCompound(value)
    ? null
    : 'items' in value
      ? value.items.length
      : 'pairs' in value
        ? value.pairs.length
        : null
}

/** A pattern that JavaScript cannot read, or that takes it too long, refuses nothing. */
function mayMatch(pattern: string, text: string): boolean {
  const [, flags = '', rest = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? []
  try {
    const form = new RegExp(rest.replaceAll('(?P<', '(?<'), rest.includes('\\p{') ? `${flags}u` : flags)
    return MATCHING.runInContext(Object.assign(matchingContext(), { form, text }), { timeout: MAX_MATCHING_MS })
  } catch {
    return true
  }
}
