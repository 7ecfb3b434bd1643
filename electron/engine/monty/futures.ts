// Answers that arrive later: sleeps, delayed stubs and real tools. They are ordered on a clock of their own, so tasks
// wake in the same order whether the waits are really waited out or skipped, as in a replay.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Outcome } from './requests'

export interface Settled {
  callId: number
  outcome: Outcome
}

export interface Answer {
  outcome: Outcome | Promise<Outcome>
  delayMs?: number
  /** The sandbox gets an awaitable, and its other tasks run meanwhile. */
  isAsync?: boolean
  /** For a promised outcome: called with the `delayMs` that would make it arrive at the same turn in a replay. */
  onSettled?(delayMs: number): void
}

interface Timed extends Settled {
  dueMs: number
  /** By `performance.now()`. */
  realDueMs: number
}

interface Promised {
  startMs: number
  arrived: Promise<void>
  outcome?: Outcome
  onSettled: Answer['onSettled']
}

/** What the clock moves on by when a promised outcome arrives. */
const TICK_MS = 0.001
const ROUNDING_MS = TICK_MS / 10

export class Futures {
  private nowMs = 0
  private readonly timed = new Map<number, Timed>()
  private readonly promised = new Map<number, Promised>()

  constructor(
    private readonly skipWaits: boolean,
    private readonly signal: AbortSignal | undefined,
  ) {}

  add(callId: number, { outcome, delayMs = 0, onSettled }: Answer): void {
    if (!(outcome instanceof Promise)) {
      this.timed.set(callId, { callId, outcome, dueMs: this.nowMs + delayMs, realDueMs: performance.now() + delayMs })
      return
    }
    const arrived = outcome.then((settled) => {
      future.outcome = settled
    })
    const future: Promised = { startMs: this.nowMs, arrived, onSettled }
    this.promised.set(callId, future)
  }

  /**
   * All of these that are ready first. The official client settles them in one reply, which costs one suspension.
   * @returns none if none ever will be
   */
  async next(pendingIds: number[]): Promise<Settled[]> {
    const timed = pendingIds.flatMap((callId) => this.timed.get(callId) ?? [])
    const arrivals = pendingIds.flatMap((callId) => this.promised.get(callId)?.arrived ?? [])
    const dueMs = timed.reduce((earliest, each) => Math.min(earliest, each.dueMs), Infinity)
    const due = timed.filter((each) => each.dueMs < dueMs + ROUNDING_MS).sort((a, b) => a.callId - b.callId)
    const realDueMs = due.reduce((latest, each) => Math.max(latest, each.realDueMs), 0)
    const timer = due.length > 0 ? [this.wait(realDueMs - performance.now()).then(() => 'due')] : []
    if (timer.length + arrivals.length === 0) return []
    if ((await Promise.race([...timer, ...arrivals])) !== 'due') return this.takeArrived(pendingIds)
    this.nowMs = Math.max(this.nowMs, dueMs)
    for (const { callId } of due) this.timed.delete(callId)
    return due
  }

  /** All of these, in the order of their calls, once the last is ready. */
  async all(pendingIds: number[]): Promise<Settled[]> {
    const settled = new Map<number, Settled>()
    for (let more = await this.next(pendingIds); more.length > 0; more = await this.next(pendingIds))
      for (const each of more) settled.set(each.callId, each)
    return [...settled.values()].sort((a, b) => a.callId - b.callId)
  }

  /** A wait during which no other task runs. */
  async block(delayMs: number): Promise<void> {
    this.nowMs += delayMs
    await this.wait(delayMs)
  }

  private async takeArrived(pendingIds: number[]): Promise<Settled[]> {
    // Lets those that need no more than a turn of the event loop arrive too.
    await setImmediate()
    this.nowMs += TICK_MS
    return pendingIds
      .toSorted((a, b) => a - b)
      .flatMap((callId) => {
        const { outcome, startMs = 0, onSettled } = this.promised.get(callId) ?? {}
        if (!outcome) return []
        this.promised.delete(callId)
        onSettled?.(this.nowMs - startMs)
        return [{ callId, outcome }]
      })
  }

  /** Ends early when the feed is stopped. */
  private async wait(ms: number): Promise<void> {
    if (!this.skipWaits && ms > 0) await sleep(Math.ceil(ms), undefined, { signal: this.signal }).catch(() => {})
  }
}
