import { isObject, type Json, type JsonObject } from '../host/schemas/json-values'

const MAX_DEPTH = 40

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
