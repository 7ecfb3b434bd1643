// Grades an answer by what it does. The check comes from the exercise's answer key, and runs after the answer on a copy
// of the session, so nothing that the learner writes can take its place.
import { answerKeyOf, type Exercise, type Grade, isExercise, readExercise } from '@shared/exercises'
import { describeError, type RunError, streamText } from '@shared/results'
import { limitsOf } from '@shared/settings'
import { clip } from '@shared/text'
import { type Cell, snippet } from '@shared/transcript'
import { DRAFT_ID } from '../analysis/preview'
import { reprString } from '../monty/repr'
import { bindingsOf } from '../python/session-names'
import { wordsOf } from '../python/statements'
import { type Node, parse } from '../python/syntax'
import type { Session } from '../session/session'

/** Parts the two values in the message of a comparison that has failed. */
const BETWEEN = '\x1f'
const MAX_SHOWN_CHARS = 300
/** For the answer, and for each statement of the check. A learner waits meanwhile. */
const MAX_SECS = 2

/**
 * Grades an exercise's own snippet. Any other counts as an answer to each exercise whose names it defines.
 * @returns none if it answers nothing
 */
export async function gradeCell(session: Session, given: string | null): Promise<Grade[]> {
  const cellId = given ?? session.transcript.cells.at(-1)?.id ?? ''
  await session.queue.add([])
  const { cells } = session.transcript
  const cell = session.transcript.find(cellId)
  if (cell?.kind !== 'snippet' || cell.phase !== 'done' || cell.record?.result.status === 'stopped') return []
  const grades: Grade[] = []
  for (const { title } of isExercise(cell) ? [cell] : cells.filter(isExercise)) {
    const key = answerKeyOf(cells, title)
    const exercise = key && readExercise(key.source)
    const isMeant = exercise && (isExercise(cell) || answers(cell.source, exercise))
    if (!exercise?.check || isMeant === false) continue
    const problem = await problemWith(session, cell, cellId, exercise)
    if (isMeant || !problem) grades.push({ title, cellId, problem })
  }
  const right = grades.filter(({ problem }) => problem === null)
  return right.length > 0 ? right : grades.slice(0, 1)
}

/** null if the exercise asks for no name, so that only a right answer can be told from any other snippet. */
function answers(source: string, { check, solution }: Exercise): boolean | null {
  const checked = wordsOf(check)
  const wanted = bindingsOf(solution).filter(({ name }) => checked.has(name))
  return wanted.length === 0 ? null : bindingsOf(source).some(({ name }) => wanted.some((each) => each.name === name))
}

/**
 * What is wrong with an exercise, such as a solution that fails its check.
 * @param at the cell whose place it has, or null for the end of the session
 */
export async function validateExercise(
  session: Session,
  given: string,
  at: string | null,
  exercise: Exercise,
): Promise<string | null> {
  if (!exercise.check.trim()) return 'it has no check'
  if (!exercise.solution.trim()) return 'it has no solution'
  const problem = await problemWith(session, snippet(exercise.solution), at, exercise)
  if (problem) return `its solution does not pass. ${problem}`
  return (await problemWith(session, snippet(given), at, exercise)) ? null : 'it passes as it is given'
}

/** For each exercise of a session that has run, by its place among the cells. */
export async function flawsInLesson(session: Session): Promise<Map<number, string>> {
  const { cells } = session.transcript
  const flaws = new Map<number, string>()
  for (const [index, cell] of cells.entries()) {
    const key = isExercise(cell) ? answerKeyOf(cells, cell.title) : undefined
    const flaw = key && (await validateExercise(session, cell.source, cell.id, readExercise(key.source)))
    if (flaw) flaws.set(index, flaw)
  }
  return flaws
}

async function problemWith(
  session: Session,
  answer: Cell,
  at: string | null,
  { check }: Exercise,
): Promise<string | null> {
  if (answer.skipCheck) return 'It must pass the type check, so Run anyway does not count.'
  const { analyser, transcript } = session
  const start = session.startBefore(at)
  const { request, result: refusal } = await analyser.admit(start, { ...snippet(answer.source), id: DRAFT_ID }, String)
  if (refusal) return `It is refused: ${refusal.findings[0]?.message}`
  const statements = parse(check).root
  let problem: string | null = 'It did not run to its end.'
  const limits = limitsOf(request.settings)
  // A recorded line answers one call, and each statement of the check may make that call again.
  const { own, others } = request.recording
  const recording = { own, others: statements.children.flatMap(() => [own, ...others]) }
  const { result } = await analyser.pipeline.run({ ...request, recording }, start.after, {
    answers: 'replay',
    keep: false,
    skipsWaits: true,
    limits: { ...limits, max_feed_duration_secs: Math.min(limits.max_feed_duration_secs ?? Infinity, MAX_SECS) },
    journal: at === null ? undefined : transcript.find(at)?.record?.journal,
    async afterwards(feed, { error, output }) {
      if (error) return
      await feed(`printed = ${reprString(streamText(output, 'stdout'))}`)
      for (const statement of parse(check).hasError ? [statements] : statements.children) {
        const failure = await feed(comparing(statement))
        problem = failure === null ? null : described(statement, failure)
        if (problem) return
      }
    },
  })
  return result.error ? `It raises ${describeError(result.error)}` : problem
}

/** The two sides of `assert a == b`. */
function sidesOf(statement: Node): [Node, Node] | null {
  const [test] = statement.type === 'assert_statement' ? statement.children : []
  const [left, right, more] = test?.type === 'comparison_operator' ? test.children : []
  return left && right && !more && statement.source.slice(left.end, right.start).trim() === '==' ? [left, right] : null
}

function comparing(statement: Node): string {
  const [left, right] = sidesOf(statement) ?? []
  if (!left || !right) return `${statement.text}\nNone`
  return `_got, _wanted = (${left.text}), (${right.text})\nif _wanted != _got:\n    raise AssertionError(f'{_wanted!r}${BETWEEN}{_got!r}')`
}

function described(statement: Node, failure: RunError | undefined): string {
  const [test, message] = statement.type === 'assert_statement' ? statement.children : []
  const code = (text: string) =>
    `\`${clip(text, MAX_SHOWN_CHARS)
      .replaceAll('`', "'")
      .replace(/\s*\n\s*/g, ' ')}\``
  const subject =
    statement.text.includes('\n') && !test
      ? 'One of the checks'
      : code((sidesOf(statement)?.[0] ?? test ?? statement).text)
  if (!failure) return `${subject} did not finish within the limits.`
  if (failure.type !== 'AssertionError') return `${subject} raises ${describeError(failure)}`
  const [wanted = '', got] = failure.message.split(BETWEEN)
  if (got !== undefined) return `${subject} should be ${code(wanted)}, and is ${code(got)}.`
  return message ? failure.message : `${subject} should be true.`
}
