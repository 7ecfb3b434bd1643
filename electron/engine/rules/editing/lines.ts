// Lines and indentation: where they are, and edits that move code without copying it.
import { weakMemo } from '../../memo'
import { type Edit, insert, replace } from '../../python/edits'
import type { Node, Span } from '../../python/syntax'

export function lineStartOf({ source, start }: Pick<Node, 'source' | 'start'>): number {
  return start === 0 ? 0 : source.lastIndexOf('\n', start - 1) + 1
}

/** After any comment. */
export function lineEndOf({ source, end }: Node): number {
  const at = source.indexOf('\n', end)
  return at < 0 ? source.length : at
}

export function startsItsLine(node: Node): boolean {
  return lineStartOf(node) + node.margin.length === node.start
}

export function siblingOf(node: Node, step: 1 | -1): Node | undefined {
  return node.parent?.children[node.parent.children.indexOf(node) + step]
}

/** Where text can be added after a statement: at the end of its line, unless another follows it there. */
export function endOf(statement: Node): number {
  return (siblingOf(statement, 1)?.start ?? Infinity) < lineEndOf(statement) ? statement.end : lineEndOf(statement)
}

export function isDocstring(statement: Node | undefined): boolean {
  const [only, another] = statement?.type === 'expression_statement' ? statement.children : []
  return (only?.type.endsWith('string') ?? false) && !another && only?.find('interpolation').length === 0
}

/** One level of the indentation that the code around the node uses. */
export function indentOf(node: Node): string {
  let statement = node
  while (statement.parent?.parent) statement = statement.parent
  return levelIn(statement) ?? levelIn(statement.parent ?? statement) ?? '    '
}

const levelIn = weakMemo((node: Node): string | undefined => {
  for (const { type, children, parent } of node.walk())
    if (type === 'block' && children[0] && startsItsLine(children[0]))
      return children[0].margin.slice(parent?.margin.length)
  return undefined
})

/** The margin that the statement has, or would have on a line of its own. */
export function marginOf(statement: Node): string {
  const first = statement.parent?.children[0]
  return statement.parent?.type === 'block' && first && !startsItsLine(first)
    ? first.margin + indentOf(first)
    : statement.margin
}

/** Our own lines, which use four spaces, indented as the snippet does it. */
export function indented(lines: string, margin: string, node: Node): string {
  const level = indentOf(node)
  return lines
    .split('\n')
    .map((line) => line && margin + level.repeat((line.length - line.trimStart().length) / 4) + line.trimStart())
    .join('\n')
    .replaceAll(KEPT_LINE_END, '\n')
}

const KEPT_LINE_END = '\u0001'

/** The user's own text, to go among lines that are `indented` and be left as it is. */
export function verbatim(text: string): string {
  return text.replaceAll('\n', KEPT_LINE_END)
}

export function firstLineOf({ source, start, end }: Node): Span {
  const lineEnd = source.indexOf('\n', start)
  return { start, end: lineEnd < 0 ? end : Math.min(end, lineEnd) }
}

/** The edit that makes a statement start a line at this margin, below some new lines. */
export function startLine(statement: Node, margin: string, linesAbove = ''): Edit {
  if (startsItsLine(statement))
    return replace({ start: lineStartOf(statement), end: statement.start }, linesAbove + margin)
  const start = siblingOf(statement, -1)?.end ?? statement.source.lastIndexOf(':', statement.start) + 1
  return replace({ start, end: statement.start }, `\n${linesAbove}${margin}`)
}

/** Where each line of the node after its first starts, but for those that start inside a string. */
export function laterLinesOf(node: Node): number[] {
  const strings = [...node.walk(({ type }) => type !== 'string')].filter(({ type }) => type === 'string')
  const starts: number[] = []
  let next = 0
  for (
    let at = node.source.indexOf('\n', node.start);
    at >= 0 && at < node.end;
    at = node.source.indexOf('\n', at + 1)
  ) {
    while ((strings[next]?.end ?? Infinity) <= at) next++
    if ((strings[next]?.start ?? Infinity) > at && node.source[at + 1] !== '\n') starts.push(at + 1)
  }
  return starts
}

/** Moves a statement to another margin, with the comments right above it. */
export function moveTo(margin: string, statement: Node, linesAbove = ''): Edit[] {
  const { source, margin: old } = statement
  const lines = laterLinesOf(statement).filter((start) => source.startsWith(old, start))
  const moved = (start: number) => replace({ start, end: start + old.length }, margin)
  const comments = commentsAbove(statement)
  const top = comments[0]
  return top === undefined || !linesAbove
    ? [startLine(statement, margin, linesAbove), ...[...comments, ...lines].map(moved)]
    : [insert(top, linesAbove), startLine(statement, margin), ...[...comments, ...lines].map(moved)]
}

function commentsAbove(statement: Node): number[] {
  const { source, margin } = statement
  const starts: number[] = []
  const limit =
    siblingOf(statement, -1)?.end ??
    (statement.parent?.parent && siblingOf(statement.parent, -1)?.end) ??
    statement.start
  for (let start = lineStartOf(statement); startsItsLine(statement) && start > 0; ) {
    start = lineStartOf({ source, start: start - 1 })
    if (start < limit || !source.startsWith(`${margin}#`, start)) break
    starts.unshift(start)
  }
  return starts
}

/** Puts statements that follow each other under a header such as `try:`, and perhaps more lines below them. */
export function nestUnder(header: string, statements: Node[], linesBelow = ''): Edit[] {
  const [first, last] = [statements[0], statements.at(-1)]
  if (!first || !last) return []
  const margin = marginOf(first)
  const inner = margin + indentOf(first)
  const above = `${indented(header, margin, first)}\n`
  return [
    ...statements.flatMap((statement) => moveTo(inner, statement, statement === first ? above : '')),
    // What is nested deeper closes first.
    ...(linesBelow
      ? [{ ...insert(endOf(last), `\n${indented(linesBelow, margin, first)}`), order: 1 + 1 / (margin.length + 2) }]
      : []),
  ]
}
