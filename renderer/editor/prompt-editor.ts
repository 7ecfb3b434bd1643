// The one live prompt. It grows with its text, and its keys follow IPython's.
import { endsBlock, isCompleteLine, scan } from '@shared/line-scanner'
import { MAGICS_NOTE, withoutMagics } from '@shared/magics'
import { cleanPaste } from '@shared/paste'
import type { Position, Range } from '@shared/positions'
import { activeTab, toast } from '../state/store'
import { createEditor, hasFocus } from './create-editor'
import { documentsOf } from './documents'
import { type Editor, monaco } from './monaco'
import { recallWithArrows } from './prompt-history'
import { PYTHON } from './python'
import { cursorOf, replaceText, toMonacoRange } from './ranges'
import { IS_CHOOSING, isInString, owesABracket } from './typing'

/** A longer text is not read at every key to see whether Enter should run it. */
const MAX_TYPED_CHARS = 20_000
const MAX_KEPT_CURSORS = 20
/** Where the cursor was in each text that has lately been run, for when that is edited. */
const cursors = new Map<string, monaco.IPosition>()
let prompt: Editor | null = null

/** @returns how to unmount it */
export function mountPrompt(element: HTMLElement, run: () => void): () => void {
  const options = {
    ariaLabel: 'Snippet',
    placeholder: 'Write Python for Monty…',
    wordWrap: 'on',
    padding: { top: 11, bottom: 11 },
    lineNumbersMinChars: 4,
  } as const
  const editor = createEditor(element, options, () => documentsOf()?.prompt)
  const fit = () => {
    const model = editor.getModel()
    editor.updateOptions({ lineNumbers: model?.getLanguageId() === PYTHON && model.getLineCount() > 1 ? 'on' : 'off' })
    element.style.setProperty('--text-height', `${editor.getContentHeight()}px`)
  }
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
  moveToEnd(editor)
  return () => editor.dispose()
}

/** Whether Find is meant for the prompt, and not for the transcript. */
export function isInLongPrompt(): boolean {
  return hasFocus(prompt) && (prompt?.getModel()?.getLineCount() ?? 0) > 1
}

export function promptCursor(): Position {
  return cursorOf(prompt)
}

export function keepCursor(source: string): void {
  const position = prompt?.getPosition()
  cursors.delete(source)
  if (position) cursors.set(source, position)
  for (const old of [...cursors.keys()].slice(0, -MAX_KEPT_CURSORS)) cursors.delete(old)
}

/** Puts the cursor on this line, or else where it was when the prompt's text was run, or else at the end. */
export function restoreCursor(line?: number): void {
  const model = prompt?.getModel()
  if (!prompt || !model) return
  const kept = cursors.get(model.getValue())
  const marked = line &&
    line !== kept?.lineNumber &&
    line <= model.getLineCount() && { lineNumber: line, column: model.getLineMaxColumn(line) }
  const position = marked || kept || model.getFullModelRange().getEndPosition()
  prompt.setPosition(position)
  // The editor has only now been given its height.
  prompt.layout()
  prompt.revealPositionInCenterIfOutsideViewport(position, monaco.editor.ScrollType.Immediate)
  prompt.focus()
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

export async function undoInPrompt(): Promise<void> {
  await documentsOf()?.prompt.undo()
}

function moveToEnd(editor: Editor): void {
  const end = editor.getModel()?.getFullModelRange().getEndPosition()
  if (!end) return
  editor.setPosition(end)
  editor.revealPosition(end, monaco.editor.ScrollType.Immediate)
}

function runWithEnter(editor: Editor, run: () => void): void {
  const enterRuns = editor.createContextKey<boolean>('enterRuns', false)
  const update = () => {
    const [model, position] = [editor.getModel(), editor.getPosition()]
    const text = model?.getLanguageId() === PYTHON && model.getValueLength() < MAX_TYPED_CHARS ? model.getValue() : ''
    const before = text.slice(0, position ? model?.getOffsetAt(position) : 0)
    const isOpening = owesABracket(editor) || (before.length < text.length && /[([{,]\s*$/.test(before))
    const { editing, layout } = activeTab()
    const isBlockOver = before === text && !editing && endsBlock(text)
    enterRuns.set(!layout.isPromptFull && (isBlockOver || (!isOpening && isCompleteLine(text) && !isInString(editor))))
  }
  editor.onKeyDown(({ keyCode }) => keyCode === monaco.KeyCode.Enter && update())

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
  const cleaned = cleanPaste(pasted)
  const text = withoutMagics(cleaned)
  if (text === pasted) return
  if (text !== cleaned) toast(MAGICS_NOTE)
  editor.pushUndoStop()
  editor.executeEdits('paste', [{ range, text }], (undone) =>
    undone.map((edit) => monaco.Selection.fromPositions(edit.range.getEndPosition())),
  )
}
