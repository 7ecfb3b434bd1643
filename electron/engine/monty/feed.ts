// Drives one feed to its end, with the duties that Monty leaves to a client: answering suspensions, doing the sleeps,
// counting against the suspension and sleep limits, and killing a worker that overruns its time.
import type { Limits } from '@shared/settings'
import type { FunctionCall, MontyException, NameLookup, OsCall, Print, Suspension } from './events'
import { type Answer, Futures } from './futures'
import { type BrokenLimit, limitBrokenBy } from './limit-errors'
import { MISSING, type Outcome, type Request, returned, type Thrown } from './requests'
import type { Value } from './values'
import type { Death, Reply, Worker } from './worker'

export interface FeedHost {
  call(call: FunctionCall): Promise<Answer>
  lookup(lookup: NameLookup): Promise<Outcome>
  /** Every OS call but the sleeps. */
  os(call: OsCall): Promise<Outcome>
  /** The exception for a sleep that the policy leaves to the host, if the host will not do it. */
  refuseSleep?(seconds: number): Outcome | null
  /** It answers even a lone `await` with a future, and waits for all that are pending before it settles any. */
  settlesTogether?: boolean
}

/** What a session has spent of the limits that a client enforces. */
export interface Usage {
  suspensions: number
  sleptSecs: number
  /** Also those that Monty's parser refused, since each takes a number in tracebacks. */
  feeds: number
}

export const NO_USAGE: Readonly<Usage> = { suspensions: 0, sleptSecs: 0, feeds: 0 }

export interface FeedOptions {
  host?: FeedHost
  limits: Limits
  usage?: Usage
  onPrint?(print: Print): void
  /** Aborting kills the worker. */
  signal?: AbortSignal
  skipWaits?: boolean
  /** A call to this function is handed back to the caller, unanswered and uncounted. */
  pauseAt?: string
  /** Answers such a call after all, and the feed goes on. Null leaves it to the caller. */
  onPause?(call: FunctionCall): Promise<Request | null>
}

export type FeedEnd = { executionMs: number } & (
  | { kind: 'complete'; read(): Value }
  | { kind: 'paused'; call: FunctionCall }
  | { kind: 'error'; exception: MontyException; brokenLimit: BrokenLimit | null }
  | { kind: 'typingError'; diagnostics: string }
  | Death
)

export const NO_HOST: FeedHost = {
  call: async () => ({ outcome: MISSING }),
  lookup: async () => MISSING,
  os: async () => MISSING,
}

/** Some operations, such as big-integer arithmetic, never look at the clock. */
const WATCHDOG_GRACE_MS = 1_000
const STALE_TASK: Thrown = {
  type: 'RuntimeError',
  message: 'this awaits a task or call that an earlier snippet started; Monty cannot resume it',
}

export function runFeed(worker: Worker, request: Request, options: FeedOptions): Promise<FeedEnd> {
  return new FeedDriver(worker, options).run(request)
}

function watchdogMs(limits: Limits, spentMs = 0): number | undefined {
  const feedMs = (limits.max_feed_duration_secs ?? Infinity) * 1000 - spentMs
  const allowedMs = Math.min(feedMs, (limits.max_turn_duration_secs ?? Infinity) * 1000)
  return Number.isFinite(allowedMs) ? Math.max(allowedMs, 0) + WATCHDOG_GRACE_MS : undefined
}

/** The exception that stands for a worker's death. */
export function deathError({ cause, detail }: Death): Thrown {
  if (cause === 'timeout') return { type: 'TimeoutError', message: 'time limit exceeded; the worker had to be killed' }
  if (cause === 'memory') return { type: 'MemoryError', message: 'memory limit exceeded; the worker exited' }
  return { type: 'WorkerCrashed', message: `the Monty worker died: ${detail || 'it was shut down'}` }
}

class FeedDriver {
  private readonly host: FeedHost
  private readonly usage: Usage
  private readonly futures: Futures
  private brokenLimit: BrokenLimit | null = null

  constructor(
    private readonly worker: Worker,
    private readonly options: FeedOptions,
  ) {
    this.host = options.host ?? NO_HOST
    this.usage = options.usage ?? { ...NO_USAGE }
    this.futures = new Futures(options.skipWaits ?? false, options.signal)
  }

  async run(first: Request): Promise<FeedEnd> {
    const { signal, limits, onPrint, pauseAt } = this.options
    let executionMs = 0
    let request = first
    // Stop must not wait for an answer that is slow to come.
    let interrupt = (_request: Request) => {}
    const stop = () => {
      this.worker.kill()
      interrupt(request)
    }
    if (signal?.aborted) stop()
    signal?.addEventListener('abort', stop)
    try {
      for (;;) {
        const reply = await this.worker.send(request, { onPrint, timeoutMs: watchdogMs(limits, executionMs) })
        if (reply.kind !== 'died') executionMs = (reply.feedMicros ?? 0) / 1000
        if (reply.kind === 'call' && reply.name === pauseAt) {
          const goesOn = await this.options.onPause?.(reply)
          if (!goesOn) return { kind: 'paused', call: reply, executionMs }
          request = goesOn
          continue
        }
        if (reply.kind === 'error' && reply.stillSuspended && request.kind !== 'abort') {
          request = { kind: 'abort', type: reply.exception.type, message: reply.exception.message }
          continue
        }
        if (!isSuspension(reply)) return this.end(reply, executionMs)
        request = await new Promise<Request>((resolve, reject) => {
          interrupt = resolve
          this.respond(reply).then(resolve, reject)
        })
      }
    } finally {
      signal?.removeEventListener('abort', stop)
    }
  }

  private end(reply: Exclude<Reply, Suspension>, executionMs: number): FeedEnd {
    switch (reply.kind) {
      case 'error': {
        const brokenLimit = this.brokenLimit ?? limitBrokenBy(reply.exception, this.options.limits, executionMs)
        return { brokenLimit, executionMs, ...reply }
      }
      case 'complete':
      case 'typingError':
      case 'died':
        return { executionMs, ...reply }
      default:
        this.worker.kill()
        return { kind: 'died', cause: 'crash', detail: `it answered a feed with "${reply.kind}"`, executionMs }
    }
  }

  private async respond(suspension: Suspension): Promise<Request> {
    const allowed = this.options.limits.max_suspensions ?? Infinity
    if (this.usage.suspensions >= allowed)
      return this.overLimit('suspensions', 'RuntimeError', `suspension limit ${allowed} exceeded`)
    this.usage.suspensions++
    switch (suspension.kind) {
      case 'lookup':
        return { kind: 'resumeLookup', outcome: await this.host.lookup(suspension) }
      case 'call':
        return this.deliver(suspension, await this.host.call(suspension))
      case 'os':
        if (suspension.operation === 'sleep' || suspension.operation === 'asyncSleep')
          return this.sleep(suspension, suspension.args.seconds)
        if (suspension.operation === 'hostSleep' || suspension.operation === 'hostAsyncSleep') {
          const refusal = this.host.refuseSleep?.(suspension.args.seconds)
          return refusal
            ? this.deliver(suspension, { outcome: refusal })
            : this.sleep(suspension, suspension.args.seconds)
        }
        return this.deliver(suspension, { outcome: await this.host.os(suspension) })
      case 'futures': {
        const settled = await this.futures[this.host.settlesTogether ? 'all' : 'next'](suspension.pendingIds)
        return settled.length > 0 ? { kind: 'resumeFutures', settled } : { kind: 'abort', ...STALE_TASK }
      }
    }
  }

  private async sleep(call: OsCall, seconds: number): Promise<Request> {
    const allowedSecs = this.options.limits.max_total_sleep_secs ?? Infinity
    const totalSecs = this.usage.sleptSecs + seconds
    if (totalSecs > allowedSecs) {
      const show = (secs: number) =>
        secs < 1 ? `${Number((secs * 1000).toFixed(6))}ms` : `${Number(secs.toFixed(9))}s`
      return this.overLimit('sleep', 'TimeoutError', `sleep limit exceeded: ${show(totalSecs)} > ${show(allowedSecs)}`)
    }
    this.usage.sleptSecs = totalSecs
    const isAsync = call.operation === 'asyncSleep' || call.operation === 'hostAsyncSleep'
    return this.deliver(call, { outcome: returned(null), delayMs: seconds * 1000, isAsync })
  }

  private async deliver(call: FunctionCall | OsCall, answer: Answer): Promise<Request> {
    const { outcome, delayMs = 0, isAsync } = answer
    const { callId } = call
    if (isAsync && (!call.eager || this.host.settlesTogether)) {
      this.futures.add(callId, answer)
      return { kind: 'resumeCall', callId, outcome: { kind: 'future' } }
    }
    if (delayMs > 0) await this.futures.block(delayMs)
    if (isAsync) return { kind: 'resumeFutures', settled: [{ callId, outcome: await outcome }] }
    return {
      kind: 'resumeCall',
      callId,
      outcome: await outcome,
      functionName: call.kind === 'call' ? call.name : undefined,
    }
  }

  private overLimit(limit: BrokenLimit, type: string, message: string): Request {
    this.brokenLimit = limit
    return { kind: 'abort', type, message }
  }
}

function isSuspension(reply: Reply): reply is Suspension {
  return reply.kind === 'call' || reply.kind === 'lookup' || reply.kind === 'os' || reply.kind === 'futures'
}
