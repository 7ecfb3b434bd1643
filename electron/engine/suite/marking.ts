// Marks learners' files. Only their snippets are taken from them: the checks, stubs, files and settings are the teacher's.
import { realpath, stat } from 'node:fs/promises'
import { type Grade, gradedExercises, isExercise, isSameCode, isSameExercise, nameOfExercise } from '@shared/exercises'
import { type ExerciseSummary, type Learner, type Marks, NOT_ANSWERED, solvedBy } from '@shared/marks'
import { wasStopped } from '@shared/results'
import { clip } from '@shared/text'
import { type Cell, isSnippet, snippet } from '@shared/transcript'
import { toCsvText } from '@shared/values/csv'
import { openSessionFile } from '../files/disk'
import { FileError, offline, type SessionDocument, withFileNameInErrors } from '../files/document'
import { filesBelow } from '../files/find-sessions'
import { stampOf } from '../files/stamp'
import { gradesAfterRun, withRunCopy } from '../learn/grading'
import { handoutOf } from '../learn/handout'
import type { Services } from '../session/services'
import { inLanes, type Job } from './lanes'

/** A learner's row, and the code of each answer. */
type Marked = Learner & { sources: string[] }
/** A cell with its number among the learner's snippets, if it is theirs. */
type Placed = { cell: Cell; number: number | null }

const MAX_WRONG_ANSWERS = 3
const MAX_SOURCE_CHARS = 1_000

export class Marking {
  private lesson: { stamp: string; document: SessionDocument } | undefined
  private rows = new Map<string, { stamp: string; marked: Marked }>()

  constructor(
    private readonly services: Services,
    private readonly lessonPath: string,
    private readonly paths: string[],
  ) {}

  get files(): string[] {
    return [...this.rows.keys()]
  }

  get marks(): Marks {
    const rows = [...this.rows.values()].map(({ marked }) => marked)
    return {
      learners: rows.map(({ sources: _, ...learner }) => learner),
      exercises: gradedExercises(this.lesson?.document.cells ?? []).map(({ title }, at) => summaryOf(title, at, rows)),
    }
  }

  /** With a column of marks and one of reasons for each exercise. */
  get csv(): string {
    const { learners, exercises } = this.marks
    return toCsvText([
      ['file', 'solved', ...exercises.flatMap(({ name }) => [name, `${name}: reason`])],
      ...learners.map((learner) => [
        learner.file,
        String(solvedBy(learner)),
        ...learner.exercises.flatMap(({ solved, reason }) => [solved ? '1' : '0', reason ?? '']),
      ]),
    ])
  }

  /** Marks the files that are new or have changed, or all if the lesson has. @returns whether anything had */
  async read(job: Job = {}): Promise<boolean> {
    const stamp = await stampOf(this.lessonPath)
    const isNew = stamp !== this.lesson?.stamp
    const lesson = this.lesson && !isNew ? this.lesson.document : await this.readLesson()
    const files = await this.learnersFiles()
    const stamps = new Map(await Promise.all(files.map(async (file) => [file, await stampOf(file)] as const)))
    const stale = files.filter((file) => isNew || this.rows.get(file)?.stamp !== stamps.get(file))
    const marked = await inLanes(stale, [this.services.pool.runtime.path], job, (file, services) =>
      markFile(services, lesson, file),
    )
    job.signal?.throwIfAborted()
    const fresh = new Map(marked.map((row) => [row.file, { stamp: stamps.get(row.file) ?? '', marked: row }]))
    const hasChanged = isNew || stale.length > 0 || files.length !== this.rows.size
    const kept = new Map([...this.rows, ...fresh])
    this.rows = new Map([...kept].filter(([file]) => stamps.has(file)).sort(([a], [b]) => BY_NAME.compare(a, b)))
    this.lesson = { stamp, document: lesson }
    return hasChanged
  }

  private readLesson(): Promise<SessionDocument> {
    return withFileNameInErrors(this.lessonPath, async () => {
      const { document } = await openSessionFile(this.lessonPath)
      return offline((await handoutOf(this.services, document)).document)
    })
  }

  /** A file of any name gets a row, so that no learner goes missing. The lesson and exported marks may lie among them. */
  private async learnersFiles(): Promise<string[]> {
    const real = (path: string) => realpath(path).catch(() => path)
    const lesson = await real(this.lessonPath)
    const found: string[] = []
    for (const path of this.paths) {
      if (!(await stat(path).catch(() => null))?.isDirectory()) found.push(path)
      else
        for (const file of await filesBelow(path))
          if (!/\.csv$/i.test(file) && (await real(file)) !== lesson) found.push(file)
    }
    return [...new Set(found)]
  }
}

const BY_NAME = new Intl.Collator('en', { numeric: true })

async function markFile(services: Services, lesson: SessionDocument, file: string): Promise<Marked> {
  const exercises = gradedExercises(lesson.cells)
  const missed = ({ title }: Cell, reason: string) => ({
    name: nameOfExercise(title),
    solved: false,
    reason,
    snippet: null,
  })
  const open = () =>
    /\.(py|ipynb|txt)$/i.test(file) ? openSessionFile(file) : Promise.reject(new FileError('it is no Python file'))
  const own = await withFileNameInErrors(file, open).catch((error: unknown) =>
    error instanceof FileError ? error : Promise.reject(error),
  )
  if (own instanceof FileError)
    return { file, error: own.message, exercises: exercises.map((each) => missed(each, own.message)), sources: [] }

  const placed = intoLesson(own.document.cells, lesson.cells)
  return withRunCopy(services, { ...lesson, cells: placed.map(({ cell }) => cell) }, async (session) => {
    const answerOf = ({ cellId }: Grade) => placed[session.transcript.indexOf(cellId)]
    const grades = (await gradesAfterRun(session)).filter((grade) => answerOf(grade)?.number)
    const best = exercises.map(({ title }) => {
      const attempts = grades.filter((grade) => grade.title === title)
      return attempts.findLast(({ problem }) => !problem) ?? attempts.at(-1)
    })
    return {
      file,
      error: null,
      exercises: exercises.map((exercise, at) => {
        const grade = best[at]
        const mark = missed(exercise, NOT_ANSWERED)
        return grade
          ? { ...mark, solved: !grade.problem, reason: grade.problem, snippet: answerOf(grade)?.number ?? null }
          : mark
      }),
      sources: best.map((grade) => clip((grade && answerOf(grade)?.cell.source) ?? '', MAX_SOURCE_CHARS)),
    }
  })
}

/** The lesson's cells with the learner's answers in place, and their other snippets where they stood among those. */
function intoLesson(learners: readonly Cell[], lesson: readonly Cell[]): Placed[] {
  const groups = lesson.map((cell): Placed[] => [{ cell, number: null }])
  const taken = new Set<number>()
  /** The learner's own snippets since the latest one that the lesson has too. Those that remain go to the end. */
  let latest: Placed[] | undefined
  let extra: Placed[] = []
  for (const [at, { source, title, skipCheck, recorded }] of learners.filter(isSnippet).entries()) {
    const index = lesson.findIndex(
      (cell, place) =>
        isSnippet(cell) &&
        !taken.has(place) &&
        (isExercise(cell) ? isSameExercise(cell.title, title) : isSameCode(cell.source, source)),
    )
    const [theirs, group] = [lesson[index], groups[index]]
    // Of a learner's results only a stop is believed: it spares running an endless snippet.
    const stop = wasStopped(recorded) ? recorded : null
    if (!theirs || !group) {
      extra.push({ cell: snippet(source, { skipCheck, recorded: stop }), number: at + 1 })
      continue
    }
    taken.add(index)
    const answer = { cell: { ...theirs, source, skipCheck, recorded: stop ?? theirs.recorded }, number: at + 1 }
    if (isExercise(theirs)) group[0] = answer
    if (latest) latest.push(...extra)
    else group.unshift(...extra)
    latest = group
    extra = []
  }
  return [...groups.flat(), ...extra]
}

function summaryOf(title: string, at: number, rows: Marked[]): ExerciseSummary {
  const byReason = new Map<string, ExerciseSummary['wrongAnswers'][number]>()
  for (const { file, exercises, sources } of rows) {
    const { reason, snippet: number } = exercises[at] ?? {}
    if (!reason || !number) continue
    // The same mistake may stand on another line, in other words.
    const key = reason.replace(/ on line \d+, `[^`]*`/, '')
    const group = byReason.get(key) ?? { reason, source: sources[at] ?? '', files: [] }
    group.files.push(file)
    byReason.set(key, group)
  }
  return {
    name: nameOfExercise(title),
    solved: rows.filter(({ exercises }) => exercises[at]?.solved).length,
    wrongAnswers: [...byReason.values()].sort((a, b) => b.files.length - a.files.length).slice(0, MAX_WRONG_ANSWERS),
  }
}
