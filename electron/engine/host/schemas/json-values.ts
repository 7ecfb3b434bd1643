// Between JSON and Python values.
import { exceedsBytes, MAX_IMPORT_BYTES } from '@shared/bounds'
import { messageOf } from '@shared/text'
import { FileError } from '../../files/document'
import { repr } from '../../monty/repr'
import { dict, isCompound, list, type Pair, typeName, type Value } from '../../monty/values'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export class NotJson extends Error {}

const MAX_CHARS = 20_000_000
const MAX_DEPTH = 200
const MAX_REPR_CHARS = 2_000

export function parseJson(text: string): Json {
  if (exceedsBytes(text, MAX_IMPORT_BYTES))
    throw new FileError(`the JSON is larger than the limit of ${MAX_IMPORT_BYTES / 1e6} MB`)
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new FileError(`this is not JSON: ${messageOf(error)}`)
  }
}

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json)
}

export function fromJson(json: Json): Value {
  if (Array.isArray(json)) return list(json.map(fromJson))
  if (isObject(json)) return dict(Object.entries(json).map(([key, value]) => [key, fromJson(value)]))
  return typeof json === 'number' && Number.isSafeInteger(json) ? BigInt(json) : json
}

/** @param foreign what becomes of a part that JSON has no form for: its repr, or a `NotJson` error */
export function toJson(root: Value, foreign: 'repr' | 'refuse', maxChars = MAX_CHARS): Json {
  let chars = 0
  const other = (value: Value): string => {
    if (foreign === 'repr') return repr(value, MAX_REPR_CHARS)
    if (typeof value === 'bigint')
      throw new NotJson(`the int ${repr(value, 40)} is beyond 2**53, and cannot be sent exactly`)
    throw new NotJson(`JSON has no form for the ${typeName(value)} ${repr(value, 40)}`)
  }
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
