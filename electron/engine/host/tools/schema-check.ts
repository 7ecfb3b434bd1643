import type { CallArguments } from '../../monty/events'
import { dict } from '../../monty/values'
import { isObject, type Json, type JsonObject } from '../schemas/json-values'
import { writeJson } from '../schemas/write-json'

export class BadArguments extends Error {}

/** A call's arguments for a tool that takes JSON, also as exact text. Throws if JSON or the schema has no room for them. */
export async function jsonArguments(
  schema: Json,
  { kwargs }: CallArguments,
): Promise<{ json: JsonObject; text: string }> {
  const text = writeJson(dict(kwargs))
  const json: JsonObject = JSON.parse(text)
  const problem = await schemaProblem(schema, json)
  if (problem) throw new BadArguments(problem)
  return { json, text }
}

/** Why the value does not meet a tool's schema. A schema that cannot be compiled is left for the tool to enforce. */
export async function schemaProblem(schema: Json, value: Json, noun = 'argument'): Promise<string | null> {
  if (!isObject(schema)) return null
  if (!validators.has(schema)) validators.set(schema, compile(schema))
  return (await validators.get(schema))?.(value, noun) ?? null
}

type Validator = (value: Json, noun: string) => string | null
const validators = new WeakMap<object, Promise<Validator | null>>()

async function compile({ $schema, ...schema }: Record<string, Json>): Promise<Validator | null> {
  const isOld = typeof $schema === 'string' && /draft-0/.test($schema)
  const Ajv = isOld ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020
  try {
    const validate = new Ajv({ strict: false, validateFormats: false, validateSchema: false, logger: false }).compile(
      schema,
    )
    return (value, noun) => {
      const error = validate(value) ? undefined : validate.errors?.at(-1)
      if (!error) return null
      const subject = error.instancePath
        ? `the ${noun} '${error.instancePath.slice(1).replaceAll('/', '.')}'`
        : `the ${noun}s`
      return `${subject} ${error.message}${error.params.additionalProperty ? ` ('${error.params.additionalProperty}')` : ''}`
    }
  } catch {
    return null
  }
}
