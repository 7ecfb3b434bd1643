// A value as graph.py sends it, a page of its parts at a time. It stays text until it is shown, since that is by far the
// quickest thing to pass from the worker to the window.
import { type ContainerKind, leaf, type Part, type ValueNode } from './graph'
import { parseRepr } from './parse-repr'

type SentNode = [
  id: string,
  type: string,
  text: string,
  shape: ContainerKind | 'leaf',
  size: number | null,
  parts: SentParts,
]

/** Each with its label or, if they are all plain data, the repr of a list or a dict of them. */
type SentParts = [label: string, node: SentNode][] | string

/** @param pages JSON, each with the parts that follow those of the one before */
export function readPages(pages: string[]): ValueNode | null {
  const nodes = pages.map((page) => readNode(JSON.parse(page)))
  return nodes[0] ? { ...nodes[0], parts: nodes.flatMap(({ parts = [] }) => parts) } : null
}

function readNode([id, type, text, shape, size, parts]: SentNode): ValueNode {
  if (shape === 'leaf') return { id, ...leaf(type, text) }
  const read: Part[] =
    typeof parts === 'string'
      ? (parseRepr(parts).parts ?? [])
      : parts.map(([label, part]) => ({ label, ...readNode(part) }))
  return { id, type, text, shape, size: size ?? undefined, parts: read }
}
