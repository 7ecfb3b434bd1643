// Describes the values in a checkpoint, on a copy of it. A `__repr__` may hang or change things; the runner never knows.
import { MAX_VALUE_CHARS, PAGE_SIZE } from '@shared/bounds'
import type { Received, ValueNode, ValuePage } from '@shared/inspection'
import type { Limits } from '@shared/settings'
import { type FeedHost, NO_HOST, runFeed } from '../monty/feed'
import type { Pool } from '../monty/pool'
import { readIfSmall, ValueTooLarge } from '../monty/read-values'
import { repr, reprString } from '../monty/repr'
import { MISSING, returned } from '../monty/requests'
import { builtin, isCompound, itemsOf, list, typeName, type Value } from '../monty/values'
import type { Worker } from '../monty/worker'
import { Serial } from '../queues'
import { type Checkpoint, loadCheckpoint } from '../scratch/checkpoint'
import { ATTRIBUTES, REPR_PROGRAM, TREE_PROGRAM } from '../scratch/inspector-program'
import { KEPT_VALUE } from '../scratch/value-pause'

export interface ShownValue {
  value: string | null
  truncated: boolean
  expandable: boolean
  notice?: string
}

export interface Row extends ValueNode {
  /** Python's `id()`: it changes when a name is bound to something else. */
  identity: string
}

export const NO_VALUE: ShownValue = { value: null, truncated: false, expandable: false }
export const UNSHOWN_VALUE: ShownValue = { ...NO_VALUE, value: '<value that cannot be shown>', truncated: true }

const LIMITS: Limits = { max_turn_duration_secs: 0.5, max_suspensions: 1_000 }
const MAX_HANGS = 2
const TOOLS = '__playground_tools__'
const GLOBALS = '__playground_locals__()'

const ATTRIBUTE_HOST: FeedHost = {
  ...NO_HOST,
  async call(call) {
    if (call.name !== ATTRIBUTES) return { outcome: MISSING }
    try {
      const [object] = call.read().args
      return {
        outcome: returned(
          list(isCompound(object) && object.kind === 'instance' ? object.attrs.map(([name]) => name) : []),
        ),
      }
    } catch (error) {
      if (error instanceof ValueTooLarge) return { outcome: returned(list([])) }
      throw error
    }
  },
}

/** For a runner that is too large to copy: an expression that describes its value `v`, calling none of the user's code. */
export const DESCRIBE_IN_PLACE = `eval(${reprString(
  `(lambda tools: exec(${reprString(REPR_PROGRAM)}, tools) or tools['result'](v, ${MAX_VALUE_CHARS}, False))({})`,
)}, {'v': v})`

export function readShownValue(described: Value): ShownValue {
  const [text, truncated, expandable] = itemsOf(described)
  return typeof text === 'string'
    ? { value: text, truncated: truncated === true, expandable: expandable === true }
    : NO_VALUE
}

function rootOf(variable: string | null): string {
  return variable === null ? KEPT_VALUE : `${GLOBALS}[${reprString(variable)}]`
}

export class Inspector {
  private worker: Worker | null = null
  private hasTreeTools = false
  private readonly serial = new Serial()

  constructor(
    private readonly pool: Pool,
    readonly checkpoint: Pick<Checkpoint, 'runner' | 'pausedAt'>,
  ) {}

  async lastValue(): Promise<ShownValue> {
    const describe = (trusted: string) =>
      this.evaluate(`${TOOLS}['result'](${KEPT_VALUE}, ${MAX_VALUE_CHARS}, ${trusted})`, false)
    const own = await describe('True')
    if (own.value !== undefined) return readShownValue(own.value)
    const plain = await describe('False')
    const why = `failed or ran for more than ${LIMITS.max_turn_duration_secs} s`
    if (plain.value === undefined) return { ...UNSHOWN_VALUE, notice: `Its repr ${why}.` }
    return { ...readShownValue(plain.value), notice: `The value is shown without its own repr, which ${why}.` }
  }

  async names(): Promise<string[]> {
    return itemsOf((await this.evaluate(`${TOOLS}['own_names'](${GLOBALS})`, true)).value).map(String)
  }

  variables(start: number, count = PAGE_SIZE): Promise<ValuePage<Row> | null> {
    return this.page(`${TOOLS}['variables'](${GLOBALS}, ${start}, ${count}`)
  }

  /** @param variable null for the snippet's last value */
  children(variable: string | null, steps: number[], start: number): Promise<ValuePage<Row> | null> {
    return this.page(`${TOOLS}['page'](${rootOf(variable)}, [${steps}], ${start}, ${PAGE_SIZE}`)
  }

  /** null if it is too large to fetch. */
  async received(variable: string | null): Promise<Received | null> {
    const root = rootOf(variable)
    const { value } = await this.evaluate(
      `[${root}] if ${TOOLS}['room_after'](${root}, ${MAX_VALUE_CHARS}, [], True) >= 0 else []`,
      false,
    )
    const [crossed] = itemsOf(value)
    return crossed === undefined ? null : { type: typeName(crossed), text: repr(crossed, MAX_VALUE_CHARS) }
  }

  /** The string keys of the dict that an expression made only of names, attributes and literal subscripts gives. */
  async keys(path: string): Promise<string[]> {
    return itemsOf((await this.evaluate(`${TOOLS}['keys'](${path})`, true)).value).map(String)
  }

  /** Gives the worker back once it has answered what it was asked. */
  release(): void {
    void this.serial.run(async () => this.dropWorker())
  }

  private async page(unfinishedCall: string): Promise<ValuePage<Row> | null> {
    const distrusted: string[] = []
    for (let attempt = 0; attempt <= MAX_HANGS + 1; attempt++) {
      const { value, printed } = await this.evaluate(
        `${unfinishedCall}, ${attempt > MAX_HANGS ? 'None' : `[${distrusted}]`})`,
        true,
      )
      if (value === undefined) {
        distrusted.push(printed.match(/(?<=^@)\d+$/gm)?.at(-1) ?? '-1')
        continue
      }
      const [total, rows] = itemsOf(value)
      const items = itemsOf(rows)
        .map(itemsOf)
        .map(([label, type, preview, expandable, identity]) => ({
          label: String(label),
          type: String(type),
          preview: String(preview),
          expandable: expandable === true,
          identity: String(identity),
        }))
      return { total: Number(total), items }
    }
    return null
  }

  private evaluate(expression: string, needsTree: boolean): Promise<{ value?: Value; printed: string }> {
    return this.serial.run(async () => {
      const isFresh = !this.worker?.isAlive
      const worker = (!isFresh && this.worker) || this.pool.acquire({ limits: LIMITS })
      this.worker = worker
      this.hasTreeTools &&= !isFresh
      if (isFresh && (await loadCheckpoint(worker, this.checkpoint, true))) {
        this.dropWorker()
        return { printed: '' }
      }
      const program = (isFresh ? REPR_PROGRAM : '') + (needsTree && !this.hasTreeTools ? TREE_PROGRAM : '')
      this.hasTreeTools ||= needsTree
      const prologue = isFresh ? `${TOOLS} = {'${ATTRIBUTES}': ${ATTRIBUTES}}\n` : ''
      const code = `${prologue}__playground_exec__(__playground_program__, ${TOOLS})\n${expression}`
      const inputs: Record<string, Value> = {
        __playground_exec__: builtin('exec'),
        __playground_locals__: builtin('locals'),
        __playground_program__: program,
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
            if (printed.length < 100_000)
              printed += print
                .read()
                .map(({ text }) => text)
                .join('')
          },
        },
      )
      if (end.kind === 'complete') return { value: readIfSmall(end), printed }
      this.dropWorker()
      return { printed }
    })
  }

  private dropWorker(): void {
    if (this.worker) this.pool.release(this.worker)
    this.worker = null
  }
}
