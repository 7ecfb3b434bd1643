// Opens, moves and closes a tab's debugger. The steps stay in the engine.
import type { Params } from '@shared/contract'
import type { Frame } from '@shared/results'
import type { Move } from '@shared/steps'
import { messageOf } from '@shared/text'
import { focusPrompt } from '../editor/prompt-editor'
import { ask, askQuietly } from '../state/bridge'
import { revealCell, setLayout } from '../state/changes'
import { activeTabId, type Debugging, toast, updateTab, useStore } from '../state/store'

const NO_SUCH_STEP: Partial<Record<Move['kind'], string>> = {
  line: 'The run never stops at that line.',
  change: 'It has not changed before this step.',
}

let openings = 0
/** Each move starts where the one before has ended. */
let moving = Promise.resolve()

const debuggingIn = (tabId: string) => useStore.getState().tabs[tabId]?.debugging ?? null

function update(tabId: string, id: number, change: Partial<Debugging>): void {
  const debugging = debuggingIn(tabId)
  if (debugging?.id === id) updateTab(tabId, { debugging: { ...debugging, ...change } })
}

/** @param frame of the traceback, to look at first: the nth at its line, from the innermost */
export async function debug(
  target: Params<'debug'>['target'],
  frame?: Frame & { nth: number },
  tabId = activeTabId().tabId,
): Promise<void> {
  const id = ++openings
  const isAtPause = target === 'paused'
  updateTab(tabId, { debugging: { id, isAtPause, isShown: !isAtPause, run: null, view: null, problem: null } })
  if (!isAtPause) setLayout({ isPromptFull: false })
  // The transcript is about to shrink.
  if (typeof target === 'object' && 'cellId' in target) revealCell(target.cellId)
  try {
    const run = await ask('debug', { tabId, target })
    const from = { step: run?.opensAt ?? 0, frame: null }
    const first = run && (await ask('moveStep', { tabId, from, move: { kind: 'to', step: from.step } }))
    update(tabId, id, { run, view: first })
    const wanted = first?.stack.filter(
      ({ snippet, line }) => line === frame?.line && run?.snippets[snippet]?.cellId === frame.cellId,
    )[frame?.nth ?? 0]
    if (wanted) move({ kind: 'frame', frame: wanted.id })
  } catch (error) {
    update(tabId, id, { problem: messageOf(error) })
  }
}

/** Shows the steps that led to the paused call. */
export async function showPause(): Promise<void> {
  const { tabId } = activeTabId()
  if (!debuggingIn(tabId)?.isAtPause) await debug('paused')
  update(tabId, debuggingIn(tabId)?.id ?? 0, { isShown: true })
}

export function move(wanted: Move): void {
  const { tabId } = activeTabId()
  moving = moving.then(async () => {
    const { id = 0, view: from } = debuggingIn(tabId) ?? {}
    if (!from) return
    const view = await askQuietly('moveStep', { tabId, from: { step: from.step, frame: from.frame }, move: wanted })
    const why = NO_SUCH_STEP[wanted.kind]
    const shows = wanted.kind !== 'frame' && wanted.kind !== 'to'
    if (view) update(tabId, id, shows ? { view, isShown: true } : { view })
    else if (why) toast(why, 'remark')
  })
}

/** After a click, so that the arrow keys step. */
export function focusSlider(): void {
  document.querySelector<HTMLElement>('.debugger [type="range"]')?.focus()
}

export function closeDebugger(): void {
  const { tabId } = activeTabId()
  const debugging = debuggingIn(tabId)
  if (debugging?.isAtPause) {
    update(tabId, debugging.id, { isShown: false })
    move({ kind: 'to', step: debugging.run?.opensAt ?? 0 })
  } else forget(tabId)
  focusPrompt()
}

function forget(tabId: string): void {
  updateTab(tabId, { debugging: null })
  void askQuietly('closeDebugger', { tabId })
}

/** A paused call is recorded at once, for the Context panel. Any other run makes the steps out of date. */
export function followRuns(): void {
  useStore.subscribe(({ tabs }, before) => {
    for (const [tabId, { view, debugging }] of Object.entries(tabs)) {
      const old = before.tabs[tabId]?.view
      if (view === old) continue
      const hasRun = view.cells !== old?.cells && view.contextRevision !== old?.contextRevision
      const isGone = Object.values(debugging?.run?.snippets ?? {}).some(
        ({ cellId }) => cellId !== null && !view.cells.some(({ id }) => id === cellId),
      )
      if (view.paused && view.paused.call.number !== old?.paused?.call.number) void debug('paused', undefined, tabId)
      else if (debugging && (debugging.isAtPause ? !view.paused : hasRun || isGone || (view.isBusy && !old?.isBusy)))
        forget(tabId)
    }
  })
}
