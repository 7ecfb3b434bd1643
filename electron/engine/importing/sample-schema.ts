import { isObject, type Json, type JsonObject } from '../host/schemas/json-values'
import { textOf } from '../host/schemas/schema-parts'
import { formatOfTexts } from '../host/schemas/text-formats'

const MAX_DEPTH = 40
/** A number, a date, a UUID or a hash, an address, or a prefix and a code as in `cus_9f3k2`. */
const ID =
  /^(\d[\d.:TZ -]*|(?=.*\d)[\da-f-]{8,}|\S+@\S+|[A-Za-z]{1,12}[-_:]?\d{3,}|[A-Za-z]{1,12}[-_:](?=\w*\d)[A-Za-z\d]{4,}|(?=.*\d)[A-Z\d]{6,})$/
const MANY_ROWS = 10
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
  const texts = samples.filter((sample) => typeof sample === 'string')
  const anyOf: Json[] =
    texts.length > 0 ? [{ type: 'string', examples: formatOfTexts(texts) ? texts.slice(0, 1) : [''] }] : []
  if (samples.some((sample) => typeof sample === 'boolean')) anyOf.push({ type: 'boolean' })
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
  if (areIds([...byKey.keys()], [...byKey.values()].flat()))
    return { type: 'object', additionalProperties: schemaOfSamples([...byKey.values()].flat(), depth) }
  return {
    type: 'object',
    properties: Object.fromEntries([...byKey].map(([key, values]) => [key, schemaOfSamples(values, depth)])),
    required: [...byKey].filter(([, values]) => values.length === objects.length).map(([key]) => key),
  }
}

/** Whether an object's keys are data, and not the names of fields. Keys that may be either need rows that are alike. */
function areIds(keys: string[], values: Json[]): boolean {
  if (keys.length > 0 && keys.every((key) => ID.test(key))) return true
  const [first, ...others] = values.map((value) => (isObject(value) ? Object.keys(value) : []))
  const areAlike =
    others.length > 0 &&
    others.every(
      (own) => own.filter((key) => first?.includes(key)).length * 2 > Math.max(own.length, first?.length ?? 0),
    )
  return areAlike && (keys.length >= MANY_ROWS || (keys.length > 1 && keys.every((key) => /\d|^[A-Z]+$/.test(key))))
}
