// An MCP server, on stdio or over HTTP, as a source of tools.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js'
import { MAX_TOOLS, SERVER_CALL_SECS, SERVER_START_SECS } from '@shared/bounds'
import { isFramework } from '@shared/settings'
import { clip, messageOf } from '@shared/text'
import type { ToolOrigin } from '@shared/tools'
import { applyEdits, format } from 'jsonc-parser'
import { z } from 'zod'
import { version } from '../../../../../package.json'
import { FileError } from '../../../files/document'
import type { Json, JsonObject } from '../../schemas/json-values'
import { jsonArguments } from '../schema-check'
import type { RealTool, ToolSource } from '../tool'
import { exactArguments } from './exact-messages'
import { httpTransport } from './http-transport'
import { type ListedTool, readListedTools } from './listed-tools'
import { replyOf, replySchema, underFramework } from './replies'
import { describeServer, type ServerConfig } from './server-config'
import { ServerProcess } from './server-process'

/** The SDK's own schemas would refuse a whole list, or a whole reply, for one odd part. */
const ANY_RESULT = z.custom<JsonObject>()
const MAX_CAUSE_CHARS = 300
const GOODBYE_MS = 1_000

export async function connectServer(
  config: ServerConfig,
  timeoutsSecs = { start: SERVER_START_SECS, call: SERVER_CALL_SECS },
): Promise<ToolSource> {
  const server = new McpSource(config, timeoutsSecs)
  try {
    await server.connect()
    return server
  } catch (error) {
    const explanation = server.explain(error, timeoutsSecs.start)
    await server.close()
    throw new FileError(explanation)
  }
}

const newClient = () => new Client({ name: 'monty-playground', version })
const transportFor = (config: ServerConfig) =>
  'url' in config ? httpTransport(config.url, config.headers) : new ServerProcess(config)

class McpSource implements ToolSource {
  tools: RealTool[] = []
  warnings: string[] = []
  readonly listeners = new Set<() => void>()
  readonly origin: ToolOrigin
  readonly name: string
  readonly detail: string
  private client = newClient()
  private transport
  private reconnecting: Promise<void> | null = null
  private isClosed = false
  private listing: Promise<void> = Promise.resolve()
  private listed = ''

  constructor(
    private readonly config: ServerConfig,
    private readonly timeoutsSecs: { start: number; call: number },
  ) {
    this.origin = config.origin
    this.name = config.name
    this.detail = describeServer(config)
    this.transport = transportFor(config)
  }

  async connect(): Promise<void> {
    await this.client.connect(this.transport, { timeout: this.timeoutsSecs.start * 1000 })
    const first = this.list()
    this.listing = first.catch(() => {})
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      // If the new list cannot be had, the old one is the best that is known.
      this.listing = this.listing.then(() => this.list()).catch(() => {})
    })
    await first
  }

  /** Starts a new MCP session. Calls that find the old one gone at the same time share it. */
  private reconnect(lost: Client): Promise<void> {
    if (this.isClosed || lost !== this.client) return this.reconnecting ?? Promise.resolve()
    void lost.close()
    this.client = newClient()
    this.transport = transportFor(this.config)
    this.reconnecting = this.connect().finally(() => {
      this.reconnecting = null
    })
    return this.reconnecting
  }

  /** A process that has ended is started again. A server that has forgotten the session did not run the call. */
  private async request(send: (client: Client) => Promise<JsonObject>): Promise<JsonObject> {
    await this.reconnecting
    if (!this.client.transport) await this.reconnect(this.client)
    const { client, transport } = this
    return send(client).catch(async (error: { code?: unknown }) => {
      if (error.code !== 404 || !('sessionId' in transport) || !transport.sessionId) throw error
      await this.reconnect(client)
      return send(this.client)
    })
  }

  async close(): Promise<void> {
    this.isClosed = true
    const { transport } = this
    if ('terminateSession' in transport) {
      const patience = new Promise((over) => setTimeout(over, GOODBYE_MS).unref())
      await Promise.race([transport.terminateSession().catch(() => {}), patience])
    }
    await this.client.close()
  }

  explain(error: unknown, secs: number): string {
    const { config, transport } = this
    const message = messageOf(error)
    const hasEnded = /Connection closed|Not connected|EPIPE/.test(message)
    const stderrTail = hasEnded && transport instanceof ServerProcess ? (transport.child?.stderrTail.trim() ?? '') : ''
    const { code, cause } = error as { code?: unknown; cause?: unknown }
    const causes: [boolean, string][] = [
      [/timed out/.test(message), `did not answer in ${secs} s`],
      [
        hasEnded,
        `has ended${this.listed && ', and the next call starts it again'}${stderrTail && `. It last wrote: ${stderrTail}`}`,
      ],
      [
        'command' in config && code === 'ENOENT',
        `cannot start: ${'command' in config && config.command} was not found`,
      ],
      [message === 'fetch failed', `cannot be reached: ${messageOf(cause) || 'nothing answers there'}`],
      [code === 401 || code === 403, `refused access (HTTP ${code}). Check the "headers" in its configuration`],
      [
        code === 404 || code === 405,
        `has no Streamable HTTP endpoint at that address (HTTP ${code}). It often ends in /mcp`,
      ],
      [error instanceof z.core.$ZodError, 'sent an answer that is not as MCP prescribes'],
    ]
    return `the MCP server "${config.name}" ${causes.find(([applies]) => applies)?.[1] ?? `failed: ${clip(message, MAX_CAUSE_CHARS)}`}`
  }

  private async list(): Promise<void> {
    const all: Json[] = []
    const cursors = new Set<string | undefined>(this.client.getServerCapabilities()?.tools ? [undefined] : [])
    for (const cursor of cursors) {
      const options = { timeout: this.timeoutsSecs.start * 1000 }
      const { tools, nextCursor } = await this.client.request(
        { method: 'tools/list', params: { cursor } },
        ANY_RESULT,
        options,
      )
      all.push(...(Array.isArray(tools) ? tools : []))
      if (Math.max(all.length, cursors.size) > MAX_TOOLS) throw new Error(`it lists more than ${MAX_TOOLS} tools`)
      if (typeof nextCursor === 'string') cursors.add(nextCursor)
    }
    if (JSON.stringify(all) === this.listed) return
    this.listed = JSON.stringify(all)
    const { tools, warnings } = readListedTools(all)
    this.tools = tools.map((tool) => this.realTool(tool))
    this.warnings = warnings
    for (const listener of [...this.listeners]) listener()
  }

  private realTool({ name, description, inputSchema, outputSchema, annotations }: ListedTool): RealTool {
    const secs = this.timeoutsSecs.call
    const isReadOnly = annotations.readOnlyHint === true
    // By MCP's specification, a tool that says nothing may be destructive.
    const isUnannotated = typeof annotations.readOnlyHint !== 'boolean' && !annotations.destructiveHint
    const tool: RealTool = {
      name,
      description,
      inputSchema,
      outputSchema: replySchema(outputSchema),
      isReadOnly,
      under: (profile) => (isFramework(profile) ? underFramework(tool, outputSchema, profile) : tool),
      call: async (given, { signal, confirm }) => {
        const { text } = await jsonArguments(inputSchema, given)
        if (!isReadOnly)
          await confirm({
            detail: applyEdits(text, format(text, undefined, { tabSize: 2, insertSpaces: true })),
            isUnannotated,
          })
        const request = { method: 'tools/call', params: { name, arguments: exactArguments(text) } } as const
        // The SDK never removes its listener from a signal.
        const options = { signal: signal && AbortSignal.any([signal]), timeout: secs * 1000 }
        const reply = await this.request((client) => client.request(request, ANY_RESULT, options)).then(
          (result) => replyOf(result, outputSchema),
          (error: unknown) => ({ output: null, error: this.explain(error, secs) }),
        )
        // A call may have changed the list, and the next snippet is checked against that.
        await this.listing
        return reply
      },
    }
    return tool
  }
}
