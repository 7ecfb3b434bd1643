// Formats and ranges are written into stubs as `Annotated[int, {'minimum': 1}]`. A framework's own stubs have none.
import { applyEdits, type Edit } from '../../python/edits'
import { type Node, parse } from '../../python/syntax'

/** The source with each `Annotated[T, …]` as its `T`, and without the import that only those needed. */
export function withoutAnnotated(source: string): string {
  if (!source.includes('Annotated')) return source
  const edits = parse(source)
    .root.find('generic_type', 'subscript')
    .flatMap((node): Edit[] => {
      const type = /(^|\.)Annotated$/.test(node.children[0]?.text ?? '') ? firstArgumentOf(node) : undefined
      if (!type) return []
      return [
        { start: node.start, end: type.start, text: '' },
        { start: type.end, end: node.end, text: '' },
      ]
    })
  return applyEdits(source, edits).replace(/^from typing import Annotated\n/m, '')
}

/** The grammar has one form of subscript for annotations, and another for expressions. */
function firstArgumentOf(node: Node): Node | undefined {
  return node.type === 'subscript' ? node.get('subscript') : node.children[1]?.children[0]
}
