// A copy of a runner to look into. A `__repr__` may hang or change things there, and the runner never knows.
import { MAX_VALUE_CHARS } from '@shared/bounds'
import { streamText } from '@shared/results'
import type { Limits } from '@shared/settings'
import pLimit from 'p-limit'
import { type FeedHost, NO_HOST, runFeed } from '../monty/feed'
import type { Pool } from '../monty/pool'
import { readIfSmall } from '../monty/read-values'
import { MISSING, returned } from '../monty/requests'
import { builtin, isCompound, list, type Value } from '../monty/values'
import type { Worker } from '../monty/worker'
import { loadRunner, type RunnerDump } from './checkpoints'
import DESCRIBE from './describe.py?raw'
import { PAUSE, readShownValue, type ShownValue, UNSHOWN_VALUE } from './pause'

/** What an expression can use: the value that the runner had in hand, its globals, and what our programs define. */
export const KEPT_VALUE = '__playground_value__'
export const GLOBALS = '__playground_locals__()'
export const TOOLS = '__playground_tools__'

const LIMITS: Limits = { max_turn_duration_secs: 0.5, max_suspensions: 1_000 }
const MAX_PRINTED_CHARS = 100_000
const ATTRIBUTES = '__playground_attributes__'

/** An instance has no `__dict__`, but its attributes cross the wire with it. */
const ATTRIBUTE_HOST: FeedHost = {
  ...NO_HOST,
  async call(call) {
    if (call.name !== ATTRIBUTES) return { outcome: MISSING }
    const [object] = readIfSmall(call)?.args ?? []
    const names = isCompound(object) && object.kind === 'instance' ? object.attrs.map(([name]) => name) : []
    return { outcome: returned(list(names)) }
  },
}

/** Keeps the copy that was used last, since the next question is usually about the same state. */
export class LastCopy {
  private copy: RunnerCopy | null = null

  constructor(private readonly pool: Pool) {}

  of(dump: RunnerDump): RunnerCopy {
    if (this.copy?.dump === dump) return this.copy
    this.release()
    this.copy = new RunnerCopy(this.pool, dump)
    return this.copy
  }

  release(): void {
    this.copy?.release()
    this.copy = null
  }
}

export class RunnerCopy {
  private worker: Worker | null = null
  private readonly loadedPrograms = new Set<string>()
  private readonly oneAtATime = pLimit(1)
  private isReleased = false

  constructor(
    private readonly pool: Pool,
    readonly dump: RunnerDump,
  ) {}

  /** As a snippet's result holds it. */
  async describeResult(): Promise<ShownValue> {
    const shown = await this.describeValue(MAX_VALUE_CHARS)
    if (!shown.truncated || shown.notice) return shown
    const { value } = await this.evaluate(`${TOOLS}['checksum'](${KEPT_VALUE})`)
    return typeof value === 'string' ? { ...shown, checksum: value } : shown
  }

  /** The value that the runner had in hand, with its own repr if that works. */
  async describeValue(maxChars: number): Promise<ShownValue> {
    const describe = (trusted: string) => this.evaluate(`${TOOLS}['result'](${KEPT_VALUE}, ${maxChars}, ${trusted})`)
    const own = await describe('True')
    if (own.value !== undefined) return readShownValue(own.value)
    const plain = await describe('False')
    const why = `failed or ran for more than ${LIMITS.max_turn_duration_secs} s`
    if (plain.value === undefined) return { ...UNSHOWN_VALUE, notice: `Its repr ${why}.` }
    return { ...readShownValue(plain.value), notice: `The value is shown without its own repr, which ${why}.` }
  }

  /**
   * @param program more Python to define in `TOOLS` first, beside describe.py
   * @returns no value if it raised, or ran for too long
   */
  evaluate(expression: string, program = ''): Promise<{ value?: Value; printed: string }> {
    return this.oneAtATime(async () => {
      const worker = this.worker?.isAlive ? this.worker : await this.load()
      if (!worker) return { printed: '' }
      const prologue = this.loadedPrograms.size === 0 ? `${TOOLS} = {'${ATTRIBUTES}': ${ATTRIBUTES}}\n` : ''
      const programs = [DESCRIBE, program].filter((each) => !this.loadedPrograms.has(each))
      for (const each of programs) this.loadedPrograms.add(each)
      const code = `${prologue}__playground_exec__(__playground_program__, ${TOOLS})\n${expression}`
      const inputs: Record<string, Value> = {
        __playground_exec__: builtin('exec'),
        __playground_locals__: builtin('locals'),
        __playground_program__: programs.join('\n'),
        [ATTRIBUTES]: { kind: 'function', name: ATTRIBUTES },
      }
      let printed = ''
      const end = await runFeed(
        worker,
        { kind: 'feed', code, inputs },
        {
          limits: LIMITS,
          host: ATTRIBUTE_HOST,
          skipWaits: true,
          onPrint: (print) => {
            if (printed.length < MAX_PRINTED_CHARS) printed += streamText(print.read())
          },
        },
      )
      if (end.kind !== 'complete' || (this.isReleased && this.oneAtATime.pendingCount === 0)) this.dropWorker()
      return { value: end.kind === 'complete' ? readIfSmall(end) : undefined, printed }
    })
  }

  /** Gives the worker back. A question that comes later still is answered, on a worker that is then given back too. */
  release(): void {
    this.isReleased = true
    void this.oneAtATime(() => this.dropWorker())
  }

  private async load(): Promise<Worker | null> {
    this.worker = this.pool.acquire({ limits: LIMITS })
    this.loadedPrograms.clear()
    // It pauses again once it has kept the value, and is stopped there: the rest of the snippet must not run.
    const keeping = `${PAUSE}(f('exec', {})('global ${KEPT_VALUE}; ${KEPT_VALUE} = v'))`
    if (await loadRunner(this.worker, this.dump, keeping)) this.dropWorker()
    else if (this.dump.pausedAt !== null) void this.worker.send({ kind: 'abort', type: 'RuntimeError', message: '' })
    return this.worker
  }

  private dropWorker(): void {
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
  }
}
