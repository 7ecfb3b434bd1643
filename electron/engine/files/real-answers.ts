// What a real tool or a real host answered cannot be had again, so no made-up answer may take its place.
import type { Recorded } from '@shared/results'
import { CALL_NOTES, comparableCall, comparableWithAnswer, isEdgeCase, readCallLine, writeCallLine } from './call-lines'

export function isMadeUp(line: string): boolean {
  return line.endsWith(`# ${CALL_NOTES.stub}`)
}

export function isRealAnswer(line: string): boolean {
  return (
    !isMadeUp(line) &&
    !isEdgeCase(line) &&
    !line.endsWith(`# ${CALL_NOTES.denied}`) &&
    Boolean(readCallLine(line)?.answer)
  )
}

/** The line, saying that a stub gave its answer. One that already says where its answer came from is left alone. */
export function markedAsMadeUp(line: string): string {
  const call = readCallLine(line)
  return call?.answer && !call.note ? writeCallLine({ ...call, note: CALL_NOTES.stub }) : line
}

/**
 * The result of a run that did not answer from the recording, with the real answers that it did not get anew as spare
 * calls. Only a run that went well, on real answers alone, makes the earlier ones obsolete.
 * @param earlier the snippet's call lines before the run
 */
export function withRealAnswersKept(fresh: Recorded, earlier: readonly string[]): Recorded {
  const { calls = [], error } = fresh
  if (error === null && calls.length > 0 && calls.every(isRealAnswer)) return fresh
  const waiting = new Map<string, string[]>()
  for (const line of earlier.filter(isRealAnswer)) {
    const key = comparableCall(line)
    waiting.set(key, [...(waiting.get(key) ?? []), line])
  }
  if (waiting.size === 0) return fresh
  const kept = calls.map((line) => {
    const real = waiting.get(comparableCall(line)) ?? []
    if (isRealAnswer(line)) real.shift()
    // A stub that gives the very answer that was recorded has made nothing up.
    else if (real[0] && comparableWithAnswer(markedAsMadeUp(real[0])) === comparableWithAnswer(line))
      return real.shift() ?? line
    return line
  })
  const spareCalls = [fresh.spareCalls ?? [], ...waiting.values()].flat()
  return { ...fresh, calls: kept, ...(spareCalls.length > 0 && { spareCalls }) }
}
