// The worker that holds the stub bodies and their state. It starts when first needed, from a snapshot, and takes in
// edits to the stubs just before it is next used.
import { isDeepStrictEqual } from 'node:util'
import type { Limits, OsPolicy } from '@shared/settings'
import { formatBytes } from '@shared/text'
import { weakMemo } from '../../memo'
import type { MontyException, Print } from '../../monty/events'
import { deathError, type FeedHost, NO_HOST, NO_USAGE, runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import { ValueTooLarge } from '../../monty/read-values'
import { type Request, returned } from '../../monty/requests'
import { dict, list, type Pair, tuple, type Value } from '../../monty/values'
import type { Worker } from '../../monty/worker'
import { mayUseRandom } from '../../python/chance'
import { wordsOf } from '../../python/statements'
import type { Catalog } from '../declarations/catalog'
import { MISSING_EXCEPTIONS, OWN_KIND_PARENTS } from '../declarations/class-info'
import type { Piece } from './piece'
import PRELUDE from './prelude.py?raw'
import { programOf } from './program'

export interface WorkerSnapshot {
  dump: Uint8Array | null
  /** Each piece's code as it was last run, by key. */
  ran: ReadonlyMap<string, string>
}

export interface Operation {
  operation: 'call' | 'await' | 'get' | 'exec' | 'eval' | 'kind raised' | 'materialize' | 'pin'
  /** A stub file's module name, '' for the global one, or an object. */
  holder?: Value
  subject: Value
  args?: Value[]
  kwargs?: Pair[]
}

export interface OperationContext {
  catalog: Catalog
  seed: number
  osPolicy?: OsPolicy
  /** Answers the calls by which bodies get generated values. */
  host: FeedHost
  signal?: AbortSignal
  onPrint?(print: Print): void
}

/** A body broke a limit, and the stubs' state was too large to keep a copy of. Only a replay can bring it back. */
export class HostStateLost extends Error {}

type Done = { sleptMs: number } & ({ value: Value } | { exception: MontyException })

export const EMPTY_WORKER: WorkerSnapshot = { dump: null, ran: new Map() }
/** The function in which prelude.py waits. */
const REQUEST = '__request__'
/** Fed again after an exception, which ends the feed so that we get its traceback. */
const SERVE = 'await serve()'
const START: Request = {
  kind: 'feed',
  code: `${PRELUDE}\n${SERVE}`,
  inputs: {
    MISSING_EXCEPTIONS: dict(Object.entries(MISSING_EXCEPTIONS)),
    OWN_KIND_PARENTS: dict(Object.entries(OWN_KIND_PARENTS)),
  },
}
const BODY_SECONDS = 2
const BODY_MEMORY = 256 * 2 ** 20
/** Each sleep or generated value restarts the worker's clock, so they are counted too. */
const BODY_LIMITS: Limits = { max_turn_duration_secs: BODY_SECONDS, max_memory: BODY_MEMORY, max_suspensions: 20_000 }

const stubsUseRandom = weakMemo(({ stubs }: Catalog) => stubs.some(({ source }) => mayUseRandom(source)))

export class HostWorker {
  /** Pieces that could not be run, by key. */
  readonly failures = new Map<string, MontyException>()
  private worker: Worker | null = null
  private seed = 0
  private osPolicy: OsPolicy | undefined
  private callId = 0
  private ran: ReadonlyMap<string, string>
  private synced: Catalog | null = null
  /** Whether the worker has moved on from `saved`: not at all, in this snippet only, or in an earlier one too. */
  private unsaved: 'nothing' | 'this snippet' | 'earlier snippets' = 'nothing'
  /** Whether this snippet has needed the worker. */
  isUsed = false

  constructor(
    private readonly pool: Pool,
    private saved: WorkerSnapshot,
  ) {
    this.ran = saved.ran
  }

  async perform(operation: Operation, context: OperationContext): Promise<Done> {
    await this.sync(context)
    return this.request(operation, context)
  }

  /** False if the worker has died with state that no snapshot holds. */
  get isIntact(): boolean {
    return this.unsaved === 'nothing' || Boolean(this.worker?.isAlive)
  }

  /** If a body breaks a limit from now on, the state goes back to what it is now. */
  beginSnippet(): void {
    if (this.unsaved !== 'nothing') this.unsaved = 'earlier snippets'
    this.isUsed = false
  }

  /** Between snippets. null if the state is too large to dump. Throws `HostStateLost` if the worker dies first. */
  async snapshot(): Promise<WorkerSnapshot | null> {
    const { worker } = this
    if (this.unsaved === 'nothing') return this.saved
    if (!worker || !(await worker.isSafeToDump(BODY_MEMORY))) return null
    // The snippet is over, so going back to before it would lose what it did.
    this.unsaved = 'earlier snippets'
    // The worker waits with its last reply in hand, which may be huge, and a load would send that again.
    await this.drive(this.resumption({ operation: 'pin', subject: list([]) }), { host: NO_HOST })
    const reply = await worker.send({ kind: 'dump' })
    if (reply.kind !== 'dump') return null
    this.unsaved = 'nothing'
    this.saved = { dump: reply.state, ran: this.ran }
    return this.saved
  }

  /** Gives the worker back. Anything since the last snapshot is forgotten. */
  release(): void {
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
    this.ran = this.saved.ran
    this.synced = null
    this.unsaved = 'nothing'
  }

  async sync(context: OperationContext): Promise<void> {
    if (this.unsaved === 'earlier snippets' && !this.isUsed) await this.snapshot()
    // `random` starts from the seed of the snippet in which a body first draws from it, and only a load changes that.
    const isReseeded = !this.isUsed && this.seed !== context.seed && stubsUseRandom(context.catalog)
    const hasOtherClock = !this.isUsed && !isDeepStrictEqual(this.osPolicy, context.osPolicy)
    if ((isReseeded || hasOtherClock) && this.unsaved === 'nothing') this.release()
    this.isUsed = true
    if (this.worker && !this.worker.isAlive) this.goBack('the host worker died')
    if (this.synced === context.catalog) return
    this.failures.clear()
    // A piece that breaks a limit takes the worker with it; the next round goes without that piece.
    const skipped = new Set<string>()
    for (let culprit = await this.runChanged(context, skipped); culprit && !context.signal?.aborted; ) {
      skipped.add(culprit.key)
      culprit = await this.runChanged(context, skipped)
    }
    if (!context.signal?.aborted) this.synced = context.catalog
  }

  private async runChanged(context: OperationContext, skipped: Set<string>): Promise<Piece | null> {
    const program = programOf(context.catalog).filter(({ key }) => !skipped.has(key))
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
        context,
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

  private async request(operation: Operation, context: OperationContext): Promise<Done> {
    const started = this.worker ? null : await this.start(context)
    if (started && 'exception' in started) return started
    if (this.unsaved === 'nothing') this.unsaved = 'this snippet'
    const done = await this.drive(this.resumption(operation), context)
    if (this.worker && this.callId < 0) await this.drive({ kind: 'feed', code: SERVE }, context)
    return done
  }

  private resumption({ operation, holder = null, subject, args = [], kwargs = [] }: Operation): Request {
    const message = tuple(operation, holder, subject, list(args), dict(kwargs))
    return { kind: 'resumeCall', callId: this.callId, outcome: returned(message) }
  }

  private start({ seed, osPolicy, signal }: OperationContext): Promise<Done> {
    const { dump } = this.saved
    this.seed = seed
    this.osPolicy = osPolicy
    this.worker = this.pool.acquire({ limits: BODY_LIMITS, seed, osPolicy })
    return this.drive(dump ? { kind: 'load', state: dump } : START, { host: NO_HOST, signal })
  }

  /** To the state before this snippet. */
  private goBack(why: string): void {
    const isLost = this.unsaved === 'earlier snippets'
    this.worker?.kill()
    this.release()
    if (isLost) throw new HostStateLost(why)
  }

  private async drive(
    request: Request,
    { host, signal, onPrint }: Pick<OperationContext, 'host' | 'signal' | 'onPrint'>,
  ): Promise<Done> {
    const usage = { ...NO_USAGE }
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
    const cause =
      end.kind === 'died' ? deathError(end) : end.kind === 'error' ? end.exception : { type: '', message: end.kind }
    const why = {
      TimeoutError: `ran past its limit of ${BODY_SECONDS} s`,
      MemoryError: `needed more than its limit of ${formatBytes(BODY_MEMORY)}`,
    }[cause.type]
    const what = `the stub ${why ?? `failed (${cause.message})`}`
    this.goBack(what)
    const message = `${what}; the host's state is back to what it was before this snippet`
    return failed(message, end.kind === 'error' ? end.exception.frames : [])
  }
}
