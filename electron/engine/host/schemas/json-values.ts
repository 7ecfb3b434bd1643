// Between JSON and Python values.
import { repr } from '../../monty/repr'
import { dict, isCompound, list, type Pair, type Value } from '../../monty/values'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export class NotJson extends Error {}

const MAX_CHARS = 20_000_000
const MAX_DEPTH = 200
const MAX_REPR_CHARS = 2_000

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json)
}

export function fromJson(json: Json): Value {
  if (Array.isArray(json)) return list(json.map(fromJson))
  if (isObject(json)) return dict(Object.entries(json).map(([key, value]) => [key, fromJson(value)]))
  return typeof json === 'number' && Number.isSafeInteger(json) ? BigInt(json) : json
}

/** A part that JSON has no form for becomes its repr. */
export function toJson(root: Value, maxChars = MAX_CHARS): Json {
  let chars = 0
  const other = (value: Value) => repr(value, MAX_REPR_CHARS)
  const object = (pairs: Pair[], depth: number) =>
    Object.fromEntries(
      pairs.map(([key, value]) => [typeof key === 'string' ? visit(key, depth) : other(key), visit(value, depth)]),
    )
  function visit(value: Value, depth: number): Json {
    chars += typeof value === 'string' ? value.length + 3 : 2
    if (chars > maxChars || depth > MAX_DEPTH) throw new NotJson('the value is too large or too deep')
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : other(value)
    if (typeof value === 'number') return Number.isFinite(value) ? value : other(value)
    if (value instanceof Uint8Array) return other(value)
    if (!isCompound(value)) return value
    if ('items' in value) return value.items.map((item) => visit(item, depth + 1))
    if (value.kind === 'dict') return object(value.pairs, depth + 1)
    return value.kind === 'instance' && value.type.isDataclass ? object(value.attrs, depth + 1) : other(value)
  }
  return visit(root, 0)
}
