// One worker that holds one checker context, and is rebuilt when asked about another.
import type { DiagnosticFormat } from '@shared/settings'
import pLimit from 'p-limit'
import type { MontyException } from '../../monty/events'
import { type FeedHost, NO_HOST, runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import { MISSING, returned } from '../../monty/requests'
import { dict } from '../../monty/values'
import type { Death, Worker } from '../../monty/worker'
import { topLevelName } from '../../python/imports'
import { isIdentifier, retainedImports, withoutGlobalStatements, wordsOf } from '../../python/statements'
import type { CheckContext } from './context'
import { CHECK_LIMITS, dryFeed, parserRefusal } from './dry-feed'

export interface RawCheck {
  /** As the lane's format renders them; null if there are none. */
  diagnostics: string | null
  parser: MontyException | null
  /** The worker died on the true context. The diagnostics, if any, come from a fixed one. */
  death: Death | null
}

interface Prepared {
  worker: Worker
  /** Whether it has the context by the time that it gets to the next request. */
  isReady: true | Promise<boolean>
}

/** Every check that passes ty stays in the worker's memory. */
const RECYCLE_AFTER_CHARS = 4_000_000
const SLOW_CHARS = 200_000
const COST_OF_A_CHECK_CHARS = 1_000

const QUOTES = '"""'

/** With no stubs the worker puts no import above the snippet, and ty can tell. */
function isBlank({ stubs, imports }: CheckContext): boolean {
  return stubs === '' && imports.length === 0
}

/**
 * Adds later snippets to a worker's context without running them, which spares ty reading its typeshed again. The
 * worker appends a completed feed to its stubs. Those end in an open string, so a feed that is one string literal
 * closes it, leaves its content as code, and opens another.
 * @returns whether it worked, or at once null if `to` is not just `from` with more snippets
 */
function grow(worker: Worker, from: CheckContext, to: CheckContext): Promise<boolean> | null {
  const added = to.stubs.slice(from.stubs.length)
  const isSameOtherwise =
    from.modules === to.modules && from.scriptName === to.scriptName && from.imports.join() === to.imports.join()
  if (!isSameOtherwise || !added.startsWith('\n') || added.includes(QUOTES) || !to.stubs.startsWith(from.stubs))
    return null
  const feeding = runFeed(worker, { kind: 'feed', code: `r${QUOTES}${added}\n${QUOTES}` }, { limits: CHECK_LIMITS })
  return feeding.then(({ kind }) => kind === 'complete')
}

export class Lane {
  /** The context of the newest request. */
  key = ''
  private worker: Worker | null = null
  private built: { context: CheckContext; isMended: boolean } | null = null
  private spentChars = 0
  private checkingChars = 0
  /** Modules whose stubs a check has fetched although history does not import them. */
  private extraModules: string[] = []
  private panic: { key: string; death: Death } | null = null
  private readonly oneAtATime = pLimit(1)

  constructor(
    private readonly pool: Pool,
    private readonly rendering: { format: DiagnosticFormat; color?: boolean; isForOneCheck?: boolean } = {
      format: 'json',
    },
  ) {}

  get isIdle(): boolean {
    return this.oneAtATime.activeCount + this.oneAtATime.pendingCount === 0
  }

  check(context: CheckContext, source: string): Promise<RawCheck> {
    this.key = context.key
    return this.oneAtATime(async () => {
      const known = this.panic?.key === context.key ? this.panic.death : null
      let raw = await this.attempt(context, source, known !== null)
      // A worker that was killed from outside says nothing about the code.
      if (raw.death?.detail.includes('SIGKILL')) raw = await this.attempt(context, source, known !== null)
      if (!raw.death || known || raw.death.cause !== 'crash') return { ...raw, death: raw.death ?? known }
      const fixed = await this.attempt(context, source, true)
      if (!fixed.death) this.panic = { key: context.key, death: raw.death }
      return { ...fixed, death: raw.death }
    })
  }

  interruptIfSlow(): void {
    if (!this.isIdle && this.checkingChars > SLOW_CHARS) this.worker?.kill()
  }

  /** For a lane that is done with. Its worker is killed, since it would keep ty's memory in the pool. */
  release(): void {
    this.worker?.kill()
    this.worker = null
    this.key = ''
  }

  private async attempt(context: CheckContext, source: string, isMended: boolean): Promise<RawCheck> {
    const { worker, isReady } = this.reuse(context, source, isMended) ?? (await this.rebuild(context, isMended))
    this.checkingChars = source.length
    this.spentChars += source.length + COST_OF_A_CHECK_CHARS
    // ty's objection hides the parser's, so the parser is asked apart. Sent together, they cost one round trip.
    const [hasContext, parsed, end] = await Promise.all([
      isReady,
      dryFeed(worker, source, true),
      dryFeed(worker, source, false, { host: this.moduleHost(context) }),
    ])
    if (!hasContext && (end.kind !== 'died' || end.cause !== 'killed')) {
      this.built = null
      return this.attempt(context, source, isMended)
    }
    if (end.kind === 'died') return { diagnostics: null, parser: null, death: end }
    return {
      diagnostics: end.kind === 'typingError' ? end.diagnostics : null,
      parser: parserRefusal(parsed),
      death: null,
    }
  }

  /** The lane's worker, if it has the context or can be given the rest of it. */
  private reuse(context: CheckContext, source: string, isMended: boolean): Prepared | null {
    // A stub that was fetched stays, and would resolve an import that the real host's checker cannot.
    const imported = this.extraModules.length > 0 ? wordsOf(retainedImports(source).join()) : new Set()
    const isFaithful = this.extraModules.every((module) => imported.has(module))
    const { worker, built } = this
    if (!worker?.isAlive || built?.isMended !== isMended || !isFaithful || this.spentChars >= RECYCLE_AFTER_CHARS)
      return null
    const canGrow = !isMended && !isBlank(built.context) && this.extraModules.length === 0
    const isReady = built.context.key === context.key || (canGrow && grow(worker, built.context, context))
    if (!isReady) return null
    built.context = context
    return { worker, isReady }
  }

  private async rebuild(context: CheckContext, isMended: boolean): Promise<Prepared> {
    if (this.worker) this.pool.release(this.worker)
    // The feed that brings in the imports is appended to the stubs, where it would hide a later `math = 1` behind
    // `import math`. An open string swallows it.
    const isFinal = isBlank(context) || (this.rendering.isForOneCheck && context.imports.length === 0 && !isMended)
    const stubs = isFinal
      ? context.stubs
      : `${isMended ? withoutGlobalStatements(context.stubs) : context.stubs}\n${QUOTES}`
    const worker = this.pool.acquire({ scriptName: context.scriptName, typeCheck: { stubs, ...this.rendering } })
    Object.assign(this, { worker, built: { context, isMended }, spentChars: 0 })
    if (context.imports.length > 0) {
      const code = ['if False:', ...context.imports].join('\n    ')
      await runFeed(worker, { kind: 'feed', code }, { limits: CHECK_LIMITS, host: this.moduleHost(context) })
    }
    this.extraModules = []
    return { worker, isReady: true }
  }

  private moduleHost({ modules }: CheckContext): FeedHost {
    return {
      ...NO_HOST,
      os: async (call) => {
        const asked = call.operation === 'importStubs' ? call.args.modules : []
        const served = [...modules].filter(
          ([module]) => asked.includes(topLevelName(module)) && module.split('.').every(isIdentifier),
        )
        if (served.length === 0) return MISSING
        this.extraModules.push(...served.map(([module]) => topLevelName(module)))
        return returned(dict(served))
      },
    }
  }
}
