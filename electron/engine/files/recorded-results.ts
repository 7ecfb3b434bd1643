// Comparing recorded results, and cutting one down so that it can still be compared.
import { createHash } from 'node:crypto'
import { appendOutput, type Checksums, type Recorded, type Segment } from '@shared/results'
import { clip, head } from '@shared/text'
import { diffArrays } from 'diff'
import { withoutMeasurement } from '../monty/limit-errors'
import { CALL_NOTES, comparableCall, readCallLine, sameCalls, writeCallLine } from './call-lines'

const CONTEXT_LINES = 3
const CUT_NOTICE = /^\[The rest was cut to keep the file small\. Checksum of the whole result: ([0-9a-f]{12})\]\s*$/m

/** The result as lines to compare, without what editors strip and what differs between any two runs. */
function comparableLines({ output, value, error }: Recorded): string[] {
  const prefixed = (prefix: string, text: string) => text.split('\n').map((line) => `${prefix} ${line}`.trimEnd())
  return [
    ...output.flatMap(({ stream, text }) => prefixed(stream === 'stdout' ? '#>' : '#2>', text.replace(/\n$/, ''))),
    ...(value === null ? [] : prefixed('#=>', value)),
    ...(error === null ? [] : prefixed('#!>', withoutMeasurement(error))),
  ].map((line) => line.replace(/ at 0x[0-9a-f]+>/g, ' at 0x…>'))
}

/** The lines of two results, for a diff. */
export function linesToCompare(a: Recorded, b: Recorded): [string[], string[]] {
  const linesOf = (recorded: Recorded) => [
    ...((a.calls && b.calls && recorded.calls) || []).map((line) => `#-> ${comparableCall(line)}`),
    ...comparableLines(recorded),
    ...changedPastTheCut(a, b).map((part) => `#~> the whole ${part} has the checksum ${recorded.checksums?.[part]}`),
  ]
  return [linesOf(a), linesOf(b)]
}

export function diffResults(expected: Recorded, actual: Recorded): string {
  const [before, after] = linesToCompare(expected, actual)
  const parts = diffArrays(before, after, { maxEditLength: 2_000 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  return parts
    .flatMap(({ value, added, removed }) => {
      const isLongAndSame = !added && !removed && value.length > 2 * CONTEXT_LINES + 1
      const shown = isLongAndSame ? [...value.slice(0, CONTEXT_LINES), '…', ...value.slice(-CONTEXT_LINES)] : value
      return shown.map((line) => `  ${added ? '+' : removed ? '-' : ' '} ${line}`)
    })
    .join('\n')
}

/** Calls count only if both have them recorded, and their answers do not count. */
export function sameResult(a: Recorded, b: Recorded): boolean {
  const hasSameCalls = !a.calls || !b.calls || sameCalls(a.calls, b.calls)
  // Of a result that was cut, only the checksum is left to compare.
  const summaryOf = checksumBeforeCut(a) || checksumBeforeCut(b) ? checksumOf : comparableText
  return summaryOf(a) === summaryOf(b) && hasSameCalls && changedPastTheCut(a, b).length === 0
}

function changedPastTheCut({ checksums: a = {} }: Recorded, { checksums: b = {} }: Recorded): (keyof Checksums)[] {
  return (['output', 'value', 'error'] as const).filter((part) => a[part] && b[part] && a[part] !== b[part])
}

/** Leaves out the answers that are longer. The calls themselves can still be compared. */
export function cutAnswers(recorded: Recorded, maxChars: number): Recorded {
  const { calls, spareCalls = [] } = recorded
  const fits = (line: string) => line.length <= maxChars
  if (!calls || [...calls, ...spareCalls].every(fits)) return recorded
  const cut = (line: string) => {
    const call = fits(line) ? null : readCallLine(line)
    return call?.answer ? writeCallLine({ ...call, answer: undefined, note: CALL_NOTES.tooLarge }) : line
  }
  return { ...recorded, calls: calls.map(cut), spareCalls: spareCalls.filter(fits) }
}

/** Keeps the start of each part, and ends the output with a line that says so. */
export function cutResult(whole: Recorded, maxChars: number): Recorded {
  const recorded = JSON.stringify(whole.drawing ?? '').length > maxChars ? { ...whole, drawing: undefined } : whole
  const { output, value, error } = recorded
  const printedChars = output.reduce((sum, { text }) => sum + text.length, 0)
  if (Math.max(printedChars, value?.length ?? 0, error?.length ?? 0) <= maxChars) return recorded
  let room = maxChars
  const kept = output.map(({ stream, text }): Segment => {
    const fitting = head(text.replace(CUT_NOTICE, ''), room)
    room -= fitting.length
    return { stream, text: fitting === '' ? '' : fitting.replace(/\n?$/, '\n') }
  })
  const notice = `[The rest was cut to keep the file small. Checksum of the whole result: ${checksumOf(recorded)}]\n`
  return {
    ...recorded,
    output: appendOutput([], [...kept, { stream: 'stdout', text: notice }]),
    value: value && clip(value, maxChars),
    error: error && clip(error, maxChars),
  }
}

function comparableText(recorded: Recorded): string {
  return comparableLines(recorded).join('\n')
}

function checksumBeforeCut({ output }: Recorded): string | undefined {
  return CUT_NOTICE.exec(output.at(-1)?.text ?? '')?.[1]
}

function checksumOf(recorded: Recorded): string {
  return checksumBeforeCut(recorded) ?? createHash('sha1').update(comparableText(recorded)).digest('hex').slice(0, 12)
}
