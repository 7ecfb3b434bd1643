// Edits to statements, blocks and imports. They add to the text where they can, so that comments and layout stay.
import { groupBy } from '../../group-by'
import { compose, type Edit, insert, replace } from '../../python/edits'
import { type Import, readImports } from '../../python/imports'
import type { Outline } from '../../python/outline'
import type { Variable } from '../../python/scopes'
import type { Node } from '../../python/syntax'
import {
  endOf,
  indented,
  isDocstring,
  lineEndOf,
  lineStartOf,
  marginOf,
  siblingOf,
  startLine,
  startsItsLine,
} from './lines'

/** The statement must be the last on its line. */
export function insertBelow(statement: Node, lines: string): Edit {
  const margin = marginOf(statement)
  return {
    ...insert(lineEndOf(statement), `\n${indented(lines, margin, statement)}`),
    order: 1 + 1 / (margin.length + 2),
  }
}

/** It is applied before the definition's other decorators. */
export function addDecorator(definition: Node, decorator: string): Edit {
  return insert(definition.start, `@${decorator}\n${definition.margin}`)
}

/** Puts lines in a block: at its start, below any docstring, or at its end. A body on its header's line moves down. */
export function addToBlock(block: Node, lines: string, where: 'start' | 'end'): Edit[] {
  const [first, last] = [block.children[0], block.children.at(-1)]
  if (!first || !last) return []
  const margin = marginOf(first)
  const text = indented(lines, margin, block)
  const moved = block.children.filter((each) => !startsItsLine(each)).map((each) => startLine(each, margin))
  if (first === last && first.type === 'pass_statement') return [...moved, replace(first, text.trimStart())]
  const order = 1 + 1 / (margin.length + 2)
  if (where === 'end') return [...moved, { ...insert(lineEndOf(last), `\n\n${text}`), order }]
  return [
    ...moved,
    isDocstring(first)
      ? { ...insert(endOf(first), `\n${text}`), order }
      : insert(first.start, `${text.trimStart()}\n${margin}`),
  ]
}

/** For a statement or a decorator. */
export function removeStatement(statement: Node): Edit {
  const { source, start, margin, parent, type } = statement
  // The tree counts a comment after a decorator as a part of it.
  const { end } = (type === 'decorator' && statement.children[0]) || statement
  // Its neighbours may be going too, and a block cannot be empty.
  const isNeeded =
    parent?.type === 'block' &&
    type !== 'decorated_definition' &&
    !siblingOf(statement, -1) &&
    parent.children.every((each) => each.type === type)
  const rest = source.slice(end, lineEndOf(statement)).trim()
  if (isNeeded || !startsItsLine(statement) || (rest && !rest.startsWith('#'))) return replace(statement, 'pass')
  if (rest) return replace({ start, end: source.indexOf('#', end) }, '')
  // The blank lines below go too, unless they are all that parts what was above from what follows.
  const from = lineStartOf(statement)
  let to = Math.min(lineEndOf(statement) + 1, source.length)
  if (from === 0 || source.startsWith('\n\n', from - 2)) while (source[to] === '\n') to++
  return { start: start - margin.length, end: to, text: '' }
}

/** Takes names out of the import statements that hold them. */
export function removeImports(removed: Import[], linesInstead: (each: Import) => string[] = () => []): Edit[] {
  return [...groupBy(removed, ({ node }) => node.parent ?? node)].flatMap(([statement, own]) => {
    const kept = readImports(statement).filter(({ node }) => !own.some((each) => each.node === node))
    const start = kept[0]?.member ? `from ${kept[0].module} import ` : 'import '
    const lines = [
      ...(kept.length > 0 ? [kept.flatMap(({ node }, at) => [at > 0 ? ', ' : start, node])] : []),
      ...own.flatMap(linesInstead).map((line) => [line]),
    ]
    const separator = startsItsLine(statement) ? `\n${statement.margin}` : '; '
    return lines.length > 0
      ? compose(statement, ...lines.flatMap((line, at) => (at > 0 ? [separator, ...line] : line)))
      : removeStatement(statement)
  })
}

/** With no members named, every import of the module or from it. */
export function importsOf({ imports }: Outline, module: string, ...members: string[]): Import[] {
  return imports.filter(
    (each) => each.module === module && (members.length === 0 || members.includes(each.member ?? '')),
  )
}

/** undefined for a star import. */
export function variableOfImport({ node }: Import, outline: Outline): Variable | undefined {
  return outline.variableOf(node.get('alias') ?? node.children[0])
}

/** Where running code or an annotation uses what is imported. */
export function usesOfImport(each: Import, outline: Outline): Node[] {
  const variable = variableOfImport(each, outline)
  return variable ? [...variable.reads, ...variable.annotations] : []
}
