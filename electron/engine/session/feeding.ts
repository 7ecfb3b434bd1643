// Feeds one snippet to a runner, with the stubs as its host. Live runs, replays and trials all go through here.
import type { Call } from '@shared/results'
import type { Limits } from '@shared/settings'
import type { Decision } from '@shared/transcript'
import { Bodies } from '../host/bodies'
import { CallLog } from '../host/call-log'
import { Catalog } from '../host/catalog'
import { HandedOut } from '../host/handed-out'
import type { HostWorker } from '../host/host-worker'
import type { HostObjects } from '../host/objects'
import { StubHost } from '../host/stub-host'
import { type FeedEnd, runFeed, type Usage } from '../monty/feed'
import type { Value } from '../monty/values'
import type { Worker } from '../monty/worker'
import { PAUSE, type Wrapped } from '../scratch/value-pause'
import { OutputBuffer } from './output'
import { Places } from './places'
import { type Feed, hasBound, type Step } from './steps'

export interface Workers {
  runner: Worker
  host: HostWorker
  objects: HostObjects
}

export interface Watcher {
  signal?: AbortSignal
  skipWaits?: boolean
  nameOf?(entryId: string): string
  /** There is more output, or a call has started or ended. */
  onProgress?(feeding: Feeding): void
  /** Undefined if the call is not one to pause at. */
  decide?(call: Call, problem: string | null): Promise<Decision> | undefined
  onGenerated?(name: string, value: Value): void
}

export class Feeding {
  readonly output = new OutputBuffer()
  readonly log: CallLog
  readonly places: Places
  readonly handedOut: HandedOut
  readonly index: number

  constructor(
    readonly feed: Feed,
    readonly wrapped: Wrapped,
    readonly previous: Step | null,
    readonly usage: Usage,
    private readonly watcher: Watcher,
  ) {
    this.index = previous ? previous.index + 1 : 0
    this.log = new CallLog(() => watcher.onProgress?.(this))
    this.places = new Places({ ...feed, wrapped, previous, index: this.index }, watcher.nameOf ?? (() => '<snippet>'))
    this.handedOut = previous?.handedOut.copy() ?? new HandedOut()
  }

  async run({ runner, host: hostWorker, objects }: Workers, limits: Limits): Promise<FeedEnd> {
    const { feed, log, handedOut, previous, usage, watcher } = this
    const { signal, skipWaits, onGenerated } = watcher
    const catalog = Catalog.of(feed.stubs)
    const host = new StubHost({
      catalog,
      log,
      objects,
      handedOut,
      onGenerated,
      bodies: new Bodies(hostWorker, objects, catalog, signal),
      behaviours: feed.settings.behaviours,
      locate: (site) => this.places.ofSite(site),
      decide: (call, problem) => this.decide(call, problem),
    })
    const inputs = await host.refreshedInputs((name) => hasBound(previous, name))
    return runFeed(
      runner,
      { kind: 'feed', code: this.wrapped.code, inputs },
      {
        host,
        limits,
        usage,
        signal,
        skipWaits,
        pauseAt: PAUSE,
        onPrint: (print) => this.output.add(print) && watcher.onProgress?.(this),
      },
    )
  }

  /** A replay repeats what the user decided the first time. */
  private decide(call: Call, problem: string | null): Promise<Decision> | undefined {
    const { decisions } = this.feed
    const recorded = problem === null ? decisions.get(call.number) : undefined
    if (recorded) return Promise.resolve(recorded)
    return this.watcher.decide?.(call, problem)?.then((decision) => {
      decisions.set(call.number, decision)
      return decision
    })
  }
}
