// Lists the variables in a copy of a session, and the parts of its values, a page at a time.
import { MAX_TABLE_CHARS, MAX_TABLE_ROWS, MAX_VALUE_CHARS, PAGE_SIZE } from '@shared/bounds'
import type { Received } from '@shared/inspection'
import type { Part, ValueNode } from '@shared/values/graph'
import { readPages } from '@shared/values/pages'
import { repr, reprString } from '../monty/repr'
import { itemsOf, typeName } from '../monty/values'
import { GLOBALS, KEPT_VALUE, type RunnerCopy, TOOLS } from '../run/runner-copy'
import GRAPH from './graph.py?raw'

const MAX_HANGS = 2
/** Small enough to be written within the copy's time limit. */
const PAGE_CHARS = 500_000
const VARIABLES = `${TOOLS}['own_variables'](${GLOBALS})`

export class Inspector {
  constructor(private readonly copy: RunnerCopy) {}

  names(): Promise<string[]> {
    return this.strings(`[*${VARIABLES}]`)
  }

  /** The string keys of the dict that an expression made only of names, attributes and literal subscripts gives. */
  keys(path: string): Promise<string[]> {
    return this.strings(`${TOOLS}['keys'](${path})`)
  }

  async variables(count: number): Promise<{ parts: Part[]; size: number } | null> {
    const node = readPages(await this.page(VARIABLES, [], 0, count, 1))
    const parts = node?.parts?.map((part) => ({ ...part, label: part.label.slice(1, -1) })) ?? []
    return node && { parts, size: node.size ?? 0 }
  }

  /** @param variable null for the snippet's last value @param path indexes of parts, from there down */
  async children(variable: string | null, path: number[], start: number): Promise<ValueNode | null> {
    return readPages(await this.page(rootOf(variable), path, start, start + PAGE_SIZE, 1))
  }

  /** As many of its parts as a table holds, each with its own parts. `readPages` reads them. */
  async rows(variable: string | null): Promise<string[]> {
    const pages: string[] = []
    let [start, count, room, size] = [0, 10, MAX_TABLE_CHARS, 1]
    while (start < Math.min(size, MAX_TABLE_ROWS) && room > 0) {
      const stop = Math.min(start + count, MAX_TABLE_ROWS)
      const [page] = await this.page(rootOf(variable), [], start, stop, 2)
      if (!page && count === 1) break
      // A busy machine gets less done in the time.
      if (!page) {
        count = Math.ceil(count / 10)
        continue
      }
      pages.push(page)
      if (start === 0) size = readPages(pages)?.size ?? 0
      room -= page.length
      count = Math.ceil((count * PAGE_CHARS) / page.length)
      start = stop
    }
    return pages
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
    const { value } = await this.copy.evaluate(expression, GRAPH)
    return itemsOf(value).map(String)
  }

  /** One page, or none. A part whose `__repr__` hangs is asked for again without it. */
  private async page(root: string, path: number[], start: number, stop: number, depth: 1 | 2): Promise<string[]> {
    const distrusted: string[] = []
    for (let attempt = 0; attempt <= MAX_HANGS + 1; attempt++) {
      const call = `${TOOLS}['page'](${root}, [${path}], ${start}, ${stop}, ${depth}, ${attempt > MAX_HANGS ? 'None' : `[${distrusted}]`})`
      const { value, printed } = await this.copy.evaluate(call, GRAPH)
      if (typeof value === 'string') return [value]
      distrusted.push(printed.match(/(?<=^@)\d+$/gm)?.at(-1) ?? '-1')
    }
    return []
  }
}

function rootOf(variable: string | null): string {
  return variable === null ? KEPT_VALUE : `${GLOBALS}[${reprString(variable)}]`
}
