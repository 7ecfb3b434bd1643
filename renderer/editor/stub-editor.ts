import type { Position, Range } from '@shared/positions'
import type { StubFile } from '@shared/stubs'
import { flushSync } from 'react-dom'
import { send } from '../state/bridge'
import { setLayout } from '../state/changes'
import { activeTab, activeTabId } from '../state/store'
import { createEditor, hasFocus, lastFocused } from './create-editor'
import { documentsOf } from './documents'
import type { Editor } from './monaco'
import { cursorOf, replaceText, toMonacoRange } from './ranges'
import { showStubLenses } from './stub-lenses'

let stubs: Editor | null = null

/** @returns how to unmount it */
export function mountStubs(element: HTMLElement): () => void {
  const options = {
    ariaLabel: 'Host stubs',
    placeholder: 'def get_weather(city: str) -> float: ...',
    padding: { top: 12, bottom: 12 },
  }
  const editor = createEditor(element, options, () => documentsOf()?.stubs.get(shownModule()))
  showStubLenses(editor, keepLastValue)
  stubs = editor
  return () => {
    editor.dispose()
    stubs = null
  }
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
  return hasFocus(stubs)
}

export function focusStubs(place?: { module: string | null; line: number } & Partial<Range>): void {
  // A hidden editor cannot take the focus.
  flushSync(() => setLayout({ hostTab: 'stubs', ...(place && { stubModule: place.module }) }))
  const model = stubs?.getModel()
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
