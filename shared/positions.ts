// Monty counts columns in code points and offsets in UTF-8 bytes; JavaScript and Monaco count UTF-16 units.
// Everything that the engine reports is in code points, from 1, with an exclusive end.

export interface Position {
  line: number
  column: number
}

export interface Range extends Position {
  endLine: number
  endColumn: number
}

export const START: Range = { line: 1, column: 1, endLine: 1, endColumn: 1 }

/** Callers ask about one or two texts many times over, so the lines of the last ones are kept. */
const recentLineStarts: { text: string; starts: number[] }[] = []

function lineStartsOf(text: string): number[] {
  const known = recentLineStarts.find((each) => each.text === text)
  if (known) return known.starts
  const starts = [0]
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1)
  recentLineStarts.splice(0, recentLineStarts.length - 1)
  recentLineStarts.push({ text, starts })
  return starts
}

/** Without its newline. Lines count from 1. */
export function lineAt(text: string, line: number): string {
  const starts = lineStartsOf(text)
  return text.slice(starts[line - 1] ?? text.length, (starts[line] ?? text.length + 1) - 1)
}

/** The position of a UTF-16 offset. */
export function positionAt(text: string, offset: number): Position {
  const starts = lineStartsOf(text)
  let [low, high] = [0, starts.length - 1]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if ((starts[middle] ?? 0) <= offset) low = middle
    else high = middle - 1
  }
  return { line: low + 1, column: [...text.slice(starts[low], offset)].length + 1 }
}

export function rangeAt(text: string, start: number, end: number): Range {
  const { line: endLine, column: endColumn } = positionAt(text, end)
  return { ...positionAt(text, start), endLine, endColumn }
}

/** The UTF-16 offset of a position. */
export function offsetAt(text: string, { line, column }: Position): number {
  const start = lineStartsOf(text)[Math.max(line, 1) - 1]
  return start === undefined ? text.length : start + utf16Column(lineAt(text, line), column) - 1
}

export function utf16Column(lineText: string, column: number): number {
  let units = 0
  for (let seen = 1; seen < column && units < lineText.length; seen++) {
    units += (lineText.codePointAt(units) ?? 0) > 0xffff ? 2 : 1
  }
  return units + 1
}

/** The UTF-16 offset of a UTF-8 one. */
export function offsetOfByte(text: string, byteOffset: number): number {
  let units = 0
  for (let bytes = 0; bytes < byteOffset && units < text.length; ) {
    const point = text.codePointAt(units) ?? 0
    bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point <= 0xffff ? 3 : 4
    units += point > 0xffff ? 2 : 1
  }
  return units
}

export function rangeOf({ line, column, endLine, endColumn }: Range): Range {
  return { line, column, endLine, endColumn }
}

export function shiftLines<T extends Range>(range: T, lines: number): T {
  return { ...range, line: range.line + lines, endLine: range.endLine + lines }
}

/** An empty range counts as the character after it. */
export function overlap(a: Range, b: Range): boolean {
  const startsBefore = (one: Range, { line, column, endLine, endColumn }: Range) =>
    one.line < endLine || (one.line === endLine && one.column < Math.max(endColumn, line === endLine ? column + 1 : 0))
  return startsBefore(a, b) && startsBefore(b, a)
}
