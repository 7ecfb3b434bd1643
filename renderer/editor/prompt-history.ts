// Up at the top of the prompt and Down at its bottom step through earlier snippets, and text that was set aside.
// One typed line narrows them to those that start with it, if any do.

import { activeTab } from '../state/store'
import { documentsOf } from './documents'
import { type Editor, monaco } from './monaco'
import { replaceText } from './ranges'

export function recallWithArrows(editor: Editor): void {
  /** What was in the prompt comes last, so that Down leads back to it. */
  let browsing: { texts: string[]; at: number } | null = null

  const step = (by: -1 | 1) => {
    const model = editor.getModel()
    if (!model || activeTab().editing) return
    // Back at what was typed, the list is made again, since snippets may have been run meanwhile.
    if (browsing?.texts[browsing.at] !== model.getValue() || browsing.at === browsing.texts.length - 1) {
      const [typed, history] = [model.getValue(), documentsOf()?.history ?? []]
      const alike = history.filter((text) => text.startsWith(typed) && text !== typed)
      const texts = [...(alike.length > 0 && model.getLineCount() === 1 ? alike : history), typed]
      browsing = { texts, at: texts.length - 1 }
    }
    const text = browsing.texts[browsing.at + by]
    if (text === undefined) return
    // What was typed must outlive a quit while an earlier snippet is shown.
    if (browsing.at === browsing.texts.length - 1) documentsOf()?.setAside(model.getValue())
    browsing.at += by
    replaceText(model, text)
    const lineNumber = by < 0 ? 1 : model.getLineCount()
    editor.setPosition({ lineNumber, column: model.getLineMaxColumn(lineNumber) })
  }

  const atTop = editor.createContextKey<boolean>('atTop', true)
  const atBottom = editor.createContextKey<boolean>('atBottom', true)
  const update = () => {
    const [end, cursor] = [editor.getModel()?.getFullModelRange().getEndPosition(), editor.getPosition()]
    if (!end || !cursor) return
    // By pixels, because a long line wraps.
    const topOf = ({ lineNumber, column }: monaco.IPosition) => editor.getTopForPosition(lineNumber, column)
    atTop.set(topOf(cursor) === topOf({ lineNumber: 1, column: 1 }))
    atBottom.set(topOf(cursor) === topOf(end))
  }
  editor.onDidChangeCursorPosition(update)
  editor.onDidChangeModel(() => {
    browsing = null
    update()
  })

  const free =
    'editorTextFocus && !suggestWidgetVisible && !(parameterHintsVisible && parameterHintsMultipleSignatures)'
  const { UpArrow, DownArrow } = monaco.KeyCode
  editor.addAction({
    id: 'earlier',
    label: 'Earlier Snippet',
    keybindings: [UpArrow],
    keybindingContext: `${free} && atTop`,
    run: () => step(-1),
  })
  editor.addAction({
    id: 'later',
    label: 'Later Snippet',
    keybindings: [DownArrow],
    keybindingContext: `${free} && atBottom`,
    run: () => step(1),
  })
}
