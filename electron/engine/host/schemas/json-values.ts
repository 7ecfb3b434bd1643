// JSON as JavaScript holds it.
import { dict, list, type Value } from '../../monty/values'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export function isObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json)
}

export function fromJson(json: Json): Value {
  if (Array.isArray(json)) return list(json.map(fromJson))
  if (isObject(json)) return dict(Object.entries(json).map(([key, value]) => [key, fromJson(value)]))
  return typeof json === 'number' && Number.isSafeInteger(json) ? BigInt(json) : json
}
