import { isObject, type Json, type JsonObject } from '../host/schemas/json-values'
import { textOf } from '../host/schemas/schema-types'

const MAX_DEPTH = 40
const SCHEMA_TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean']

/** As opposed to a sample. */
export function isSchema(json: Json | undefined): json is JsonObject {
  if (!isObject(json)) return false
  if (['$schema', '$ref', '$defs', 'anyOf', 'oneOf', 'allOf'].some((key) => key in json)) return true
  const hasSchemaProperties =
    isObject(json.properties) &&
    Object.values(json.properties).every((each) => isObject(each) || typeof each === 'boolean')
  const hasSchemaType = [json.type].flat().some((type) => SCHEMA_TYPES.includes(textOf(type).toLowerCase()))
  const hasItems =
    isObject(json.items) || (Array.isArray(json.items) && json.items.length > 0 && json.items.every(isSchema))
  return hasSchemaProperties
    ? hasSchemaType || !('type' in json)
    : hasSchemaType &&
        (Object.keys(json).length === 1 || hasItems || ['enum', 'additionalProperties'].some((key) => key in json))
}

/** The schema that all the samples fit. A key that some of them lack is optional. */
export function schemaOfSamples(samples: Json[], depth = 0): JsonObject {
  if (depth > MAX_DEPTH) return {}
  const numbers = samples.filter((sample) => typeof sample === 'number')
  const arrays = samples.filter((sample) => Array.isArray(sample))
  const objects = samples.filter(isObject)
  const anyOf: Json[] = ['string', 'boolean']
    .filter((type) => samples.some((sample) => typeof sample === type))
    .map((type) => ({ type }))
  if (numbers.length > 0) anyOf.push({ type: numbers.every(Number.isInteger) ? 'integer' : 'number' })
  if (arrays.length > 0) anyOf.push({ type: 'array', items: schemaOfSamples(arrays.flat(), depth + 1) })
  if (objects.length > 0) anyOf.push(objectSchema(objects, depth + 1))
  // A field that is only ever null says nothing of its type.
  if (samples.includes(null) && anyOf.length > 0) anyOf.push({ type: 'null' })
  return { anyOf }
}

function objectSchema(objects: JsonObject[], depth: number): JsonObject {
  const byKey = new Map<string, Json[]>()
  for (const [key, value] of objects.flatMap((object) => Object.entries(object))) {
    if (!byKey.has(key)) byKey.set(key, [])
    byKey.get(key)?.push(value)
  }
  return {
    type: 'object',
    properties: Object.fromEntries([...byKey].map(([key, values]) => [key, schemaOfSamples(values, depth)])),
    required: [...byKey].filter(([, values]) => values.length === objects.length).map(([key]) => key),
  }
}
