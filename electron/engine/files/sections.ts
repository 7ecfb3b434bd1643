// Cuts a session file's lines into sections, one for each `# %%` marker.
import { LineScanner } from '@shared/line-scanner'
import { FileError } from './document'
import { isEndLine, isMarker, type Marker, PLAIN_MARKER, readMarker } from './markers'

/** Indexes into the file's lines; `end` is exclusive. */
export interface Section {
  marker: Marker
  start: number
  end: number
  /** Where the text that is to be taken as it is ends, and where reading goes on after it. */
  verbatim?: { end: number; next: number }
}

const FORMATTER_HINT = 'A formatter or an edit may have changed the cell. Correct the number, or remove it'

/**
 * A string that is never closed hides no marker: one typo must not swallow the rest of the file.
 * @param isFormatted a formatter has been over the file, so a count of a snippet's lines no longer holds
 */
export function splitSections(lines: string[], isFormatted: boolean): Section[] {
  const sections: Section[] = []
  let current: Omit<Section, 'end'> = { marker: PLAIN_MARKER, start: 0 }
  let scanner = new LineScanner()
  let firstHidden: number | null = null
  for (let at = 0; at < lines.length || firstHidden !== null; at++) {
    if (at >= lines.length && firstHidden !== null) {
      at = firstHidden
      scanner = new LineScanner()
    }
    const line = lines[at] ?? ''
    if (scanner.quote || !isMarker(line)) {
      if (isMarker(line)) firstHidden ??= at
      scanner.feed(line)
      if (!scanner.quote) firstHidden = null
      continue
    }
    firstHidden = null
    sections.push({ ...current, end: at })
    const marker = readMarker(line, at + 1)
    if (isFormatted && !isComments(lines, at + 1, marker.lines ?? 0)) marker.lines = null
    current = { marker, start: at + 1, verbatim: verbatimPart(lines, marker, at + 1) }
    scanner = new LineScanner()
    if (current.verbatim) at = current.verbatim.next - 1
  }
  return [...sections, { ...current, end: lines.length }]
}

function isComments(lines: string[], start: number, count: number): boolean {
  return lines.slice(start, start + count).every((line) => line.startsWith('#'))
}

/** @param start the index of the line after the marker, which is also the marker's line number */
function verbatimPart(lines: string[], { until, lines: count }: Marker, start: number): Section['verbatim'] {
  if (until) {
    let end = start
    while (end < lines.length && !isEndLine(lines[end] ?? '', until)) end++
    if (end === lines.length) throw new FileError(`the marker says until=${until}, but no "# ${until}" follows`, start)
    return { end, next: end + 1 }
  }
  if (count === null) return undefined
  const end = start + count
  // An editor that trims the end of a file may have taken one blank line.
  if (end - 1 > lines.length)
    throw new FileError(
      `the marker says lines=${count}, but only ${lines.length - start} follow. ${FORMATTER_HINT}`,
      start,
    )
  const endsInsideCode = /^\s*[^#\s]/.test(lines[end] ?? '')
  if (endsInsideCode && lines.slice(start, end).some(isMarker))
    throw new FileError(`the marker says lines=${count}, which ends inside a later cell. ${FORMATTER_HINT}`, start)
  return { end, next: end }
}
