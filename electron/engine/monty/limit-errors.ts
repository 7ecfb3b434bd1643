// The errors by which Monty says that a limit was broken. They are matched whole, because a program may raise its own
// `TimeoutError('API time limit exceeded')`.
import type { Limits } from '@shared/settings'
import type { Thrown } from './requests'

export type BrokenLimit = 'time' | 'memory' | 'sleep' | 'suspensions'

// Not `String.raw`: the build could not escape the µ in it, and V8 would keep the whole script in two bytes a character.
const DURATION = '[0-9.]+(?:ns|µs|ms|s)'
const TIME = new RegExp(`^(?:feed |turn )?time limit exceeded: ${DURATION} > ${DURATION}$`)
const MEMORY = /^memory limit exceeded: \d+ bytes > (\d+) bytes$/
const MEASURED = new RegExp(
  `^(TimeoutError: (?:(?:feed |turn )?time|sleep) limit exceeded|MemoryError: memory limit exceeded): (?:${DURATION}|\\d+ bytes) > `,
)

/** Which of the worker's own limits this exception reports, if the run really came up against it. */
export function limitBrokenBy({ type, message }: Thrown, limits: Limits, spentMs: number): BrokenLimit | null {
  const allowedSecs = Math.min(limits.max_feed_duration_secs ?? Infinity, limits.max_turn_duration_secs ?? Infinity)
  // A program can copy Monty's words, but it cannot have used up its time and still raise.
  if (type === 'TimeoutError' && TIME.test(message) && spentMs >= allowedSecs * 1000) return 'time'
  const allowedBytes = type === 'MemoryError' ? MEMORY.exec(message)?.[1] : undefined
  return allowedBytes && Number(allowedBytes) === limits.max_memory ? 'memory' : null
}

export function isTimeLimit({ type, message }: Thrown): boolean {
  return type === 'TimeoutError' && TIME.test(message)
}

/** A limit's error without the measured figure, which differs from run to run. */
export function withoutMeasurement(describedError: string): string {
  return describedError.replace(MEASURED, '$1: … > ')
}
