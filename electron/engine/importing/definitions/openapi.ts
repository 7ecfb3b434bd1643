// The operations of an OpenAPI document, or of a Swagger 2 one, as tool definitions.
import { isObject, type Json, type JsonObject } from '../../host/schemas/json-values'
import { referent, textOf } from '../../host/schemas/schema-types'
import type { ToolDefinition } from '../../host/schemas/tool-stubs'

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options', 'trace']

export function isOpenApi(json: Json): json is JsonObject {
  return isObject(json) && Boolean(json.openapi ?? json.swagger) && ['paths', 'info'].some((key) => isObject(json[key]))
}

export function operationsIn(api: JsonObject): ToolDefinition[] {
  const followed = (json: Json | undefined): JsonObject => {
    const target = isObject(json) && typeof json.$ref === 'string' ? referent(json.$ref, api) : json
    return isObject(target) ? target : {}
  }
  // References are read from a schema's root, so each root holds the document's shared parts.
  const shared = { components: api.components ?? {}, definitions: api.definitions ?? {} }
  const sharedAsSent = asSent(shared)
  return Object.entries(followed(api.paths)).flatMap(([path, given]) => {
    const item = followed(given)
    return METHODS.filter((method) => isObject(item[method])).map((method) => {
      const operation = followed(item[method])
      const parameters = [item.parameters ?? [], operation.parameters ?? []].flat().map(followed)
      const body = operation.requestBody ? [{ ...followed(operation.requestBody), name: 'body' }] : []
      const all: JsonObject[] = [...parameters, ...body]
      const properties = all.map((each) => [
        textOf(each.name),
        {
          description: each.description ?? '',
          ...defaultIn(followed(schemaIn(each) ?? each)),
          allOf: [schemaIn(each) ?? { ...each, required: [] }],
        },
      ])
      const required = all.flatMap((each) => (each.required === true || each.in === 'path' ? textOf(each.name) : []))
      const responses = followed(operation.responses)
      const status = Object.keys(responses).find((code) => code.startsWith('2')) ?? 'default'
      return {
        name: snakeCase(textOf(operation.operationId) || `${method} ${path.replace(/\{(.*?)\}/g, 'by $1')}`),
        description: [operation.summary, operation.description, `${method.toUpperCase()} ${path}`]
          .map(textOf)
          .filter(Boolean)
          .join('\n\n'),
        inputSchema: { ...asSent({ properties: Object.fromEntries(properties), required }), ...sharedAsSent },
        outputSchema: { allOf: [schemaIn(followed(responses[status])) ?? { type: 'null' }], ...shared },
      }
    })
  })
}

/** A required property that is `readOnly` is required only in a response. */
function asSent(schemas: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schemas), (_, part: Json) => {
    if (!isObject(part) || !Array.isArray(part.required) || !isObject(part.properties)) return part
    const { properties } = part
    const isSent = (property: Json | undefined) => !(isObject(property) && property.readOnly === true)
    return { ...part, required: part.required.filter((key) => isSent(properties[String(key)])) }
  })
}

function defaultIn(schema: JsonObject): JsonObject {
  return schema.default === undefined ? {} : { default: schema.default }
}

/** Of a parameter, a request body or a response. */
function schemaIn({ schema, content }: JsonObject): Json | undefined {
  if (!isObject(content)) return schema
  const type = Object.keys(content).find((each) => each.includes('json')) ?? Object.keys(content)[0]
  const media = type === undefined ? undefined : content[type]
  return isObject(media) ? (media.schema ?? {}) : undefined
}

function snakeCase(name: string): string {
  return (
    name
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  ).join('_')
}
