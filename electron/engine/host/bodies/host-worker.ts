// The worker that holds the stub bodies and their state. It starts when first needed, from a snapshot, and takes in
// edits to the stubs just before it is next used.
import type { Limits } from '@shared/settings'
import { formatBytes } from '@shared/text'
import type { MontyException, Print } from '../../monty/events'
import { deathError, type FeedHost, NO_HOST, runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import { ValueTooLarge } from '../../monty/read-values'
import { type Request, returned } from '../../monty/requests'
import { dict, list, type Pair, tuple, type Value } from '../../monty/values'
import type { Worker } from '../../monty/worker'
import { wordsOf } from '../../python/statements'
import type { Catalog } from '../declarations/catalog'
import { PRELUDE, REQUEST, SERVE } from './prelude'
import { type Piece, programOf } from './program'

export interface WorkerSnapshot {
  dump: Uint8Array | null
  /** Each piece's code as it was last run, by key. */
  ran: ReadonlyMap<string, string>
}

export interface Operation {
  operation: 'call' | 'await' | 'get' | 'exec' | 'eval' | 'materialize' | 'pin'
  /** A stub file's module name, '' for the global one, or an object. */
  holder?: Value
  subject: Value
  args?: Value[]
  kwargs?: Pair[]
}

export interface Surroundings {
  catalog: Catalog
  /** Answers the calls by which bodies get generated values. */
  host: FeedHost
  signal?: AbortSignal
  onPrint?(print: Print): void
}

export type Done = { sleptMs: number } & ({ value: Value } | { exception: MontyException })

export const EMPTY_WORKER: WorkerSnapshot = { dump: null, ran: new Map() }
export const BODY_SECONDS = 2
export const BODY_MEMORY = 256 * 2 ** 20
/** Each sleep or generated value restarts the worker's clock, so they are counted too. */
const BODY_LIMITS: Limits = { max_turn_duration_secs: BODY_SECONDS, max_memory: BODY_MEMORY, max_suspensions: 20_000 }

export class HostWorker {
  /** Pieces that could not be run, by key. */
  readonly failures = new Map<string, MontyException>()
  private worker: Worker | null = null
  private callId = 0
  private ran: ReadonlyMap<string, string>
  private synced: Catalog | null = null
  private isTouched = false

  constructor(
    private readonly pool: Pool,
    private readonly seed: number,
    private saved: WorkerSnapshot,
  ) {
    this.ran = saved.ran
  }

  async perform(operation: Operation, around: Surroundings): Promise<Done> {
    await this.sync(around)
    return this.request(operation, around)
  }

  /** null if the state is too large to dump, in which case it may be lost. */
  async snapshot(): Promise<WorkerSnapshot | null> {
    if (!this.isTouched || !this.worker) return this.saved
    const reply = await this.worker.send({ kind: 'dump' })
    if (reply.kind !== 'dump') return null
    this.isTouched = false
    this.saved = { dump: reply.state, ran: this.ran }
    return this.saved
  }

  /** Gives the worker back. Anything since the last snapshot is forgotten. */
  release(): void {
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
    this.ran = this.saved.ran
    this.synced = null
    this.isTouched = false
  }

  async sync(around: Surroundings): Promise<void> {
    if (this.worker && !this.worker.isAlive) this.release()
    if (this.synced === around.catalog) return
    this.failures.clear()
    // A piece that breaks a limit takes the worker with it; the next round goes without that piece.
    const skipped = new Set<string>()
    for (let culprit = await this.runChanged(around, skipped); culprit && !around.signal?.aborted; ) {
      skipped.add(culprit.key)
      culprit = await this.runChanged(around, skipped)
    }
    if (!around.signal?.aborted) this.synced = around.catalog
  }

  private async runChanged(around: Surroundings, skipped: Set<string>): Promise<Piece | null> {
    const program = programOf(around.catalog).filter(({ key }) => !skipped.has(key))
    const ran = new Map(this.ran)
    const changed = new Set<string>()
    const isStale = ({ name, role, code }: Piece) => {
      if (changed.size === 0 || role === 'state') return false
      return role === 'value'
        ? [...wordsOf(code)].some((word) => changed.has(word))
        : changed.has(name.split('.')[0] ?? '')
    }
    const links = program.filter(({ role }) => role === 'link')
    for (const piece of [...program, ...links]) {
      if (piece.role !== 'link' && ran.get(piece.key) === piece.code && !isStale(piece)) continue
      const done = await this.request(
        { operation: 'exec', holder: piece.place.module ?? '', subject: piece.code },
        around,
      )
      if ('exception' in done) {
        ran.delete(piece.key)
        if (!piece.mayFail) this.failures.set(piece.key, done.exception)
        if (!this.worker) return piece
      } else {
        ran.set(piece.key, piece.code)
        if (piece.role === 'value') changed.add(piece.name)
      }
    }
    this.ran = ran
    return null
  }

  private async request({ operation, holder, subject, args, kwargs }: Operation, around: Surroundings): Promise<Done> {
    const started = this.worker ? null : await this.start(around)
    if (started && 'exception' in started) return started
    this.isTouched = true
    const message = tuple(operation, holder ?? null, subject, list(args ?? []), dict(kwargs ?? []))
    const done = await this.drive({ kind: 'resumeCall', callId: this.callId, outcome: returned(message) }, around)
    if (this.worker && this.callId < 0) await this.drive({ kind: 'feed', code: SERVE }, around)
    return done
  }

  private start(around: Surroundings): Promise<Done> {
    const { dump } = this.saved
    this.worker = this.pool.acquire({ limits: BODY_LIMITS, seed: this.seed })
    return this.drive(dump ? { kind: 'load', state: dump } : { kind: 'feed', code: PRELUDE }, {
      ...around,
      host: NO_HOST,
    })
  }

  private async drive(request: Request, { host, signal, onPrint }: Surroundings): Promise<Done> {
    const usage = { suspensions: 0, sleptSecs: 0 }
    const options = { limits: BODY_LIMITS, pauseAt: REQUEST, skipWaits: true, usage, host, signal, onPrint }
    const end = await runFeed(this.worker as Worker, request, options)
    const sleptMs = usage.sleptSecs * 1000
    const failed = (message: string, frames: MontyException['frames'] = []) => ({
      sleptMs: 0,
      exception: { type: 'RuntimeError', message, frames },
    })
    this.callId = end.kind === 'paused' ? end.call.callId : -1
    if (end.kind === 'paused') {
      try {
        return { sleptMs, value: end.call.read().args[0] ?? null }
      } catch (error) {
        if (error instanceof ValueTooLarge) return failed(`the stub's result cannot cross: ${error.message}`)
        throw error
      }
    }
    if (end.kind === 'error' && !end.brokenLimit) return { sleptMs, exception: end.exception }
    this.worker?.kill()
    this.release()
    const cause =
      end.kind === 'died' ? deathError(end) : end.kind === 'error' ? end.exception : { type: '', message: end.kind }
    const why = {
      TimeoutError: `ran past its limit of ${BODY_SECONDS} s`,
      MemoryError: `needed more than its limit of ${formatBytes(BODY_MEMORY)}`,
    }[cause.type]
    const message = `the stub ${why ?? `failed (${cause.message})`}; the host's state is back to what it was before this snippet`
    return failed(message, end.kind === 'error' ? end.exception.frames : [])
  }
}
