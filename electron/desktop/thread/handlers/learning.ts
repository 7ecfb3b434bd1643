// Lessons, the reference, runtimes and Compare.
import { normalizeSource } from '@shared/text'
import { snippet } from '@shared/transcript'
import { type CPython, compare, fetchRuntime, loadLessons, solutionTo } from '../../../engine/api'
import { withCPython } from '../cpython'
import { sessionOf } from './session'
import type { Handlers } from './types'

let comparing: AbortController | undefined

export const learningHandlers = {
  lessons: async () => (await loadLessons()).map(({ document: _, ...lesson }) => lesson),
  async openLesson({ id }, { workspace }) {
    const lesson = (await loadLessons()).find((each) => each.id === id)
    if (!lesson) throw new Error('There is no such lesson.')
    const opened = workspace.titled(lesson.title)
    if (opened) workspace.activate(opened.id)
    else workspace.show(workspace.engine.open(lesson.document), { title: lesson.title })
  },
  solution: ({ title }) => solutionTo(title),
  reference: (_, { workspace, main }) =>
    workspace.engine.reference((share) => main.emit({ type: 'referenceProgress', share })),

  runtimes: (_, { workspace }) => workspace.runtimes.known(),
  async addRuntime({ kind }, { workspace, main }) {
    const path =
      kind === 'folder'
        ? await main.chooseFolder('Choose a project or a virtual environment')
        : (await main.chooseFiles('any'))[0]
    if (path) await workspace.addRuntime(path)
  },
  async fetchRuntime({ version }, { workspace, main }) {
    await workspace.addRuntime(await fetchRuntime(version.trim(), (step) => main.emit({ type: 'fetchProgress', step })))
  },
  useRuntime: ({ path }, { workspace }) => workspace.useRuntime(path),
  async compare({ paths, withInProcess, withCPython: wantsCPython, source, ...tab }, desktop) {
    for (const path of paths) desktop.workspace.runtimes.refuseUnknown(path)
    comparing?.abort()
    comparing = new AbortController()
    const { signal } = comparing
    const { document } = sessionOf(tab, desktop)
    // The prompt's text may need what the session has defined.
    const cells = source === null ? document.cells : [...document.cells, snippet(normalizeSource(source))]
    const compareWith = (cpython?: CPython) =>
      compare({ ...document, cells }, paths, { withInProcess, cpython, signal })
    const comparison = await (wantsCPython ? withCPython(desktop.main, compareWith, signal) : compareWith())
    return signal.aborted ? null : { ...comparison, rows: comparison.rows.slice(source === null ? 0 : -1) }
  },
  stopComparing: () => comparing?.abort(),
} satisfies Partial<Handlers>
