// A snippet's recorded result: the comment lines that end its cell.
import { appendOutput, type Checksums, type Recorded, type Segment } from '@shared/results'
import { CALL_START, readCallLine } from './call-lines'
import { isPointsLine, readPointsLine, writePointsLine } from './charts'
import { FileError } from './document'

const RECORD_LINE = /^#(?:(>|2>|=>|!>)(?:\\ (".*")|(?: (.*))?)|\\)$/s
/** A call that the snippet made, or with `?` one that it no longer makes. */
const CALL_PREFIX = /^#-([>?]) */
const CHECKSUM_LINE = /^#~> the whole (output|value|error) has the checksum ([0-9a-f]+)\s*$/
/** After a line of output: it did not end with a newline. */
const NO_NEWLINE = '#\\'
/** Control characters but the tab: an editor, or this reader, would change them. */
export const UNWRITABLE = /[^\P{Cc}\t\n]/u

export function isRecordLine(line: string): boolean {
  return RECORD_LINE.test(line) || isCallLine(line) || CHECKSUM_LINE.test(line) || isPointsLine(line)
}

export function isCallLine(line: string): boolean {
  return CALL_PREFIX.test(line) && CALL_START.test(line.replace(CALL_PREFIX, ''))
}

/** The record line that a formatter made this comment from, by putting a space after the `#`. Otherwise the line itself. */
export function unspaced(line: string): string {
  const tight = line.replace(/^# /, '#')
  return isRecordLine(tight) ? tight : line
}

/** Whether a formatter would have changed this line. They leave `#!` alone. */
export function isUnformattedRecord(line: string): boolean {
  return isRecordLine(line) && !line.startsWith('#!')
}

/** @param lines record lines and blank ones @param hasCalls whether no call line means that no call was made */
export function readRecord(lines: string[], firstLine: number, hasCalls: boolean): Recorded | null {
  if (!lines.some((line) => line.trim())) return null
  const printed: Segment[] = []
  const ending: Record<string, string[]> = { '=>': [], '!>': [] }
  const calls: string[] = []
  const spareCalls: string[] = []
  const checksums: Checksums = {}
  for (const [index, line] of lines.entries()) {
    const [, cutPart, checksum] = CHECKSUM_LINE.exec(line) ?? []
    if (cutPart) checksums[cutPart as keyof Checksums] = checksum
    const [start, sign] = CALL_PREFIX.exec(line) ?? []
    if (start) {
      const call = line.slice(start.length).trimEnd()
      if (!readCallLine(call))
        throw new FileError("a call line reads as in #-> send(to='ada') => 'sent'", firstLine + index)
      ;(sign === '>' ? calls : spareCalls).push(call)
    }
    const [, prefix, quoted, plain = ''] = RECORD_LINE.exec(line) ?? []
    const text = quoted ? readJsonString(quoted, firstLine + index) : plain
    const last = printed.at(-1)
    if (prefix === '>' || prefix === '2>')
      printed.push({ stream: prefix === '>' ? 'stdout' : 'stderr', text: `${text}\n` })
    else if (prefix) ending[prefix]?.push(text)
    else if (last && line === NO_NEWLINE) last.text = last.text.replace(/\n$/, '')
  }
  const pointsAt = lines.findIndex(isPointsLine)
  const joined = (parts: string[] = []) => (parts.length > 0 ? parts.join('\n') : null)
  return {
    output: appendOutput([], printed),
    value: joined(ending['=>']),
    error: joined(ending['!>']),
    ...(Object.keys(checksums).length > 0 && { checksums }),
    ...((hasCalls || calls.length > 0) && { calls }),
    ...(spareCalls.length > 0 && { spareCalls }),
    ...(pointsAt >= 0 && { drawing: readPointsLine(lines[pointsAt] ?? '', firstLine + pointsAt) }),
  }
}

export function writeRecord(recorded: Recorded): string[] {
  const { output, value, error, checksums = {}, calls = [], spareCalls = [], drawing } = recorded
  const prefixed = (prefix: string, text: string) =>
    text
      .split('\n')
      .map((line) =>
        UNWRITABLE.test(line) ? `${prefix}\\ ${JSON.stringify(line)}` : line ? `${prefix} ${line}` : prefix,
      )
  return [
    ...calls.map((call) => `#-> ${call}`),
    ...spareCalls.map((call) => `#-? ${call}`),
    ...output.flatMap(({ stream, text }) => [
      ...prefixed(stream === 'stdout' ? '#>' : '#2>', text.replace(/\n$/, '')),
      ...(text.endsWith('\n') ? [] : [NO_NEWLINE]),
    ]),
    ...(value === null ? [] : prefixed('#=>', value)),
    ...(error === null ? [] : prefixed('#!>', error)),
    ...Object.entries(checksums).map(([part, checksum]) => `#~> the whole ${part} has the checksum ${checksum}`),
    ...(drawing ? [writePointsLine(drawing)] : []),
  ]
}

export function readJsonString(json: string, line: number): string {
  try {
    const text: unknown = JSON.parse(json)
    if (typeof text === 'string') return text
  } catch {
    // Reported below, with the line.
  }
  throw new FileError('this line should hold one JSON string', line)
}
