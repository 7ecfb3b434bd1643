import type { ValueRoot } from '@shared/inspection'
import { type Table, tableOfReprs } from '@shared/table'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'

/** The whole of a list, from a copy of the session. */
export async function fetchTable(root: ValueRoot): Promise<Table> {
  const text = await ask('listText', { ...activeTabId(), root })
  if (!text) throw new Error('This value can no longer be read, or its items are too large for a table.')
  const table = tableOfReprs(text.parts, text.total)
  if (!table)
    throw new Error('Its items are not all dicts, all tuples or all of one class, or they have too many fields.')
  return table
}
