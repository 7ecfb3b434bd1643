// The commands that work on the stubs as a whole.
import { promptText } from '../editor/documents'
import { promptCursor } from '../editor/prompt-editor'
import { shownModule, stubsCursor, stubsWereFocusedLast } from '../editor/stub-editor'
import { send } from '../state/bridge'
import { setLayout } from '../state/changes'
import { activeTab, activeTabId, openDialog, toast } from '../state/store'

export async function writeFakes(): Promise<void> {
  const fakes = await send('writeFakes', activeTabId())
  setLayout({ hostTab: 'stubs' })
  if (fakes?.left.length) openDialog({ kind: 'fakes', ...fakes })
  else if (fakes) toast(fakes.summary)
}

export async function showUses(kind: 'rename' | 'uses'): Promise<void> {
  const cursor = stubsWereFocusedLast() ? { ...stubsCursor(), stubModule: shownModule() } : promptCursor()
  const place = { ...activeTabId(), source: promptText(), editing: activeTab().editing, ...cursor }
  const found = await send('nameUses', place)
  if (found) openDialog({ kind, place, found })
}
