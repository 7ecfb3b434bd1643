// An MCP server, on stdio or over HTTP, as a source of tools.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js'
import { MAX_TOOLS, SERVER_CALL_SECS, SERVER_START_SECS } from '@shared/bounds'
import { isFramework, type ProfileName } from '@shared/settings'
import type { ToolOrigin } from '@shared/tools'
import { applyEdits, format } from 'jsonc-parser'
import { z } from 'zod'
import { version } from '../../../../../package.json'
import { FileError } from '../../../files/document'
import type { Json, JsonObject } from '../../schemas/json-values'
import { jsonArguments } from '../schema-check'
import type { RealTool, ToolOffer, ToolSource } from '../tool'
import { exactArguments } from './exact-messages'
import { Ended, explain, httpStatusOf, serversOwnWords, withinTime } from './failures'
import { frameworkError, frameworkReply, frameworkSchema } from './framework-replies'
import { httpTransport } from './http-transport'
import { type ListedTool, readListedTools } from './listed-tools'
import { replyOf, replySchema } from './replies'
import { describeServer, type ServerConfig } from './server-config'
import { ServerProcess } from './server-process'

/** The SDK's own schemas would refuse a whole list, or a whole reply, for one odd part. */
const ANY_RESULT = z.custom<JsonObject>()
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
    await server.close()
    throw new FileError(explain(error, config, false))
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
  private listed: ListedTool[] | null = null

  constructor(
    private readonly config: ServerConfig,
    private readonly timeoutsSecs: { start: number; call: number },
  ) {
    this.origin = config.origin
    this.name = config.name
    this.detail = describeServer(config)
    this.transport = transportFor(config)
  }

  under(profile: ProfileName): ToolOffer {
    return { tools: (this.listed ?? []).map((tool) => this.realTool(tool, profile)), warnings: this.warnings }
  }

  async connect(): Promise<void> {
    const { client, transport } = this
    await withinTime(this.timeoutsSecs.start, (options) => this.unlessEnded(client.connect(transport, options)))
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
    return this.unlessEnded(send(client)).catch(async (error: unknown) => {
      if (!('sessionId' in transport) || !transport.sessionId || !(await this.hasLostSession(client, error)))
        throw error
      await this.reconnect(client)
      return send(this.client)
    })
  }

  /** MCP prescribes 404, but many servers answer 400. That may as well be about this one request, so a ping decides. */
  private async hasLostSession(client: Client, error: unknown): Promise<boolean> {
    if (httpStatusOf(error) !== 400) return httpStatusOf(error) === 404
    return withinTime(this.timeoutsSecs.start, (options) => client.ping(options)).then(
      () => false,
      (again: unknown) => client !== this.client || [400, 404].includes(httpStatusOf(again) ?? 0),
    )
  }

  private async unlessEnded<T>(request: Promise<T>): Promise<T> {
    const { transport } = this
    try {
      return await request
    } catch (error) {
      throw transport instanceof ServerProcess && transport.hasEnded
        ? new Ended(transport.child?.stderrTail.trim())
        : error
    }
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

  private async list(): Promise<void> {
    const all: Json[] = []
    const cursors = new Set<string | undefined>(this.client.getServerCapabilities()?.tools ? [undefined] : [])
    for (const cursor of cursors) {
      const { tools, nextCursor } = await withinTime(this.timeoutsSecs.start, (options) =>
        this.unlessEnded(this.client.request({ method: 'tools/list', params: { cursor } }, ANY_RESULT, options)),
      )
      all.push(...(Array.isArray(tools) ? tools : []))
      if (Math.max(all.length, cursors.size) > MAX_TOOLS) throw new Error(`it lists more than ${MAX_TOOLS} tools`)
      if (typeof nextCursor === 'string') cursors.add(nextCursor)
    }
    const { tools, warnings } = readListedTools(all)
    if (JSON.stringify([tools, warnings]) === JSON.stringify([this.listed, this.warnings])) return
    this.listed = tools
    this.tools = tools.map((tool) => this.realTool(tool, 'repl'))
    this.warnings = warnings
    for (const listener of [...this.listeners]) listener()
  }

  private realTool(listed: ListedTool, profile: ProfileName): RealTool {
    const { name, description, inputSchema, outputSchema, annotations } = listed
    const framework = isFramework(profile) ? profile : null
    const isReadOnly = annotations.readOnlyHint === true
    // By MCP's specification, a tool that says nothing may be destructive.
    const isUnannotated = typeof annotations.readOnlyHint !== 'boolean' && !annotations.destructiveHint
    return {
      name,
      description,
      inputSchema,
      outputSchema: framework ? frameworkSchema(outputSchema, framework) : replySchema(outputSchema),
      isReadOnly,
      // A framework leaves it to the server to judge the arguments.
      validates: framework ? 'json' : undefined,
      call: async (given, { signal, confirm }) => {
        const { text } = await jsonArguments(framework ? null : inputSchema, given)
        if (!isReadOnly)
          await confirm({
            detail: applyEdits(text, format(text, undefined, { tabSize: 2, insertSpaces: true })),
            isUnannotated,
          })
        const request = { method: 'tools/call', params: { name, arguments: exactArguments(text) } } as const
        const send = (client: Client) =>
          withinTime(
            this.timeoutsSecs.call,
            (options, onprogress) => client.request(request, ANY_RESULT, { ...options, onprogress }),
            signal,
          )
        const reply = await this.request(send).then(
          async (result) => {
            const plain = await replyOf(result, outputSchema)
            return framework ? frameworkReply(plain, result, listed, framework) : plain
          },
          (error: unknown) => {
            const said = serversOwnWords(error)
            const isPassedOn = framework && said !== null
            return {
              output: null,
              error: isPassedOn ? frameworkError(said, listed, framework) : explain(error, this.config, true),
            }
          },
        )
        // A call may have changed the list, and the next snippet is checked against that.
        await this.listing
        return reply
      },
    }
  }
}
