// The stubs panel.
import { stubSource, withStubFile } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { readText, writeBytes } from '../../../engine/files/disk'
import { naming } from '../../../engine/files/document'
import { Catalog } from '../../../engine/host/declarations/catalog'
import { keepValue } from '../../../engine/host/generate/keep-value'
import { sessionOf } from './session'
import type { Handlers } from './types'

export const stubHandlers = {
  setStubFile({ module, source, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    session.setStubs(withStubFile(session.stubs, module, normalizeSource(source)))
  },
  async addModule({ module, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const isTaken = session.stubs.some((file) => file.module === module)
    const problem = isTaken
      ? `There is already a module named ${module}.`
      : await session.services.stubChecker.moduleNameProblem(module)
    if (problem) throw new Error(problem)
    session.setStubs(withStubFile(session.stubs, module, ''))
  },
  removeModule({ module, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    session.setStubs(session.stubs.filter((file) => file.module !== module))
  },
  checkStubs({ tabId }, { workspace }) {
    const { session, live } = workspace.tab(tabId)
    return live.stubs.run(async () => {
      const catalog = Catalog.of(session.stubs)
      return { findings: await session.services.stubChecker.check(catalog), summaries: catalog.summaries() }
    })
  },
  keepLastValue({ name, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const value = session.loop.generated.get(name)
    const kept =
      value === undefined
        ? { problem: `${name} has not generated a value yet.` }
        : keepValue(Catalog.of(session.stubs), name, value)
    if ('problem' in kept) throw new Error(kept.problem)
    return kept
  },
  async openStubs(_, { dialogs }) {
    const [path] = await dialogs.chooseFiles('stubs')
    return path ? naming(path, () => readText(path)) : null
  },
  async saveStubs({ module, ...tab }, desktop) {
    const path = await desktop.dialogs.chooseDestination('stubs', `${module ?? 'stubs'}.pyi`)
    if (path) await naming(path, () => writeBytes(path, stubSource(sessionOf(tab, desktop).stubs, module)))
  },
} satisfies Partial<Handlers>
