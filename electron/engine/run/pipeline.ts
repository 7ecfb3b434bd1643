// Where a session stands, and the ways to move it on and to look into it. It knows nothing of the transcript.
import { randomInt } from 'node:crypto'
import { MAX_VALUE_CHARS } from '@shared/bounds'
import { describeError, type Result } from '@shared/results'
import { type Limits, limitsOf } from '@shared/settings'
import type { Entry } from '@shared/transcript'
import { Catalog } from '../host/declarations/catalog'
import { HostObjects } from '../host/bodies/objects'
import type { FeedEnd, Usage } from '../monty/feed'
import type { Pool } from '../monty/pool'
import { ValueTooLarge } from '../monty/read-values'
import { repr } from '../monty/repr'
import type { Checkpoint } from '../scratch/checkpoint'
import { Inspector, NO_VALUE, type ShownValue } from '../inspect/inspector'
import { wrapLastExpression } from '../scratch/value-pause'
import type { CheckpointStore } from './checkpoints'
import { Feeding, type Watcher } from './execution'
import type { LoneSetting } from '../session/lone-run'
import { Machine, type MachineSetting, RestoreFailed } from './sandbox'
import type { Feed, Step } from './record'

export interface Position {
  head: Step | null
  /** It can be ahead of the head's: a snippet that broke the suspension limit has spent it, as on a real host. */
  usage: Usage
  seed: number
}

export const NO_USAGE: Usage = { suspensions: 0, sleptSecs: 0 }
export const ROLLED_BACK = 'The session is as it was before this snippet.'
export const TOO_LARGE =
  'The session is too large to checkpoint. It keeps running, but its values cannot be opened, and a stop or a rewind replays it.'

export function freshPosition(seed: number | null = null): Position {
  return { head: null, usage: NO_USAGE, seed: seed ?? randomInt(1e9) }
}

export class State {
  private machine: Machine
  private inspector: Inspector | null = null

  constructor(
    private readonly shared: { pool: Pool; checkpoints: CheckpointStore },
    public position: Position,
    private readonly onDrift: MachineSetting['onDrift'],
    readonly objects = new HostObjects(),
  ) {
    this.machine = this.newMachine()
  }

  get head(): Step | null {
    return this.position.head
  }

  moveTo(position: Position): void {
    const isReseeded = position.seed !== this.position.seed
    this.position = position
    if (!isReseeded) return
    this.machine.release()
    this.machine = this.newMachine()
  }

  /** Runs a snippet that has been accepted. Unless it is stopped, breaks a limit or crashes, it becomes the head. */
  async execute(feed: Feed, watcher: Watcher): Promise<Result> {
    const { head, usage } = this.position
    const limits = limitsOf(feed.settings)
    const feeding = new Feeding(feed, wrapLastExpression(feed.source), head, { ...usage }, watcher)
    const stopped = () => feeding.report(null, { status: 'stopped', notices: [ROLLED_BACK] })
    try {
      const end = await feeding.run(await this.machine.open(head, limits, watcher.signal), limits)
      const ran = feeding.report(end)
      if (end.kind !== 'died' && !(end.kind === 'error' && end.brokenLimit))
        return await this.keep(feeding, end, ran, watcher)
      this.machine.release()
      if (watcher.signal?.aborted) return stopped()
      if (end.kind === 'error' && end.brokenLimit === 'suspensions')
        this.position = { ...this.position, usage: feeding.usage }
      return { ...ran, notices: [ROLLED_BACK] }
    } catch (error) {
      if (!(error instanceof RestoreFailed)) throw error
      if (watcher.signal?.aborted) return stopped()
      const notices = ['The session before this snippet could not be rebuilt. Raise the limits, or restart.']
      return feeding.report(null, {
        status: 'error',
        error: feeding.places.error({ ...error.reason, frames: [] }),
        notices,
      })
    }
  }

  /** A copy of the state after `step` to look into; null if that state is too large to copy. */
  async inspect(step: Step): Promise<Inspector | null> {
    const checkpoint = await this.checkpointOf(step)
    return checkpoint ? this.inspectorOf(checkpoint) : null
  }

  /** Made again by replay if it has been dropped. */
  async checkpointOf(step: Step): Promise<Checkpoint | undefined> {
    const { checkpoints } = this.shared
    const isTooLarge = step.cannotDump || (step === this.head && this.machine.holdsOnlyCopy())
    if (!checkpoints.get(step) && !isTooLarge) await this.onCopy(step, limitsOf(step.settings), async () => {})
    return checkpoints.get(step)
  }

  /** For a snippet that runs alone below these entries. Its place in the transcript varies the seed. */
  loneSetting(earlier: readonly Entry[]): LoneSetting {
    const after = earlier.flatMap(({ result }) => result ?? [])
    return { pool: this.shared.pool, objects: this.objects, seed: this.position.seed + earlier.length, after }
  }

  /** Works on throwaway workers in the state after `step`. @returns null if that state cannot be had */
  async onCopy<T>(
    step: Step | null,
    limits: Limits,
    work: (workers: Awaited<ReturnType<Machine['open']>>) => Promise<T>,
  ) {
    const machine = this.newMachine()
    try {
      return await work(await machine.open(step, limits))
    } catch (error) {
      if (error instanceof RestoreFailed) return null
      throw error
    } finally {
      machine.release()
    }
  }

  /** Gives the workers back, unless they hold what no checkpoint does. */
  rest(): void {
    this.inspector?.release()
    this.inspector = null
    if (!this.machine.holdsOnlyCopy()) this.machine.release()
  }

  dispose(): void {
    this.rest()
    this.machine.release()
    this.shared.checkpoints.dropAll(this)
  }

  private async keep(feeding: Feeding, end: FeedEnd, ran: Result, { signal }: Watcher): Promise<Result> {
    const { feed, previous, index, wrapped, usage, handedOut } = feeding
    const step: Step = {
      ...feed,
      ...{ previous, index, wrapped, usage, handedOut },
      completed: end.kind !== 'error',
      failedLine: ran.error?.frames[0]?.line ?? null,
      gave: { output: ran.output, error: end.kind === 'error' ? describeError(end.exception) : null },
      cannotDump: previous?.cannotDump ?? false,
    }
    const committed = await this.machine.commit(step, end, signal)
    this.position = { ...this.position, head: step, usage }
    const { checkpoint } = committed
    const isInCopy = checkpoint && end.kind === 'paused'
    const { notice, ...shown } = isInCopy
      ? await this.inspectorOf(checkpoint).lastValue()
      : (returnedValue(end) ?? committed.shown)
    const staleModules = handedOut.staleModules(Catalog.of(feed.stubs)).filter((module) => feed.source.includes(module))
    const notices = [...ran.notices, notice, checkpoint ? null : TOO_LARGE, ...staleModules.map(staleModuleNotice)]
    return {
      ...ran,
      ...shown,
      truncated: ran.truncated || shown.truncated,
      notices: notices.filter((text) => typeof text === 'string'),
    }
  }

  private inspectorOf(checkpoint: Checkpoint): Inspector {
    if (this.inspector?.checkpoint === checkpoint) return this.inspector
    this.inspector?.release()
    this.inspector = new Inspector(this.shared.pool, checkpoint)
    return this.inspector
  }

  private newMachine(): Machine {
    const { pool, checkpoints } = this.shared
    return new Machine({
      pool,
      checkpoints,
      objects: this.objects,
      seed: this.position.seed,
      owner: this,
      onDrift: this.onDrift,
    })
  }
}

export function staleModuleNotice(module: string): string {
  return `The attributes of ${module} have changed since it was imported. Import it again to see them.`
}

/** A value that has crossed the wire, as a top-level `return` sends it, past the pause. */
export function returnedValue(end: FeedEnd): ShownValue | null {
  if (end.kind !== 'complete') return null
  try {
    const value = end.read()
    const text = value === null ? null : repr(value, MAX_VALUE_CHARS)
    return { ...NO_VALUE, value: text, truncated: text?.length === MAX_VALUE_CHARS }
  } catch (error) {
    if (error instanceof ValueTooLarge) return { ...NO_VALUE, value: `<${error.message}>`, truncated: true }
    throw error
  }
}
