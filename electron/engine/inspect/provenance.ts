// Answers "Where did this change?": the statement that last changed a value, also inside the call that returned it.
import { RETURNED } from '@shared/steps'
import { type Node, unparenthesized } from '../python/syntax'
import { returnOf } from './calls'
import type { Frame, Parts, Reference, Timeline } from './timeline'
import { evaluatedBy } from './watched'

/**
 * The step just before the change, so that asking again and again walks back through all of them.
 * @param path indexes of parts, from the variable down
 */
export function lastChangeOf(
  timeline: Timeline,
  from: number,
  frame: Frame,
  name: string,
  path: number[] = [],
): number | null {
  const variable = timeline.variablesAt(from, frame).find((each) => each.name === name)
  if (!variable) return null
  if (name === RETURNED && path.length === 0)
    return originOfResult(timeline, frame, variable.reference) ?? statementBefore(timeline, from, frame)
  let { reference, step: boundAt } = variable
  for (const index of path) {
    const part = partAt(timeline, from, reference, index)
    if (!part) return null
    ;[reference, boundAt] = [part.reference, Math.max(boundAt, part.setAt)]
  }
  const seenAt = Math.max(boundAt, timeline.lastChange(from, reference))
  const [seen, before] = [timeline.steps[seenAt], timeline.steps[seenAt - 1]]
  if (!seen || !before) return null
  // In `total = price(row)` the call has steps of its own, and the change comes after them.
  const isAfterCall = before.kind === 'return' || (seen.frame === frame && seenAt === variable.step)
  const statement =
    (isAfterCall ? statementBefore(timeline, seenAt, seen.frame) : null) ??
    timeline.find(seenAt, -1, ({ kind }) => kind === 'line')
  if (statement === null || seenAt !== boundAt) return statement
  return insideCall(timeline, statement, seenAt, seenAt === variable.step ? variable.reference : reference) ?? statement
}

function statementBefore(timeline: Timeline, step: number, frame: Frame): number | null {
  return timeline.find(step, -1, (each) => each.frame === frame && each.kind === 'line')
}

/**
 * Where the value was made, if all that the statement at `step` does is pass on what a call returned.
 * @param end the step at which the value is first seen
 */
function insideCall(timeline: Timeline, step: number, end: number, reference: Reference): number | null {
  const { frame, at = 0 } = timeline.steps[step] ?? {}
  const statement = frame && timeline.code.nodeAt(frame.snippet, at)
  if (!statement || !isCall(evaluatedBy(statement)) || statement.children[0]?.type === 'augmented_assignment')
    return null
  const returnAt = timeline.find(end, -1, (each) => each.kind === 'return' && each.frame.caller === frame)
  const callee = returnAt !== null && returnAt > step ? timeline.steps[returnAt]?.frame : undefined
  const result = callee?.variables.get(RETURNED)?.at(-1)?.reference ?? null
  if (!callee || returnAt === null || result === null) return null
  // As in `low, high = bounds()`, it may be an item of the result.
  if (result !== reference) return timeline.partsAt(returnAt, result)?.items.includes(reference) ? returnAt : null
  return originOfResult(timeline, callee, reference) ?? returnAt
}

/** Where a function made what it returns, unless that is in its `return` statement itself. */
function originOfResult(timeline: Timeline, frame: Frame, reference: Reference): number | null {
  const returnAt = returnOf(timeline, frame) ?? 0
  const step = statementBefore(timeline, returnAt, frame)
  const statement = timeline.code.nodeAt(frame.snippet, timeline.steps[step ?? -1]?.at ?? -1)
  const [returned] = statement?.type === 'return_statement' ? statement.children.map(unparenthesized) : []
  if (step === null || returned?.type !== 'identifier')
    return returned && step !== null ? insideCall(timeline, step, returnAt, reference) : null
  const change = lastChangeOf(timeline, returnAt, frame, returned.text)
  return change !== null && change >= (frame.steps[0] ?? 0) ? change : null
}

function isCall(expression: Node | undefined): boolean {
  const node = expression && unparenthesized(expression)
  return node?.type === 'call' || (node?.type === 'await' && isCall(node.children[0]))
}

/** A part, and the step since which it has been there. That is -1 if its object has had it from the start. */
function partAt(timeline: Timeline, step: number, owner: Reference, index: number) {
  const now = timeline.partsAt(step, owner)
  const [reference, label] = [now?.items[index], now?.labels[index]]
  if (!now || reference === undefined) return null
  const versions = timeline.objects.get(Number(owner))?.versions ?? []
  const hasIt = ({ items, labels }: Parts) => items[label === undefined ? index : labels.indexOf(label)] === reference
  const lastWithout = versions.findLastIndex((version) => version.step < now.step && !hasIt(version))
  return { reference, setAt: lastWithout < 0 ? -1 : (versions[lastWithout + 1]?.step ?? -1) }
}
