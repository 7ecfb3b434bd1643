// The stubs panel.

import { describeDifferences, describeFakes } from '@shared/authoring'
import { describeBroken } from '@shared/report'
import { stubSource, withStubFile } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { loadStubMerging, readText, withFileNameInErrors, writeBytes } from '../../../engine/api'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const stubHandlers = {
  setStubFile({ module, source, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    session.host.setStubs(withStubFile(session.host.stubs, module, normalizeSource(source)))
  },
  async addModule({ module, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const isTaken = session.host.stubs.some((file) => file.module === module)
    const problem = isTaken
      ? `There is already a module named ${module}.`
      : await desktop.workspace.engine.moduleNameProblem(module)
    if (problem) throw new Error(problem)
    session.host.setStubs(withStubFile(session.host.stubs, module, ''))
  },
  removeModule({ module, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    session.host.setStubs(session.host.stubs.filter((file) => file.module !== module))
  },
  checkStubs({ tabId }, { workspace }) {
    const { session, stubChecks } = workspace.tab(tabId)
    return stubChecks.run(() => session.host.checkStubs())
  },
  keepLastValue({ name, ...tab }, desktop) {
    const kept = sessionOf(tab, desktop).host.withLastValueKept(name)
    if ('problem' in kept) throw new Error(kept.problem)
    return kept
  },
  async openStubs(_, { main }) {
    const [path] = await main.chooseFiles('stubs')
    return path ? withFileNameInErrors(path, () => readText(path)) : null
  },
  async saveStubs({ module, ...tab }, desktop) {
    const { declarationsOnly } = await loadStubMerging()
    const path = await desktop.main.chooseDestination('stubs', `${module ?? 'stubs'}.pyi`)
    if (path)
      await withFileNameInErrors(path, () =>
        writeBytes(path, declarationsOnly(stubSource(sessionOf(tab, desktop).host.stubs, module))),
      )
  },
  async linkStubs({ tabId, module }, { main, workspace }) {
    const [path] = await main.chooseFiles('stubs')
    if (!path) return
    const tab = workspace.tab(tabId)
    if (!/\.pyi$/i.test(path))
      throw new Error(`${path} is no .pyi. A link writes to its file, so it takes only a stub file.`)
    await withFileNameInErrors(path, () => readText(path))
    tab.linkStubs({ path, module, inStep: null })
    await tab.stubLink?.sync()
  },
  unlinkStubs: ({ tabId }, { workspace }) => workspace.tab(tabId).linkStubs(null),
  resolveStubLink: ({ tabId, winner }, { workspace }) => workspace.tab(tabId).stubLink?.sync(winner),

  async writeFakes(tab, desktop) {
    const fakes = await sessionOf(tab, desktop).writeFakes()
    return { summary: describeFakes(fakes), left: fakes.left }
  },
  findEdgeCases({ tabId, cellId, makesCallsRaise }, { workspace }) {
    const tab = workspace.tab(tabId)
    tab.search.abort()
    tab.search = new AbortController()
    return tab.session.findEdgeCases(cellId, { makesCallsRaise, signal: tab.search.signal })
  },
  stopSearch: ({ tabId }, { workspace }) => workspace.tab(tabId).search.abort(),
  keepEdgeCase: ({ cellId, title, callLines, ...tab }, desktop) =>
    sessionOf(tab, desktop).keepEdgeCase(cellId, title, callLines),
  nameUses: async (place, desktop) => (await sessionOf(place, desktop).nameAt(place)).uses,
  rename: async ({ name, ...place }, desktop) => (await sessionOf(place, desktop).nameAt(place)).renameTo(name),
  stubDifferences: async (tab, desktop) => describeDifferences((await sessionOf(tab, desktop).drift()).differences),
  brokenByTools: async (tab, desktop) => describeBroken(await sessionOf(tab, desktop).tryTools()),
  async updateStubs(tab, desktop) {
    const session = sessionOf(tab, desktop)
    const { updated } = await session.drift()
    session.revisions.withUndo('Update the Stubs', () => {}, session.host.rewriteStubs(updated))
  },
} satisfies Partial<Handlers>
