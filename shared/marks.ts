// A class's marks, as `grade` and a folder's tab show them.
import { counted } from './text'

interface Mark {
  name: string
  solved: boolean
  /** Why not. */
  reason: string | null
  /** The answer's number among the snippets of the learner's file. null if there is no answer. */
  snippet: number | null
}

export interface Learner {
  file: string
  /** Why the file could not be read. */
  error: string | null
  exercises: Mark[]
}

export interface ExerciseSummary {
  name: string
  solved: number
  /** Those that fail in the same way are one, with the code of the first. Most frequent first. */
  wrongAnswers: { reason: string; source: string; files: string[] }[]
}

export interface Marks {
  learners: Learner[]
  exercises: ExerciseSummary[]
}

export const NOT_ANSWERED = 'It was not answered.'

export function solvedBy({ exercises }: Learner): number {
  return exercises.filter(({ solved }) => solved).length
}

export function describeMarks({ learners, exercises }: Marks): string {
  const finished = learners.filter((learner) => solvedBy(learner) === exercises.length).length
  const unread = learners.filter(({ error }) => error).length
  const rest = unread > 0 ? ` ${counted(unread, 'file')} could not be read.` : ''
  return `${counted(learners.length, 'learner')}, ${counted(exercises.length, 'exercise')}. ${finished} solved them all.${rest}`
}
