// One worker that holds one checker context, and is rebuilt when asked about another.
import type { DiagnosticFormat } from '@shared/settings'
import type { MontyException } from '../monty/events'
import { type FeedHost, NO_HOST, runFeed } from '../monty/feed'
import { IMPORT_STUBS } from '../monty/os-calls'
import type { Pool } from '../monty/pool'
import { MISSING, returned } from '../monty/requests'
import { dict } from '../monty/values'
import type { Death, Worker } from '../monty/worker'
import { topLevelName } from '../python/imports'
import { isIdentifier, retainedImports, withoutGlobalStatements, wordsOf } from '../python/statements'
import { Serial } from '../queues'
import type { CheckContext } from './context'
import { dryFeed, parserRefusal } from './dry-feed'

export interface RawCheck {
  /** As the lane's format renders them; null if there are none. */
  diagnostics: string | null
  parser: MontyException | null
  /** The worker died on the true context. The diagnostics, if any, come from a mended one. */
  death: Death | null
}

/** Every check that passes ty stays in the worker's memory. */
const RECYCLE_AFTER_CHARS = 4_000_000
const SLOW_CHARS = 200_000
const COST_OF_A_CHECK_CHARS = 1_000

export class Lane {
  /** The context of the newest request. */
  key = ''
  private worker: Worker | null = null
  private builtKey = ''
  private spentChars = 0
  private checkingChars = 0
  /** Modules whose stubs a check has fetched although history does not import them. */
  private extraModules: string[] = []
  private panic: { key: string; death: Death } | null = null
  private readonly serial = new Serial()

  constructor(
    private readonly pool: Pool,
    private readonly rendering: { format: DiagnosticFormat; color?: boolean } = { format: 'json' },
  ) {}

  get isIdle(): boolean {
    return this.serial.isIdle
  }

  check(context: CheckContext, source: string): Promise<RawCheck> {
    this.key = context.key
    return this.serial.run(async () => {
      const known = this.panic?.key === context.key ? this.panic.death : null
      let raw = await this.attempt(context, source, known !== null)
      // A worker that was killed from outside says nothing about the code.
      if (raw.death?.detail.includes('SIGKILL')) raw = await this.attempt(context, source, known !== null)
      if (!raw.death || known || raw.death.cause !== 'crash') return { ...raw, death: raw.death ?? known }
      const mended = await this.attempt(context, source, true)
      if (!mended.death) this.panic = { key: context.key, death: raw.death }
      return { ...mended, death: raw.death }
    })
  }

  interruptIfSlow(): void {
    if (!this.isIdle && this.checkingChars > SLOW_CHARS) this.worker?.kill()
  }

  release(): void {
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
    this.key = ''
  }

  private async attempt(context: CheckContext, source: string, isMended: boolean): Promise<RawCheck> {
    const worker = await this.workerFor(context, source, isMended)
    this.checkingChars = source.length
    this.spentChars += source.length + COST_OF_A_CHECK_CHARS
    const end = await dryFeed(worker, source, false, { host: this.moduleHost(context) })
    if (end.kind === 'died') return { diagnostics: null, parser: null, death: end }
    if (end.kind !== 'typingError') return { diagnostics: null, parser: parserRefusal(end), death: null }
    return { diagnostics: end.diagnostics, parser: parserRefusal(await dryFeed(worker, source, true)), death: null }
  }

  private async workerFor(context: CheckContext, source: string, isMended: boolean): Promise<Worker> {
    const key = context.key + isMended
    // A stub that was fetched stays, and would resolve an import that the real host's checker cannot.
    const imported = this.extraModules.length > 0 ? wordsOf(retainedImports(source).join()) : new Set()
    const isFaithful = this.extraModules.every((module) => imported.has(module))
    if (this.worker?.isAlive && this.builtKey === key && isFaithful && this.spentChars < RECYCLE_AFTER_CHARS)
      return this.worker

    if (this.worker) this.pool.release(this.worker)
    // The feed that brings in the imports is appended to the stubs, where it would hide a later `math = 1` behind
    // `import math`. An open string swallows it.
    const ending = context.imports.length > 0 ? '\n"""' : ''
    const stubs = (isMended ? withoutGlobalStatements(context.stubs) : context.stubs) + ending
    const worker = this.pool.acquire({ scriptName: context.scriptName, typeCheck: { stubs, ...this.rendering } })
    Object.assign(this, { worker, builtKey: key, spentChars: 0 })
    if (context.imports.length > 0) {
      const code = ['if False:', ...context.imports].join('\n    ')
      await runFeed(
        worker,
        { kind: 'feed', code },
        { limits: { max_turn_duration_secs: 60 }, host: this.moduleHost(context) },
      )
    }
    this.extraModules = []
    return worker
  }

  private moduleHost({ modules }: CheckContext): FeedHost {
    return {
      ...NO_HOST,
      os: async ({ name, strings: asked }) => {
        const served = [...modules].filter(
          ([module]) => asked.includes(topLevelName(module)) && module.split('.').every(isIdentifier),
        )
        if (name !== IMPORT_STUBS || served.length === 0) return MISSING
        this.extraModules.push(...served.map(([module]) => topLevelName(module)))
        return returned(dict(served))
      },
    }
  }
}
