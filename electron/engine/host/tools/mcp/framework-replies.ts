// What pydantic-ai and FastMCP make of an MCP tool's result. No Python is at hand here, so this imitates them.
import { createHash } from 'node:crypto'
import type { ProfileName } from '@shared/settings'
import { repr, reprString } from '../../../monty/repr'
import type { Thrown } from '../../../monty/requests'
import { dict, itemsOf, list, pairsOf, type Value } from '../../../monty/values'
import { field, textAt, unpacked } from '../../schemas/exact-json'
import { fromJson, isObject, type Json, type JsonObject } from '../../schemas/json-values'
import { textOf } from '../../schemas/schema-parts'
import { jsonText } from '../../schemas/write-json'
import type { ToolReply } from '../tool'
import type { ListedTool } from './listed-tools'

/** The fields of MCP's classes in Python, in the order in which they print. */
const FIELDS: Record<string, string> = {
  image: 'type data mimeType annotations _meta',
  audio: 'type data mimeType annotations _meta',
  resource: 'type resource annotations _meta',
  resource_link: 'name title uri description mimeType size icons annotations _meta type',
  Annotations: 'audience priority lastModified',
  TextResourceContents: 'uri mimeType _meta text',
  BlobResourceContents: 'uri mimeType _meta blob',
}
const PYDANTICS_ERRORS = /^(.*)\n {2}(.*) \[type=\w+, input_value=.*\]$/gm

/** pydantic-ai unwraps a lone `result`. */
export function frameworkSchema(schema: JsonObject | null, profile: ProfileName): JsonObject {
  const fields = isObject(schema?.properties) ? schema.properties : {}
  return profile === 'pydantic-ai' && Object.keys(fields).join() === 'result' && isObject(fields.result)
    ? { $defs: schema?.$defs ?? {}, ...fields.result }
    : (schema ?? {})
}

/** @param plain the reply as other profiles get it, whose texts are cut to size */
export function frameworkReply(
  plain: ToolReply,
  result: JsonObject,
  tool: ListedTool,
  profile: ProfileName,
): ToolReply {
  const structured = field(plain.output, 'structured_content') ?? null
  const texts = itemsOf(field(plain.output, 'content')).map((block) => textAt(block, 'text'))
  const blocks = [result.content ?? []].flat().filter(isObject)
  const hasFailed = plain.error !== undefined
  if (profile === 'fastmcp') {
    const parts = blocks.map((block, at) => (block.type === 'text' ? texts[at] : hasFailed ? '' : printed(block)))
    if (!hasFailed) return { ...plain, output: structured ?? parts.join('\n') }
    const text =
      parts.filter(Boolean).join('\n') || (structured === null ? 'tool returned an error' : spacedJson(structured))
    return { ...plain, error: frameworkError(text, tool, profile) }
  }
  const [only, other] = pairsOf(structured)
  const items = blocks.map((block, at) => forPydanticAi(block, texts[at] ?? ''))
  const isStructured = structured !== null && (hasFailed || blocks.every(({ type }) => type === 'text'))
  const unstructured = items.length === 1 ? (items[0] ?? null) : list(items)
  const output = !isStructured ? unstructured : only?.[0] === 'result' && !other ? only[1] : structured
  if (!hasFailed) return { ...plain, output }
  const text = typeof output === 'string' ? output : isStructured || items.length > 0 ? jsonText(output) : ''
  return { ...plain, error: frameworkError(text || `Tool ${reprString(tool.name)} returned an error`, tool, profile) }
}

/** The exception that a snippet gets for what a server has said. */
export function frameworkError(said: string, { name, inputSchema }: ListedTool, profile: ProfileName): Thrown {
  if (profile !== 'fastmcp') return { type: 'Exception', message: said }
  // FastMCP itself looks for these words, shortens pydantic's errors, and lists the parameters.
  const invalid = /^\d+ validation errors? for call\[/.test(said) ? [...said.matchAll(PYDANTICS_ERRORS)] : []
  const text = invalid.map(([, path, message]) => `${path}: ${message}`).join('; ') || said
  const required = [inputSchema.required].flat()
  const keys = Object.keys(isObject(inputSchema.properties) ? inputSchema.properties : {})
  const isAboutArguments =
    invalid.length > 0 || /validation error for|unexpected keyword argument|missing required argument/i.test(said)
  const listed = keys.map((key) => (required.includes(key) ? `${key}*` : key)).join(', ')
  const valid = isAboutArguments && listed ? `\nValid parameters for ${name} (* = required): ${listed}` : ''
  return { type: 'Exception', message: `call_tool(${reprString(name)}) failed: ${text}${valid}` }
}

function forPydanticAi(block: JsonObject, text: string): Value {
  const content = isObject(block.resource) ? block.resource : block
  const encoded = content.data ?? content.blob
  if (block.type === 'resource_link') return textOf(block.uri)
  if (typeof encoded !== 'string') return block.type === 'text' && /^[[{]/.test(text) ? (unpacked(text) ?? text) : text
  const data = Buffer.from(encoded, 'base64')
  return dict([
    ['data', data],
    ['media_type', textOf(content.mimeType) || 'application/octet-stream'],
    ['vendor_metadata', null],
    ['kind', 'binary'],
    ['identifier', createHash('sha1').update(data).digest('hex').slice(0, 6)],
  ])
}

/** As Python's `str` gives it or, with a class name, as its `repr` does. */
function printed(object: JsonObject, className?: string): string {
  const fields = (FIELDS[className ?? textOf(object.type)] ?? 'type').split(' ').map((key) => {
    const value: Json = object[key] ?? null
    const inner =
      key === 'annotations'
        ? 'Annotations'
        : isObject(value) && 'blob' in value
          ? 'BlobResourceContents'
          : 'TextResourceContents'
    const text =
      isObject(value) && key !== '_meta'
        ? printed(value, inner)
        : repr(key === 'priority' ? (value === null ? null : Number(value)) : fromJson(value), Infinity)
    return `${key.replace(/^_/, '').replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`)}=${text}`
  })
  return className ? `${className}(${fields.join(', ')})` : fields.join(' ')
}

/** As `json.dumps` writes it. */
function spacedJson(data: Value): string {
  return jsonText(data)
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[,:]/g, (token) => (token.length === 1 ? `${token} ` : token))
    .replace(/[^\0-\x7e]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
