// The grades of a session, worked out from its snippets. Nothing is stored, so they follow a branch, an undo or a file.
import { answerKeyOf, type Exercise, type Grade, isExercise, isSameCode, readExercise } from '@shared/exercises'
import { wasStopped } from '@shared/results'
import { type Cell, isSnippet } from '@shared/transcript'
import { type GrantedDocument, offline } from '../files/document'
import { bindingsOf } from '../python/session-names'
import { wordsOf } from '../python/statements'
import type { RunRecord } from '../run/record'
import type { Services } from '../session/services'
import { Session } from '../session/session'
import type { SessionCell } from '../session/transcript'
import { fullCheck } from './checks/full-check'
import { gradingLimits, tryAnswer } from './checks/try-answer'

/** A snippet that may answer an exercise. */
interface Attempt {
  cell: SessionCell
  title: string
  exercise: Exercise
  /** If not, it counts only if it is right. */
  isMeant: boolean
}

type Outcome = Pick<Grade, 'problem' | 'remedy'>

/** For all the snippets of one file. */
const MAX_FILE_SECS = 20

/** By the check and the solution. A record never changes, and a branch shares it. */
const knownOutcomes = new WeakMap<RunRecord, Map<string, Promise<Outcome>>>()

/** In the order of the cells. Snippets that have not run are graded on a copy, with no real tool. */
export async function gradesOf(session: Session): Promise<Grade[]> {
  await session.queue.add([])
  const { cells } = session.transcript
  if (attemptsIn(cells).every(({ cell }) => cell.phase === 'done' || wasStopped(cell.recorded)))
    return gradesAfterRun(session)
  return withRunCopy(session.services, offline(session.document), async (copy) =>
    (await gradesAfterRun(copy)).map((grade) => ({
      ...grade,
      cellId: cells[copy.transcript.indexOf(grade.cellId)]?.id ?? '',
    })),
  )
}

/** Lends a session in which the document has run, under limits that an endless snippet soon meets. */
export async function withRunCopy<T>(
  services: Services,
  document: GrantedDocument,
  use: (copy: Session) => Promise<T>,
): Promise<T> {
  const { settings } = document
  const copy = new Session(services, { ...document, settings: { ...settings, limits: gradingLimits(settings) } })
  copy.wantsAdvice = false
  copy.queue.skipsWaits = true
  const timer = setTimeout(() => void copy.stop(), MAX_FILE_SECS * 1000)
  try {
    await copy.revisions.runAll()
    return await use(copy)
  } finally {
    clearTimeout(timer)
    await copy.dispose()
  }
}

export async function gradesAfterRun(session: Session): Promise<Grade[]> {
  const grades: Grade[] = []
  for (const attempt of attemptsIn(session.transcript.cells)) {
    const { cell, title, isMeant } = attempt
    const { problem, remedy } = await outcomeOf(session, attempt)
    if (isMeant || !problem) grades.push({ title, cellId: cell.id, problem, ...(remedy && { remedy }) })
  }
  // A snippet that defines the names of several exercises is told of those that it solves or, failing that, of the first.
  return grades.filter((grade) => {
    const ofCell = grades.filter(({ cellId }) => cellId === grade.cellId)
    const isOwn = session.transcript.find(grade.cellId)?.title === grade.title
    return grade.problem === null || isOwn || (grade === ofCell[0] && ofCell.every(({ problem }) => problem !== null))
  })
}

/** An exercise's own snippet once it has been changed, and the snippets below it that define its names. */
function attemptsIn(cells: readonly SessionCell[]): Attempt[] {
  const tasks = cells.filter(isExercise).flatMap((own) => {
    const exercise = readExercise(answerKeyOf(cells, own.title)?.source ?? '')
    return exercise.check ? { own, exercise, names: namesAskedFor(exercise, own) } : []
  })
  const isUntouched = (cell: SessionCell) =>
    tasks.some(({ own, exercise }) => own === cell && isSameCode(cell.source, exercise.start))
  const lastExercise = cells.findLastIndex(isExercise)
  return cells.flatMap((cell, at) =>
    tasks.flatMap(({ own, exercise, names }) => {
      const attempt = { cell, title: own.title, exercise, isMeant: true }
      if (isUntouched(cell)) return []
      if (cell === own) return attempt
      const ownAt = cells.indexOf(own)
      if (!isSnippet(cell) || at < ownAt) return []
      const isRightBelow = cells.slice(ownAt + 1, at + 1).every((each) => isSnippet(each) && !isExercise(each))
      // Any other snippet is probably one of the lesson's examples.
      const isTheLearners = at > lastExercise || isRightBelow
      if (names.length === 0)
        return isTheLearners || isExercise(cell) ? { ...attempt, isMeant: isRightBelow && at < lastExercise } : []
      return bindingsOf(cell.source).some(({ name }) => names.includes(name))
        ? { ...attempt, isMeant: isTheLearners }
        : []
    }),
  )
}

/** Those that the check reads and an answer is to define. */
export function namesAskedFor({ check, solution, start }: Exercise, own: Pick<Cell, 'source'>): string[] {
  const checked = wordsOf(check)
  const names = bindingsOf(solution || (start ?? own.source)).map(({ name }) => name)
  return [...new Set(names.filter((name) => checked.has(name)))]
}

async function outcomeOf(session: Session, { cell, exercise }: Attempt): Promise<Outcome> {
  const { id, source, record, skipCheck, phase } = cell
  const missed = (problem: string) => ({ problem, remedy: problem })
  if (skipCheck) return missed('It must pass the type check, so Run anyway does not count.')
  if (phase !== 'done' || !record || record.result.status === 'stopped') return missed('It did not run to its end.')
  // Finding that out a second time would take as long again.
  if (record.result.error?.type === 'TimeoutError' && !record.hasEffect)
    return missed('It did not finish within the limits.')
  const known = knownOutcomes.get(record) ?? new Map<string, Promise<Outcome>>()
  const key = JSON.stringify([exercise.check, exercise.solution])
  const outcome =
    known.get(key) ?? fullCheck(session, id, exercise).then((check) => tryAnswer(session, source, id, check))
  knownOutcomes.set(record, known.set(key, outcome))
  return outcome
}
