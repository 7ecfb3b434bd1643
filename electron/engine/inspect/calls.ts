// The run's calls of its own functions, each with its arguments and its result.
import { RETURNED, type SteppedCall } from '@shared/steps'
import { StepValues } from './step-values'
import { parametersOf } from './stepped-code'
import type { Frame, Timeline } from './timeline'

const MAX_ARGUMENT_CHARS = 30
const MAX_RESULT_CHARS = 60

/** As in `fib(n=2)`, with the values that it was called with. @param writesObjects false where arrows lead to them */
export function describeCall(timeline: Timeline, frame: Frame, writesObjects = true): string {
  if (!frame.caller) return 'top level'
  const names = parametersOf(timeline.code.nodeAt(frame.snippet, frame.definition))
  const shown = frame.name.includes('.') && names[0] === 'self' ? names.slice(1) : names
  const given = shown.flatMap((name) => {
    const { step = 0, reference = null } = frame.variables.get(name)?.[0] ?? {}
    if (typeof reference === 'number' && !writesObjects) return name
    return reference === null ? [] : `${name}=${new StepValues(timeline, step).format(reference, MAX_ARGUMENT_CHARS)}`
  })
  return `${frame.name}(${given.join(', ')})`
}

/** The step at which it returns, unless it raised or the recording ended first. */
export function returnOf({ steps }: Timeline, frame: Frame): number | undefined {
  return frame.steps.findLast((step) => steps[step]?.kind === 'return')
}

/** Each is followed by the calls that it made. */
export function callsIn(timeline: Timeline): SteppedCall[] {
  const calls: SteppedCall[] = []
  const waiting = [...timeline.frames.values()]
    .filter(({ caller }) => !caller)
    .flatMap(({ callees }) => callees)
    .reverse()
  for (let frame = waiting.pop(); frame; frame = waiting.pop()) {
    const step = returnOf(timeline, frame)
    const reference = frame.variables.get(RETURNED)?.at(-1)?.reference ?? null
    calls.push({
      frame: frame.id,
      depth: frame.depth - 1,
      text: describeCall(timeline, frame),
      step: frame.steps[0] ?? 0,
      result:
        step === undefined || reference === null
          ? null
          : { step, text: new StepValues(timeline, step).format(reference, MAX_RESULT_CHARS) },
    })
    for (const callee of frame.callees.toReversed()) waiting.push(callee)
  }
  return calls
}
