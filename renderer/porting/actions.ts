// Rewrites: one, or all. Each goes to the prompt as one undo step, to be read before it runs.
import type { Fix } from '@shared/findings'
import { cleanPaste } from '@shared/paste'
import { type Agreement, notCompared } from '@shared/porting'
import { messageOf } from '@shared/text'
import { editCell, editedCell } from '../commands/cells'
import { promptText } from '../editor/documents'
import { setPromptText, undoInPrompt } from '../editor/prompt-editor'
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
  let porting: Porting = { port: null, proof: null }
  const isWanted = () => useStore.getState().tabs[tabId]?.porting === porting
  const show = (now: Porting) => {
    porting = now
    updateTab(tabId, { porting })
  }
  show(porting)
  const port = await send('fixAll', { tabId, source, editing })
  if (!isWanted()) return
  if (!port || activeTabId().tabId !== tabId || promptText() !== typed) return updateTab(tabId, { porting: null })
  if (port.changes.length > 0) setPromptText(port.source)
  show({ port, proof: null })
  const shown = promptText()
  const proof = await askCPython(
    () => ask('proveFixAll', { tabId, source, editing }),
    (agreement) => ({ ...port, agreement, unproved: [], leftOut: [] }),
  )
  if (!isWanted()) return
  if (proof.source !== port.source) {
    // What has been typed since is not ours to replace.
    if (activeTabId().tabId !== tabId || promptText() !== shown) {
      toast("Fix all's result does not do what the original does. Undo it, and use Fix all again.")
      return updateTab(tabId, { porting: null })
    }
    // So that one Undo still brings the original back.
    if (shown !== typed) await undoInPrompt()
    setPromptText(proof.source)
  }
  show({ port: proof, proof })
}

/** A failure of CPython's own is one more reason that nothing can be told. */
export async function askCPython<T>(
  question: () => Promise<T | null>,
  instead: (agreement: Agreement) => T,
): Promise<T> {
  countCPythonJobs(1)
  try {
    return (await question()) ?? instead(notCompared('it has not run'))
  } catch (error) {
    return instead(notCompared(messageOf(error).replace(/\.$/, '')))
  } finally {
    countCPythonJobs(-1)
  }
}
