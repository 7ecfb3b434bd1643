// What a snippet gets of an MCP tool's result, and the schema that says so.
import { MAX_TOOL_TEXT_CHARS } from '@shared/bounds'
import { counted, head } from '@shared/text'
import { repr } from '../../../monty/repr'
import { dict } from '../../../monty/values'
import { LOGGED_CHARS } from '../../call-log'
import { fromJson, isObject, type Json, type JsonObject } from '../../schemas/json-values'
import { textOf } from '../../schemas/schema-parts'
import { schemaProblem } from '../schema-check'
import type { ToolReply } from '../tool'
import { structuredContentOf } from './exact-messages'

const STRING = { type: 'string' }
const CONTENT_BLOCK = {
  title: 'ContentBlock',
  description: "Media is left out: its block has the type 'omitted'.",
  properties: {
    type: { enum: ['text', 'resource', 'resource_link', 'omitted'] },
    text: STRING,
    uri: STRING,
    mime_type: STRING,
  },
  required: ['type', 'text'],
}
const CONTENT = { type: 'array', items: CONTENT_BLOCK }
const UNSTRUCTURED = { ...withContent({ type: ['object', 'null'] }), title: 'McpReply' }

export function replySchema(structured: JsonObject | null): JsonObject {
  return structured ? withContent(structured) : UNSTRUCTURED
}

/** The tool's own schema moves down a level, so its references must follow. */
function withContent(structured: JsonObject): JsonObject {
  const moved: Json = JSON.parse(
    JSON.stringify(structured).replaceAll('"$ref":"#', '"$ref":"#/properties/structured_content'),
  )
  return { properties: { content: CONTENT, structured_content: moved }, required: ['content', 'structured_content'] }
}

/** Whatever of the result is not as MCP prescribes is taken as far as it goes. */
export async function replyOf(result: JsonObject, schema: JsonObject | null): Promise<ToolReply> {
  let room = MAX_TOOL_TEXT_CHARS
  const kept = (json: Json | undefined) => {
    const text = textOf(json)
    room -= text.length
    return room < 0 ? head(text, Math.max(room + text.length, 0)) : text
  }
  const omitted = (what: string, type: Json | undefined) => {
    const mime_type = textOf(type) || 'application/octet-stream'
    return { type: 'omitted', text: `[${what} omitted: ${mime_type}]`, mime_type }
  }
  const blocks = [result.content ?? []]
    .flat()
    .filter(isObject)
    .map((block): JsonObject => {
      const { type, resource } = block
      if (type === 'text') return { type, text: kept(block.text) }
      if (type === 'resource_link') return { type, text: textOf(block.name), uri: textOf(block.uri) }
      if (!isObject(resource)) return omitted(textOf(type) || 'content', block.mimeType)
      const shown =
        'text' in resource ? { type: 'resource', text: kept(resource.text) } : omitted('resource', resource.mimeType)
      return { ...shown, uri: textOf(resource.uri) }
    })
  const structured = structuredContentOf(result)
  const output = dict([
    ['content', fromJson(blocks)],
    ['structured_content', structured],
  ])
  if (result.isError === true) {
    const printed = structured === null ? undefined : `Structured content: ${repr(structured, LOGGED_CHARS * 4)}`
    return { output, error: blocks.map(({ text }) => text).join('\n') || 'the tool reported an error', printed }
  }
  const cut = room < 0 ? `only the first ${counted(MAX_TOOL_TEXT_CHARS, 'character')} of its text are kept` : undefined
  const problem =
    schema &&
    (structured === null
      ? 'it has no structured content'
      : await schemaProblem(schema, result.structuredContent ?? null, 'field'))
  return { output, cut, breach: problem ? `the reply breaks the tool's output schema: ${problem}` : undefined }
}
