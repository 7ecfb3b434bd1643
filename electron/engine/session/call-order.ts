// Calls that are made together, as under `asyncio.gather`, reach a real host in an order that its timing decides.
import { offsetAt } from '@shared/positions'
import type { Place, Recorded } from '@shared/results'
import { comparableCall, sameCalls } from '../files/call-lines'
import { groupBy } from '../group-by'
import { type Node, parse } from '../python/syntax'
import { feedBefore, historyOf, type RunRecord } from '../run/record'

/** The run's result, with the calls that it made together in the order that was recorded, if they are the same calls. */
export function inRecordedOrder(fresh: Recorded, recorded: Recorded | null, record: RunRecord): Recorded {
  const [made = [], wanted = []] = [fresh.calls, recorded?.calls]
  if (made.length < 2 || made.length !== wanted.length || sameCalls(made, wanted)) return fresh
  const calls = record.exchanges.flatMap(({ stub, isAsync }) => (stub ? { site: stub.logged.site, isAsync } : []))
  if (calls.length !== made.length) return fresh
  const code = new ConcurrentCode(record)
  const isTogether = calls.map(({ site, isAsync }) => code.has(site, Boolean(isAsync)))
  const ordered: string[] = []
  for (let start = 0, end = 1; start < made.length; start = end++) {
    while (isTogether[start] && isTogether[end]) end++
    const waiting = groupBy(made.slice(start, end), comparableCall)
    for (const line of wanted.slice(start, end))
      ordered.push(...(waiting.get(comparableCall(line))?.splice(0, 1) ?? []))
  }
  return ordered.length === made.length ? { ...fresh, calls: ordered } : fresh
}

class ConcurrentCode {
  private readonly roots: Map<string | null, Node>
  /** The functions that may run beside others. */
  private readonly functions = new Set<string | undefined>()

  constructor({ request, previous }: RunRecord) {
    const requests = [...historyOf(feedBefore(previous, request)).map((feed) => feed.request), request]
    this.roots = new Map(requests.map(({ cellId, source }) => [cellId, parse(source).root]))
    const all = (type: string) => [...this.roots.values()].flatMap((root) => root.find(type))
    const definitions = new Map(all('function_definition').map((each) => [each.get('name')?.text, each]))
    const calls = all('call').map((call) => ({ call, name: call.get('function')?.text.split('.').at(-1) }))
    for (let known = -1; known < this.functions.size; ) {
      known = this.functions.size
      for (const { call, name } of calls) {
        const definition = definitions.get(name)
        if (definition && this.isConcurrent(call, definition.isAsync)) this.functions.add(name)
      }
    }
  }

  has(site: Place | null, isAsync: boolean): boolean {
    const root = site && this.roots.get(site.cellId)
    if (!root) return false
    const at = offsetAt(root.source, site)
    const call = root.find('call').findLast(({ start, end }) => start <= at && at < end)
    return call !== undefined && this.isConcurrent(call, isAsync)
  }

  /** A coroutine that is not awaited on the spot is for `gather`, or for a task. */
  private isConcurrent(call: Node, isAsync: boolean): boolean {
    const isRunAlone = call.parent?.type === 'await' || call.parent?.parent?.get('function')?.text === 'asyncio.run'
    return (isAsync && !isRunAlone) || this.functions.has(call.ancestor('function_definition')?.get('name')?.text)
  }
}
