// Answers that arrive later: sleeps, delayed stubs and real tools. Delays are ordered on a clock of their own, so
// tasks wake in the same order whether the waits are really waited out or skipped, as in a replay.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Outcome } from './requests'

export interface Settled {
  callId: number
  outcome: Outcome
}

interface Timed extends Settled {
  dueMs: number
  /** By `performance.now()`. */
  realDueMs: number
}

export class Futures {
  private nowMs = 0
  private readonly timed = new Map<number, Timed>()
  private readonly inFlight = new Map<number, Promise<Settled>>()

  constructor(
    private readonly skipWaits: boolean,
    private readonly signal: AbortSignal | undefined,
  ) {}

  add(callId: number, outcome: Outcome | Promise<Outcome>, delayMs: number): void {
    if (outcome instanceof Promise) {
      this.inFlight.set(
        callId,
        outcome.then((settled) => ({ callId, outcome: settled })),
      )
    } else {
      this.timed.set(callId, { callId, outcome, dueMs: this.nowMs + delayMs, realDueMs: performance.now() + delayMs })
    }
  }

  /** The first of these to be ready; null if none ever will be. */
  async next(pendingIds: number[]): Promise<Settled | null> {
    let first: Timed | undefined
    const racers: Promise<Settled>[] = []
    for (const callId of pendingIds) {
      const timed = this.timed.get(callId)
      if (timed && (!first || (timed.dueMs - first.dueMs || timed.callId - first.callId) < 0)) first = timed
      const flying = this.inFlight.get(callId)
      if (flying) racers.push(flying)
    }
    const due = first
    if (due) racers.push(this.wait(due.realDueMs - performance.now()).then(() => due))
    if (racers.length === 0) return null
    const settled = await Promise.race(racers)
    if (settled === due) this.nowMs = Math.max(this.nowMs, due.dueMs)
    this.timed.delete(settled.callId)
    this.inFlight.delete(settled.callId)
    return settled
  }

  /** A wait during which no other task runs. */
  async block(delayMs: number): Promise<void> {
    this.nowMs += delayMs
    await this.wait(delayMs)
  }

  /** Ends early when the feed is stopped. */
  private async wait(ms: number): Promise<void> {
    if (!this.skipWaits && ms > 0) await sleep(Math.ceil(ms), undefined, { signal: this.signal }).catch(() => {})
  }
}
