// A type annotation's structure, with its names not yet resolved.
import { recentMemo } from '../memo'
import { type Literal, literalOf } from './literals'
import { type Node, parseExpression, unparenthesized } from './syntax'

export type Annotation = { text: string } & (
  | { kind: 'name'; name: string; args: Annotation[] }
  | { kind: 'union'; options: Annotation[] }
  /** A string is a forward reference everywhere but in `Literal[...]`. */
  | { kind: 'constant'; value: Literal }
  | { kind: 'ellipsis' | 'emptyTuple' | 'other' }
)

const MAX_DEPTH = 100

export const parseAnnotation = recentMemo(5_000, (text): Annotation => {
  const node = parseExpression(text)
  return node ? read(node, 0) : { kind: 'other', text }
})

function read(outer: Node, depth: number): Annotation {
  const node = unparenthesized(outer)
  const text = node.text.replace(/\s*\n\s*/g, ' ')
  const value = literalOf(node)
  if (value !== undefined) return { kind: 'constant', value, text }
  if (depth > MAX_DEPTH) return { kind: 'other', text }
  const inner = (child: Node) => read(child, depth + 1)
  switch (node.type) {
    case 'identifier':
    case 'attribute':
      return { kind: 'name', name: text, args: [], text }
    case 'subscript':
      return { kind: 'name', name: node.get('value')?.text ?? '', args: node.all('subscript').map(inner), text }
    case 'binary_operator':
      return node.operator === '|'
        ? { kind: 'union', options: node.children.map(inner), text }
        : { kind: 'other', text }
    case 'ellipsis':
      return { kind: 'ellipsis', text }
    default:
      return { kind: text === '()' ? 'emptyTuple' : 'other', text }
  }
}
