// Lists the variables in a copy of a session, and the parts of its values, a page at a time.
import { MAX_TABLE_CHARS, MAX_TABLE_ROWS, MAX_VALUE_CHARS, PAGE_SIZE } from '@shared/bounds'
import type { ListText, Received, ValueNode, ValuePage } from '@shared/inspection'
import { repr, reprString } from '../monty/repr'
import { itemsOf, typeName } from '../monty/values'
import { GLOBALS, KEPT_VALUE, type RunnerCopy, TOOLS } from '../run/runner-copy'
import TREE from './tree.py?raw'

export interface Row extends ValueNode {
  /** Python's `id()`: it changes when a name is bound to something else. */
  identity: string
}

const MAX_HANGS = 2
const LIST_PART_CHARS = 500_000

export class Inspector {
  constructor(private readonly copy: RunnerCopy) {}

  names(): Promise<string[]> {
    return this.strings(`${TOOLS}['own_names'](${GLOBALS})`)
  }

  /** The string keys of the dict that an expression made only of names, attributes and literal subscripts gives. */
  keys(path: string): Promise<string[]> {
    return this.strings(`${TOOLS}['keys'](${path})`)
  }

  variables(start: number, count = PAGE_SIZE): Promise<ValuePage<Row> | null> {
    return this.page('variables', `${GLOBALS}, ${start}, ${count}`)
  }

  /** @param variable null for the snippet's last value */
  children(variable: string | null, steps: number[], start: number): Promise<ValuePage<Row> | null> {
    return this.page('page', `${rootOf(variable)}, [${steps}], ${start}, ${PAGE_SIZE}`)
  }

  /** In parts, each small enough to be written within the copy's time limit. null if not even one is. */
  async listText(variable: string | null): Promise<ListText | null> {
    const text: ListText = { parts: [], total: 1 }
    let [start, count, room] = [0, 10, MAX_TABLE_CHARS]
    while (start < Math.min(text.total, MAX_TABLE_ROWS) && room > 0) {
      const stop = Math.min(start + count, MAX_TABLE_ROWS)
      const { value } = await this.copy.evaluate(`${TOOLS}['list_part'](${rootOf(variable)}, ${start}, ${stop})`, TREE)
      const [total, part] = itemsOf(value)
      if (typeof part !== 'string') break
      text.parts.push(part)
      text.total = Number(total)
      room -= part.length
      count = Math.ceil((count * LIST_PART_CHARS) / part.length)
      start = stop
    }
    return text.parts.length > 0 ? text : null
  }

  /** The value as a host would get it. null if it is too large to fetch. */
  async received(variable: string | null): Promise<Received | null> {
    const root = rootOf(variable)
    const { value } = await this.copy.evaluate(
      `[${root}] if ${TOOLS}['room_after'](${root}, ${MAX_VALUE_CHARS}, [], True) >= 0 else []`,
    )
    const [crossed] = itemsOf(value)
    return crossed === undefined ? null : { type: typeName(crossed), text: repr(crossed, MAX_VALUE_CHARS) }
  }

  private async strings(expression: string): Promise<string[]> {
    const { value } = await this.copy.evaluate(expression, TREE)
    return itemsOf(value).map(String)
  }

  /** A row whose `__repr__` hangs is asked for again without it. */
  private async page(tool: 'variables' | 'page', leadingArguments: string): Promise<ValuePage<Row> | null> {
    const distrusted: string[] = []
    for (let attempt = 0; attempt <= MAX_HANGS + 1; attempt++) {
      const call = `${TOOLS}['${tool}'](${leadingArguments}, ${attempt > MAX_HANGS ? 'None' : `[${distrusted}]`})`
      const { value, printed } = await this.copy.evaluate(call, TREE)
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
}

function rootOf(variable: string | null): string {
  return variable === null ? KEPT_VALUE : `${GLOBALS}[${reprString(variable)}]`
}
