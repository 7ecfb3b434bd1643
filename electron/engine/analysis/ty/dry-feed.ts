// Checks a snippet without running it. A worker goes: ty, Monty's parser, inject the inputs, run. An input that
// cannot be injected stops it after the parser.
import type { MontyException } from '../../monty/events'
import { deathError, type FeedEnd, type FeedOptions, runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import { type Request, STOP_BEFORE_RUNNING } from '../../monty/requests'
import type { Worker } from '../../monty/worker'

export const CHECK_LIMITS = { max_turn_duration_secs: 60 }

export function dryFeed(worker: Worker, code: string, skipTypeCheck: boolean, options: Partial<FeedOptions> = {}) {
  const request: Request = { kind: 'feed', code, skipTypeCheck, inputs: STOP_BEFORE_RUNNING }
  return runFeed(worker, request, { limits: CHECK_LIMITS, ...options })
}

/** What Monty's parser refused the snippet with, or null if it got past. */
export function parserRefusal(end: FeedEnd): MontyException | null {
  return end.kind === 'error' && !end.exception.message.startsWith('invalid input type') ? end.exception : null
}

export function askParser(pool: Pool, source: string): Promise<MontyException | null> {
  return pool.use({}, async (worker) => {
    const end = await dryFeed(worker, source, true)
    return end.kind === 'died' ? { ...deathError(end), frames: [] } : parserRefusal(end)
  })
}
