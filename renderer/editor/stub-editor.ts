import type { Position, Range } from '@shared/positions'
import type { StubFile } from '@shared/stubs'
import { flushSync } from 'react-dom'
import { send } from '../state/bridge'
import { setLayout } from '../state/changes'
import { activeTab, activeTabId } from '../state/store'
import { createEditor, lastFocused } from './create-editor'
import { documentsOf } from './documents'
import type { Editor } from './monaco'
import { cursorOf, replaceText, toMonacoRange } from './ranges'
import { showStubLenses } from './stub-lenses'

const MAX_WAIT_MS = 300

let stubs: Editor | null = null
let container: HTMLElement | null = null

/** The editor is made once the prompt is ready, or sooner if it is wanted. @returns how to unmount it */
export function mountStubs(element: HTMLElement): () => void {
  container = element
  const waiting = requestIdleCallback(stubEditor, { timeout: MAX_WAIT_MS })
  return () => {
    cancelIdleCallback(waiting)
    stubs?.dispose()
    stubs = null
    container = null
  }
}

function stubEditor(): Editor | null {
  if (stubs || !container) return stubs
  const options = {
    ariaLabel: 'Host stubs',
    placeholder: 'def get_weather(city: str) -> float: ...',
    padding: { top: 12, bottom: 12 },
  }
  stubs = createEditor(container, options, () => documentsOf()?.stubs.get(shownModule()))
  showStubLenses(stubs, keepLastValue)
  return stubs
}

/** null for the global stubs. */
export function shownModule(): string | null {
  const { layout, modules } = activeTab()
  return modules.find((module) => module === layout.stubModule) ?? null
}

export function stubsCursor(): Position {
  return cursorOf(stubs)
}

/** A menu or the palette takes the focus away from the editor that its command is meant for. */
export function stubsWereFocusedLast(): boolean {
  return stubs !== null && lastFocused() === stubs
}

export function stubsHaveFocus(): boolean {
  return stubs?.hasWidgetFocus() ?? false
}

export function focusStubs(place?: { module: string | null; line: number } & Partial<Range>): void {
  // A hidden editor cannot take the focus.
  flushSync(() => setLayout({ hostTab: 'stubs', ...(place && { stubModule: place.module }) }))
  const model = stubEditor()?.getModel()
  if (place && model) {
    const { line, column = 1, endLine = line, endColumn = Infinity } = place
    const range = toMonacoRange(model, { line, column, endLine, endColumn })
    stubs?.setSelection(range)
    stubs?.revealRangeInCenterIfOutsideViewport(range)
  }
  stubs?.focus()
}

export function stubText(module: string | null): string {
  return documentsOf()?.stubs.get(module)?.getValue() ?? ''
}

/** Undo brings the old text back. */
export function setStubText({ module, source }: StubFile): void {
  const model = documentsOf()?.stubs.get(module)
  if (model) replaceText(model, source)
  setLayout({ hostTab: 'stubs', stubModule: module })
}

export async function keepLastValue(name: string): Promise<void> {
  const file = await send('keepLastValue', { ...activeTabId(), name })
  if (file) setStubText(file)
}
