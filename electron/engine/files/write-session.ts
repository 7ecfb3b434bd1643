import { scan } from '@shared/line-scanner'
import type { StubFile } from '@shared/stubs'
import { type Cell, isReset } from '@shared/transcript'
import { weakMemo } from '../memo'
import type { Format, SessionDocument } from './document'
import { fileCellText } from './file-cells'
import { writeHeader } from './header'
import { isMarker, type Marker, PLAIN_MARKER, writeMarker } from './markers'
import { isRecordLine, UNWRITABLE, writeRecord } from './records'

// A draft is written every second while someone types, and most of it has not changed.
const CELL_TEXTS = { 1: weakMemo((cell: Cell) => writeCell(cell, 1)), 2: weakMemo((cell: Cell) => writeCell(cell, 2)) }
const stubsText = weakMemo(writeStubs)

export function writeSession(document: SessionDocument): string {
  const { preamble, files, cells, format } = document
  const stubs = document.stubs.filter(({ module, source }) => module !== null || source !== '')
  const opening = [preamble, writeHeader(document)].filter(Boolean).join('\n\n')
  const sections = [opening, ...stubs.map(stubsText), ...files.map(fileCellText), ...cells.map(CELL_TEXTS[format])]
  return `${sections.join('\n\n')}\n`
}

export function cellText(cell: Cell, format: Format): string {
  return CELL_TEXTS[format](cell)
}

export function writeStubs({ module, source }: StubFile, title = ''): string {
  const marker: Marker = { ...PLAIN_MARKER, kind: 'stubs', module, title }
  if (!source) return writeMarker(marker)
  // Reading ends a stub file with a newline, so a single one need not be written out.
  return writeSection(marker, /[^\n]\n$/.test(source) ? source.slice(0, -1) : source, 1)
}

/** Whether the marker must say that the snippet's calls are not known. */
export function lacksCalls({ recorded }: Cell, format: Format): boolean {
  return format > 1 && recorded !== null && !recorded.calls
}

function writeCell(cell: Cell, format: Format): string {
  const { kind, source, title, skipCheck, recorded, seed } = cell
  const marker = { ...PLAIN_MARKER, kind, title, skipCheck, seed, lacksCalls: lacksCalls(cell, format) }
  if (isReset(kind) && !source) return writeMarker(marker)
  return [writeSection(marker, source, format), ...(recorded ? writeRecord(recorded, format) : [])].join('\n')
}

function writeSection(marker: Marker, source: string, format: Format): string {
  if (UNWRITABLE.test(source))
    return `${writeMarker({ ...marker, lines: 1, isEscaped: true })}\n# ${JSON.stringify(source)}`
  const lines = source.split('\n').map((line) => (marker.kind !== 'note' ? line : line ? `# ${line}` : '#'))
  const text = lines.join('\n')
  const last = lines.at(-1) ?? ''
  const wouldBeMisread =
    !source ||
    !lines[0]?.trim() ||
    !last.trim() ||
    isRecordLine(last, format) ||
    lines.some(isMarker) ||
    scan(text).quote
  return `${writeMarker({ ...marker, lines: wouldBeMisread ? lines.length : null })}\n${text}`
}
