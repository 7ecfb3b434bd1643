// Reads the percent format. Text has LF line ends by now.
import { LineScanner } from '@shared/line-scanner'
import { stubSource, withStubFile } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import { EMPTY_DOCUMENT, FileError, type LocatedDocument } from './document'
import { HEADER_END, HEADER_START, readHeader } from './header'
import { isMarker, type Marker, PLAIN_MARKER, readMarker } from './markers'
import { isRecordLine, readJsonString, readRecord } from './records'

/** Indexes into the file's lines; `end` is exclusive. */
interface Section {
  marker: Marker
  start: number
  end: number
}

/** A section's lines as they stand. Together with the opening, the blocks are the whole file. */
export interface Block {
  marker: Marker
  /** Up to the end of its text. */
  body: string[]
  /** The recorded result, and blank lines. */
  tail: string[]
  /** null for stubs, and for an empty cell. */
  cell: Cell | null
}

export interface Layout {
  document: LocatedDocument
  opening: string[]
  blocks: Block[]
}

const isBlank = (line: string | undefined) => !line?.trim()
const isCode = (line: string) => !isBlank(line) && !line.trimStart().startsWith('#')

export function readSession(text: string): LocatedDocument {
  return readLayout(text).document
}

export function readLayout(text: string): Layout {
  const lines = text.replace(/\n$/, '').split('\n')
  const [top = { marker: PLAIN_MARKER, start: 0, end: 0 }, ...sections] = splitSections(lines)
  const { bodyStart, ...opening } = readOpening(lines.slice(0, top.end), sections.length > 0)
  const cells: Cell[] = []
  const document: LocatedDocument = { ...EMPTY_DOCUMENT, ...opening, cells, cellLines: [], stubLines: new Map() }
  // A plain script keeps its blank first lines, so that the snippet's line numbers are the file's.
  const script = {
    ...top,
    start: bodyStart,
    marker: { ...PLAIN_MARKER, lines: bodyStart === 0 && lines.some(isCode) ? 1 : null },
  }

  const blocks: Block[] = []
  let taken = bodyStart
  for (const section of [
    sections.length === 0 && isBlank(lines[0]) ? script : { ...top, start: bodyStart },
    ...sections,
  ]) {
    const { kind, module, title, skipCheck, lines: exactLines } = section.marker
    const { source, line, end, recorded } = readSection(lines, section)
    const isCell = kind !== 'stubs' && (source || recorded || exactLines !== null)
    const cell = isCell ? { kind, source, title, skipCheck, recorded } : null
    blocks.push({ marker: section.marker, body: lines.slice(taken, end), tail: lines.slice(end, section.end), cell })
    taken = section.end
    if (kind === 'stubs') {
      const earlier = stubSource(document.stubs, module)
      const ending = source && !source.endsWith('\n') ? '\n' : ''
      document.stubs = withStubFile(document.stubs, module, (earlier && `${earlier}\n`) + source + ending)
      if (!earlier) document.stubLines.set(module, line)
    } else if (cell) {
      cells.push(cell)
      document.cellLines.push(line)
    }
  }
  return { document, opening: lines.slice(0, bodyStart), blocks }
}

/** A string that is never closed hides no marker: one typo must not swallow the rest of the file. */
function splitSections(lines: string[]): Section[] {
  const sections: Section[] = []
  let current = { marker: PLAIN_MARKER, start: 0 }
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
    current = { marker: readMarker(line, at + 1), start: at + 1 }
    scanner = new LineScanner()
    const exact = current.marker.lines ?? 0
    // An editor that trims the end of a file may have taken one blank line.
    if (at + exact > lines.length) {
      throw new FileError(`the marker says lines=${exact}, but only ${lines.length - at - 1} follow`, at + 1)
    }
    at += exact
  }
  return [...sections, { ...current, end: lines.length }]
}

/** The part above the first marker: comments, the header, and perhaps code. */
function readOpening(lines: string[], hasMarkers: boolean) {
  const firstCode = lines.findIndex(isCode)
  const headerStart = findHeader(lines)
  const commentsOf = (kept: string[]) => kept.join('\n').replace(/^\s*\n|\s+$/g, '')
  if (headerStart < 0) {
    const bodyStart = firstCode < 0 ? lines.length : hasMarkers ? firstCode : 0
    return { preamble: commentsOf(lines.slice(0, bodyStart)), bodyStart }
  }
  if (firstCode >= 0 && firstCode < headerStart)
    throw new FileError('the header must come before any code', headerStart + 1)
  const headerEnd = lines.findIndex((line, at) => at > headerStart && (HEADER_END.test(line) || isCode(line)))
  if (!HEADER_END.test(lines[headerEnd] ?? ''))
    throw new FileError('the header has no closing "# ///" line', headerStart + 1)
  const bodyStart = firstCode < 0 ? lines.length : hasMarkers ? firstCode : headerEnd + 1
  return {
    ...readHeader(lines.slice(headerStart + 1, headerEnd), headerStart + 2),
    preamble: commentsOf([...lines.slice(0, headerStart), ...lines.slice(headerEnd + 1, bodyStart)]),
    bodyStart,
  }
}

function findHeader(lines: string[]): number {
  const scanner = new LineScanner()
  return lines.findIndex((line) => {
    const isHeader = !scanner.quote && HEADER_START.test(line)
    scanner.feed(line)
    return isHeader
  })
}

function readSection(lines: string[], { marker, start: first, end: last }: Section) {
  let start = first
  while (marker.lines === null && start < last && isBlank(lines[start])) start++
  const exactEnd = start + (marker.lines ?? 0)
  const isRecord = (line = '') => marker.kind === 'snippet' && isRecordLine(line)
  let end = Math.max(last, exactEnd)
  while (end > exactEnd && (isBlank(lines[end - 1]) || isRecord(lines[end - 1]))) end--
  const recorded = readRecord(lines.slice(end, last).filter(isRecord), end + 1)
  const text = lines.slice(start, end).join('\n')
  const plain = marker.kind === 'note' ? uncommented(text) : text
  const source = marker.isEscaped ? readJsonString(text.replace(/^#/, ''), start + 1) : plain
  return { source, line: start + 1, end, recorded }
}

function uncommented(text: string): string {
  const quoted = /^r?("""|''')\n?([\s\S]*?)\n?\1$/.exec(text)
  return (
    quoted?.[2] ??
    text
      .split('\n')
      .map((line) => line.replace(/^# ?/, ''))
      .join('\n')
  )
}
