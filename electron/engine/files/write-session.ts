import { scan } from '@shared/line-scanner'
import type { StubFile } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import { weakMemo } from '../memo'
import type { SessionDocument } from './document'
import { writeHeader } from './header'
import { isMarker, type Marker, PLAIN_MARKER, writeMarker } from './markers'
import { isRecordLine, UNWRITABLE, writeRecord } from './records'

// A draft is written every second while someone types, and most of it has not changed.
export const cellText = weakMemo(writeCell)
const stubsText = weakMemo(writeStubs)

export function writeSession(document: SessionDocument): string {
  const stubs = document.stubs.filter(({ module, source }) => module !== null || source !== '')
  const opening = [document.preamble, writeHeader(document)].filter(Boolean).join('\n\n')
  return `${[opening, ...stubs.map(stubsText), ...document.cells.map(cellText)].join('\n\n')}\n`
}

export function writeStubs({ module, source }: StubFile, title = ''): string {
  const marker: Marker = { ...PLAIN_MARKER, kind: 'stubs', module, title }
  if (!source) return writeMarker(marker)
  // Reading ends a stub file with a newline, so a single one need not be spelled out.
  return writeSection(marker, /[^\n]\n$/.test(source) ? source.slice(0, -1) : source)
}

function writeCell({ kind, source, title, skipCheck, recorded }: Cell): string {
  const section = writeSection({ ...PLAIN_MARKER, kind, title, skipCheck }, source)
  return [section, ...(recorded ? writeRecord(recorded) : [])].join('\n')
}

function writeSection(marker: Marker, source: string): string {
  if (UNWRITABLE.test(source))
    return `${writeMarker({ ...marker, lines: 1, isEscaped: true })}\n# ${JSON.stringify(source)}`
  const lines = source.split('\n').map((line) => (marker.kind !== 'note' ? line : line ? `# ${line}` : '#'))
  const text = lines.join('\n')
  const last = lines.at(-1) ?? ''
  const wouldBeMisread =
    !source || !lines[0]?.trim() || !last.trim() || isRecordLine(last) || lines.some(isMarker) || scan(text).quote
  return `${writeMarker({ ...marker, lines: wouldBeMisread ? lines.length : null })}\n${text}`
}
