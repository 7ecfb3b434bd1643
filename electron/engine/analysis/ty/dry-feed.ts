// Checks a snippet without running it. A worker goes: ty, Monty's parser, inject the inputs, run. An input that
// cannot be injected stops it after the parser.
import type { MontyException } from '../../monty/events'
import { deathError, type FeedEnd, type FeedOptions, runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import { type Request, STOP_BEFORE_RUNNING } from '../../monty/requests'
import type { Worker } from '../../monty/worker'

export const CHECK_LIMITS = { max_turn_duration_secs: 60 }

const PARSER_IDLE_MS = 200

export function dryFeed(worker: Worker, code: string, skipTypeCheck: boolean, options: Partial<FeedOptions> = {}) {
  const request: Request = { kind: 'feed', code, skipTypeCheck, inputs: STOP_BEFORE_RUNNING }
  return runFeed(worker, request, { limits: CHECK_LIMITS, ...options })
}

/** What Monty's parser refused the snippet with, or null if it got past. */
export function parserRefusal(end: FeedEnd): MontyException | null {
  return end.kind === 'error' && !end.exception.message.startsWith('invalid input type') ? end.exception : null
}

/** Monty's parser alone. It keeps its worker between the snippets of a batch, and gives it back after that. */
export class MontyParser {
  private worker: Worker | null = null
  private readonly idleTimer = setTimeout(() => this.release(), PARSER_IDLE_MS).unref()

  constructor(private readonly pool: Pool) {}

  async refusalOf(source: string, isRetry = false): Promise<MontyException | null> {
    if (!this.worker?.isAlive) this.worker = this.pool.acquire()
    const end = await dryFeed(this.worker, source, true)
    this.idleTimer.refresh()
    if (end.kind !== 'died') return parserRefusal(end)
    // It may have died of the snippet before this one, or been killed from outside.
    return isRetry ? { ...deathError(end), frames: [] } : this.refusalOf(source, true)
  }

  private release(): void {
    if (this.worker?.isBusy) return
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
  }
}
