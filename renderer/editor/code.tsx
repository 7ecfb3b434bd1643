// Python that is only shown: coloured text, far cheaper than an editor.
import type { Finding } from '@shared/findings'
import { utf16Column } from '@shared/positions'
import { clip, counted } from '@shared/text'
import { type CSSProperties, memo, type ReactNode, useState } from 'react'
import { useIsFound } from '../state/use-is-found'
import { monaco } from './monaco'
import { PYTHON } from './python'

interface CodeProps {
  source: string
  findings?: Finding[]
  markedLine?: number | null
  /** Longer code opens on a click. */
  foldAfter?: number
  isNumbered?: boolean
  /** For a message: one colour in place of Python's. */
  tone?: 'error' | 'plain'
}

const MAX_COLOURED_CHARS = 30_000
const FOLDED_LINE_CHARS = 1_500

/** Folding fewer lines than this saves too little to be worth a click. */
const MIN_FOLDED_LINES = 4

export const Code = memo(function Code({
  source,
  findings = [],
  markedLine = null,
  foldAfter = 40,
  isNumbered,
  tone,
}: CodeProps) {
  const [choice, setChoice] = useState<{ isOpen: boolean; atMark: number | null } | null>(null)
  const all = source.split('\n')
  const folded = all
    .slice(0, all.length < foldAfter + MIN_FOLDED_LINES ? undefined : foldAfter)
    .map((line) => clip(line, FOLDED_LINE_CHARS))
  const canFold = folded.join('\n') !== source
  const isFound = useIsFound(canFold ? source : '')
  const hidesMark = (markedLine ?? 0) > folded.length && choice?.atMark !== markedLine
  const isOpen = isFound || hidesMark || (choice?.isOpen ?? false)
  const lines = isOpen ? all : folded
  const text = lines.join('\n')
  const tokens = tone || text.length > MAX_COLOURED_CHARS ? null : monaco.editor.tokenize(text, PYTHON)
  const drawLine = (line: string, row: number) => (
    <span key={row} className={row + 1 === markedLine ? 'marked-line' : undefined}>
      {spansOf(line, row + 1, tokens?.[row] ?? [], findings)}
      {row < lines.length - 1 && '\n'}
    </span>
  )
  return (
    <div className="code">
      {isNumbered ? (
        <pre className="numbered" style={{ '--digits': `${String(all.length).length}ch` } as CSSProperties}>
          {lines.map(drawLine)}
        </pre>
      ) : (
        <pre className={tone === 'error' ? 'error toned' : undefined}>{tokens ? lines.map(drawLine) : text}</pre>
      )}
      {canFold && !isFound && (
        <button type="button" className="link" onClick={() => setChoice({ isOpen: !isOpen, atMark: markedLine })}>
          {isOpen
            ? 'Show less'
            : `Show all ${all.length > 1 ? counted(all.length, 'line') : counted(source.length, 'character')}`}
        </button>
      )}
    </div>
  )
})

function spansOf(text: string, line: number, tokens: monaco.Token[], findings: Finding[]): ReactNode[] {
  const marks = findings
    .filter((found) => found.line <= line && line <= found.endLine && found.severity !== 'info')
    .map((found) => ({
      start: found.line < line ? text.search(/\S|$/) : utf16Column(text, found.column) - 1,
      end: found.endLine > line ? text.length : utf16Column(text, found.endColumn) - 1,
      severity: found.severity,
    }))
  const cuts = [
    ...new Set([0, ...tokens.map(({ offset }) => offset), ...marks.flatMap(({ start, end }) => [start, end])]),
  ].sort((a, b) => a - b)
  let next = 0
  return cuts.map((start, at) => {
    while ((tokens[next]?.offset ?? Infinity) <= start) next++
    const kind = tokens[next - 1]?.type.split('.')[0]
    const mark = marks.find((each) => each.start <= start && start < each.end)
    const piece = text.slice(start, cuts[at + 1])
    const className = [kind && `syntax-${kind}`, mark && `squiggle ${mark.severity}`].filter(Boolean).join(' ')
    return className ? (
      <span key={start} className={className}>
        {piece}
      </span>
    ) : (
      piece
    )
  })
}
