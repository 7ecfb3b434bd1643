// The tools that `serve` offers an agent. Under a framework's profile they are that framework's.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { SERVED_MAX_MEMORY, SERVED_MAX_SECS } from '@shared/bounds'
import { PROFILE_DEFAULTS, type Settings } from '@shared/settings'
import { z } from 'zod'
import { version } from '../../package.json'
import {
  describeEnvironment,
  describeTools,
  type FrameworkOffer,
  frameworkOffer,
  listTools,
  type SessionDocument,
  type Toolbox,
} from '../engine/api'

interface ServedCall {
  source: string
  settings: Settings
  /** Of its cell in a recording. */
  title: string
  signal: AbortSignal
  restarts?: boolean
}

interface Offer {
  server: McpServer
  document: SessionDocument
  toolbox: Toolbox
  /** What any tool's description says of the sandbox. */
  sandbox: string
  /** What the framework itself tells its model, if that is true of all the tools. */
  own: FrameworkOffer | null
  answer(call: ServedCall): Promise<CallToolResult>
}

const DISCOVERY_TOOLS = ['search', 'get_schema', 'tags', 'list_tools']
const annotations = { readOnlyHint: true }
const text = (lines: string[]): CallToolResult => ({ content: [{ type: 'text', text: lines.join('\n') }] })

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

export function serverFor(
  document: SessionDocument,
  toolbox: Toolbox,
  montyVersion: string,
  answer: Offer['answer'],
): McpServer {
  const { profile } = document.settings
  const offer = frameworkOffer(document.stubs, toolbox, profile)
  const own = offer?.others.length === 0 && toolbox.under(profile).disabled.length === 0 ? offer : null
  const server = new McpServer({ name: 'monty-playground', version })
  const [which, returns] = [
    profile === 'pydantic-ai' ? 'a' : 'a fresh',
    profile === 'fastmcp' ? '' : 'printed output and ',
  ]
  const sandbox = `Runs Python in ${which} sandbox of Monty ${montyVersion}, a subset of Python with no network or third-party packages, and returns ${returns}the last expression. ${describeEnvironment(document)}`
  const register = profile === 'pydantic-ai' ? offerRunCode : profile === 'fastmcp' ? offerExecute : offerPlainTools
  register({ server, document, toolbox, sandbox, own, answer })
  return server
}

function offerPlainTools({ server, document, sandbox, answer }: Offer): void {
  server.registerTool(
    'python_repl',
    { description: sandbox, inputSchema: REPL_ARGUMENTS, annotations: { readOnlyHint: true } },
    ({ code: source, ...given }, { signal }) => {
      const formatted = Object.entries(given).map(([key, value]) => `${key} ${value}`)
      const settings: Settings = {
        ...document.settings,
        profile: 'python_repl',
        typeCheck: given.type_check ? 'block' : 'off',
        limits: { max_feed_duration_secs: given.max_duration_secs, max_memory: given.max_memory },
        behaviours: {},
      }
      return answer({ source, settings, title: `python_repl ${formatted.join(', ')}`, signal })
    },
  )
  const settings: Settings = { ...document.settings, profile: 'code-mode' }
  server.registerTool(
    'execute_code',
    { description: `${sandbox} ${describeTools({ ...document, settings })}`, inputSchema: { code } },
    ({ code: source }, { signal }) => answer({ source, settings, title: 'execute_code', signal }),
  )
}

function offerRunCode({ server, document, sandbox, own, answer }: Offer): void {
  // The tools' declarations are in the instructions, which few clients pass on from a server.
  const { instructions, tools = [] } = own?.prompt ?? {}
  const theirs = [tools.find(({ name }) => name === 'run_code')?.description, instructions].filter(Boolean).join('\n\n')
  const restart = z.boolean().default(false).describe('Forget all variables first.')
  server.registerTool(
    'run_code',
    { description: theirs || `${sandbox} ${describeTools(document)}`, inputSchema: { code, restart } },
    ({ code: source, restart: restarts }, { signal }) =>
      answer({ source, settings: document.settings, title: 'run_code', signal, restarts }),
  )
}

function offerExecute(offer: Offer): void {
  const { server, document, sandbox, own, answer } = offer
  const theirs = own?.prompt.tools.find(({ name }) => name === 'execute')?.description
  if (own && theirs) offerFastMcpsSearch(server, own)
  else offerOwnSearch(offer)
  server.registerTool(
    'execute',
    {
      description: theirs || `${sandbox} ${describeTools(document, false)} Find the tools with search and get_schema.`,
      inputSchema: { code },
    },
    ({ code: source }, { signal }) => answer({ source, settings: document.settings, title: 'execute', signal }),
  )
}

/** Only FastMCP's own: a tool that the server's author has put beside them might change something. */
function offerFastMcpsSearch(server: McpServer, { prompt, discover }: FrameworkOffer): void {
  for (const { name, description, inputSchema } of prompt.tools.filter((tool) => DISCOVERY_TOOLS.includes(tool.name)))
    server.registerTool(
      name,
      { description, inputSchema: z.fromJSONSchema(inputSchema), annotations },
      async (given) => {
        const { output, error } = (await discover?.(name, JSON.stringify(given))) ?? {}
        return {
          ...text([typeof error === 'object' ? error.message : (error ?? String(output))]),
          isError: error !== undefined,
        }
      },
    )
}

function offerOwnSearch({ server, document, toolbox }: Offer): void {
  const tools = listTools(document.stubs, toolbox.under(document.settings.profile))
  server.registerTool(
    'search',
    { description: 'Lists the tools that hold any of these words.', inputSchema: { query: z.string() }, annotations },
    ({ query }) => {
      const words = query.toLowerCase().split(/[\s_]+/)
      const found = tools.filter(({ name, about }) =>
        words.some((word) => `${name} ${about}`.toLowerCase().includes(word)),
      )
      const lines = found.map(({ name, about }) => `- ${name}${about && `: ${about.split('\n')[0]}`}`)
      return text([`${found.length} of ${tools.length} tools:`, '', ...lines])
    },
  )
  server.registerTool(
    'get_schema',
    { description: "Gives tools' parameters and results.", inputSchema: { tools: z.array(z.string()) }, annotations },
    ({ tools: names }) =>
      text(names.map((name) => tools.find((tool) => tool.name === name)?.declaration ?? `There is no tool ${name}.`)),
  )
}
