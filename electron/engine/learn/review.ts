// Whether an exercise can be set: its solution passes, its starting code does not, and no cheap trick does.
import { answerKeyOf, type Exercise, isExercise, nameOfExercise, readExercise } from '@shared/exercises'
import { reprString } from '../monty/repr'
import { parse } from '../python/syntax'
import type { Session } from '../session/session'
import { fullCheck } from './checks/full-check'
import { tryAnswer } from './checks/try-answer'
import { namesAskedFor } from './grading'

export interface Review {
  /** Why it cannot be set, such as a solution that fails its check. */
  flaw: string | null
  /** A cheat that passes. */
  loophole: string | null
}

const ALWAYS_EQUAL = 'class Anything:\n    def __eq__(self, other):\n        return True'
/** Parts the reprs in the message that brings them back. */
const BETWEEN = '\x1d'

/** @param at the cell whose place it has, or null for the end of the session */
export async function reviewExercise(
  session: Session,
  given: string,
  at: string | null,
  exercise: Exercise,
): Promise<Review> {
  const flawed = (flaw: string) => ({ flaw, loophole: null })
  const { solution, start } = exercise
  if (!exercise.check.trim()) return flawed('it has no check')
  // A handout has its starting code, and no solution.
  if (!solution.trim() && start === undefined) return flawed('it has no solution')
  const check = await fullCheck(session, at, exercise)
  const passes = async (source: string) => (await tryAnswer(session, source, at, check)).problem === null
  const problem = solution && (await tryAnswer(session, solution, at, check)).problem
  if (problem) return flawed(`its solution does not pass. ${problem}`)
  if (await passes(start ?? given)) return flawed('it passes as it is given')
  if (!solution) return { flaw: null, loophole: null }

  const names = namesAskedFor(exercise, { source: given })
  const alwaysEqual = [ALWAYS_EQUAL, ...names.map((name) => defining(name, 'Anything()', solution))].join('\n')
  if (names.length > 0 && (await passes(alwaysEqual)))
    return { flaw: null, loophole: 'an object that equals everything passes the check' }
  const constant = await constantAnswer(session, at, exercise, names)
  return { flaw: null, loophole: constant && (await passes(constant)) ? 'a constant passes the check' : null }
}

/** For each exercise of a session that has run, by its place among the cells. */
export async function reviewLesson(session: Session): Promise<Map<number, Review>> {
  const { cells } = session.transcript
  const reviews = new Map<number, Review>()
  for (const [index, cell] of cells.entries()) {
    const key = isExercise(cell) && answerKeyOf(cells, cell.title)
    if (!key) continue
    const { flaw, loophole } = await reviewExercise(session, cell.source, cell.id, readExercise(key.source))
    reviews.set(index, { flaw, loophole: loophole && `${loophole} of “${nameOfExercise(cell.title)}”` })
  }
  return reviews
}

/** An answer that gives what the solution gave first, whatever it is asked. null if that cannot be written down. */
async function constantAnswer(
  session: Session,
  at: string | null,
  { solution, check }: Exercise,
  names: string[],
): Promise<string | null> {
  const watch = names.map((name) => {
    const kind = functionKind(name, solution)
    if (!kind) return `_first['${name}'] = f'{${name}!r}'`
    const result = `${kind === 'async def' ? 'await ' : ''}_real_${name}(*given, **named)`
    return `_real_${name} = ${name}\n${kind} ${name}(*given, **named):\n    result = ${result}\n    _first.setdefault('${name}', f'{result!r}')\n    return result`
  })
  const tell = `assert False, '${BETWEEN}' + '${BETWEEN}'.join([${names.map((name) => `_first.get('${name}', 'None')`).join(', ')}])`
  const { problem, printed } = await tryAnswer(session, solution, at, ['_first = {}', ...watch, check, tell].join('\n'))
  if (!problem?.startsWith(BETWEEN)) return null
  const values = problem.split(BETWEEN).slice(1)
  const lines = names.map((name, at) => defining(name, values[at] ?? 'None', solution))
  return [...lines, `print(${reprString(printed)}, end='')`].join('\n')
}

/** As a function that returns the value, if that is what the solution makes of the name. */
function defining(name: string, value: string, solution: string): string {
  const kind = functionKind(name, solution)
  return kind ? `${kind} ${name}(*given, **named):\n    return ${value}` : `${name} = ${value}`
}

function functionKind(name: string, solution: string): 'def' | 'async def' | null {
  const found = parse(solution).root.children.findLast(
    (each) => each.type === 'function_definition' && each.get('name')?.text === name,
  )
  return found ? (found.text.startsWith('async') ? 'async def' : 'def') : null
}
