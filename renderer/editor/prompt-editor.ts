// The one live prompt. It grows with its text, and its keys follow IPython's.
import { isCompleteLine, scan } from '@shared/line-scanner'
import { cleanPaste } from '@shared/paste'
import type { Range } from '@shared/positions'
import { createEditor } from './create-editor'
import { documentsOf } from './documents'
import { type Editor, monaco } from './monaco'
import { recallWithArrows } from './prompt-history'
import { PYTHON } from './python'
import { replaceText, toMonacoRange } from './ranges'
import { IS_CHOOSING } from './typing'

const MAX_ONE_LINER_CHARS = 20_000
let prompt: Editor | null = null

/** @returns how to unmount it */
export function mountPrompt(element: HTMLElement, run: () => void): () => void {
  const options = {
    ariaLabel: 'Snippet',
    placeholder: 'Write Python for Monty…',
    wordWrap: 'on',
    padding: { top: 11, bottom: 11 },
  } as const
  const editor = createEditor(element, options, () => documentsOf()?.prompt)
  const fit = () => element.style.setProperty('height', `${editor.getContentHeight()}px`)
  editor.onDidContentSizeChange(fit)
  editor.onDidChangeModel(() => {
    fit()
    editor.focus()
  })
  editor.onDidPaste(({ range }) => tidyPaste(editor, range))
  runWithEnter(editor, run)
  recallWithArrows(editor)
  prompt = editor
  fit()
  editor.focus()
  const everything = editor.getModel()?.getFullModelRange()
  if (everything && documentsOf()?.startsWithExample) editor.setSelection(everything)
  else moveToEnd(editor)
  return () => editor.dispose()
}

export function focusPrompt(range?: Range): void {
  const model = prompt?.getModel()
  if (model && range) {
    prompt?.setSelection(toMonacoRange(model, range))
    prompt?.revealLine(range.line)
  }
  prompt?.focus()
}

/** Undo brings the old text back. */
export function setPromptText(text: string): void {
  const model = documentsOf()?.prompt
  if (model) replaceText(model, text)
  if (prompt) moveToEnd(prompt)
  focusPrompt()
}

function moveToEnd(editor: Editor): void {
  const end = editor.getModel()?.getFullModelRange().getEndPosition()
  if (end) editor.setPosition(end)
}

function runWithEnter(editor: Editor, run: () => void): void {
  const enterRuns = editor.createContextKey<boolean>('enterRuns', false)
  const update = () => {
    const [model, position] = [editor.getModel(), editor.getPosition()]
    const line = model?.getLineCount() === 1 && model.getLanguageId() === PYTHON ? model.getValue() : ''
    const before = line.slice(0, (position?.column ?? 1) - 1)
    // The editor closes brackets by itself, so Enter right inside one means that more is to come.
    const isOpening = before.length < line.length && /([([{,]|"""|''')\s*$/.test(before)
    enterRuns.set(line.length < MAX_ONE_LINER_CHARS && !isOpening && isCompleteLine(line))
  }
  editor.onDidChangeCursorPosition(update)
  editor.onDidChangeModelContent(update)
  editor.onDidChangeModel(update)

  const context = `editorTextFocus && enterRuns && !(${IS_CHOOSING})`
  const { Enter } = monaco.KeyCode
  editor.addAction({ id: 'run-line', label: 'Run Line', keybindings: [Enter], keybindingContext: context, run })
  editor.addAction({ id: 'run', label: 'Run', keybindings: [monaco.KeyMod.Shift | Enter], run })
}

function tidyPaste(editor: Editor, range: monaco.Range): void {
  const model = editor.getModel()
  if (model?.getLanguageId() !== PYTHON) return
  const pasted = model.getValueInRange(range)
  const before = model.getValue().slice(0, model.getOffsetAt(range.getStartPosition()))
  const startsSnippet = before === ''
  // Inside a string, a fence or a prompt is its content.
  if (scan(before.replace(/\n$/, '')).quote) return
  // In the middle of a snippet, indentation is probably meant.
  if (!startsSnippet && !(range.startColumn === 1 && /^\s*(>>>|```)/.test(pasted))) return
  const text = cleanPaste(pasted)
  if (text === pasted) return
  editor.pushUndoStop()
  editor.executeEdits('paste', [{ range, text }], (undone) =>
    undone.map((edit) => monaco.Selection.fromPositions(edit.range.getEndPosition())),
  )
}
