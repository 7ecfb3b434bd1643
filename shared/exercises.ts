// An exercise is a snippet whose title starts with `Exercise:`. A note of the same title is its answer key: the task,
// and then any of `Hint:`, `Check:`, `Solution:` and `Starting code:`, each at the start of a line.
import { indent } from './text'
import type { Cell } from './transcript'

export const EXERCISE_PREFIX = 'Exercise: '

export interface Exercise {
  /** In Markdown, as the hints are. */
  task: string
  hints: string[]
  /** Python that runs after the learner's snippet, and raises if that is wrong. */
  check: string
  solution: string
  /** What the exercise's snippet held when it was set. It tells an answer from a snippet that nobody has touched. */
  start?: string
}

export interface Lesson {
  id: string
  title: string
  summary: string
  /** Their titles. */
  exercises: string[]
  /** From the user's own folder. */
  isOwn: boolean
  /** The name of the track that it is on. */
  track: string | null
}

export interface Grade {
  /** The exercise's title. */
  title: string
  /** The cell that answered it. */
  cellId: string
  /** What was expected, or why the answer could not be checked. null if it is right. */
  problem: string | null
  /** The part of that which says what to do about an exception. */
  remedy?: string
}

const TITLE = /^exercise(?: *\d+)? *: */i
const PART = /^(?:\*\*)?(hint|check|solution|starting code)(?: *\d+)?(?:\*\*)? *:(?:\*\*)?[ \t]*/gim

export function nameOfExercise(title: string): string {
  return title.replace(TITLE, '')
}

export function isExercise({ kind, title }: Pick<Cell, 'kind' | 'title'>): boolean {
  return kind === 'snippet' && TITLE.test(title)
}

export function isAnswerKey({ kind, title }: Pick<Cell, 'kind' | 'title'>): boolean {
  return kind === 'note' && TITLE.test(title)
}

export function answerKeyOf<C extends Cell>(cells: readonly C[], title: string): C | undefined {
  return cells.find((cell) => isAnswerKey(cell) && isSameExercise(cell.title, title))
}

/** Those that have an answer key. */
export function gradedExercises<C extends Cell>(cells: readonly C[]): C[] {
  return cells.filter((cell) => isExercise(cell) && answerKeyOf(cells, cell.title))
}

export function isSameExercise(title: string, other: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/\s+/g, '')
  return plain(title) === plain(other)
}

/** An editor may have changed the spaces at the ends of lines, or the empty lines. */
export function isSameCode(code: string, other: string | undefined): boolean {
  const plain = (text: string) => text.replace(/\s+$/gm, '').trim()
  return other !== undefined && plain(code) === plain(other)
}

/** Each answer key that lacks its starting code gets the code that its exercise has now. */
export function withStartingCode(cells: readonly Cell[]): Cell[] {
  return cells.map((cell) => {
    const own = isAnswerKey(cell) && cells.find((each) => isExercise(each) && isSameExercise(each.title, cell.title))
    return own ? { ...cell, source: writeExercise({ start: own.source, ...readExercise(cell.source) }) } : cell
  })
}

export function readExercise(note: string): Exercise {
  const [task = '', ...rest] = note.split(PART)
  const parts = (name: string) => rest.filter((_, at) => at % 2 === 1 && rest[at - 1]?.toLowerCase() === name)
  const [check, solution, start] = ['check', 'solution', 'starting code'].map((name) =>
    parts(name).map(codeIn).join('\n'),
  )
  return {
    task: task.trim(),
    hints: parts('hint').map((hint) => hint.trim()),
    check: check ?? '',
    solution: solution ?? '',
    ...(parts('starting code').length > 0 && { start }),
  }
}

/** Indented, or in a fence. */
function codeIn(text: string): string {
  const lines = text
    .replace(/^\s*```\w*\n|\n\s*```\s*$/g, '')
    .replace(/^\s*\n|\s+$/g, '')
    .split('\n')
  const margin = /^[ \t]*/.exec(lines[0] ?? '')?.[0] ?? ''
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join('\n')
}

export function writeExercise({ task, hints, check, solution, start }: Exercise): string {
  // A line of the task or a hint must not be taken for the start of another part.
  const prose = (text: string) => text.replace(PART, ' $&')
  return [
    prose(task),
    ...hints.map((hint) => `Hint: ${prose(hint).trim()}`),
    `Check:\n${indent(check)}`,
    ...(solution ? [`Solution:\n${indent(solution)}`] : []),
    ...(start === undefined ? [] : [`Starting code:\n${indent(start)}`]),
  ].join('\n\n')
}

/** A lesson opens with a note whose first line is its heading. */
export function lessonTitleOf([first]: readonly Cell[]): string {
  return (first?.kind === 'note' && /^#+ +(.*)/.exec(first.source)?.[1]) || ''
}

/** How an exercise is named in the list of those that are solved. */
export function progressKey(lessonTitle: string, title: string): string {
  return `${lessonTitle}\n${title}`
}

export function isSolved(solved: readonly string[], lessonTitle: string, title: string): boolean {
  return solved.includes(progressKey(lessonTitle, title))
}
