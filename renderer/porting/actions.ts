// Rewrites: one, or all. Each goes to the prompt as one undo step, to be read before it runs.
import type { Params } from '@shared/contract'
import type { Fix } from '@shared/findings'
import { cleanPaste } from '@shared/paste'
import type { Agreement } from '@shared/porting'
import { NOTHING_RECORDED } from '@shared/results'
import { messageOf } from '@shared/text'
import { editCell, editedCell } from '../commands/cells'
import { promptText } from '../editor/documents'
import { setPromptText } from '../editor/prompt-editor'
import { ask, send } from '../state/bridge'
import { activeTab, activeTabId, countCPythonJobs, type Porting, toast, updateTab, useStore } from '../state/store'

/** @param cellId the cell that it is for, if it is not for the prompt's text */
export function applyFix({ source, caveat }: Fix, cellId?: string): void {
  if (cellId) editCell(cellId)
  setPromptText(source)
  if (caveat) toast(`The meaning may change. ${caveat.replaceAll('`', '')}`, 'remark')
}

export async function fixAll(cellId?: string): Promise<void> {
  if (cellId) editCell(cellId)
  const { tabId } = activeTabId()
  const { editing } = activeTab()
  const typed = promptText()
  const source = editedCell()?.kind === 'note' ? '' : cleanPaste(typed).trimEnd()
  if (!source) return toast('Write a snippet in the prompt, or choose Fix all on a cell.')
  let porting: Porting = { port: null, agreement: null }
  const isWanted = () => useStore.getState().tabs[tabId]?.porting === porting
  const show = (now: Porting) => {
    porting = now
    updateTab(tabId, { porting })
  }
  show(porting)
  // So that the snippets above have run, if the file has only just been opened.
  if (editing) await send('replayAbove', { tabId, cellId: editing })
  const port = await send('fixAll', { tabId, source, editing })
  if (!isWanted()) return
  if (!port || activeTabId().tabId !== tabId || promptText() !== typed) return updateTab(tabId, { porting: null })
  if (port.changes.length > 0) setPromptText(port.source)
  show({ port, agreement: null })
  const agreement = await askCPython('compareDraft', { tabId, source: port.source, editing, original: port.original })
  if (isWanted()) show({ port, agreement })
}

/** A failure of CPython's own is one more reason that nothing can be told. */
export async function askCPython<M extends 'compareDraft' | 'compareCell'>(
  method: M,
  params: Params<M>,
): Promise<Agreement> {
  const notCompared = (reason: string): Agreement => ({
    status: 'unknown',
    reason: reason.replace(/\.$/, ''),
    label: 'CPython',
    monty: NOTHING_RECORDED,
    cpython: NOTHING_RECORDED,
  })
  countCPythonJobs(1)
  try {
    const agreement: Agreement | null = await ask(method, params)
    return agreement ?? notCompared('it has not run')
  } catch (error) {
    return notCompared(messageOf(error))
  } finally {
    countCPythonJobs(-1)
  }
}
