// The real tools that the options grant, and approval at the terminal.
import { createInterface } from 'node:readline/promises'
import type { ProfileName } from '@shared/settings'
import { messageOf } from '@shared/text'
import { type Command, Option } from 'commander'
import pLimit from 'p-limit'
import type { Approver, HostChange, ToolSource } from '../engine/api'
import {
  connectServer,
  FileError,
  openPythonTools,
  openWorkspace,
  pythonOrigin,
  readServers,
  readStubFile,
  readText,
  Toolbox,
  withFileNameInErrors,
} from '../engine/api'
import { collect } from './environment-options'
import { warn } from './text'

export interface GrantOptions {
  workspace?: string
  mcp?: string
  tools?: string[]
  python?: string
  readOnly?: boolean
  yes?: boolean
}

const HOW_TO_MARK =
  'A tool that changes nothing needs no approval once it says so: put `my_tool.read_only = True` below a Python function, or give an MCP tool `readOnlyHint`'

export function withGrantOptions(command: Command): Command {
  return command
    .option('--workspace <folder>', 'grant the workspace tools over this folder')
    .option('--mcp <file>', 'start the servers in this mcpServers JSON, and grant their tools')
    .option('--tools <file[:object]>', 'import this Python file, and grant its tools; repeatable', collect)
    .option('--python <path>', "the interpreter for --tools; by default that of the file's virtual environment")
    .option('--read-only', 'disable the tools that change anything')
    .option('--yes', 'approve every call')
}

/** @param caller an agent's code is not the user's own, and standard input is then not ours to ask on */
export async function withToolbox<T>(
  { workspace, mcp, tools = [], python, readOnly = false, yes }: GrantOptions,
  caller: 'person' | 'agent',
  work: (toolbox: Toolbox) => Promise<T>,
): Promise<T> {
  const sources: ToolSource[] = []
  try {
    if (workspace) sources.push(await withFileNameInErrors(workspace, () => openWorkspace(workspace)))
    for (const file of tools)
      sources.push(await withFileNameInErrors(file, () => openPythonTools(pythonOrigin(file, python))))
    if (mcp) sources.push(...(await withFileNameInErrors(mcp, () => connectAll(mcp))))
    return await work(new Toolbox(sources, readOnly, yes ? async () => null : approverFor(caller)))
  } finally {
    await Promise.all(sources.map((source) => source.close?.()))
  }
}

export type ChangeOptions = Pick<GrantOptions, 'mcp' | 'tools' | 'python'> & { stubs?: string }

export function withChangeOptions(command: Command): Command {
  return command
    .option('--tools <file[:object]>', 'the tools in this Python file; repeatable', collect)
    .option('--python <path>', "the interpreter for --tools; by default that of the file's virtual environment")
    .option('--mcp <file>', 'the tools of the servers in this mcpServers JSON')
    .addOption(new Option('--stubs <file>', 'these stubs').conflicts(['tools', 'mcp']))
}

/** Tools are only asked what they declare. `work` gets null if the options name none, and no stubs. */
export async function withHostChange<T>(
  { stubs, ...grants }: ChangeOptions,
  work: (change: HostChange | null) => Promise<T>,
): Promise<T> {
  if (stubs) return work({ stubs: await withFileNameInErrors(stubs, () => readStubFile(stubs)) })
  return grants.tools || grants.mcp ? withToolbox(grants, 'agent', (toolbox) => work({ toolbox })) : work(null)
}

const warned = new WeakMap<Toolbox, Set<string>>()

/** The toolbox, once its sources have said what they offer under the profile. Each warning is given once. */
export async function offeredTo(profile: ProfileName, toolbox: Toolbox): Promise<Toolbox> {
  await toolbox.prepare(profile)
  const said = warned.get(toolbox) ?? new Set()
  warned.set(toolbox, said)
  const lines = toolbox
    .under(profile)
    .sources.flatMap(({ name, warnings, notes = [] }) => [
      ...warnings.map((text) => `warning: ${name}: ${text}`),
      ...notes.map((text) => `note: ${name}: ${text}`),
    ])
  for (const line of lines.filter((each) => !said.has(each))) warn(line)
  for (const line of lines) said.add(line)
  return toolbox
}

/** One server that fails does not stop the others. */
async function connectAll(path: string): Promise<ToolSource[]> {
  const { servers, problems } = readServers(await readText(path), path)
  const settled = await Promise.allSettled(servers.map((server) => connectServer(server)))
  const sources = settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
  const failures = [
    ...problems,
    ...settled.flatMap((each) => (each.status === 'rejected' ? messageOf(each.reason) : [])),
  ]
  if (sources.length === 0 && failures.length > 0) throw new FileError(failures.join('; '))
  for (const failure of failures) warn(`${path}: warning: ${failure}`)
  return sources
}

function approverFor(caller: 'person' | 'agent'): Approver {
  if (caller === 'person' && process.stdin.isTTY && process.stderr.isTTY) return askingAtTerminal()
  return async ({ isUnannotated }) =>
    `there is no terminal to ask for approval; --yes approves every call${isUnannotated ? `. ${HOW_TO_MARK}` : ''}`
}

function askingAtTerminal(): Approver {
  const allowed = new Set<string>()
  const oneAtATime = pLimit(1)
  return ({ tool, detail }, signal) =>
    oneAtATime(async () => {
      if (allowed.has(tool)) return null
      warn(detail.trimEnd())
      const terminal = createInterface({ input: process.stdin, output: process.stderr })
      // While it asks, readline takes Ctrl+C for itself.
      terminal.once('SIGINT', () => process.kill(process.pid, 'SIGINT'))
      const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')))
      const question = terminal.question(`Allow ${tool}? y: once, a: for this run, n: no [n] `, { signal })
      const answer = await Promise.race([question, closed])
        .catch(() => '')
        .finally(() => terminal.close())
      if (/^a(ll)?$/i.test(answer.trim())) allowed.add(tool)
      return allowed.has(tool) || /^y(es)?$/i.test(answer.trim()) ? null : 'the user said no'
    })
}
