// A session's live workers. It can put them in the state after any step, from a checkpoint, by replay, or both, so
// nothing that happens to a worker loses anything.
import { describeError } from '@shared/results'
import { type Limits, limitsOf } from '@shared/settings'
import { sameResult } from '../files/recorded-results'
import { EMPTY_WORKER, HostWorker } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import { deathError, type FeedEnd, runFeed } from '../monty/feed'
import type { Pool } from '../monty/pool'
import type { Thrown } from '../monty/requests'
import type { Worker } from '../monty/worker'
import { type Checkpoint, loadCheckpoint } from '../scratch/checkpoint'
import { DESCRIBE_IN_PLACE, NO_VALUE, readShownValue, type ShownValue, UNSHOWN_VALUE } from '../inspect/inspector'
import { resumeWith } from '../scratch/value-pause'
import type { CheckpointStore } from './checkpoints'
import { Feeding, type Workers } from './execution'
import { allows, loosest } from './limits'
import { findStep, historyOf, type Step } from './record'

/** The state after a step cannot be had. */
export class RestoreFailed extends Error {
  constructor(readonly reason: Thrown) {
    super(describeError(reason))
  }
}

export interface MachineSetting {
  pool: Pool
  checkpoints: CheckpointStore
  objects: HostObjects
  seed: number
  /** Whose checkpoints these are. */
  owner: object
  /** These steps were run again, and may not have done what they did the first time. */
  onDrift?(steps: Step[]): void
}

/** A dump's buffers count against `max_memory`; it has been safe below this share of it. */
const DUMPABLE_SHARE = 1 / 5
const READS_A_CLOCK = /\b(time|time_ns|monotonic|perf_counter|now|today)\s*\(/

export function canDump(runner: Worker, baseBytes: number, limits: Limits): boolean {
  return runner.privateBytes() - baseBytes < (limits.max_memory ?? Infinity) * DUMPABLE_SHARE
}

export class Machine {
  private live: (Workers & { limits: Limits; baseBytes: number }) | null = null
  /** The step whose state the workers hold; undefined while a feed is under way, or after one that is not kept. */
  private at: Step | null | undefined

  constructor(private readonly setting: MachineSetting) {}

  /** Workers in the state after `step`, under `limits`. They belong to the caller until `commit` or `release`. */
  async open(step: Step | null, limits: Limits, signal?: AbortSignal): Promise<Workers> {
    const isReady =
      this.live?.runner.isAlive &&
      this.at === step &&
      allows(limits, this.live.limits) &&
      allows(this.live.limits, limits)
    if (!isReady) {
      await this.restore(step, limits, signal)
      // A replay runs under the limits that its steps needed. A load can then tighten them.
      const isTooLoose = this.live && !allows(limits, this.live.limits)
      if (isTooLoose && step && this.setting.checkpoints.get(step)) await this.restore(step, limits, signal)
    }
    this.at = undefined
    return this.live as Workers
  }

  /**
   * Makes the feed that has just ended the session's latest step, with a checkpoint if it can have one.
   * @returns the checkpoint or, if there is none, the last value as the runner itself describes it
   */
  async commit(
    step: Step,
    end: FeedEnd,
    signal?: AbortSignal,
  ): Promise<{ checkpoint: Checkpoint | null; shown: ShownValue }> {
    const { live } = this
    if (!live) return { checkpoint: null, shown: NO_VALUE }
    const { runner, host, limits, baseBytes } = live
    const [dump, hostSnapshot] = await Promise.all([
      canDump(runner, baseBytes, limits) && !step.cannotDump ? runner.send({ kind: 'dump' }) : null,
      host.snapshot(),
    ])
    if (dump?.kind === 'died') {
      step.cannotDump = dump.cause === 'memory'
      return this.restore(step, limits, signal)
    }
    const pausedAt = end.kind === 'paused' ? end.call.callId : null
    const taken =
      dump?.kind === 'dump' && hostSnapshot ? { runner: dump.state, pausedAt, limits, host: hostSnapshot } : null
    const checkpoint = taken && this.setting.checkpoints.add(this.setting.owner, step, taken) ? taken : null
    this.at = step
    if (pausedAt === null) return { checkpoint, shown: NO_VALUE }
    if (checkpoint) {
      // Requests are answered in order, so the next feed need not wait for this one.
      void runner.send(resumeWith(pausedAt, 'eval', 'None')).then((reply) => reply.kind !== 'complete' && runner.kill())
      return { checkpoint, shown: NO_VALUE }
    }
    const described = await runFeed(runner, resumeWith(pausedAt, 'eval', DESCRIBE_IN_PLACE), { limits, signal })
    if (described.kind === 'complete')
      return { checkpoint, shown: { ...readShownValue(described.read()), expandable: false } }
    if (described.kind !== 'error' || described.brokenLimit) this.release()
    return { checkpoint, shown: UNSHOWN_VALUE }
  }

  /** Whether releasing the workers would cost more than a load to undo. */
  holdsOnlyCopy(): boolean {
    return Boolean(this.live && this.at && !this.setting.checkpoints.get(this.at))
  }

  release(): void {
    if (this.live) this.setting.pool.release(this.live.runner)
    this.live?.host.release()
    this.live = null
    this.at = undefined
  }

  private async restore(target: Step | null, wanted: Limits, signal?: AbortSignal): ReturnType<Machine['commit']> {
    const { pool, checkpoints, objects, seed } = this.setting
    this.release()
    let limits = wanted
    const base = findStep(target, (step) => {
      const checkpoint = checkpoints.get(step)
      if (checkpoint && allows(checkpoint.limits, limits)) return true
      limits = loosest(limits, limitsOf(step.settings))
      return false
    })
    const checkpoint = (base && checkpoints.get(base)) ?? null
    const runner = pool.acquire({ limits, seed })
    const host = new HostWorker(pool, seed, checkpoint?.host ?? EMPTY_WORKER)
    const live = { runner, host, objects, limits, baseBytes: Math.max(runner.privateBytes(), 2 ** 20) }
    this.live = live
    const failure = checkpoint && (await loadCheckpoint(runner, checkpoint))
    if (failure) throw this.fail(failure)

    const steps = base === target ? [] : historyOf(target).slice(base ? base.index + 1 : 0)
    const drifted: Step[] = []
    for (const step of steps) {
      const feeding = new Feeding(
        step,
        step.wrapped,
        step.previous,
        { suspensions: 0, sleptSecs: 0 },
        { signal, skipWaits: true },
      )
      // The limits that a client counts were met the first time.
      const end = await feeding.run(live, { ...limits, max_suspensions: undefined, max_total_sleep_secs: undefined })
      if (end.kind === 'died') throw this.fail(deathError(end))
      if (end.kind === 'error' && end.brokenLimit) throw this.fail(end.exception)
      const gave = {
        output: feeding.output.segments,
        value: null,
        error: end.kind === 'error' ? describeError(end.exception) : null,
      }
      if (!sameResult(gave, { ...step.gave, value: null }) || READS_A_CLOCK.test(step.source)) drifted.push(step)
      if (step === target) {
        if (drifted.length > 0) this.setting.onDrift?.(drifted)
        return this.commit(step, end, signal)
      }
      if (end.kind === 'paused') await runner.send(resumeWith(end.call.callId, 'eval', 'None'))
    }
    this.at = target
    return { checkpoint, shown: NO_VALUE }
  }

  private fail(reason: Thrown): RestoreFailed {
    this.live?.runner.kill()
    this.release()
    return new RestoreFailed(reason)
  }
}
