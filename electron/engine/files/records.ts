// A snippet's recorded result: the comment lines that end its cell.
import { appendOutput, type Recorded, type Segment } from '@shared/results'
import { FileError } from './document'

const RECORD_LINE = /^#(?:(>|2>|=>|!>)(?:\\ (".*")|(?: (.*))?)|\\)$/s
/** After a line of output: it did not end with a newline. */
const NO_NEWLINE = '#\\'
/** Control characters but the tab: an editor, or this reader, would change them. */
export const UNWRITABLE = /[^\P{Cc}\t\n]/u

export function isRecordLine(line: string): boolean {
  return RECORD_LINE.test(line)
}

export function readRecord(lines: string[], firstLine: number): Recorded | null {
  if (lines.length === 0) return null
  const printed: Segment[] = []
  const ending: Record<string, string[]> = { '=>': [], '!>': [] }
  for (const [index, line] of lines.entries()) {
    const [, prefix, quoted, plain = ''] = RECORD_LINE.exec(line) ?? []
    const text = quoted ? readJsonString(quoted, firstLine + index) : plain
    const last = printed.at(-1)
    if (prefix === '>' || prefix === '2>')
      printed.push({ stream: prefix === '>' ? 'stdout' : 'stderr', text: `${text}\n` })
    else if (prefix) ending[prefix]?.push(text)
    else if (last && line === NO_NEWLINE) last.text = last.text.replace(/\n$/, '')
  }
  const joined = (parts: string[] = []) => (parts.length > 0 ? parts.join('\n') : null)
  return { output: appendOutput([], printed), value: joined(ending['=>']), error: joined(ending['!>']) }
}

export function writeRecord({ output, value, error }: Recorded): string[] {
  const prefixed = (prefix: string, text: string) =>
    text
      .split('\n')
      .map((line) =>
        UNWRITABLE.test(line) ? `${prefix}\\ ${JSON.stringify(line)}` : line ? `${prefix} ${line}` : prefix,
      )
  return [
    ...output.flatMap(({ stream, text }) => [
      ...prefixed(stream === 'stdout' ? '#>' : '#2>', text.replace(/\n$/, '')),
      ...(text.endsWith('\n') ? [] : [NO_NEWLINE]),
    ]),
    ...(value === null ? [] : prefixed('#=>', value)),
    ...(error === null ? [] : prefixed('#!>', error)),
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
