// A runner and a host worker. They can be put in the state after any record, from a checkpoint, by replay or both, so
// nothing that happens to a worker loses anything.
import { isDeepStrictEqual } from 'node:util'
import { describeError, recordOf } from '@shared/results'
import { type Limits, limitsOf, type OsPolicy, osPolicyOf } from '@shared/settings'
import { sameResult } from '../files/recorded-results'
import { EMPTY_WORKER, HostStateLost, HostWorker } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import type { FeedEnd } from '../monty/feed'
import type { Pool } from '../monty/pool'
import type { Thrown } from '../monty/requests'
import type { Worker } from '../monty/worker'
import { type Checkpoint, type CheckpointStore, loadRunner, type RunnerDump } from './checkpoints'
import { Execution, errorOf } from './execution'
import { allows, loosest } from './limits'
import { Pause, resumeWith, type ShownValue, UNSHOWN_VALUE } from './pause'
import { findRecord, lastEffect, type RunRecord } from './record'
import { BadInput } from './run-host'
import { type LastCopy, RunnerCopy } from './runner-copy'

/** The state after a record cannot be had. */
export class RestoreFailed extends Error {
  constructor(readonly reason: Thrown) {
    super(describeError(reason))
  }
}

/** What all the sandboxes of one session share. */
export interface SessionResources {
  pool: Pool
  checkpoints: CheckpointStore
  objects: HostObjects
  copies: LastCopy
  /** A runner that had grown by this much died of being dumped, so no other that large is. */
  fatalDumpBytes: number
  /** These records were replayed, and may not have done what they did the first time. */
  onDrift(records: RunRecord[]): void
}

const CLOCK_IS_STUCK: Thrown = {
  type: 'MemoryError',
  message: 'The session is too large to move to another clock. Run All starts it afresh with the new one.',
}

export class Sandbox {
  /** The record whose state the workers hold. Undefined while a snippet runs, and when there are no workers. */
  at: RunRecord | null | undefined
  /** What getting back here from the last checkpoint would cost. */
  replayMs = 0
  /** The session's runner, and the call at which it waits with the last value in hand. */
  private kept: { runner: Worker; pausedAt: number | null } | null = null
  /** The runner of a snippet that gets a sandbox of its own. */
  private own: Worker | null = null
  private host: HostWorker
  private limits: Limits = {}
  /** That of the session's runner. A dump does not hold it until `random` has first been used. */
  private seed: number | undefined
  /** Never in a dump. */
  private osPolicy: OsPolicy | undefined

  /** @param isThrownAway the session never goes on from its state, and so need not hear if a replay drifts */
  constructor(
    readonly resources: SessionResources,
    private readonly isThrownAway = false,
  ) {
    this.host = new HostWorker(resources.pool, EMPTY_WORKER)
  }

  /** Whether the workers are alive, and in the state after this record. */
  holds(record: RunRecord | null): boolean {
    const isSame = this.at !== undefined && this.at?.request === lastEffect(record)?.request
    return isSame && this.host.isIntact && this.kept?.runner.isAlive !== false
  }

  /** @param limits for the session's runner; null to leave them as they were */
  async restore(record: RunRecord | null, limits: Limits | null, signal?: AbortSignal): Promise<void> {
    const target = lastEffect(record)
    if (this.holds(target) && !this.kept) this.limits = limits ?? this.limits
    const wanted = limits ?? (target?.lastFeed ? limitsOf(target.lastFeed.request.settings) : {})
    const isRight = allows(wanted, this.limits) && allows(this.limits, wanted)
    if (this.holds(target) && (isRight || !limits)) return
    await this.rebuild(target, wanted, signal).catch((error: unknown) => {
      // A worker that was killed from outside says nothing about the session.
      if (signal?.aborted || !(error instanceof RestoreFailed) || error.reason.type !== 'WorkerCrashed') throw error
      return this.rebuild(target, wanted, signal)
    })
    if (!limits || allows(wanted, this.limits)) return
    // A replay runs under the limits that its snippets needed. Only a load can then make them stricter.
    await this.reload(wanted, signal)
    if (!this.holds(target)) await this.rebuild(target, wanted, signal)
  }

  /** Runs a snippet on top of the present state, which is then unknown until `settle`. */
  async execute(execution: Execution, limits: Limits): Promise<{ end: FeedEnd; runner: Worker }> {
    const { pool, objects } = this.resources
    const { profile, seed, settings } = execution.request
    const osPolicy = osPolicyOf(settings)
    this.at = undefined
    if (profile.keepsState) this.dropValue()
    let runner: Worker
    if (profile.keepsState) {
      this.seed = seed
      const hasOtherClock = this.kept && !isDeepStrictEqual(this.osPolicy, osPolicy)
      this.osPolicy = osPolicy
      if (hasOtherClock && !(await this.reload(this.limits, execution.options.signal))) this.fail(CLOCK_IS_STUCK)
      this.kept ??= { runner: pool.acquire({ limits: this.limits, seed, osPolicy }), pausedAt: null }
      runner = this.kept.runner
    } else {
      runner = pool.acquire({ limits, seed, osPolicy })
      this.own = runner
    }
    return { end: await execution.start({ runner, host: this.host, objects }, limits), runner }
  }

  /** Gives up the runner or the stubs' state, as the record of a reset says. */
  reset(record: RunRecord): RunRecord {
    if (record.request.resets === 'restart') this.dropRunner()
    else {
      this.host.release()
      this.host = new HostWorker(this.resources.pool, EMPTY_WORKER)
    }
    this.at = record
    return record
  }

  private dropRunner(): void {
    if (this.kept) this.resources.pool.release(this.kept.runner)
    this.kept = null
  }

  /** Whether the snippet that has just run used the host worker. */
  get hasUsedHost(): boolean {
    return this.host.isUsed
  }

  /** The snippet that has just run is now part of the state. @param pausedAt where its runner waits */
  settle(record: RunRecord, pausedAt: number | null): void {
    if (this.own) this.resources.pool.release(this.own)
    else if (!record.lastFeed) this.dropRunner()
    else if (this.kept) this.kept.pausedAt = pausedAt
    this.own = null
    this.at = lastEffect(record)
    if (record.hasEffect) this.replayMs += record.result.durationMs
  }

  /** The last value, where the runner is too large to copy. None of the user's code runs. */
  async describeInPlace(maxChars: number, signal?: AbortSignal): Promise<ShownValue> {
    const { kept, limits } = this
    if (!kept || kept.pausedAt === null) return UNSHOWN_VALUE
    const pause = new Pause(kept.runner, kept.pausedAt, { limits, signal })
    const { shown } = await pause.describeSafely(maxChars)
    kept.pausedAt = pause.callId
    if (pause.failure) this.release()
    return shown
  }

  /** Lets the session's runner finish its feed. Requests are answered in order, so nothing need wait for that. */
  private dropValue(): void {
    if (!this.kept || this.kept.pausedAt === null) return
    const { runner, pausedAt } = this.kept
    this.kept.pausedAt = null
    void runner.send(resumeWith(pausedAt, 'None')).then((reply) => reply.kind === 'complete' || runner.kill())
  }

  /** Stores a checkpoint of the present state. null if that is too large. */
  async checkpoint(): Promise<Checkpoint | null> {
    const { at, kept, limits, resources } = this
    if (!at || !this.holds(at) || resources.checkpoints.tooLarge.has(at.request)) return null
    const [runner, host] = await Promise.all([
      kept && this.dump(kept.runner, kept.pausedAt, limits),
      this.host.snapshot().catch((error: unknown) => {
        if (!(error instanceof HostStateLost)) throw error
        this.at = undefined
        return null
      }),
    ])
    // A worker that was killed from outside says nothing about its size.
    if (this.at === undefined || (!this.holds(at) && resources.fatalDumpBytes === Infinity)) return null
    const isStored = (runner || !kept) && resources.checkpoints.add(resources, at, { runner, host })
    if (!isStored) resources.checkpoints.tooLarge.add(at.request)
    this.replayMs = 0
    return isStored ? { runner, host } : null
  }

  /** A copy of a runner that waits at a pause. The caller releases it. */
  async copyAtPause({ runner, callId }: Pause, limits: Limits): Promise<RunnerCopy | null> {
    const dump = await this.dump(runner, callId, limits)
    return dump && new RunnerCopy(this.resources.pool, dump)
  }

  /** null if the runner is too large. In a rare case finding that out kills it. */
  private async dump(runner: Worker, pausedAt: number | null, limits: Limits): Promise<RunnerDump | null> {
    const { sessionBytes } = await runner.growth()
    if (sessionBytes >= this.resources.fatalDumpBytes || !(await runner.isSafeToDump(limits.max_memory))) return null
    const reply = await runner.send({ kind: 'dump' })
    if (reply.kind === 'died' && reply.cause === 'memory') this.resources.fatalDumpBytes = sessionBytes
    return reply.kind === 'dump' ? { state: reply.state, pausedAt, limits } : null
  }

  release(): void {
    for (const runner of [this.kept?.runner, this.own]) if (runner) this.resources.pool.release(runner)
    this.host.release()
    this.kept = null
    this.own = null
    this.at = undefined
  }

  private async rebuild(target: RunRecord | null, wanted: Limits, signal?: AbortSignal): Promise<void> {
    const { pool, checkpoints } = this.resources
    this.release()
    this.limits = wanted
    this.seed = target?.lastFeed?.request.seed
    this.osPolicy = target?.lastFeed ? osPolicyOf(target.lastFeed.request.settings) : undefined
    this.replayMs = 0
    const toReplay: RunRecord[] = []
    const base = findRecord(target, (record) => {
      const { runner, host } = checkpoints.get(record) ?? {}
      if (host && (!runner || allows(runner.limits, this.limits))) return true
      if (record.hasEffect) toReplay.push(record)
      if (record.lastFeed?.request === record.request)
        this.limits = loosest(this.limits, limitsOf(record.request.settings))
      return false
    })
    const checkpoint = base && checkpoints.get(base)
    this.host = new HostWorker(pool, checkpoint?.host ?? EMPTY_WORKER)
    if (checkpoint?.runner) {
      let failure = await this.load(checkpoint.runner, signal)
      // A feed that waits with its value in hand may already have taken more time than the new limits allow.
      if (failure && !signal?.aborted && !allows(this.limits, checkpoint.runner.limits)) {
        this.limits = checkpoint.runner.limits
        failure = await this.load(checkpoint.runner, signal)
      }
      if (failure) this.fail(failure)
    }
    this.at = base
    const drifted: RunRecord[] = []
    for (const record of toReplay.reverse()) if (await this.replay(record, signal)) drifted.push(record)
    if (drifted.length > 0 && !this.isThrownAway) this.resources.onDrift(drifted)
  }

  /** Moves the runner to a new worker, with these limits and the present clock. @returns false if it is too large */
  private async reload(limits: Limits, signal?: AbortSignal): Promise<boolean> {
    this.dropValue()
    const dump = this.kept && (await this.dump(this.kept.runner, null, this.limits))
    if (dump || !this.kept) this.limits = limits
    const failure = dump && (await this.load(dump, signal))
    if (failure) this.fail(failure)
    return Boolean(dump)
  }

  private async load(dump: RunnerDump, signal?: AbortSignal): Promise<Thrown | null> {
    const { pool } = this.resources
    if (this.kept) pool.release(this.kept.runner)
    const runner = pool.acquire({ limits: this.limits, seed: this.seed, osPolicy: this.osPolicy })
    this.kept = { runner, pausedAt: null }
    const stop = () => runner.kill()
    signal?.addEventListener('abort', stop)
    return loadRunner(runner, dump).finally(() => signal?.removeEventListener('abort', stop))
  }

  /** @returns whether it may have gone differently this time */
  private async replay(record: RunRecord, signal?: AbortSignal): Promise<boolean> {
    const { request, previous, journal } = record
    if (request.resets) {
      this.reset(record)
      return false
    }
    const execution = new Execution(request, previous, { answers: 'replay', journal, skipsWaits: true, signal })
    const { keepsState } = request.profile
    // The limits that a client counts were met the first time, unless they are what ended it.
    const limits =
      keepsState && !record.survived
        ? { ...this.limits, max_suspensions: undefined, max_total_sleep_secs: undefined }
        : limitsOf(request.settings)
    const { end } = await this.execute(execution, limits).catch((error: unknown) => {
      if (!(error instanceof HostStateLost || error instanceof BadInput)) throw error
      return this.fail({ type: 'RuntimeError', message: error.message })
    })
    const error = errorOf(end)
    const isBroken = end.kind === 'died' || (end.kind === 'error' && end.brokenLimit)
    if (error && isBroken && ((keepsState && !record.survived) || signal?.aborted)) this.fail(error)
    this.settle(record, end.kind === 'paused' ? end.call.callId : null)
    if (request.instrumentation) return false
    const now = recordOf(execution.result(error ?? execution.failure ?? null))
    const hasDiskChanged = execution.host.report().diskFingerprint !== record.diskFingerprint
    return execution.readsClock || hasDiskChanged || !sameResult(now, { ...recordOf(record.result), value: null })
  }

  private fail(reason: Thrown): never {
    this.kept?.runner.kill()
    this.release()
    throw new RestoreFailed(reason)
  }
}
