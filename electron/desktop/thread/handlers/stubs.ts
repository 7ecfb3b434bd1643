// The stubs panel.
import { stubSource, withStubFile } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { readText, withFileNameInErrors, writeBytes } from '../../../engine/api'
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
    const path = await desktop.main.chooseDestination('stubs', `${module ?? 'stubs'}.pyi`)
    if (path)
      await withFileNameInErrors(path, () => writeBytes(path, stubSource(sessionOf(tab, desktop).host.stubs, module)))
  },
} satisfies Partial<Handlers>
