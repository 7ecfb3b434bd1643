// Brings a tab back from its draft. Its file may have changed, or gone, since the draft was written.
import { openSessionFile, type SessionDocument } from '../../engine/api'
import { hashOf } from './linked-file'
import type { StoredTab } from './storage'
import type { Tab, TabSetting } from './tab'

export async function restoreTab(
  { id, draft, document }: StoredTab,
  addTab: (document: SessionDocument, setting: Partial<TabSetting>) => Tab,
): Promise<Tab> {
  const { title, path, prompt, layout, fileHash, isDirty } = draft
  const opened = path ? await openSessionFile(path).catch(() => null) : null
  const isAsLeft = opened !== null && hashOf(opened.bytes) === fileHash
  const follows = opened !== null && !isAsLeft && !isDirty && !prompt.edit
  const tab = addTab(follows ? opened.document : document, { id, title, prompt, layout })
  if (!path && !isDirty) tab.markUntouched()
  tab.wasLive = draft.isLive ?? false
  if (draft.stubLink) tab.linkStubs(draft.stubLink)
  if (draft.tools?.length) tab.grants.remember(draft.tools)
  if (path && (isAsLeft || follows)) tab.link(path, opened)
  else if (path) {
    tab.link(path, null, fileHash)
    await tab.followDisk()
  }
  // The draft has the secrets that the file masks.
  if (isAsLeft && !isDirty && tab.file) tab.file.saved = document
  return tab
}
