// Reads the percent format. Text has LF line ends by now.
import type { SessionFile } from '@shared/files'
import { LineScanner } from '@shared/line-scanner'
import { NOTHING_RECORDED } from '@shared/results'
import { stubSource, withStubFile } from '@shared/stubs'
import { type Cell, isReset } from '@shared/transcript'
import { lastExpression } from '../python/statements'
import { EMPTY_DOCUMENT, FileError, type InnerResult, type LocatedDocument } from './document'
import { findBadFile, readFileCell } from './file-cells'
import { convertFormat1 } from './format-1'
import { HEADER_END, HEADER_START, readHeader } from './header'
import { inNewerFormat, isCommented, type Marker, MUST_SUCCEED, PLAIN_MARKER } from './markers'
import { withRecordedRaises } from './raising-stubs'
import { isCallLine, isRecordLine, isUnformattedRecord, readJsonString, readRecord, unspaced } from './records'
import { type Section, splitSections } from './sections'

/** A section's lines as they stand. Together with the opening, the blocks are the whole file. */
export interface Block {
  marker: Marker
  /** Up to the end of its text. */
  body: string[]
  /** The recorded result, and blank lines. */
  tail: string[]
  /** null for stubs, a file, an original and an empty cell. */
  cell: Cell | null
}

export interface Layout {
  document: LocatedDocument
  opening: string[]
  blocks: Block[]
  /** The text is in format 1. The document never is. */
  isConverted: boolean
}

/** Which comments at the end of a snippet are its result. */
interface RecordStyle {
  /** In a file that says it is format 1, a `#->` line is a comment. */
  readsCalls: boolean
  /** No call line means that no call was made. */
  hasAllCalls: boolean
  /** A formatter has been over the file, so `# => 9` was `#=> 9`. */
  isFormatted: boolean
  hasHeader: boolean
}

const isBlank = (line: string | undefined) => !line?.trim()
const isCode = (line: string) => !isBlank(line) && !line.trimStart().startsWith('#')

export function readSession(text: string): LocatedDocument {
  return readLayout(text).document
}

export function readLayout(text: string): Layout {
  const lines = text.replace(/\n$/, '').split('\n')
  const looksFormatted = lines.some((line) => unspaced(line) !== line) && !lines.some(isUnformattedRecord)
  const [top = { marker: PLAIN_MARKER, start: 0, end: 0 }, ...marked] = splitSections(lines, looksFormatted)
  const { bodyStart, format: named, ...opening } = readOpening(lines.slice(0, top.end), marked.length > 0)
  const format = named ?? (marked.some((section) => needsNewerFormat(lines, section)) ? 2 : 1)
  const sections =
    format === 1 ? marked : marked.map((each) => ({ ...each, marker: inNewerFormat(each.marker, each.start) }))
  const hasHeader = findHeader(lines) >= 0
  const isScript = marked.length === 0 && !hasHeader
  const style = {
    readsCalls: named !== 1,
    hasAllCalls: format > 1,
    isFormatted: looksFormatted && !isScript,
    hasHeader,
  }
  const cells: Cell[] = []
  const innerResults = new Map<number, InnerResult[]>()
  const files = new Map<SessionFile, number>()
  const document: LocatedDocument = {
    ...EMPTY_DOCUMENT,
    ...opening,
    cells,
    innerResults,
    cellLines: [],
    stubLines: new Map(),
  }
  // A plain script keeps its blank first lines, so that the snippet's line numbers are the file's.
  const keepsBlankStart = isScript && isBlank(lines[0]) && lines.some(isCode)
  const first = { ...top, start: bodyStart, ...(keepsBlankStart && { verbatim: { end: 1, next: 1 } }) }

  const blocks: Block[] = []
  let taken = bodyStart
  for (const section of [first, ...sections]) {
    const {
      kind,
      module,
      title,
      skipCheck,
      mustSucceed,
      lines: exactLines,
      until,
      seed,
      chart,
      checksum = '',
      path = '',
      form = {},
    } = section.marker
    const { source, line, end, recorded, wasSpaced } = readSection(lines, section, style)
    if (wasSpaced) document.spacedResults = 'read'
    const isVerbatim = exactLines !== null || until !== undefined
    if (isReset(kind) && source.split('\n').some(isCode))
      throw new FileError(`[${kind}] holds no code; put "# %%" above this line`, line)
    if (kind === 'file') files.set(readFileCell(path, form, lines.slice(line - 1, end), line), section.start)
    if (kind === 'original') {
      if (lines.slice(line - 1, end).some(isCode))
        throw new FileError('[original] holds only comments; code needs "# %%" above it', line)
      document.originals = new Map(document.originals).set(checksum, source)
    }
    const isCell =
      kind !== 'stubs' && kind !== 'file' && kind !== 'original' && (source || recorded || isVerbatim || isReset(kind))
    const cell = isCell
      ? {
          kind,
          source,
          title,
          skipCheck,
          recorded,
          ...(mustSucceed && { mustSucceed }),
          ...(seed !== undefined && { seed }),
          ...(chart && { chart }),
        }
      : null
    blocks.push({ marker: section.marker, body: lines.slice(taken, end), tail: lines.slice(end, section.end), cell })
    taken = section.end
    if (kind === 'stubs') {
      const earlier = stubSource(document.stubs, module)
      const ending = source && !source.endsWith('\n') ? '\n' : ''
      document.stubs = withStubFile(document.stubs, module, (earlier && `${earlier}\n`) + source + ending)
      if (!earlier) document.stubLines.set(module, line)
    } else if (cell) {
      if (kind === 'snippet' && !isVerbatim && /^#\S/m.test(source))
        innerResults.set(cells.length, resultsInside(source, line, style))
      cells.push(cell)
      document.cellLines.push(line)
    }
  }
  document.files = [...files.keys()]
  const bad = findBadFile(document.files)
  if (bad) throw new FileError(`bad file "${bad.file.path}": ${bad.problem}`, files.get(bad.file))
  const lastLine = cells.at(-1)?.source.split('\n').at(-1) ?? ''
  if (isScript && looksFormatted && unspaced(lastLine) !== lastLine) document.spacedResults = 'ambiguous'
  const isConverted = format === 1
  if (isConverted) document.cells = convertFormat1(document)
  for (const [at, block] of blocks.filter(({ cell }) => cell).entries()) block.cell = document.cells[at] ?? null
  return { document: withRecordedRaises(document), opening: lines.slice(0, bodyStart), blocks, isConverted }
}

/** Each run of record lines that has code both above and below it. */
function resultsInside(source: string, firstLine: number, { readsCalls }: RecordStyle): InnerResult[] {
  const runs: { line: number; lines: string[] }[] = []
  const scanner = new LineScanner()
  for (const [at, line] of source.split('\n').entries()) {
    const last = runs.at(-1)
    if (!scanner.atStatementStart || !isRecordLine(line) || (isCallLine(line) && !readsCalls)) scanner.feed(line)
    else if (last && last.line + last.lines.length === at + 1) last.lines.push(line)
    else runs.push({ line: at + 1, lines: [line] })
  }
  return runs.map(({ line, lines }) => ({
    line,
    recorded: readRecord(lines, firstLine + line - 1, false) ?? NOTHING_RECORDED,
  }))
}

/** In a file that names no format, a snippet with such a title and no code can only be meant as a newer kind of cell. */
function needsNewerFormat(lines: string[], { marker, start, end }: Section): boolean {
  if (MUST_SUCCEED.test(marker.title)) return true
  return /^\[\s*(file\s+"?\/|(restart|reset-stubs)\s*\])/i.test(marker.title) && !lines.slice(start, end).some(isCode)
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

function readSection(lines: string[], { marker, start: first, end: last, verbatim }: Section, style: RecordStyle) {
  let start = first
  while (!verbatim && start < last && isBlank(lines[start])) start++
  const earliestEnd = verbatim?.next ?? start
  const startOfTail = (read: (line: string) => string) => {
    const isRecord = (line: string) =>
      marker.kind === 'snippet' && isRecordLine(line) && (style.readsCalls || !isCallLine(line))
    let at = Math.max(last, earliestEnd)
    while (at > earliestEnd && (isBlank(lines[at - 1]) || isRecord(read(lines[at - 1] ?? '')))) at--
    return at
  }
  const [tightEnd, spacedEnd] = [startOfTail((line) => line), startOfTail(unspaced)]
  const spacedTail = lines.slice(spacedEnd, last)
  // An editor may format only the lines that changed. Nobody writes a whole call line as a comment.
  const isSurelyFormatted =
    style.isFormatted || spacedTail.some((line) => isCallLine(unspaced(line)) && / [=!]> /.test(line))
  // As in `x = 1` and then `# => x is now one`: a statement has no value to record.
  const isRemark = () =>
    !style.hasHeader &&
    spacedTail.some((line) => line.startsWith('# =>')) &&
    !lastExpression(lines.slice(start, spacedEnd).join('\n'))
  const wasSpaced = spacedEnd < tightEnd && isSurelyFormatted && !isRemark() && !spacedTail.some(isUnformattedRecord)
  const end = wasSpaced ? spacedEnd : tightEnd
  const { lacksCalls } = marker
  const recorded =
    readRecord(lines.slice(end, last).map(unspaced), end + 1, style.hasAllCalls && !lacksCalls) ??
    (lacksCalls ? NOTHING_RECORDED : null)
  const text = [...lines.slice(start, verbatim?.end ?? end), ...(verbatim ? lines.slice(verbatim.next, end) : [])].join(
    '\n',
  )
  const plain = isCommented(marker) ? uncommented(text) : text
  const source = marker.isEscaped ? readJsonString(text.replace(/^#/, ''), start + 1) : plain
  return { source, line: start + 1, end, recorded, wasSpaced }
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
