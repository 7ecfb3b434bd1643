// What can be done with the prompt and with a cell of the transcript.
import { exceedsBytes, MAX_SOURCE_BYTES } from '@shared/bounds'
import { isAnswerKey, isExercise } from '@shared/exercises'
import { cleanPaste } from '@shared/paste'
import type { CellView } from '@shared/transcript'
import { HOW_TO_CHART, mayHoldData } from '@shared/values/charts/data'
import { documentsOf, promptText } from '../editor/documents'
import { finishHandover, startHandover } from '../editor/handover'
import { focusPrompt, keepCursor, restoreCursor, setPromptText } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTab, activeTabId, toast, until, updateTab, useStore } from '../state/store'

export const TOO_LARGE = `This snippet is larger than the limit of ${MAX_SOURCE_BYTES / 1e6} MB, so it cannot run.`

export function editedCell({ view, editing } = activeTab()): CellView | undefined {
  return editing ? view.cells.findLast(({ id }) => id === editing) : undefined
}

export function submitPrompt(skipCheck = false): void {
  finishHandover()
  const edited = editedCell()
  const text = promptText()
  if (exceedsBytes(text, MAX_SOURCE_BYTES)) {
    toast(TOO_LARGE, 'problem')
    return
  }
  const askedAbout = documentsOf()?.question ?? null
  if (askedAbout !== activeTab().askedAbout) updateTab(activeTabId().tabId, { askedAbout })
  if (askedAbout) {
    setPromptText('')
    return
  }
  const source = (edited?.kind === 'note' ? text : cleanPaste(text)).trimEnd()
  if (!source) return
  // Cleaning drops the prose around a fence, and the output in a pasted session.
  if (source.split('\n').length < text.trim().split('\n').length) documentsOf()?.setAside(text)
  keepCursor(source)
  if (activeTab().porting) updateTab(activeTabId().tabId, { porting: null })
  if (edited) {
    void send('editCell', { ...activeTabId(), cellId: edited.id, source, skipCheck })
    documentsOf()?.setEditing(null, { isSent: true })
    revealCell(edited.id, 'result')
  } else {
    void run(activeTabId().tabId, source, skipCheck)
    documentsOf()?.noteRun(source)
    startHandover()
    revealCell('end')
  }
}

async function run(tabId: string, source: string, skipCheck: boolean): Promise<void> {
  const { cells } = activeTab().view
  // An answer may need what the lesson defines.
  if (cells.some(isAnswerKey) && cells.every(({ phase }) => phase === 'recorded'))
    await send('replayAbove', { tabId, cellId: null })
  void send('run', { tabId, source, skipCheck })
}

/** Below what is being typed. An example that has not been touched makes way. */
export function addToPrompt(code: string): void {
  const typed = documentsOf()?.showsExample ? '' : promptText().trimEnd()
  setPromptText(typed ? `${typed}\n\n${code}` : code)
}

function hasChangedEdit(): boolean {
  const edited = editedCell()
  return edited !== undefined && promptText() !== edited.source
}

export function editCell(cellId: string): void {
  updateTab(activeTabId().tabId, { porting: null })
  if (hasChangedEdit()) toast('The other edit was set aside. Up brings it back, after this one.')
  documentsOf()?.setEditing(cellId)
  const cell = editedCell()
  // A learner should see the lesson's variables in the Context panel.
  if (cell?.phase === 'recorded' && isExercise(cell) && !activeTab().view.isBusy)
    void send('replayAbove', { ...activeTabId(), cellId })
  const { reveal } = useStore.getState()
  restoreCursor(reveal?.cellId === cellId && typeof reveal.part === 'number' ? reveal.part : undefined)
}

export function cancelEdit(): void {
  updateTab(activeTabId().tabId, { porting: null })
  const edited = editedCell()
  if (hasChangedEdit()) toast('The edit was set aside. Up brings it back.')
  documentsOf()?.setEditing(null)
  if (edited?.source === '') void send('deleteCell', { ...activeTabId(), cellId: edited.id })
  focusPrompt()
}

/** @param afterId null for the end */
export async function insertCell(kind: 'snippet' | 'note', afterId: string | null): Promise<void> {
  const cellId = await send('insertCell', { ...activeTabId(), kind, afterId })
  if (!cellId) return
  // An answer can overtake the event that adds the cell.
  await until(() => activeTab().view.cells.some(({ id }) => id === cellId))
  editCell(cellId)
  revealCell(cellId)
}

export async function moveCell(cellId: string, by: 1 | -1): Promise<void> {
  await send('moveCell', { ...activeTabId(), cellId, by })
  revealCell(cellId)
}

export function chartLastValue(): void {
  const last = activeTab().view.cells.findLast(({ result, recorded }) => (result ?? recorded)?.value)
  if (!last || !mayHoldData((last.result ?? last.recorded)?.value ?? '')) {
    toast(HOW_TO_CHART, 'remark')
    return
  }
  if (!last.chart) void send('setChart', { ...activeTabId(), cellId: last.id, chart: {} })
  revealCell(last.id, 'result')
}

/** @param cellId null for the whole session */
export async function copyMarkdown(cellId: string | null): Promise<void> {
  const masked = await send('copyMarkdown', { ...activeTabId(), cellId })
  toast(masked ? `Copied as Markdown. ${masked}` : 'Copied as Markdown')
}

export function act(method: 'rewind' | 'branch' | 'deleteCell' | 'runAnyway', cellId: string): void {
  void send(method, { ...activeTabId(), cellId })
  focusPrompt()
}
