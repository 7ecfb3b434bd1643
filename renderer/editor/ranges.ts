// The engine counts columns in code points, Monaco in UTF-16 units.
import type { Finding } from '@shared/findings'
import { type Position, type Range, utf16Column } from '@shared/positions'
import { type Editor, type Model, monaco } from './monaco'

const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
}

export function toMonacoRange(model: Model, { line, column, endLine, endColumn }: Range): monaco.Range {
  const units = (row: number, points: number) =>
    row >= 1 && row <= model.getLineCount() ? utf16Column(model.getLineContent(row), points) : points
  return model.validateRange(new monaco.Range(line, units(line, column), endLine, units(endLine, endColumn)))
}

export function cursorOf(editor: Editor | null): Position {
  const { lineNumber: line = 1, column = 1 } = editor?.getPosition() ?? {}
  return {
    line,
    column:
      [
        ...(editor
          ?.getModel()
          ?.getLineContent(line)
          .slice(0, column - 1) ?? ''),
      ].length + 1,
  }
}

export function setMarkers(model: Model, findings: Finding[]): void {
  const markers = findings.map((found) => ({
    ...toMonacoRange(model, found),
    message: found.message,
    code: found.code,
    source: found.source === 'checker' ? 'ty' : found.source,
    severity: SEVERITIES[found.falseAlarm ? 'warning' : found.severity],
  }))
  monaco.editor.setModelMarkers(model, 'playground', markers)
}

/** Replaces the text as one step that Undo takes back, touching only the part that differs. */
export function replaceText(model: Model, text: string): void {
  const old = model.getValue()
  const shorter = Math.min(old.length, text.length)
  let [start, fromEnd] = [0, 0]
  while (start < shorter && old[start] === text[start]) start++
  while (fromEnd < shorter - start && old.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++
  // Never between the halves of one character.
  if (/[\uD800-\uDBFF]/.test(old.charAt(start - 1))) start--
  if (fromEnd > 0 && /[\uDC00-\uDFFF]/.test(old.charAt(old.length - fromEnd))) fromEnd--
  const range = monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(old.length - fromEnd))
  model.pushStackElement()
  model.pushEditOperations(null, [{ range, text: text.slice(start, text.length - fromEnd) }], () => null)
  model.pushStackElement()
}
