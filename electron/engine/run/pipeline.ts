// The one way to run a snippet: restore the state before it, instrument it, feed it with the journal in front of the
// host, and describe its value. Run, a replay, a preview, `check` and `serve` differ only in their options.
import { type Limits, limitsOf } from '@shared/settings'
import pLimit from 'p-limit'
import { Bodies } from '../host/bodies/bodies'
import { EMPTY_WORKER, HostStateLost, HostWorker } from '../host/bodies/host-worker'
import { HostObjects } from '../host/bodies/objects'
import type { Pool } from '../monty/pool'
import type { Checkpoint, CheckpointStore } from './checkpoints'
import { RunEnding, type RunOptions, recordOfReset, TOO_LARGE } from './ending'
import { Execution } from './execution'
import type { Pause } from './pause'
import { type Conditions, lastEffect, type RunRecord, type RunRequest } from './record'
import { BadInput } from './run-host'
import { LastCopy, type RunnerCopy } from './runner-copy'
import { RestoreFailed, Sandbox, type SessionResources } from './sandbox'

const NOT_REBUILT = 'The session before this snippet could not be rebuilt. Raise the limits, or restart.'
/** A checkpoint is taken once a replay would cost this much, and several times what the last checkpoint did. */
const WORTH_A_CHECKPOINT_MS = 250
const CHECKPOINT_PAYBACK = 5

export class Pipeline {
  private readonly resources: SessionResources
  private readonly live: Sandbox
  private readonly onLive = pLimit(1)
  private lastCheckpointMs = 0

  /** @param parent that of the session which this one branches from */
  constructor(
    { pool, checkpoints }: { pool: Pool; checkpoints: CheckpointStore },
    onDrift: SessionResources['onDrift'],
    parent?: Pipeline,
  ) {
    const objects = parent?.resources.objects ?? new HostObjects()
    this.resources = { pool, checkpoints, objects, onDrift, copies: new LastCopy(pool), fatalDumpBytes: Infinity }
    this.live = new Sandbox(this.resources)
  }

  async run(request: RunRequest, after: RunRecord | null, options: RunOptions): Promise<RunRecord> {
    const execution = new Execution(request, after, options)
    if (!options.keep)
      return this.onScratch((sandbox) => this.runOn(sandbox, execution, options), { isThrownAway: true })
    const record = await this.onLive(() => this.runOn(this.live, execution, options))
    const isCostly = this.live.replayMs > Math.max(WORTH_A_CHECKPOINT_MS, CHECKPOINT_PAYBACK * this.lastCheckpointMs)
    const mayDrift = execution.readsClock || record.diskFingerprint !== ''
    if (record.hasEffect && (isCostly || mayDrift)) void this.checkpointLive(record)
    return record
  }

  /** The state after a record, to look into. null if it has no runner, or is too large to copy. */
  async inspect(record: RunRecord | null): Promise<RunnerCopy | null> {
    const checkpoint = await this.checkpointOf(record)
    return checkpoint?.runner ? this.resources.copies.of(checkpoint.runner) : null
  }

  /** Lends the stubs' bodies as they are after a record, in a copy. null if their state is too large to copy. */
  async withBodies<T>(
    record: RunRecord | null,
    conditions: Conditions,
    work: (bodies: Bodies) => Promise<T>,
  ): Promise<T | null> {
    const { pool, objects } = this.resources
    const { host, seed, settings } = conditions
    const snapshot = lastEffect(record) ? (await this.checkpointOf(record))?.host : EMPTY_WORKER
    if (!snapshot) return null
    const worker = new HostWorker(pool, snapshot)
    return work(new Bodies(worker, objects, host.catalog, { seed, osPolicy: settings.osPolicy })).finally(() =>
      worker.release(),
    )
  }

  /** For a watch that wants a value's own repr. */
  copyAtPause(pause: Pause, limits: Limits): Promise<RunnerCopy | null> {
    return this.live.copyAtPause(pause, limits)
  }

  /** While nothing runs: takes a checkpoint and, if the session is out of sight, gives the workers back. */
  async rest(head: RunRecord | null, keepsWorkers: () => boolean): Promise<void> {
    await this.checkpointLive(head)
    await this.onLive(() => {
      if (keepsWorkers()) return
      const { at } = this.live
      this.resources.copies.release()
      // Workers that hold the only copy of a state would cost a whole replay to get back.
      if (!at || this.resources.checkpoints.get(at)?.host || !this.live.holds(head)) this.live.release()
    })
  }

  async dispose(): Promise<void> {
    await this.onLive(() => this.live.release())
    this.resources.copies.release()
    this.resources.checkpoints.dropAll(this.resources)
  }

  private async runOn(sandbox: Sandbox, execution: Execution, options: RunOptions): Promise<RunRecord> {
    const { request, after } = execution
    const limits = options.limits ?? limitsOf(request.settings)
    const ending = new RunEnding(sandbox, execution, options, limits)
    try {
      // A history with instrumentation in it is used once, so a checkpoint of it would only crowd others out.
      const needsCheckpoint = !options.keep && lastEffect(after) && !after?.request.instrumentation
      if (needsCheckpoint && !(await this.checkpointOf(after))?.host)
        throw new RestoreFailed({ type: 'MemoryError', message: TOO_LARGE })
      await sandbox.restore(after, request.profile.keepsState ? limits : null, options.signal)
      if (request.resets) return sandbox.reset(recordOfReset(request, after))
      const { end, runner } = await sandbox.execute(execution, limits)
      return await ending.conclude(end, runner)
    } catch (error) {
      if (error instanceof HostStateLost || error instanceof BadInput)
        return ending.rollBack(execution.result({ type: 'RuntimeError', message: error.message }))
      sandbox.release()
      if (!(error instanceof RestoreFailed)) throw error
      options.onCutShort?.('restore')
      return ending.rollBack(execution.result(error.reason), NOT_REBUILT)
    }
  }

  /** Taken from the live sandbox if that is in the state, and otherwise made by replay. */
  private async checkpointOf(record: RunRecord | null): Promise<Checkpoint | null> {
    const { checkpoints } = this.resources
    const target = lastEffect(record)
    if (!target) return null
    await this.checkpointLive(target)
    if (checkpoints.get(target) || checkpoints.tooLarge.has(target.request)) return checkpoints.get(target) ?? null
    return this.onScratch(async (sandbox) => {
      await sandbox.restore(target, null)
      return checkpoints.get(target) ?? sandbox.checkpoint()
    }).catch((error: unknown) => (error instanceof RestoreFailed ? null : Promise.reject(error)))
  }

  private async checkpointLive(record: RunRecord | null): Promise<void> {
    const target = lastEffect(record)
    const isWanted = () => target && this.live.holds(target) && !this.resources.checkpoints.get(target)
    // Asked first, so as not to wait behind a snippet that is running.
    if (!isWanted()) return
    await this.onLive(async () => {
      const startedAt = performance.now()
      if (isWanted() && (await this.live.checkpoint())) this.lastCheckpointMs = performance.now() - startedAt
    })
  }

  private async onScratch<T>(work: (sandbox: Sandbox) => Promise<T>, { isThrownAway = false } = {}): Promise<T> {
    const sandbox = new Sandbox(this.resources, isThrownAway)
    try {
      return await work(sandbox)
    } finally {
      sandbox.release()
    }
  }
}
