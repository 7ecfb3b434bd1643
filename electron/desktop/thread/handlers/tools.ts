// Real tools, and stubs in and out.
import { exportSession } from '../../../engine/convert/export'
import { importStubs } from '../../../engine/convert/import-stubs'
import { readText, writeBytes } from '../../../engine/files/disk'
import { naming } from '../../../engine/files/document'
import { Catalog } from '../../../engine/host/declarations/catalog'
import { describeServer, serversFromText } from '../../../engine/host/tools/server-config'
import { openWorkspace } from '../../../engine/host/tools/workspace-tools'
import { sessionOf } from './session'
import type { Handlers } from './types'

const EXPORT_NAMES = { python: 'host.py', typescript: 'host.ts', pyi: 'stubs.pyi', prompt: 'prompt.md' }

/** An app started from the Dock lacks the shell's PATH, on which `npx` and `uvx` are. */
async function useShellPath(): Promise<void> {
  if (process.platform === 'darwin' && !process.env.TERM) (await import('fix-path')).default()
}

export const toolHandlers = {
  async grantFolder({ tabId }, { workspace, dialogs }) {
    const folder = await dialogs.chooseFolder('Choose the folder that snippets may read and change')
    if (folder) workspace.tab(tabId).grants.add(await naming(folder, () => openWorkspace(folder)), dialogs)
  },
  async connectServers({ tabId, text }, { workspace, dialogs }) {
    const servers = serversFromText(text)
    const detail = `${servers.map(describeServer).join('\n')}\n\nIt runs outside the sandbox, with your rights.`
    if ((await dialogs.ask('Start this MCP server?', detail, ['Cancel', 'Start'])) !== 'Start') return false
    await useShellPath()
    const { connectServer } = await import('../../../engine/host/tools/mcp-client')
    for (const server of servers) {
      const source = await connectServer(server)
      if (workspace.has(tabId)) workspace.tab(tabId).grants.add(source, dialogs)
      else await source.close?.()
    }
    return true
  },
  revokeTools({ tabId, index }, { workspace, dialogs }) {
    const { grants } = workspace.tab(tabId)
    grants.set(grants.toolbox.sources.toSpliced(index, 1), grants.toolbox.isReadOnly, dialogs)
  },
  setReadOnly({ tabId, isReadOnly }, { workspace, dialogs }) {
    const { grants } = workspace.tab(tabId)
    grants.set(grants.toolbox.sources, isReadOnly, dialogs)
  },
  endReview: ({ tabId, goesOn }, { workspace }) => workspace.tab(tabId).grants.endReview(goesOn),
  toolStubs: ({ tabId }, { workspace }) => workspace.tab(tabId).grants.toolbox.stubText(),

  async openJson(_, { dialogs }) {
    const [path] = await dialogs.chooseFiles('json')
    return path ? naming(path, () => readText(path)) : null
  },
  importStubs({ text, name, module, ...tab }, desktop) {
    const taken = Catalog.of(sessionOf(tab, desktop).stubs).scopes.get(module)?.names.keys()
    return importStubs(text, { name, taken })
  },
  exportSession({ target, ...tab }, desktop) {
    const { services, document } = sessionOf(tab, desktop)
    return exportSession(services, document, target)
  },
  async saveExport({ target, text }, { dialogs }) {
    const path = await dialogs.chooseDestination('any', EXPORT_NAMES[target])
    if (path) await naming(path, () => writeBytes(path, text))
    return path !== null
  },
} satisfies Partial<Handlers>
