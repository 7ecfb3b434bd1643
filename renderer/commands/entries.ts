// What can be done with the prompt and with an entry of the transcript.
import { exceedsBytes, MAX_SOURCE_BYTES } from '@shared/bounds'
import { isAnswerKey } from '@shared/exercises'
import { cleanPaste } from '@shared/paste'
import type { Entry } from '@shared/transcript'
import { documentsOf, promptText } from '../editor/documents'
import { focusPrompt, keepCursor, restoreCursor, setPromptText } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { noteAttempt, revealEntry } from '../state/changes'
import { activeTab, here, toast, until, updateTab, useStore } from '../state/store'

export const TOO_LARGE = `This snippet is larger than the limit of ${MAX_SOURCE_BYTES / 1e6} MB, so it cannot run.`

export function editedEntry({ view, editing } = activeTab()): Entry | undefined {
  return editing ? view.entries.findLast(({ id }) => id === editing) : undefined
}

export function submitPrompt(skipCheck = false): void {
  const edited = editedEntry()
  const text = promptText()
  if (exceedsBytes(text, MAX_SOURCE_BYTES)) {
    toast(TOO_LARGE, 'problem')
    return
  }
  const askedAbout = documentsOf()?.question ?? null
  if (askedAbout !== activeTab().askedAbout) updateTab(here().tabId, { askedAbout })
  if (askedAbout) {
    setPromptText('')
    return
  }
  const source = (edited?.kind === 'note' ? text : cleanPaste(text)).trimEnd()
  if (!source) return
  // Cleaning drops the prose around a fence, and the output in a pasted session.
  if (source.split('\n').length < text.trim().split('\n').length) documentsOf()?.setAside(text)
  keepCursor(source)
  if (activeTab().porting) updateTab(here().tabId, { porting: null })
  if (edited) {
    const tab = here()
    void send('editEntry', { ...tab, entryId: edited.id, source, skipCheck }).then(() => grade(tab.tabId, edited.id))
    documentsOf()?.setEditing(null, { isSent: true })
    revealEntry(edited.id, 'result')
  } else {
    void runAndGrade(here().tabId, source, skipCheck)
    setPromptText('')
    revealEntry('end')
  }
}

async function runAndGrade(tabId: string, source: string, skipCheck: boolean): Promise<void> {
  const { entries } = activeTab().view
  // An answer may need what the lesson defines.
  if (entries.some(isAnswerKey) && entries.every(({ phase }) => phase === 'recorded'))
    await send('replayAbove', { tabId, entryId: null })
  void send('run', { tabId, source, skipCheck })
  await grade(tabId, null)
}

/** Only what the learner submits is graded, so Run All solves nothing and scolds nobody. */
async function grade(tabId: string, entryId: string | null): Promise<void> {
  if (!useStore.getState().tabs[tabId]?.view.entries.some(isAnswerKey)) return
  for (const each of (await send('grade', { tabId, entryId })) ?? []) noteAttempt(tabId, each.title, { grade: each })
}

/** Below what is being typed. An example that has not been touched makes way. */
export function addToPrompt(code: string): void {
  const typed = documentsOf()?.showsExample ? '' : promptText().trimEnd()
  setPromptText(typed ? `${typed}\n\n${code}` : code)
}

export function editEntry(entryId: string): void {
  updateTab(here().tabId, { porting: null })
  documentsOf()?.setEditing(entryId)
  if (editedEntry()?.kind === 'snippet') void send('replayAbove', { ...here(), entryId })
  const { reveal } = useStore.getState()
  restoreCursor(reveal?.entryId === entryId && typeof reveal.part === 'number' ? reveal.part : undefined)
}

export function cancelEdit(): void {
  updateTab(here().tabId, { porting: null })
  const edited = editedEntry()
  if (edited && promptText() !== edited.source) toast('The edit was set aside. Up brings it back.')
  documentsOf()?.setEditing(null)
  if (edited?.source === '') void send('deleteEntry', { ...here(), entryId: edited.id })
  focusPrompt()
}

/** @param afterId null for the end */
export async function insertEntry(kind: 'snippet' | 'note', afterId: string | null): Promise<void> {
  const entryId = await send('insertEntry', { ...here(), kind, afterId })
  if (!entryId) return
  // An answer can overtake the event that adds the entry.
  await until(() => activeTab().view.entries.some(({ id }) => id === entryId))
  editEntry(entryId)
  revealEntry(entryId)
}

export async function moveEntry(entryId: string, by: 1 | -1): Promise<void> {
  await send('moveEntry', { ...here(), entryId, by })
  revealEntry(entryId)
}

/** @param entryId null for the whole session */
export async function copyMarkdown(entryId: string | null): Promise<void> {
  await send('copyMarkdown', { ...here(), entryId })
  toast('Copied as Markdown')
}

export function act(method: 'rewind' | 'branch' | 'deleteEntry' | 'runAnyway', entryId: string): void {
  void send(method, { ...here(), entryId })
  focusPrompt()
}
