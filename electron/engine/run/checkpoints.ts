// Checkpoints cache the state after a record. All sessions' are held within one budget, and any that is dropped can
// be had again by replay.
import type { Limits } from '@shared/settings'
import type { WorkerSnapshot } from '../host/bodies/host-worker'
import { deathError } from '../monty/feed'
import type { Thrown } from '../monty/requests'
import type { Worker } from '../monty/worker'
import { resumeWith } from './pause'
import type { RunRecord, RunRequest } from './record'

export interface RunnerDump {
  state: Uint8Array
  /** The call at which it was taken, if the runner had a value in hand. */
  pausedAt: number | null
  /** Those in the dump. Loading it can tighten them, never loosen them. */
  limits: Limits
}

export interface Checkpoint {
  /** null if no snippet has used the session's runner. */
  runner: RunnerDump | null
  /** null if the stubs' state is too large to copy. The variables can still be looked at. */
  host: WorkerSnapshot | null
}

const DEFAULT_BUDGET_BYTES = 256 * 1e6
const LOAD_TIMEOUT_MS = 30_000
const NEWEST_KEPT = 4
/** A session whose checkpoints weigh less keeps them all. */
const UNTHINNED_BYTES = 4e6

/** @param resumption what ends the dump's pause @returns why it failed, if it did */
export async function loadRunner(
  worker: Worker,
  { state, pausedAt }: RunnerDump,
  resumption = 'None',
): Promise<Thrown | null> {
  const options = { timeoutMs: LOAD_TIMEOUT_MS }
  const loaded = worker.send({ kind: 'load', state }, options)
  const resumed = pausedAt === null ? null : worker.send(resumeWith(pausedAt, resumption), options)
  for (const reply of await Promise.all([loaded, resumed])) {
    if (reply?.kind === 'died') return deathError(reply)
    if (reply?.kind === 'error') return reply.exception
  }
  return null
}

interface Held {
  checkpoint: Checkpoint
  owner: object
  depth: number
}

/** A record is known by its request, which exists before the record's result does. */
export class CheckpointStore {
  budgetBytes = DEFAULT_BUDGET_BYTES
  /** The runs after which the state has proved too large to copy. */
  readonly tooLarge = new WeakSet<RunRequest>()
  /** Oldest first. */
  private readonly held = new Map<RunRequest, Held>()

  get bytes(): number {
    return weightOf([...this.held.values()])
  }

  get({ request }: RunRecord): Checkpoint | undefined {
    return this.held.get(request)?.checkpoint
  }

  /** @returns false if it alone is over the budget */
  add(owner: object, { request, depth }: RunRecord, checkpoint: Checkpoint): boolean {
    const held = { checkpoint, owner, depth }
    if (weightOf([held]) > this.budgetBytes) return false
    this.held.delete(request)
    this.held.set(request, held)
    this.thin(owner, depth)
    this.evict()
    return true
  }

  dropAll(owner: object): void {
    for (const [request, held] of this.held) if (held.owner === owner) this.held.delete(request)
  }

  /** Keeps the newest few, then ever fewer: a rewind replays at most about as many snippets as it goes back. */
  private thin(owner: object, newestDepth: number): void {
    const own = [...this.held].filter(([, held]) => held.owner === owner)
    if (weightOf(own.map(([, held]) => held)) < UNTHINNED_BYTES) return
    const covered = new Set<string>()
    // Each stretch of history keeps its oldest, and the stretches double in length with their distance.
    for (const [request, { depth }] of own.slice(0, -NEWEST_KEPT).sort(([, a], [, b]) => a.depth - b.depth)) {
      const length = 2 ** Math.floor(Math.log2(Math.abs(newestDepth - depth) + 1))
      const stretch = `${length} ${Math.floor(depth / length)}`
      if (covered.has(stretch)) this.held.delete(request)
      covered.add(stretch)
    }
  }

  /** Each session's latest goes last. */
  private evict(): void {
    if (this.bytes <= this.budgetBytes) return
    const latest = new Set(new Map([...this.held].map(([request, { owner }]) => [owner, request])).values())
    for (const request of [...this.held.keys()].sort((a, b) => Number(latest.has(a)) - Number(latest.has(b)))) {
      if (this.bytes > this.budgetBytes) this.held.delete(request)
    }
  }
}

/** A host dump is shared by the checkpoints between two host calls, and counted once. */
function weightOf(held: Held[]): number {
  const dumps = new Set(held.flatMap(({ checkpoint }) => [checkpoint.runner?.state, checkpoint.host?.dump]))
  return [...dumps].reduce((sum, dump) => sum + (dump?.length ?? 0), 0)
}
