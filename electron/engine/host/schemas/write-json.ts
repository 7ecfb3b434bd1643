// The one writer of a Python value as JSON. Hosts differ only in what they make of the parts that JSON has no form for.
import { repr } from '../../monty/repr'
import { type Compound, dict, isCompound, list, type Pair, typeName, type Value } from '../../monty/values'
import type { Json } from './json-values'

export interface JsonRules {
  /** What stands for bytes, a date, an object, a float that is not finite, or an int that JavaScript would round. */
  standIn(part: Value): Value
  /** What stands for a key that is not text. */
  key(key: Value): string
}

export class NotJson extends Error {}

const MAX_CHARS = 20_000_000
const MAX_DEPTH = 300
const MAX_REPR_CHARS = 2_000

const refuse = (part: Value): never => {
  throw new NotJson(`JSON has no form for the ${typeName(part)} ${repr(part, 40)}`)
}
const asRepr = (part: Value) => repr(part, MAX_REPR_CHARS)
const fieldsOf = (part: Value) =>
  isCompound(part) && part.kind === 'instance' && part.type.isDataclass ? dict(part.attrs) : undefined

const EXACT: JsonRules = {
  standIn: (part) => (typeof part === 'bigint' ? part : (fieldsOf(part) ?? refuse(part))),
  key: refuse,
}
const WITH_REPRS: JsonRules = { standIn: (part) => fieldsOf(part) ?? asRepr(part), key: asRepr }

/** Throws `NotJson` for a value that is too large or, under the default rules, has a part with no form in JSON. */
export function writeJson(value: Value, rules = EXACT, maxChars = MAX_CHARS): string {
  return jsonText(jsonData(value, rules), maxChars, () => {
    throw new NotJson('the value is too large or too deep')
  })
}

/** For JavaScript to hold. A part that JSON has no form for becomes its repr. */
export function toJson(value: Value, maxChars = MAX_CHARS): Json {
  return JSON.parse(writeJson(value, WITH_REPRS, maxChars))
}

/** Only lists, dicts with text for keys, and scalars are left. */
export function jsonData(root: Value, rules: JsonRules): Value {
  const done = new Map<Value, Value>()
  const pair = ([key, item]: Pair): Pair => [typeof key === 'string' ? key : rules.key(key), visit(item)]
  function convert(value: Compound): Value {
    if ('items' in value) return list(value.items.map(visit))
    if ('pairs' in value) return dict([...new Map(value.pairs.map(pair))])
    return visit(rules.standIn(value))
  }
  function visit(value: Value): Value {
    if (!isCompound(value)) return hasOwnForm(value) ? value : rules.standIn(value)
    if (!done.has(value)) done.set(value, convert(value))
    return done.get(value) ?? null
  }
  return visit(root)
}

/** With no spaces. @param data as `jsonData` gives it @param cut gives what stands for a part past the limits */
export function jsonText(data: Value, maxChars = MAX_CHARS / 2, cut = () => '…'): string {
  let room = maxChars
  function write(value: Value, depth: number): string {
    if (room < 0 || depth > MAX_DEPTH) return cut()
    if (!isCompound(value)) {
      const text = scalarText(value)
      room -= text.length + 1
      return text
    }
    room -= 2
    const part = (each: Value) => write(each, depth + 1)
    if ('pairs' in value) return `{${value.pairs.map(([key, item]) => `${part(key)}:${part(item)}`)}}`
    return 'items' in value ? `[${value.items.map(part)}]` : 'null'
  }
  const text = write(data, 0)
  if (room < 0) cut()
  return text
}

function hasOwnForm(value: Exclude<Value, Compound>): boolean {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value))
  return typeof value === 'number' ? Number.isFinite(value) : !(value instanceof Uint8Array)
}

/** Numbers are as pydantic writes them. */
function scalarText(value: Exclude<Value, Compound>): string {
  if (typeof value === 'bigint') return String(value)
  if (typeof value !== 'number') return JSON.stringify(value)
  const size = Math.abs(value)
  if (size !== 0 && (size < 1e-5 || size >= 1e16)) return value.toExponential()
  return Number.isInteger(value) ? repr(value, Infinity) : String(value)
}
