import { scan } from '@shared/line-scanner'
import type { StubFile } from '@shared/stubs'
import { type Cell, isReset } from '@shared/transcript'
import { weakMemo } from '../memo'
import type { SessionDocument } from './document'
import { fileCellText } from './file-cells'
import { writeHeader } from './header'
import { isCommented, isEndLine, isMarker, type Marker, PLAIN_MARKER, writeMarker } from './markers'
import { originalsInUse } from './originals'
import { isRecordLine, UNWRITABLE, unspaced, writeRecord } from './records'

// A draft is written every second while someone types, and most of it has not changed.
export const cellText = weakMemo(writeCell)
const stubsText = weakMemo(writeStubs)

export function writeSession(document: SessionDocument): string {
  const { preamble, files, cells } = document
  const stubs = document.stubs.filter(({ module, source }) => module !== null || source !== '')
  const opening = [preamble, writeHeader(document)].filter(Boolean).join('\n\n')
  const sections = [opening, ...stubs.map(stubsText), ...files.map(fileCellText), ...cells.map(cellText)]
  return `${[...sections, ...writeOriginals(document)].join('\n\n')}\n`
}

export function writeOriginals(document: SessionDocument): string[] {
  return [...originalsInUse(document)].map(([checksum, source]) =>
    writeSection({ ...PLAIN_MARKER, kind: 'original', checksum }, source),
  )
}

export function writeStubs({ module, source }: StubFile, title = ''): string {
  const marker: Marker = { ...PLAIN_MARKER, kind: 'stubs', module, title }
  if (!source) return writeMarker(marker)
  // Reading ends a stub file with a newline, so a single one need not be written out.
  return writeSection(marker, /[^\n]\n$/.test(source) ? source.slice(0, -1) : source)
}

export function markerOf({ kind, title, skipCheck, mustSucceed, recorded, seed, chart }: Cell): Marker {
  return {
    mustSucceed,
    seed,
    chart,
    lacksCalls: recorded !== null && !recorded.calls,
    ...PLAIN_MARKER,
    kind,
    title,
    skipCheck,
  }
}

function writeCell(cell: Cell): string {
  const { kind, source, recorded } = cell
  if (isReset(kind) && !source) return writeMarker(markerOf(cell))
  return [writeSection(markerOf(cell), source), ...(recorded ? writeRecord(recorded) : [])].join('\n')
}

function writeSection(marker: Marker, source: string): string {
  if (UNWRITABLE.test(source))
    return `${writeMarker({ ...marker, lines: 1, isEscaped: true })}\n# ${JSON.stringify(source)}`
  const lines = source.split('\n').map((line) => (!isCommented(marker) ? line : line ? `# ${line}` : '#'))
  const text = lines.join('\n')
  const last = lines.at(-1) ?? ''
  const wouldBeMisread = !source || !lines[0]?.trim() || !last.trim() || lines.some(isMarker) || scan(text).quote
  // A note is comments, whose lines no formatter adds to or takes away.
  if (isCommented(marker)) return `${writeMarker({ ...marker, lines: wouldBeMisread ? lines.length : null })}\n${text}`
  if (!wouldBeMisread && !isRecordLine(unspaced(last)) && !lines.some(isRecordLine))
    return `${writeMarker(marker)}\n${text}`
  let until = 'end'
  for (let number = 2; lines.some((line) => isEndLine(line, until)); number++) until = `end${number}`
  return `${writeMarker({ ...marker, until })}\n${text}\n# ${until}`
}
