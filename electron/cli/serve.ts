// An MCP server on stdio that offers an agent `python_repl` and `execute_code`. Standard output is the protocol's.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { SERVED_AT_ONCE, SERVED_MAX_MEMORY, SERVED_MAX_SECS } from '@shared/bounds'
import { PROFILE_DEFAULTS, type Settings } from '@shared/settings'
import type { Entry } from '@shared/transcript'
import pLimit from 'p-limit'
import { z } from 'zod'
import { version } from '../../package.json'
import { CODE_MODE_RULES, cleanStubs } from '../engine/convert/prompt'
import type { SessionDocument } from '../engine/files/document'
import { Catalog } from '../engine/host/declarations/catalog'
import { HostObjects } from '../engine/host/bodies/objects'
import { profilesWith } from '../engine/profiles'
import type { Services } from '../engine/session/services'
import { Session } from '../engine/session/session'
import { freshPosition } from '../engine/run/pipeline'
import type { Toolbox } from '../engine/host/tools/toolbox'
import { EXIT } from './exit'
import { withToolbox } from './grants'
import { readInput, type SessionOptions, withServices } from './options'
import { Recording } from './recording'

const REPL_LIMITS = PROFILE_DEFAULTS.python_repl.limits
const code = z.string().describe('Python for Monty. The last expression is the value.')
const REPL_ARGUMENTS = {
  code,
  type_check: z.boolean().default(false).describe('Type-check it first.'),
  max_duration_secs: z
    .number()
    .positive()
    .max(SERVED_MAX_SECS, `max_duration_secs is above this server's cap of ${SERVED_MAX_SECS}`)
    .default(REPL_LIMITS.max_feed_duration_secs ?? 1),
  max_memory: z
    .int()
    .positive()
    .max(SERVED_MAX_MEMORY, `max_memory is above this server's cap of ${SERVED_MAX_MEMORY}`)
    .default(REPL_LIMITS.max_memory ?? 1)
    .describe('In bytes.'),
}

export async function serve(path: string | undefined, options: SessionOptions & { record?: string }): Promise<number> {
  const { document } = await readInput(path ?? null, options)
  return withServices(options.monty, (services) =>
    withToolbox(options, 'agent', async (toolbox) => {
      const recording = options.record
        ? await Recording.open(options.record, { ...document, stubs: toolbox.addedTo(document.stubs) })
        : null
      const server = serverFor({ ...services, profiles: profilesWith(toolbox) }, document, toolbox, recording)
      await server.connect(new StdioServerTransport())
      await new Promise((ended) => process.stdin.once('end', ended))
      await server.close()
      await recording?.close()
      return EXIT.ok
    }),
  )
}

function serverFor(
  services: Services,
  document: SessionDocument,
  toolbox: Toolbox,
  recording: Recording | null,
): McpServer {
  const inTurn = pLimit(SERVED_AT_ONCE)
  const objects = new HostObjects()
  /** The stubs' state goes on from the last program that called one. */
  let entries: Entry[] = []

  const answer = (source: string, settings: Settings, title: string, signal: AbortSignal) =>
    inTurn(async () => {
      signal.throwIfAborted()
      const limits = { max_total_sleep_secs: SERVED_MAX_SECS, ...settings.limits }
      const session = new Session(
        services,
        { ...document, settings: { ...settings, limits } },
        { entries, position: freshPosition(), objects },
      )
      signal.addEventListener('abort', () => session.loop.stop())
      const entry = await session.run(source)
      await session.dispose()
      if (settings.profile === 'code-mode' && entry.result?.callCount) entries = [entry]
      await recording?.add({ ...entry, title }, settings.profile)
      const reply = entry.result?.reply ?? { ok: false }
      return {
        content: [{ type: 'text' as const, text: typeof reply.text === 'string' ? reply.text : JSON.stringify(reply) }],
        structuredContent: reply,
        isError: !reply.ok,
      }
    })

  const server = new McpServer({ name: 'monty-playground', version })
  const sandbox = `Runs Python in a fresh sandbox of Monty ${services.pool.runtime.version}, a subset of Python with no files, network or third-party packages, and returns printed output and the last expression.`
  server.registerTool(
    'python_repl',
    { description: sandbox, inputSchema: REPL_ARGUMENTS, annotations: { readOnlyHint: true } },
    ({ code: source, ...given }, { signal }) => {
      const limits = { max_feed_duration_secs: given.max_duration_secs, max_memory: given.max_memory }
      const title = `python_repl ${Object.entries(given)
        .map(([key, value]) => `${key} ${value}`)
        .join(', ')}`
      return answer(
        source,
        { profile: 'python_repl', typeCheck: given.type_check ? 'block' : 'off', limits, behaviours: {} },
        title,
        signal,
      )
    },
  )
  const catalogue = cleanStubs(Catalog.of(toolbox.addedTo(document.stubs))).trim()
  const tools = catalogue
    ? `Each function below is a tool, and its parameters are the keys of \`arguments\`. Where a docstring gives a tool's or a key's own name, use that.\n\n${catalogue}`
    : 'There are no tools.'
  server.registerTool(
    'execute_code',
    { description: `${sandbox} ${CODE_MODE_RULES} ${tools}`, inputSchema: { code } },
    ({ code: source }, { signal }) =>
      answer(source, { ...document.settings, profile: 'code-mode' }, 'execute_code', signal),
  )
  return server
}
