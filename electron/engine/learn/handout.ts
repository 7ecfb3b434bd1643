// A lesson as learners get it: with its tasks, hints and checks, and nothing that solves them.
import {
  answerKeyOf,
  gradedExercises,
  isAnswerKey,
  isExercise,
  readExercise,
  withStartingCode,
  writeExercise,
} from '@shared/exercises'
import { isSnippet } from '@shared/transcript'
import { FileError, offline, type SessionDocument } from '../files/document'
import type { Services } from '../session/services'
import type { Session } from '../session/session'
import { fullCheck } from './checks/full-check'
import { gradesAfterRun, withRunCopy } from './grading'
import { reviewLesson } from './review'

export interface Handout {
  document: SessionDocument
  /** How many snippets are left out, or set back to their starting code, because they solve an exercise. */
  withheld: number
}

/** Throws `FileError` if it is no lesson, or if an exercise cannot be set. */
export async function handoutOf(services: Services, lesson: SessionDocument): Promise<Handout> {
  if (gradedExercises(lesson.cells).length === 0)
    throw new FileError('it is no lesson: it has no exercise with an answer key')
  const started = { ...lesson, cells: withStartingCode(lesson.cells) }
  return withRunCopy(services, offline(started), async (session) => {
    const { cells } = session.transcript
    for (const [index, { flaw }] of await reviewLesson(session))
      if (flaw) throw new FileError(`${cells[index]?.title}: ${flaw}`)
    // The teacher may have tried the exercises.
    const solving = new Set((await gradesAfterRun(session)).flatMap(({ cellId, problem }) => (problem ? [] : cellId)))
    // A snippet just above such an answer may be its first half.
    for (const [index, cell] of [...cells.entries()].reverse()) {
      const below = cells[index + 1]
      if (isSnippet(cell) && !isExercise(cell) && below && !isExercise(below) && solving.has(below.id))
        solving.add(cell.id)
    }
    const handedOut: SessionDocument['cells'][number][] = []
    for (const [index, cell] of started.cells.entries()) {
      const { start = cell.source } = readExercise(answerKeyOf(cells, cell.title)?.source ?? '')
      if (isAnswerKey(cell)) handedOut.push({ ...cell, source: await keyForLearners(session, cell) })
      else if (!solving.has(cells[index]?.id ?? '')) handedOut.push(cell)
      else if (isExercise(cell)) handedOut.push({ ...cell, source: start, recorded: null })
    }
    return { document: { ...lesson, cells: handedOut }, withheld: solving.size }
  })
}

async function keyForLearners(session: Session, key: { title: string; source: string }): Promise<string> {
  const { cells } = session.transcript
  const own = cells.find((cell) => isExercise(cell) && answerKeyOf(cells, cell.title)?.title === key.title)
  const exercise = readExercise(key.source)
  return writeExercise({ ...exercise, check: await fullCheck(session, own?.id ?? null, exercise), solution: '' })
}
