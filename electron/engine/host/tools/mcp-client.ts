// An MCP server on stdio, as a source of tools.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { type CallToolResult, CallToolResultSchema, type Tool } from '@modelcontextprotocol/sdk/types.js'
import { MAX_TOOL_TEXT_CHARS, MAX_TOOLS, SERVER_CALL_SECS, SERVER_START_SECS } from '@shared/bounds'
import { counted, head, messageOf } from '@shared/text'
import { version } from '../../../../package.json'
import { FileError } from '../../files/document'
import type { Json, JsonObject } from '../schemas/json-values'
import { describeServer, type ServerConfig } from './server-config'
import { ServerProcess } from './server-process'
import type { RealTool, ToolReply, ToolSource } from './tool'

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
const UNSTRUCTURED = replySchema({ type: ['object', 'null'] }, 'McpReply')

export async function connectServer(
  config: ServerConfig,
  timeoutsSecs = { start: SERVER_START_SECS, call: SERVER_CALL_SECS },
): Promise<ToolSource> {
  const transport = new ServerProcess(config)
  const client = new Client({ name: 'monty-playground', version })
  const explain = (error: unknown, secs: number) => {
    const message = messageOf(error)
    const hasEnded = /Connection closed|Not connected|EPIPE/.test(message)
    const cause = /timed out/.test(message)
      ? `did not answer in ${secs} s`
      : hasEnded
        ? 'has ended'
        : /ENOENT/.test(message) && !client.getServerVersion()
          ? `cannot start: ${config.command} was not found`
          : `failed: ${message}`
    const lastWords = hasEnded ? transport.stderr.trim() : ''
    return `the MCP server "${config.name}" ${cause}${lastWords && `. It last wrote: ${lastWords}`}`
  }

  const realTool = ({ name, description = '', inputSchema, outputSchema, annotations }: Tool): RealTool => ({
    name,
    description,
    inputSchema: inputSchema as JsonObject,
    outputSchema: outputSchema ? replySchema(outputSchema as JsonObject) : UNSTRUCTURED,
    isReadOnly: annotations?.readOnlyHint === true,
    async call(args, { signal, confirm }) {
      // By MCP's specification, a tool that says nothing may be destructive.
      const isUnannotated = annotations?.readOnlyHint === undefined && !annotations?.destructiveHint
      if (!annotations?.readOnlyHint) await confirm({ detail: JSON.stringify(args, null, 2), isUnannotated })
      const request = { method: 'tools/call', params: { name, arguments: args } } as const
      // The SDK never removes its listener from a signal.
      const options = { signal: signal && AbortSignal.any([signal]), timeout: timeoutsSecs.call * 1000 }
      return client
        .request(request, CallToolResultSchema, options)
        .then(replyOf, (error: unknown) => ({ output: null, error: explain(error, timeoutsSecs.call) }))
    },
  })

  try {
    const timeout = timeoutsSecs.start * 1000
    await client.connect(transport, { timeout })
    const tools = await listAll(client, timeout)
    return {
      kind: 'server',
      name: config.name,
      detail: describeServer(config),
      tools: tools.map(realTool),
      close: () => client.close(),
    }
  } catch (error) {
    await client.close()
    throw new FileError(explain(error, timeoutsSecs.start))
  }
}

async function listAll(client: Client, timeout: number): Promise<Tool[]> {
  const tools: Tool[] = []
  const cursors = new Set<string | undefined>(client.getServerCapabilities()?.tools ? [undefined] : [])
  for (const cursor of cursors) {
    const page = await client.listTools({ cursor }, { timeout })
    tools.push(...page.tools)
    if (Math.max(tools.length, cursors.size) > MAX_TOOLS) throw new Error(`it lists more than ${MAX_TOOLS} tools`)
    cursors.add(page.nextCursor)
  }
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()]
}

/** The tool's own schema moves down a level, so its references must follow. */
function replySchema(structured: JsonObject, title = ''): JsonObject {
  const moved: Json = JSON.parse(
    JSON.stringify(structured).replaceAll('"$ref":"#', '"$ref":"#/properties/structured_content'),
  )
  return {
    title,
    properties: { content: CONTENT, structured_content: moved },
    required: ['content', 'structured_content'],
  }
}

function replyOf({ content, structuredContent, isError }: CallToolResult): ToolReply {
  let room = MAX_TOOL_TEXT_CHARS
  const kept = (text: string) => {
    room -= text.length
    return room < 0 ? head(text, Math.max(room + text.length, 0)) : text
  }
  const omitted = (what: string, mime_type = 'application/octet-stream') => ({
    type: 'omitted',
    text: `[${what} omitted: ${mime_type}]`,
    mime_type,
  })
  const blocks = content.map((block): JsonObject => {
    if (block.type === 'text') return { type: 'text', text: kept(block.text) }
    if (block.type === 'resource_link') return { type: block.type, text: block.name, uri: block.uri }
    if (block.type !== 'resource') return omitted(block.type, block.mimeType)
    const { resource } = block
    return {
      ...('text' in resource
        ? { type: 'resource', text: kept(resource.text) }
        : omitted('resource', resource.mimeType)),
      uri: resource.uri,
    }
  })
  const output = { content: blocks, structured_content: (structuredContent ?? null) as Json }
  const error = isError ? blocks.map(({ text }) => text).join('\n') || 'the tool reported an error' : undefined
  const cut = room < 0 ? `only the first ${counted(MAX_TOOL_TEXT_CHARS, 'character')} of its text are kept` : undefined
  return { output, error, cut }
}
