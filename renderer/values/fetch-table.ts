import type { ValueRoot } from '@shared/inspection'
import { readPages } from '@shared/values/pages'
import { type Table, tableOf } from '@shared/values/table'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'

/** Whether a repr, which may be cut short, starts as a list of records does. */
export function mayBeTable(text: string): boolean {
  return /^(\[|\(|deque\(\[)(\{[^{}]*: |\(|\w+\(\w+=)/.test(text)
}

/** The whole of a list, from a copy of the session. */
export async function fetchTable(root: ValueRoot): Promise<Table> {
  const value = readPages(await ask('valueRows', { ...activeTabId(), root }))
  if (!value) throw new Error('This value can no longer be read, or its items are too large for a table.')
  const table = tableOf(value)
  if (!table)
    throw new Error('Its items are not all dicts, all tuples or all of one class, or they have too many fields.')
  return table
}
