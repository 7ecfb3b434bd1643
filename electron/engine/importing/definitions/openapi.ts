// The operations of an OpenAPI document, or of a Swagger 2 one, as tool definitions.
import { isObject, type Json, type JsonObject } from '../../host/schemas/json-values'
import type { Losses } from '../../host/schemas/losses'
import { referent, rootedIn, textOf } from '../../host/schemas/schema-parts'
import type { ToolDefinition } from '../../host/schemas/tool-stubs'
import { schemaOfSamples } from '../sample-schema'

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options', 'trace', 'query']
const MAX_HOPS = 20
/** A schema with none of these says nothing of a value's parts. */
const DESCRIBING = ['$ref', 'properties', 'items', 'allOf', 'anyOf', 'oneOf', 'enum', 'additionalProperties']

export function isOpenApi(json: Json): json is JsonObject {
  return isObject(json) && Boolean(json.openapi ?? json.swagger) && ['paths', 'info'].some((key) => isObject(json[key]))
}

export function operationsIn(api: JsonObject, losses: Losses): ToolDefinition[] {
  const reader = new ApiReader(api, losses)
  for (const name of Object.keys(reader.followed(api.webhooks)))
    losses.add('Left out, because the API makes these calls itself', name)
  return Object.entries(reader.followed(api.paths)).flatMap(([path, given]) => {
    const item = reader.followed(given)
    return METHODS.filter((method) => isObject(item[method])).map((method) => reader.operation(path, item, method))
  })
}

class ApiReader {
  constructor(
    private readonly api: JsonObject,
    private readonly losses: Losses,
  ) {}

  /** For all that is no schema. */
  followed(json: Json | undefined, hops = 0): JsonObject {
    if (!isObject(json) || typeof json.$ref !== 'string') return isObject(json) ? json : {}
    const target = hops < MAX_HOPS ? referent(json.$ref, this.api) : undefined
    if (target === undefined) this.losses.add('Left out, because it is not in this document', json.$ref)
    return this.followed(target, hops + 1)
  }

  operation(path: string, item: JsonObject, method: string): ToolDefinition {
    const operation = this.followed(item[method])
    const name = snakeCase(textOf(operation.operationId) || `${method} ${path.replace(/\{(.*?)\}/g, 'by $1')}`)
    for (const callback of Object.keys(this.followed(operation.callbacks)))
      this.losses.add('Left out, because the API makes these calls itself', `${name}.${callback}`)
    return {
      name,
      description: [operation.summary, operation.description, `${method.toUpperCase()} ${path}`]
        .map(textOf)
        .filter(Boolean)
        .join('\n\n'),
      inputSchema: rootedIn(this.api, this.argumentsOf(item, operation)),
      outputSchema: rootedIn(this.api, this.resultOf(name, this.followed(operation.responses))),
    }
  }

  /** A parameter is known by its name and its place. Where two share a name, the later is called `name_place`. */
  private argumentsOf(item: JsonObject, operation: JsonObject): JsonObject {
    const listed = [item.parameters ?? [], operation.parameters ?? []].flat().map((each) => this.followed(each))
    const distinct = new Map(listed.filter(({ name }) => name).map((each) => [`${each.in} ${each.name}`, each]))
    const body: JsonObject[] = operation.requestBody
      ? [{ ...this.followed(operation.requestBody), name: 'body', in: 'body' }]
      : []
    const properties = new Map<string, JsonObject>()
    const required: string[] = []
    for (const each of [...distinct.values(), ...body]) {
      const own = textOf(each.name)
      const isClash = properties.has(own) || (own === 'body' && each.in !== 'body' && body.length > 0)
      const name = isClash ? `${own}_${each.in}` : own
      const schema = this.schemaIn(each) ?? (each.type ? { ...each, required: [] } : {})
      const fallback = isObject(schema) ? (schema.default ?? this.defaultAt(schema.$ref)) : undefined
      const description = [textOf(each.description), isClash && `Sent as '${own}' in the ${each.in}.`]
        .filter(Boolean)
        .join(' ')
      properties.set(name, { description, ...(fallback !== undefined && { default: fallback }), allOf: [schema] })
      if (each.required === true || each.in === 'path') required.push(name)
    }
    return { properties: Object.fromEntries(properties), required }
  }

  /** Each successful response is an alternative. */
  private resultOf(name: string, responses: JsonObject): JsonObject {
    const codes = Object.keys(responses).filter((code) => code.startsWith('2'))
    const schemas = (codes.length > 0 ? codes : ['default']).map((code) => {
      const response = this.followed(responses[code])
      const isUnknown = isObject(responses[code]) && '$ref' in responses[code] && Object.keys(response).length === 0
      const schema = this.schemaIn(response)
      if (schema === undefined && !isUnknown && code === '200')
        this.losses.add('None, because the response declares no content', name)
      return schema ?? (isUnknown ? {} : { type: 'null' })
    })
    return { anyOf: [...new Map(schemas.map((each) => [JSON.stringify(each), each])).values()] }
  }

  private defaultAt(reference: Json | undefined): Json | undefined {
    const target = referent(textOf(reference), this.api)
    return isObject(target) ? target.default : undefined
  }

  /** Of a parameter, a request body or a response. Where it says nothing of a value's parts, its examples do. */
  private schemaIn(holder: JsonObject): Json | undefined {
    const content = isObject(holder.content) ? holder.content : null
    const type = content && (Object.keys(content).find((each) => each.includes('json')) ?? Object.keys(content)[0])
    const media = content ? (type ? this.followed(content[type]) : null) : holder
    if (!media) return undefined
    const { schema } = media
    const isSilent =
      !isObject(schema) ||
      (!DESCRIBING.some((key) => key in schema) && ['', 'object', 'array'].includes(textOf(schema.type)))
    // Swagger has a response's examples by media type. OpenAPI has them by name, each with a `value`.
    const named = Object.values(isObject(media.examples) ? media.examples : {}).map((each) =>
      this.api.swagger ? each : this.followed(each).value,
    )
    const samples = [media.example, isObject(schema) ? schema.example : undefined, ...named].filter(
      (each) => each !== undefined,
    )
    if (isSilent && samples.length > 0 && !holder.in)
      return schemaOfSamples(type?.includes('json') ? samples.map(asJson) : samples)
    return schema ?? (type ? (type.includes('json') || type === '*/*' ? {} : { type: 'string' }) : undefined)
  }
}

/** An example of JSON is often given as its text. */
function asJson(example: Json): Json {
  try {
    return typeof example === 'string' && /^\s*[[{]/.test(example) ? JSON.parse(example) : example
  } catch {
    return example
  }
}

function snakeCase(name: string): string {
  return (
    name
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  ).join('_')
}
