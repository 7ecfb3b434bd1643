// Lessons, the reference, runtimes and Compare.
import {
  answerKeyOf,
  EXERCISE_PREFIX,
  isAnswerKey,
  isExercise,
  lessonTitleOf,
  progressKey,
  readExercise,
  writeExercise,
} from '@shared/exercises'
import { isWebLink, normalizeSource } from '@shared/text'
import { type Cell, snippet } from '@shared/transcript'
import {
  type CPython,
  compare,
  fetchRuntime,
  lessonTemplate,
  loadLessons,
  withFileNameInErrors,
  writeBytes,
} from '../../../engine/api'
import { withCPython } from '../cpython'
import { sessionOf } from './session'
import type { Handlers } from './types'

let comparing: AbortController | undefined

export const learningHandlers = {
  async lessons(_, { workspace }) {
    const { lessonFolder } = workspace.user
    const found = await Promise.all(
      [undefined, ...(lessonFolder ? [lessonFolder] : [])].map((folder) => loadLessons(folder)),
    )
    return {
      lessons: found.flatMap(({ lessons }) => lessons.map(({ document: _, ...lesson }) => lesson)),
      problems: found.flatMap(({ problems }) => problems),
      folder: lessonFolder ?? null,
    }
  },
  async chooseLessonFolder(_, { workspace, main }) {
    const folder = await main.chooseFolder('Choose a folder of lessons')
    if (folder) await workspace.user.setLessonFolder(folder)
  },
  /** It opens as a copy, so that a learner never saves over it. */
  async openLesson({ id, isOwn }, { workspace }) {
    const lesson = (await loadLessons(isOwn ? workspace.user.lessonFolder : undefined)).lessons.find(
      (each) => each.id === id,
    )
    if (!lesson) throw new Error('There is no such lesson.')
    const title = lesson.title || lesson.id
    // A tab of that name may hold the lesson as it used to be.
    const keysOf = (cells: readonly Cell[]) =>
      JSON.stringify(cells.filter(isAnswerKey).map(({ source }) => ({ ...readExercise(source), start: null })))
    const opened = workspace
      .titled(title)
      .find(({ session }) => keysOf(session.view.cells) === keysOf(lesson.document.cells))
    if (opened) workspace.activate(opened.id)
    else workspace.show(workspace.engine.open(lesson.document), { title }, (tab) => tab.markUntouched())
  },
  async newLesson(_, { workspace }) {
    workspace.show(workspace.engine.open(await lessonTemplate()), { title: 'My lesson' }, (tab) => tab.markUntouched())
  },
  async grades({ tabId }, { workspace }) {
    const { session, file } = workspace.tab(tabId)
    const grades = await session.grades()
    const { cells } = session.view
    // What a file already held may be someone else's work.
    const isOwnWork = (cellId: string) =>
      !file?.saved?.cells.some(({ source }) => source === cells.find(({ id }) => id === cellId)?.source)
    const solved = grades.filter(({ problem, cellId }) => !problem && isOwnWork(cellId))
    if (solved.length > 0)
      await workspace.user.noteSolved(solved.map(({ title }) => progressKey(lessonTitleOf(cells), title)))
    return grades
  },
  async markFolder({ tabId }, { workspace, main }) {
    const tab = workspace.tab(tabId)
    const { session, file } = tab
    const isLesson = session.view.cells.some(isAnswerKey)
    if (isLesson && (!file || tab.snapshot().info.isDirty))
      throw new Error('Save the lesson first: answers are marked against its file.')
    const lesson = isLesson ? file?.path : (await main.chooseFiles('session'))[0]
    const folder = lesson && (await main.chooseFolder("Choose the folder of learners' files"))
    if (folder) workspace.openFolder(folder, lesson)
  },
  async saveExercise({ cellId, name, given, exercise, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const { revisions, view } = session
    const title = EXERCISE_PREFIX + name.replace(/\s+/g, ' ').trim()
    if (view.cells.some((cell) => isExercise(cell) && cell.title === title && cell.id !== cellId))
      throw new Error('The lesson has an exercise of that name.')
    await revisions.replayBefore(cellId)
    const { flaw, loophole } = await session.reviewExercise(given, cellId, exercise)
    if (flaw) throw new Error(`The exercise is not ready: ${flaw}`)
    const old = answerKeyOf(view.cells, view.cells.find(({ id }) => id === cellId)?.title ?? title)
    const above = view.cells[view.cells.findIndex(({ id }) => id === cellId) - 1]
    const key = writeExercise({ ...exercise, start: given })
    if (old) await revisions.edit(old.id, { source: key, title })
    else revisions.insert('note', key, above?.id ?? null, title)
    await revisions.edit(cellId ?? revisions.insert('snippet', '', null), { source: given, title })
    return loophole
  },
  async openLink({ url }, { main }) {
    if (!isWebLink(url)) throw new Error('Only a web link can be opened.')
    await main.openLink(new URL(url).href)
  },

  reference: (_, { workspace, main }) =>
    workspace.engine.reference((share) => main.emit({ type: 'referenceProgress', share })),
  async rewriteExample({ id, section }, { workspace: { engine } }) {
    const row = (await engine.reference(() => {})).rows.find((each) => each.id === id && each.section === section)
    return row ? engine.rewriteOf(row) : null
  },
  versusPage: (_, { workspace }) => workspace.engine.versusPage('markdown'),
  async saveVersusPage({ format }, { workspace, main }) {
    const path = await main.chooseDestination('any', `monty-versus-python.${format === 'html' ? 'html' : 'md'}`)
    if (path) await withFileNameInErrors(path, async () => writeBytes(path, await workspace.engine.versusPage(format)))
    return path !== null
  },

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
