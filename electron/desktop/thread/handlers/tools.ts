// Real tools, and stubs in and out.

import type { Export, ExportTarget } from '@shared/settings'
import {
  importStubs,
  openWorkspace,
  pythonOrigin,
  readText,
  serversFromText,
  withFileNameInErrors,
  writeBytes,
} from '../../../engine/api'
import { connect, plansFor, plansForServers, serversInFile } from '../connecting'
import { askAboutRealData } from '../saving'
import { sessionOf } from './session'
import type { Handlers } from './types'

const EXPORT_NAMES = {
  python: 'host.py',
  typescript: 'host.ts',
  pyi: 'stubs.pyi',
  prompt: 'prompt.md',
  html: 'session.html',
  markdown: 'session.md',
  ipynb: 'session.ipynb',
  handout: 'handout.py',
}

/** What the dialog last showed is what it saves or copies. */
const shownExports = new Map<ExportTarget, Export>()

const START_SERVER = 'Start this MCP server?'

export const toolHandlers = {
  async grantFolder({ tabId }, { workspace, main }) {
    const folder = await main.chooseFolder('Choose the folder that snippets may read and change')
    if (folder) workspace.tab(tabId).grants.add(await withFileNameInErrors(folder, () => openWorkspace(folder)), main)
  },
  connectServers: ({ tabId, text }, desktop) =>
    connect(tabId, START_SERVER, plansForServers(serversFromText(text)), desktop),
  async connectConfig({ tabId }, desktop) {
    const [path] = await desktop.main.chooseFiles('any')
    if (path) await connect(tabId, START_SERVER, plansForServers(await serversInFile(path)), desktop)
  },
  async connectPython({ tabId, object, choosesPython }, desktop) {
    const { main } = desktop
    const [path] = await main.chooseFiles('session')
    const python =
      path && choosesPython ? await main.chooseFolder('Choose the virtual environment that is to run it') : undefined
    if (!path || python === null) return
    const origin = { ...pythonOrigin(path, python), object: object.trim() }
    await connect(tabId, 'Run this Python file?', await plansFor(origin), desktop)
  },
  async reconnectTools({ tabId }, desktop) {
    const all = await Promise.all(desktop.workspace.tab(tabId).grants.remembered.map(plansFor))
    const plans = { plans: all.flatMap((each) => each.plans), problems: all.flatMap((each) => each.problems) }
    await connect(tabId, 'Reconnect these tools?', plans, desktop)
  },
  forgetTools: ({ tabId }, { workspace }) => workspace.tab(tabId).grants.remember([]),
  async listTools(tab, desktop) {
    const { tools, host } = sessionOf(tab, desktop)
    await host.prepareTools()
    return tools.list()
  },
  async keepToolsAsStubs({ tabId }, { workspace, main }) {
    const { session, grants } = workspace.tab(tabId)
    // Stubs count as the user's own text, which is never masked later.
    const { document } = await workspace.engine.maskSecrets(session.tools.documentWithAll())
    const source = session.tools.asStubs(document)
    grants.set([], grants.toolbox.isReadOnly, main)
    return source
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
  toolStubs: (tab, desktop) => sessionOf(tab, desktop).tools.offered.stubText(),

  async openJson(_, { main }) {
    const [path] = await main.chooseFiles('definitions')
    return path ? withFileNameInErrors(path, () => readText(path)) : null
  },
  importStubs({ text, name, module, ...tab }, desktop) {
    const { host, view } = sessionOf(tab, desktop)
    // A host module's functions are called as they are, under any profile.
    return importStubs(text, {
      name,
      taken: host.namesInStubs(module),
      profile: module ? undefined : view.settings.profile,
    })
  },
  async exportSession({ target, ...tab }, desktop) {
    const { tools, host, charts } = sessionOf(tab, desktop)
    await Promise.all([host.prepareTools(), charts.settled()])
    const exported = await desktop.workspace.engine.export(tools.documentWithAll(), target, false, host.toolbox)
    shownExports.set(target, exported)
    return exported
  },
  async deliverExport({ target, to, ...tab }, desktop) {
    const { workspace, main } = desktop
    const document = sessionOf(tab, desktop).tools.documentWithAll()
    let { text, holdsRealData, masked } = shownExports.get(target) ?? (await workspace.engine.export(document, target))
    if (holdsRealData) {
      const answer = await askAboutRealData(main, to === 'file' ? 'Save' : 'Copy', true, masked)
      if (answer === 'cancel') return false
      if (answer === 'with secrets') text = (await workspace.engine.export(document, target, true)).text
    }
    if (to === 'clipboard') {
      await main.copyText(text)
      return true
    }
    const path = await main.chooseDestination('any', EXPORT_NAMES[target])
    if (path)
      await withFileNameInErrors(path, () => writeBytes(path, text, holdsRealData ? 'private if new' : 'as usual'))
    return path !== null
  },
} satisfies Partial<Handlers>
