// The debugger's source: the snippet of the frame that is being looked at, with its line marked, and values at the ends
// of the lines that have run.

import type { Direction, LineValue } from '@shared/steps'
import { clip } from '@shared/text'
import { activeTab, useStore } from '../state/store'
import { createEditor } from './create-editor'
import { type Model, monaco } from './monaco'
import { PYTHON } from './python'

const MAX_VALUE_CHARS = 80

function placeNow() {
  const { run, view } = activeTab().debugging ?? {}
  const frame = view?.stack.find(({ id }) => id === view.frame)
  return (
    frame && {
      ...frame,
      source: run?.snippets[frame.snippet]?.source ?? '',
      isError: view?.kind === 'error',
      values: view?.lineValues,
    }
  )
}

/** @param goTo called for a click on a line; backwards with Shift @returns how to unmount it */
export function mountSteppedSource(
  element: HTMLElement,
  goTo: (snippet: number, line: number, direction: Direction, isOnItsValue: boolean) => void,
): () => void {
  const models = new Map<string, Model>()
  const options = {
    ariaLabel: 'Source at this step',
    readOnly: true,
    tabFocusMode: true,
    lineNumbers: 'on',
    lineNumbersMinChars: 4,
    selectOnLineNumbers: false,
    // Values come and go, and must not move the lines below them.
    wordWrap: 'off',
    matchBrackets: 'never',
    padding: { top: 8, bottom: 8 },
  } as const
  const editor = createEditor(element, options, () => {
    const source = placeNow()?.source ?? ''
    if (!models.has(source)) models.set(source, monaco.editor.createModel(source, PYTHON))
    return models.get(source)
  })
  const mark = editor.createDecorationsCollection()
  const valueMarks = editor.createDecorationsCollection()
  const showLine = () => {
    const { line = 0, isError, values = [] } = placeNow() ?? {}
    const className = isError ? 'step-line error' : 'step-line'
    mark.set(line > 0 ? [{ range: new monaco.Range(line, 1, line, 1), options: { isWholeLine: true, className } }] : [])
    valueMarks.set(values.map(decorationOf))
    const lineCount = editor.getModel()?.getLineCount() ?? 1
    editor.revealLineInCenterIfOutsideViewport(line || lineCount, monaco.editor.ScrollType.Immediate)
  }
  // By the time that the button is let go, the editor has captured the pointer and is the target itself.
  let isOnAValue = false
  editor.onMouseDown(({ target }) => {
    isOnAValue = Boolean(target.element?.closest('.line-value'))
  })
  editor.onMouseUp(({ target: { position }, event }) => {
    const place = placeNow()
    if (!position || !place || !event.leftButton || !(event.shiftKey || editor.getSelection()?.isEmpty())) return
    editor.setPosition(position)
    goTo(place.snippet, position.lineNumber, event.shiftKey ? -1 : 1, isOnAValue)
  })
  editor.onDidLayoutChange(showLine)
  showLine()
  const unsubscribe = useStore.subscribe((state, before) => {
    if (activeTab(state).debugging?.view !== before.tabs[before.activeId]?.debugging?.view) showLine()
  })
  return () => {
    unsubscribe()
    editor.dispose()
    for (const model of models.values()) model.dispose()
  }
}

function decorationOf({ line, text, age }: LineValue): monaco.editor.IModelDeltaDecoration {
  const after = {
    content: `   ${clip(text.replace(/\s+/g, ' '), MAX_VALUE_CHARS)}`,
    inlineClassName: `line-value ${age}`,
    cursorStops: monaco.editor.InjectedTextCursorStops.None,
  }
  // Monaco brings a column past the end back to it.
  return {
    range: new monaco.Range(line, Number.MAX_SAFE_INTEGER, line, Number.MAX_SAFE_INTEGER),
    options: { showIfCollapsed: true, after },
  }
}
