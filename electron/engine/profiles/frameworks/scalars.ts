// How pydantic converts a value to a number, a text or another scalar, in its lax mode.
import { isUtf8 } from 'node:buffer'
import { repr } from '../../monty/repr'
import { isCompound, type Value } from '../../monty/values'
import { toDate, toDatetime, toDuration, toTime } from './times'
import { type Converted, shouldBe } from './validation-errors'

const TRUTHS = new Map<string, boolean>([
  ...['1', 'on', 't', 'true', 'y', 'yes'].map((each): [string, boolean] => [each, true]),
  ...['0', 'off', 'f', 'false', 'n', 'no'].map((each): [string, boolean] => [each, false]),
])
const NUMBER = /^\s*[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i
const NOT_FINITE = /^\s*[+-]?(inf|infinity|nan)\s*$/i
const INFINITE = shouldBe('finite_number', 'a finite number')
const UUID_GROUPS = [8, 4, 4, 4, 12]

/** Bytes stand for the text that they spell. */
function textOf(value: Value): string | null {
  return value instanceof Uint8Array ? Buffer.from(value).toString() : typeof value === 'string' ? value : null
}

export function numberOf(value: Value): number | null {
  if (isCompound(value)) return value.kind === 'decimal' ? Number(value.text) : null
  return ['number', 'bigint', 'boolean'].includes(typeof value) ? Number(value) : null
}

/** By the name of the type. */
export const SCALARS: Record<string, (value: Value) => Converted> = {
  str(value) {
    if (value instanceof Uint8Array && !isUtf8(value))
      return shouldBe('string_unicode', 'a valid string, unable to parse raw data as a unicode string')
    const text = textOf(value)
    return text === null ? shouldBe('string_type', 'a valid string') : { value: text }
  },
  bytes: (value) =>
    typeof value === 'string' || value instanceof Uint8Array
      ? { value: Buffer.from(value) }
      : shouldBe('bytes_type', 'a valid bytes'),
  int(value) {
    if (typeof value === 'bigint') return { value }
    const [number, text] = [numberOf(value), textOf(value)]
    if (number !== null && !Number.isFinite(number)) return INFINITE
    if (number !== null)
      return Number.isInteger(number)
        ? { value: BigInt(number) }
        : shouldBe('int_from_float', 'a valid integer, got a number with a fractional part')
    if (text === null) return shouldBe('int_type', 'a valid integer')
    const digits = /^\s*([+-]?\d+(?:_\d+)*)(\.0+)?\s*$/.exec(text)?.[1]
    return digits
      ? { value: BigInt(digits.replaceAll('_', '')) }
      : shouldBe('int_parsing', 'a valid integer, unable to parse string as an integer')
  },
  float(value) {
    const [number, text] = [numberOf(value), textOf(value)]
    if (text === null) return number === null ? shouldBe('float_type', 'a valid number') : { value: number }
    return NUMBER.test(text) || NOT_FINITE.test(text)
      ? { value: Number(text.replaceAll('_', '').replace(/inf\w*/i, 'Infinity')) }
      : shouldBe('float_parsing', 'a valid number, unable to parse string as a number')
  },
  bool(value) {
    const number = numberOf(value)
    const text = number !== null && Number.isSafeInteger(number) ? String(number) : textOf(value)
    if (text === null) return shouldBe('bool_type', 'a valid boolean')
    const truth = TRUTHS.get(text.toLowerCase())
    return truth === undefined
      ? shouldBe('bool_parsing', 'a valid boolean, unable to interpret input')
      : { value: truth }
  },
  Decimal(value) {
    const isNumber = typeof value === 'number' || typeof value === 'bigint'
    const text = isNumber ? repr(value, Infinity) : isCompound(value) && value.kind === 'decimal' ? value.text : value
    if (typeof text !== 'string')
      return ['decimal_type', 'Decimal input should be an integer, float, string or Decimal object']
    if (NOT_FINITE.test(text)) return INFINITE
    return NUMBER.test(text)
      ? { value: { kind: 'decimal', text: text.trim().replaceAll('_', '') } }
      : shouldBe('decimal_parsing', 'a valid decimal')
  },
  /** Not even the sandbox's own path will do, since that arrives as a `PurePosixPath`. */
  Path: (text) =>
    typeof text === 'string'
      ? { value: { kind: 'path', text } }
      : ['path_type', "Input is not a valid path for <class 'pathlib.Path'>"],
  /** A stub's body gets it as text, since Monty has no such class. */
  UUID(value) {
    const text = textOf(value)
    if (text === null) return ['uuid_type', 'UUID input should be a string, bytes or UUID object']
    const problem = uuidProblem(text)
    if (problem && value instanceof Uint8Array)
      return shouldBe('uuid_parsing', `a valid UUID, invalid length: expected 16 bytes, found ${value.length}`)
    if (problem) return shouldBe('uuid_parsing', `a valid UUID, ${problem}`)
    return { value: text.toLowerCase().replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, '$1-$2-$3-$4-$5') }
  },
  date: toDate,
  datetime: toDatetime,
  time: toTime,
  timedelta: toDuration,
}

function uuidProblem(text: string): string | null {
  const odd = /[^\da-f-]/iu.exec(text)
  if (odd) return `invalid character: found \`${odd[0]}\` at ${odd.index}`
  const groups = text.split('-')
  if (groups.length === 1) return text.length === 32 ? null : `invalid length: found ${text.length}`
  if (groups.length !== UUID_GROUPS.length) return `invalid group count: expected 5, found ${groups.length}`
  const at = groups.findIndex(({ length }, index) => length !== UUID_GROUPS[index])
  return at < 0 ? null : `invalid group length in group ${at}: expected ${UUID_GROUPS[at]}, found ${groups[at]?.length}`
}
