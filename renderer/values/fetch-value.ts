import type { ValueRoot } from '@shared/inspection'
import type { ValueNode } from '@shared/values/graph'
import { readPages } from '@shared/values/pages'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'

/** As much of a long value as a table holds, from a copy of the session. */
export async function fetchValue(root: ValueRoot): Promise<ValueNode> {
  const value = readPages(await ask('valueRows', { ...activeTabId(), root }))
  if (!value) throw new Error('This value can no longer be read, or its items are too large for a table.')
  return value
}
