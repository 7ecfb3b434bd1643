import { isObject, type Json } from '../schemas/json-values'

/** Why the arguments do not meet a tool's schema. A schema that cannot be compiled is left for the tool to enforce. */
export async function schemaProblem(schema: Json, args: Json): Promise<string | null> {
  if (!isObject(schema)) return null
  if (!validators.has(schema)) validators.set(schema, compile(schema))
  return (await validators.get(schema))?.(args) ?? null
}

type Validator = (args: Json) => string | null
const validators = new WeakMap<object, Promise<Validator | null>>()

async function compile({ $schema, ...schema }: Record<string, Json>): Promise<Validator | null> {
  const isOld = typeof $schema === 'string' && /draft-0/.test($schema)
  const Ajv = isOld ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020
  try {
    const validate = new Ajv({ strict: false, validateFormats: false, validateSchema: false, logger: false }).compile(
      schema,
    )
    return (args) => {
      const error = validate(args) ? undefined : validate.errors?.at(-1)
      if (!error) return null
      const subject = error.instancePath
        ? `the argument '${error.instancePath.slice(1).replaceAll('/', '.')}'`
        : 'the arguments'
      return `${subject} ${error.message}${error.params.additionalProperty ? ` ('${error.params.additionalProperty}')` : ''}`
    }
  } catch {
    return null
  }
}
