// Reads the percent format. Text has LF line ends by now.
import type { SessionFile } from '@shared/files'
import { LineScanner } from '@shared/line-scanner'
import { NOTHING_RECORDED } from '@shared/results'
import { stubSource, withStubFile } from '@shared/stubs'
import { type Cell, isReset } from '@shared/transcript'
import { EMPTY_DOCUMENT, FileError, type Format, type LocatedDocument } from './document'
import { findBadFile, readFileCell } from './file-cells'
import { HEADER_END, HEADER_START, readHeader } from './header'
import { inNewerFormat, isMarker, type Marker, PLAIN_MARKER, readMarker } from './markers'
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
  /** null for stubs, a file and an empty cell. */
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
  const [top = { marker: PLAIN_MARKER, start: 0, end: 0 }, ...marked] = splitSections(lines)
  const { bodyStart, format: named, ...opening } = readOpening(lines.slice(0, top.end), marked.length > 0)
  const format = named ?? (marked.some((section) => needsNewerFormat(lines, section)) ? 2 : 1)
  const sections =
    format === 1 ? marked : marked.map((each) => ({ ...each, marker: inNewerFormat(each.marker, each.start) }))
  const cells: Cell[] = []
  const files = new Map<SessionFile, number>()
  const document: LocatedDocument = {
    ...EMPTY_DOCUMENT,
    ...opening,
    format,
    cells,
    cellLines: [],
    stubLines: new Map(),
  }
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
    const { kind, module, title, skipCheck, lines: exactLines, seed, path = '', form = {} } = section.marker
    const { source, line, end, recorded } = readSection(lines, section, format)
    if (isReset(kind) && source.split('\n').some(isCode))
      throw new FileError(`[${kind}] holds no code; put "# %%" above this line`, line)
    if (kind === 'file') files.set(readFileCell(path, form, lines.slice(line - 1, end), line), section.start)
    const isCell = kind !== 'stubs' && kind !== 'file' && (source || recorded || exactLines !== null || isReset(kind))
    const cell = isCell ? { kind, source, title, skipCheck, recorded, ...(seed !== undefined && { seed }) } : null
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
  document.files = [...files.keys()]
  const bad = findBadFile(document.files)
  if (bad) throw new FileError(`bad file "${bad.file.path}": ${bad.problem}`, files.get(bad.file))
  return { document, opening: lines.slice(0, bodyStart), blocks }
}

/** In a file that names no format, a snippet with such a title and no code can only be meant as a newer kind of cell. */
function needsNewerFormat(lines: string[], { marker, start, end }: Section): boolean {
  return /^\[\s*(file\s+"?\/|(restart|reset-stubs)\s*\])/i.test(marker.title) && !lines.slice(start, end).some(isCode)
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
    return { format: null, preamble: commentsOf(lines.slice(0, bodyStart)), bodyStart }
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

function readSection(lines: string[], { marker, start: first, end: last }: Section, format: Format) {
  let start = first
  while (marker.lines === null && start < last && isBlank(lines[start])) start++
  const exactEnd = start + (marker.lines ?? 0)
  const isRecord = (line = '') => marker.kind === 'snippet' && isRecordLine(line, format)
  let end = Math.max(last, exactEnd)
  while (end > exactEnd && (isBlank(lines[end - 1]) || isRecord(lines[end - 1]))) end--
  const { lacksCalls } = marker
  const recorded =
    readRecord(lines.slice(end, last), end + 1, format > 1 && !lacksCalls) ?? (lacksCalls ? NOTHING_RECORDED : null)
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
