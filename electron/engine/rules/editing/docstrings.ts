// A docstring as CPython keeps it, which is without the indentation that its later lines share.
import { repr } from '../../monty/repr'
import { stringOf } from '../../python/literals'
import type { Node } from '../../python/syntax'

/** As a Python literal: the statement's own text, if that is right as it is. */
export function docstringLiteral(statement: Node, isOnOneLine = false): string {
  const text = stringOf(statement.children[0])
  if (text === undefined) return statement.text
  const [first = '', ...rest] = text.replaceAll('\t', ' '.repeat(8)).split('\n')
  const marginOf = (line: string) => line.length - line.trimStart().length
  const margins = rest.filter((line) => line.trim()).map(marginOf)
  const margin = margins.length > 0 ? Math.min(...margins) : 0
  const cleaned = [first.trimStart(), ...rest.map((line) => line.slice(Math.min(margin, marginOf(line))))].join('\n')
  return cleaned === text && !isOnOneLine ? statement.text : repr(cleaned, Infinity)
}
