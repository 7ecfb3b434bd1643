// The real tools that the options grant, and approval at the terminal.
import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import { readText } from '../engine/files/disk'
import { naming } from '../engine/files/document'
import { readServers } from '../engine/tools/server-config'
import type { Approver, ToolSource } from '../engine/tools/tool'
import { Toolbox } from '../engine/tools/toolbox'
import { openWorkspace } from '../engine/tools/workspace-tools'
import { warn } from './text'

export interface GrantOptions {
  workspace?: string
  mcp?: string
  readOnly?: boolean
  yes?: boolean
}

export function withGrantOptions(command: Command): Command {
  return command
    .option('--workspace <folder>', 'grant the workspace tools over this folder')
    .option('--mcp <file>', 'start the servers in this mcpServers JSON, and grant their tools')
    .option('--read-only', 'disable the tools that change anything')
    .option('--yes', 'approve every call')
}

/** @param canAsk false where standard input is not ours to read */
export async function withToolbox<T>(
  { workspace, mcp, readOnly = false, yes }: GrantOptions,
  canAsk: boolean,
  work: (toolbox: Toolbox) => Promise<T>,
): Promise<T> {
  const sources: ToolSource[] = []
  try {
    if (workspace) sources.push(await naming(workspace, () => openWorkspace(workspace)))
    if (mcp) {
      const { connectServer } = await import('../engine/tools/mcp-client')
      await naming(mcp, async () => {
        for (const server of readServers(await readText(mcp))) sources.push(await connectServer(server))
      })
    }
    const isInteractive = canAsk && process.stdin.isTTY && process.stderr.isTTY
    const unasked: Approver = async () =>
      yes ? null : 'there is no terminal to ask for approval; --yes approves every call'
    return await work(new Toolbox(sources, readOnly, isInteractive && !yes ? askAtTerminal : unasked))
  } finally {
    await Promise.all(sources.map((source) => source.close?.()))
  }
}

const askAtTerminal: Approver = async ({ tool, detail }, signal) => {
  warn(detail.trimEnd())
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')))
  const answer = await Promise.race([terminal.question(`Allow ${tool}? [y/N] `, { signal }), closed])
    .catch(() => '')
    .finally(() => terminal.close())
  return /^y(es)?$/i.test(answer.trim()) ? null : 'the user said no'
}
