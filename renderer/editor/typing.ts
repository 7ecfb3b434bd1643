// What typing does in both editors, beyond Monaco's own rules.
import { scan } from '@shared/line-scanner'
import { type Editor, monaco } from './monaco'
import { PYTHON } from './python'

const { Enter, UpArrow, DownArrow, Space } = monaco.KeyCode
const OPENERS: Record<string, RegExp> = {
  else: /^(if|elif|for|while|except|async for)\b/,
  elif: /^(if|elif)\b/,
  except: /^(try|except)\b/,
  finally: /^(try|except|else)\b/,
}

/** True while Enter would take a suggestion. */
export const IS_CHOOSING = 'suggestWidgetVisible && isChoosing'

/** Tab takes a suggestion. Enter does only after the user has asked for the list or moved in it, since it also runs. */
export function acceptOnlyWhatIsChosen(editor: Editor): void {
  const isChoosing = editor.createContextKey<boolean>('isChoosing', false)
  editor.onKeyDown(({ keyCode, ctrlKey }) => {
    if (keyCode !== Enter)
      isChoosing.set(keyCode === UpArrow || keyCode === DownArrow || (keyCode === Space && ctrlKey))
  })
  editor.addAction({
    id: 'accept-chosen',
    label: 'Accept the Suggestion',
    keybindings: [Enter],
    keybindingContext: IS_CHOOSING,
    run: () => editor.trigger('keyboard', 'acceptSelectedSuggestion', null),
  })
}

/** Enter inside brackets puts the closing one on a line of its own. Typing that bracket then takes it, and adds no second. */
export function typeOverClosingBrackets(editor: Editor): void {
  const takeNext = (bracket: string) => {
    const [model, position] = [editor.getModel(), editor.getPosition()]
    const { before: typed, after } = textAround(editor)
    if (!model || !position || !typed.endsWith(bracket) || !after.trimStart().startsWith(bracket)) return
    const before = typed.slice(0, -1)
    const owed = (source: string) => scan(source).closers.length
    const isCode = owed(typed) < owed(before)
    if (!isCode || owed(before + after) > 0) return
    const end = model.getPositionAt(typed.length + after.indexOf(bracket) + 1)
    editor.executeEdits('bracket', [{ range: monaco.Range.fromPositions(position, end), text: '' }])
  }
  editor.onDidChangeModelContent(({ changes: [change, another], isUndoing, isRedoing }) => {
    const isTyped = change && !another && !isUndoing && !isRedoing
    if (isTyped && /^ *[)\]}]$/.test(change.text)) queueMicrotask(() => takeNext(change.text.trim()))
  })
}

/** Whether the cursor is inside a bracket that the editor has closed, and the user has not. */
export function owesABracket(editor: Editor): boolean {
  const [model, position] = [editor.getModel(), editor.getPosition()]
  const marks = (position && model?.getLineDecorations(position.lineNumber)) ?? []
  const closers = marks.filter(({ options }) => options.inlineClassName === 'auto-closed-character')
  // A new line would break a string in single quotes.
  return closers.length > 0 && !/^["']/.test(textAround(editor).after)
}

function textAround(editor: Editor): { before: string; after: string } {
  const [text, position] = [editor.getValue(), editor.getPosition()]
  const offset = position ? editor.getModel()?.getOffsetAt(position) : 0
  return { before: text.slice(0, offset), after: text.slice(offset) }
}

/** Only a string that may go on over several lines counts. */
export function isInString(editor: Editor): boolean {
  return scan(textAround(editor).before).quote !== ''
}

/** Monaco's rules for Enter see only the line, and would take a colon in a string for the start of a block. */
export function keepIndentInStrings(editor: Editor): void {
  const inString = editor.createContextKey<boolean>('inString', false)
  const isPython = () => editor.getModel()?.getLanguageId() === PYTHON
  editor.onKeyDown(({ keyCode }) => keyCode === Enter && inString.set(isPython() && isInString(editor)))
  editor.addAction({
    id: 'break-string',
    label: 'Start a New Line in the String',
    keybindings: [Enter],
    keybindingContext: `editorTextFocus && inString && !(${IS_CHOOSING})`,
    run() {
      const { before } = textAround(editor)
      const margin = /^ */.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0]
      // Monaco applies its rules only to text that comes from the keyboard.
      editor.trigger('string', 'type', { text: `\n${margin}` })
    },
  })
}

/** The colon of `else:` and its kin moves the line out to the block that it continues. */
export function outdentClauses(editor: Editor): void {
  const outdent = () => {
    const [model, position] = [editor.getModel(), editor.getPosition()]
    if (!model || !position) return
    const { lineNumber } = position
    const [, margin = '', clause = ''] =
      /^( +)(else|elif|except|finally)\b.*:$/.exec(model.getLineContent(lineNumber)) ?? []
    if (!clause || isInString(editor)) return
    let deepest = margin.length
    for (let above = lineNumber - 1; above >= 1; above--) {
      const text = model.getLineContent(above)
      const depth = text.search(/\S/)
      if (depth < 0 || depth > deepest || text[depth] === '#') continue
      if (OPENERS[clause]?.test(text.slice(depth))) {
        editor.executeEdits('outdent', [
          { range: new monaco.Range(lineNumber, 1, lineNumber, 1 + margin.length - depth), text: '' },
        ])
        return
      }
      deepest = depth - 1
    }
  }
  editor.onDidChangeModelContent(({ changes, isUndoing, isRedoing }) => {
    if (changes[0]?.text === ':' && !isUndoing && !isRedoing) queueMicrotask(outdent)
  })
}
