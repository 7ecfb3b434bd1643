// How to start an MCP server, from a command line or the usual `mcpServers` JSON.
import { basename } from 'node:path'
import { parseArgsStringToArgv } from 'string-argv'
import { z } from 'zod'
import { FileError } from '../../files/document'
import { isObject, parseJson } from '../schemas/json-values'

const SERVER = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().optional(),
})

export type ServerConfig = z.infer<typeof SERVER> & { name: string }

export function readServers(json: string): ServerConfig[] {
  const root = parseJson(json)
  const listed = isObject(root) ? (root.mcpServers ?? root.servers) : null
  if (!isObject(listed) || Object.keys(listed).length === 0)
    throw new FileError('expected {"mcpServers": {"name": {"command": "…", "args": […]}}}')
  return Object.entries(listed).flatMap(([name, server]) => {
    if (isObject(server) && server.disabled === true) return []
    if (isObject(server) && server.url)
      throw new FileError(`the server "${name}" has a URL, and only stdio servers can be connected`)
    const { data, error } = SERVER.safeParse(server)
    if (error)
      throw new FileError(
        `the server "${name}": ${error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')}`,
      )
    return [{ ...data, name }]
  })
}

/** What a user typed: JSON, or a command. No shell reads the command. */
export function serversFromText(text: string): ServerConfig[] {
  if (text.trimStart().startsWith('{')) return readServers(text)
  const [command, ...args] = parseArgsStringToArgv(text)
  if (!command) throw new FileError('give a command, or the mcpServers JSON')
  const subject = [command, ...args].join(' ').match(/server-([\w-]+)/)?.[1]
  return [{ name: subject ?? basename(command), command, args, env: {} }]
}

/** All that decides what would run, for the user to confirm. */
export function describeServer({ command, args, env, cwd }: ServerConfig): string {
  const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))
  const variables = Object.entries(env).map(
    ([name, value]) => `${quoted(name)}=${/key|token|secret|password/i.test(name) ? '…' : quoted(value)}`,
  )
  return [...variables, ...[command, ...args].map(quoted), ...(cwd ? [`(in ${quoted(cwd)})`] : [])].join(' ')
}
