// Real tools, and stubs in and out.

import {
  connectServer,
  describeServer,
  importStubs,
  naming,
  openWorkspace,
  readText,
  serversFromText,
  writeBytes,
} from '../../../engine/api'
import { sessionOf } from './session'
import type { Handlers } from './types'

const EXPORT_NAMES = { python: 'host.py', typescript: 'host.ts', pyi: 'stubs.pyi', prompt: 'prompt.md' }

/** An app started from the Dock lacks the shell's PATH, on which `npx` and `uvx` are. */
async function useShellPath(): Promise<void> {
  if (process.platform === 'darwin' && !process.env.TERM) (await import('fix-path')).default()
}

export const toolHandlers = {
  async grantFolder({ tabId }, { workspace, main }) {
    const folder = await main.chooseFolder('Choose the folder that snippets may read and change')
    if (folder) workspace.tab(tabId).grants.add(await naming(folder, () => openWorkspace(folder)), main)
  },
  async connectServers({ tabId, text }, { workspace, main }) {
    const servers = serversFromText(text)
    const detail = `${servers.map(describeServer).join('\n')}\n\nIt runs outside the sandbox, with your rights.`
    if ((await main.ask('Start this MCP server?', detail, ['Cancel', 'Start'])) !== 'Start') return false
    await useShellPath()
    for (const server of servers) {
      const source = await connectServer(server)
      if (workspace.has(tabId)) workspace.tab(tabId).grants.add(source, main)
      else await source.close?.()
    }
    return true
  },
  revokeTools({ tabId, index }, { workspace, main }) {
    const { grants } = workspace.tab(tabId)
    grants.set(grants.toolbox.sources.toSpliced(index, 1), grants.toolbox.isReadOnly, main)
  },
  setReadOnly({ tabId, isReadOnly }, { workspace, main }) {
    const { grants } = workspace.tab(tabId)
    grants.set(grants.toolbox.sources, isReadOnly, main)
  },
  endReview: ({ tabId, goesOn }, { workspace }) => workspace.tab(tabId).grants.endReview(goesOn),
  toolStubs: ({ tabId }, { workspace }) => workspace.tab(tabId).grants.toolbox.stubText(),

  async openJson(_, { main }) {
    const [path] = await main.chooseFiles('json')
    return path ? naming(path, () => readText(path)) : null
  },
  importStubs({ text, name, module, ...tab }, desktop) {
    const taken = sessionOf(tab, desktop).namesInStubs(module)
    return importStubs(text, { name, taken })
  },
  exportSession({ target, ...tab }, desktop) {
    return desktop.workspace.engine.export(sessionOf(tab, desktop).document, target)
  },
  async saveExport({ target, text }, { main }) {
    const path = await main.chooseDestination('any', EXPORT_NAMES[target])
    if (path) await naming(path, () => writeBytes(path, text))
    return path !== null
  },
} satisfies Partial<Handlers>
