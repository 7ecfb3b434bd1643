// How to reach an MCP server: from a command line, an address, or the JSON that editors keep.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, resolve, sep } from 'node:path'
import { parseEnv } from 'node:util'
import { positionAt } from '@shared/positions'
import type { ToolOrigin } from '@shared/tools'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { parseArgsStringToArgv } from 'string-argv'
import { z } from 'zod'
import { reasonOf } from '../../../files/disk'
import { FileError } from '../../../files/document'
import { isObject, type Json, type JsonObject } from '../../schemas/json-values'

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const COMMAND = z.object({
  command: z.string().min(1),
  args: z.array(word).default([]),
  env: z.record(z.string(), word).default({}),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
})
const ADDRESS = z.object({
  url: z.url({ protocol: /^https?$/, error: 'expected an address that starts with http:// or https://' }),
  headers: z.record(z.string(), word).default({}),
})
const SECRET = /key|token|secret|password|auth/i
const EDITOR_FOLDER = /^\.(vscode|cursor|claude|gemini|roo|kiro|windsurf)$/

export type CommandConfig = z.infer<typeof COMMAND>
export type ServerConfig = (CommandConfig | z.infer<typeof ADDRESS>) & {
  name: string
  origin: ToolOrigin
  /** The variables from its `envFile`, whose values are never shown. */
  privateNames?: string[]
}

export interface Servers {
  servers: ServerConfig[]
  /** Why the others cannot be used. */
  problems: string[]
}

/** @param path of the file that the text is from, which relative paths and `${workspaceFolder}` depend on */
export function readServers(text: string, path?: string): Servers {
  const errors: ParseError[] = []
  const root: Json = parse(text, errors, { allowTrailingComma: true })
  const [error] = errors
  if (error)
    throw new FileError(
      `this is not JSON: ${printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()}`,
      positionAt(text, error.offset).line,
    )
  const holder = isObject(root) && isObject(root.mcp) ? root.mcp : root
  const listed = isObject(holder) ? (holder.mcpServers ?? holder.servers) : null
  if (!isObject(listed) || Object.keys(listed).length === 0)
    throw new FileError('expected {"mcpServers": {"name": {"command": "…", "args": […]}}}')
  const read: Servers = { servers: [], problems: [] }
  for (const [name, server] of Object.entries(listed)) {
    const entry = isObject(server) ? server : {}
    try {
      if (entry.disabled !== true) read.servers.push(readServer(name, entry, path && resolve(path)))
    } catch (problem) {
      if (!(problem instanceof FileError)) throw problem
      read.problems.push(`the server "${name}": ${problem.message}`)
    }
  }
  return read
}

function readServer(name: string, entry: JsonObject, path?: string): ServerConfig {
  const isEditors = path !== undefined && EDITOR_FOLDER.test(basename(dirname(path)))
  const workspace = path && (isEditors ? dirname(dirname(path)) : dirname(path))
  const json = path || holdsSecret(entry) ? null : JSON.stringify({ mcpServers: { [name]: entry } })
  const about = { name, origin: { kind: 'server', name, path, json } as const }
  const ownVariables = isObject(entry.env) ? entry.env : {}
  const filled: JsonObject = JSON.parse(JSON.stringify(entry), (_, value: Json) =>
    typeof value === 'string' ? withVariables(value, workspace, ownVariables) : value,
  )
  const url = filled.url ?? filled.serverUrl ?? filled.httpUrl
  if (filled.type === 'sse')
    throw new FileError('it uses the older SSE transport. Only stdio and Streamable HTTP can be connected')
  if (url) return { ...valid(ADDRESS, { ...filled, url }), ...about }
  const { envFile, env, cwd, ...command } = valid(COMMAND, filled)
  const fromFile = envFile ? readEnvFile(resolve(workspace ?? '', envFile)) : {}
  return {
    ...command,
    env: { ...fromFile, ...env },
    ...(envFile && { privateNames: Object.keys(fromFile) }),
    cwd: isEditors ? resolve(workspace ?? '', cwd ?? '') : cwd,
    ...about,
  }
}

function valid<T>(schema: z.ZodType<T>, json: Json): T {
  const { data, error } = schema.safeParse(json)
  if (error) throw new FileError(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '))
  return data
}

function readEnvFile(path: string): Record<string, string> {
  try {
    return parseEnv(readFileSync(path, 'utf8')) as Record<string, string>
  } catch (error) {
    throw new FileError(`its envFile ${path} cannot be read: ${reasonOf(error)}`)
  }
}

/** A bare `${NAME}` that is not set here, or that the server's own `env` sets, may be meant for its shell. */
function withVariables(text: string, workspace: string | undefined, own: JsonObject): string {
  return text.replace(
    /\$\{(?:(env|input):)?([\w/-]+?)(?::-([^}]*))?\}/g,
    (whole, kind: string | undefined, name: string, fallback?: string) => {
      if (kind === 'input') throw new FileError(`only its editor can ask for ${whole}. Write \${env:NAME} in its place`)
      if (!kind && name.startsWith('workspace') && !workspace)
        throw new FileError(`${whole} needs the file's place. Choose the file, and do not paste it`)
      const known = new Map(
        Object.entries({
          workspaceFolder: workspace,
          workspaceRoot: workspace,
          workspaceFolderBasename: basename(workspace ?? ''),
          userHome: homedir(),
          pathSeparator: sep,
          '/': sep,
        }),
      )
      const isItsOwn = !kind && Object.hasOwn(own, name) && own[name] !== text
      const value = (kind ? undefined : known.get(name)) ?? (isItsOwn ? whole : process.env[name]) ?? fallback
      if (value === undefined && kind) throw new FileError(`the environment variable ${name} is not set`)
      return value ?? whole
    },
  )
}

/** A reference to a variable is none. */
function holdsSecret({ headers, env, ...rest }: JsonObject): boolean {
  const entries = (json: Json | undefined) => Object.entries(isObject(json) ? json : {})
  const values = [...entries(headers), ...entries(env).filter(([key]) => SECRET.test(key))].map(([, value]) =>
    String(value),
  )
  return (
    values.some((value) => !value.includes('${')) ||
    /(key|token|secret|password)(=|",")|:\/\/[^/"]*:[^/"]*@/i.test(JSON.stringify(rest))
  )
}

/** What a user typed: JSON, an address or a command. No shell reads the command. */
export function serversFromText(text: string): Servers {
  if (/^\s*(\{|\/\/)/.test(text)) return readServers(text)
  const [command, ...args] = parseArgsStringToArgv(text)
  if (!command) throw new FileError('give a command, an address, or the mcpServers JSON')
  const host = /^https?:\/\/(?:[^/@]*@)?([^/?#]+)/.exec(command)?.[1]
  const script = args.map((word) => /([\w-]+)\.(py|[cm]?[jt]s)$/.exec(word)?.[1]).find(Boolean)
  const name = host ?? [command, ...args].join(' ').match(/server-([\w-]+)/)?.[1] ?? script ?? basename(command)
  return readServers(JSON.stringify({ mcpServers: { [name]: host ? { url: command } : { command, args } } }))
}

/** All that decides what would run or be reached, for the user to confirm. */
export function describeServer(config: ServerConfig): string {
  if ('url' in config) {
    const headers = Object.keys(config.headers).join(', ')
    return (
      config.url.replace(/([?&][^=&]*(key|token|secret)[^=&]*=)[^&]*/gi, '$1…') +
      (headers && `, with the headers ${headers}`)
    )
  }
  const { command, args, env, cwd } = config
  const quoted = (text: string) => (/^[\w@%+=:,./-]+$/.test(text) ? text : JSON.stringify(text))
  const variables = Object.entries(env).map(
    ([name, value]) =>
      `${quoted(name)}=${SECRET.test(name) || config.privateNames?.includes(name) ? '…' : quoted(value)}`,
  )
  return [...variables, ...[command, ...args].map(quoted), ...(cwd ? [`(in ${quoted(cwd)})`] : [])].join(' ')
}
