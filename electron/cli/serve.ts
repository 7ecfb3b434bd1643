// An MCP server on stdio that offers an agent `python_repl` and `execute_code`. Standard output is the protocol's.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { SERVED_MAX_MEMORY, SERVED_MAX_SECS } from '@shared/bounds'
import { PROFILE_DEFAULTS, type Settings } from '@shared/settings'
import { z } from 'zod'
import { version } from '../../package.json'
import type { SessionDocument, Toolbox } from '../engine/api'
import { describeTools, describeWorld, type Engine, randomSeed } from '../engine/api'
import { EXIT } from './exit'
import { withToolbox } from './grants'
import { openInput, readInput, type SessionOptions, withEngine } from './options'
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
  const input = await readInput(path ?? null, options)
  const { document } = input
  return withEngine(options.monty, (engine) =>
    withToolbox(options, 'agent', async (toolbox) => {
      await (await openInput(engine, input, toolbox)).dispose()
      const seed = document.seed ?? randomSeed()
      const recording = options.record ? await Recording.open(options.record, { ...document, seed }, toolbox) : null
      const server = serverFor(engine, document, toolbox, recording, recording?.nextSeed ?? seed)
      await server.connect(new StdioServerTransport())
      await new Promise((ended) => process.stdin.once('end', ended))
      await server.close()
      await recording?.close()
      return EXIT.ok
    }),
  )
}

function serverFor(
  engine: Engine,
  document: SessionDocument,
  toolbox: Toolbox,
  recording: Recording | null,
  firstSeed: number,
): McpServer {
  const serving = engine.serve(document, toolbox, firstSeed)
  const answer = async (source: string, settings: Settings, title: string, signal: AbortSignal) => {
    const limits = { max_total_sleep_secs: SERVED_MAX_SECS, ...settings.limits }
    const answering = serving.answer(source, { ...settings, limits }, signal)
    await recording?.add(
      answering.then(({ cell }) => ({ ...cell, title })),
      settings.profile,
    )
    const { reply } = await answering
    return {
      content: [{ type: 'text' as const, text: typeof reply.text === 'string' ? reply.text : JSON.stringify(reply) }],
      structuredContent: reply,
      isError: !reply.ok,
    }
  }

  const server = new McpServer({ name: 'monty-playground', version })
  const sandbox = `Runs Python in a fresh sandbox of Monty ${engine.runtime.version}, a subset of Python with no network or third-party packages, and returns printed output and the last expression. ${describeWorld(document)}`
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
        {
          ...document.settings,
          profile: 'python_repl',
          typeCheck: given.type_check ? 'block' : 'off',
          limits,
          behaviours: {},
        },
        title,
        signal,
      )
    },
  )
  server.registerTool(
    'execute_code',
    { description: `${sandbox} ${describeTools(toolbox.addedTo(document.stubs))}`, inputSchema: { code } },
    ({ code: source }, { signal }) =>
      answer(source, { ...document.settings, profile: 'code-mode' }, 'execute_code', signal),
  )
  return server
}
