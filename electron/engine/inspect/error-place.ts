// Finds the step at which a run's error was raised. A `finally` may have run since, so it need not be the last.
import { positionAt } from '@shared/positions'
import type { RunError } from '@shared/results'
import { parse } from '../python/syntax'
import type { RunRequest } from '../run/record'
import type { Frame, Timeline } from './timeline'

interface Place {
  frame: Frame
  at: number
  line: number
}

/** @param snippets the run's own, after those before it */
export function placeOfError(timeline: Timeline, { frames }: RunError, snippets: RunRequest[]): Place | undefined {
  const { steps } = timeline
  const returned = new Set(steps.flatMap(({ kind, frame }) => (kind === 'return' ? frame : [])))
  for (const { cellId, name, line, column, endLine, endColumn } of frames.toReversed()) {
    const number = snippets.findLastIndex((snippet) => snippet.cellId === cellId)
    const inFunction = steps.filter(
      ({ frame, kind }) =>
        kind === 'line' && frame.snippet === number && frame.name.split('.').at(-1) === (name ?? '<module>'),
    )
    const statement = inFunction.reduce(
      (nearest, step) => (step.line <= line ? Math.max(nearest, step.line) : nearest),
      0,
    )
    const found = inFunction.findLast((step) => step.line === statement && !returned.has(step.frame))
    if (!found) continue
    // Monty blames an error that has passed through a `finally` on its last statement, which here is a hook of ours.
    const isInAHook = line === endLine && column === endColumn
    const place = { frame: found.frame, at: found.at, line }
    return isInAHook ? beforeFinally(timeline, snippets, returned, place, steps.lastIndexOf(found)) : place
  }
  return steps.at(-1)
}

/** Where the run was before it entered the `finally` clauses that it was in at this step. */
function beforeFinally(
  timeline: Timeline,
  snippets: RunRequest[],
  returned: Set<Frame>,
  place: Place,
  step: number,
): Place {
  const source = snippets[place.frame.snippet]?.source ?? ''
  const clause = parse(source)
    .root.find('finally_clause')
    .map(({ start, end }) => ({ first: positionAt(source, start).line, last: positionAt(source, end).line }))
    .findLast(({ first, last }) => first <= place.line && place.line <= last)
  for (let before = step - 1; clause && before >= 0; before--) {
    const stack = timeline.stackAt(before)
    const own = stack.find(({ frame }) => frame === place.frame)
    if (!own || (clause.first <= own.line && own.line <= clause.last)) continue
    const innermost = stack.find(({ frame }) => !returned.has(frame)) ?? own
    return beforeFinally(timeline, snippets, returned, innermost, before)
  }
  return place
}
