// Lays out an exception as Monty's own clients print it.
import { lineAt, type Range } from '@shared/positions'
import { describeError } from '@shared/results'
import type { Thrown } from './requests'

export interface ShownFrame extends Range {
  file: string
  name: string | null
  text: string | null
  hideCaret?: boolean
  hideName?: boolean
}

const SHOWN_REPEATS = 3
const KEPT_AT_EACH_END = 30

/** Drops the bulk of a recursion. Each frame left says how many went after it. */
export function collapseFrames<T extends ShownFrame>(frames: T[]): (T & { omitted: number })[] {
  const kept: (T & { omitted: number })[] = []
  let repeats = 0
  for (const frame of frames) {
    const last = kept.at(-1)
    repeats = last?.file === frame.file && last.line === frame.line && last.name === frame.name ? repeats + 1 : 0
    if (last && repeats >= SHOWN_REPEATS) last.omitted++
    else kept.push({ ...frame, omitted: 0 })
  }
  const middle = kept.splice(KEPT_AT_EACH_END, Math.max(kept.length - 2 * KEPT_AT_EACH_END, 0))
  const beforeGap = kept[KEPT_AT_EACH_END - 1]
  if (beforeGap) beforeGap.omitted += middle.reduce((sum, frame) => sum + 1 + frame.omitted, 0)
  return kept
}

export function formatTraceback(error: Thrown, frames: (ShownFrame & { omitted: number })[]): string {
  const lines = frames.length > 0 ? ['Traceback (most recent call last):'] : []
  for (const [index, frame] of frames.entries()) {
    lines.push(`  File "${frame.file}", line ${frame.line}${frame.hideName ? '' : `, in ${frame.name ?? '<module>'}`}`)
    if (frame.text) lines.push(...excerpt(frame, frame.text))
    if (frame.omitted === 0) continue
    const isRepeat = frames[index - 1]?.line === frame.line && frames[index - 1]?.name === frame.name
    lines.push(isRepeat ? `  [Previous line repeated ${frame.omitted} more times]` : `  [${frame.omitted} more frames]`)
  }
  return [...lines, describeError(error)].join('\n')
}

/** Of a range over several lines Monty shows up to three, or else the first and the last. */
export function rangeText(source: string, { line, endLine }: Range): string {
  const between = endLine - line - 1
  const numbers = between > 1 ? [line, endLine] : Array.from({ length: Math.max(between + 2, 1) }, (_, at) => line + at)
  const lines = numbers.map((number) => lineAt(source, number))
  if (lines.length === 1) return lines.join('')
  const margin = Math.min(...lines.map((text) => text.search(/\S/)).filter((width) => width >= 0))
  const shown = lines.map((text) => text.slice(margin))
  return (between > 1 ? shown.toSpliced(1, 0, `...<${between} lines>...`) : shown).join('\n')
}

function excerpt(frame: ShownFrame, text: string): string[] {
  if (text.includes('\n')) return text.split('\n').map((line) => `    ${line}`)
  const code = text.trimStart()
  const start = frame.column - 1 - (text.length - code.length)
  const hasCaret = !frame.hideCaret && frame.endLine === frame.line && start >= 0 && start <= code.length
  const width = Math.max(Math.min(frame.endColumn - frame.column, code.length - start), 1)
  return [`    ${code}`, ...(hasCaret ? [`    ${' '.repeat(start)}${'~'.repeat(width)}`] : [])]
}
