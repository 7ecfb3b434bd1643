// Cuts source at its top-level statements without parsing it. Each piece can then be parsed, and cached, alone: an
// edit costs one statement, and a half-typed one does not take its neighbours with it.
import { LineScanner } from '@shared/line-scanner'
import { recentMemo } from '../memo'

export interface Chunk {
  /** With the blank lines and comments that follow it, so that the chunks joined are the source. */
  text: string
  start: number
  /** From 1. */
  line: number
}

const STARTS_STATEMENT = /^(?![\s#]|$|(?:else|elif|except|finally)\b)/
/** Cannot be inside brackets, so any that are still open were left so by mistake. */
const STARTS_DEFINITION = /^(?:def|class|async\s+def|import)\s/

export const chunksOf = recentMemo(4, (source): readonly Chunk[] => {
  const starts = [{ start: 0, line: 1 }]
  const scanner = new LineScanner()
  let followsDecorator = false
  let start = 0
  for (const [index, line] of source.split('\n').entries()) {
    if (!scanner.quote && STARTS_DEFINITION.test(line)) scanner.closers = []
    if (scanner.atStatementStart && STARTS_STATEMENT.test(line)) {
      if (index > 0 && !followsDecorator) starts.push({ start, line: index + 1 })
      followsDecorator = line.startsWith('@')
    }
    scanner.feed(line)
    start += line.length + 1
  }
  return starts.map(({ start, line }, at) => ({ start, line, text: source.slice(start, starts[at + 1]?.start) }))
})
