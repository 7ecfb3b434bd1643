// Edits that many rewrites make. They add to the text where they can, so that comments and layout stay.
import { type Edit, insert, replace, wrap } from '../../python/edits'
import { type Import, readImports } from '../../python/imports'
import { argumentsOf, callTaking, type Outline, statementOf } from '../../python/outline'
import type { Node } from '../../python/syntax'

const EXHAUSTING = ['list', 'tuple', 'set', 'frozenset', 'dict', 'sorted', 'sum', 'min', 'max']
const ATOMS = /^(identifier|attribute|subscript|call|string|list|tuple|dictionary|parenthesized_expression)$/
const LOOSE = /^(expression_list|conditional_expression|lambda|named_expression)$/

/** The expression's text, fit to be followed by `.`, `(` or `[`. */
export function atom(node: Node): string {
  return ATOMS.test(node.type) ? node.text : `(${node.text})`
}

/** The expression's text, fit to be one argument or to follow `in`. */
export function operand(node: Node): string {
  return LOOSE.test(node.type) ? `(${node.text})` : node.text
}

/** Whether evaluating it twice does no harm. */
export function isSimple(node: Node | undefined): node is Node {
  return /^[\w.]+$/.test(node?.text ?? '')
}

/** Whether the node is handed to a call that takes every item, at once and in order. */
export function isExhausted(node: Node, outline: Outline): boolean {
  const taker = callTaking(node)?.get('function')
  return EXHAUSTING.includes(outline.dotted(taker) ?? '') || taker?.get('attribute')?.text === 'join'
}

/** `node` becomes `callee(node)`. */
export function passTo(callee: string, node: Node): Edit[] {
  // A keyword may stand right before it, as in `if(x)`.
  const space = /\w/.test(node.source.charAt(node.start - 1)) ? ' ' : ''
  if (node.field === 'arguments') return wrap(node, `(${callee}`, ')')
  return node.type === 'expression_list'
    ? wrap(node, `${space}${callee}((`, '))')
    : wrap(node, `${space}${callee}(`, ')')
}

/** `f(a)` becomes `f(first, a)`. */
export function prependArgument(call: Node, first: string): Edit[] {
  const list = call.get('arguments')
  if (!list) return []
  if (list.type === 'generator_expression') return wrap(list, `(${first}, `, ')')
  return [insert(list.start + 1, list.children.length > 0 ? `${first}, ` : first)]
}

/** `owner.method(a)` becomes `callee(owner, a)`. */
export function methodAsFunction(call: Node, callee: string): Edit[] {
  const [owner, list] = [call.get('function')?.get('object'), call.get('arguments')]
  if (!owner || !list) return []
  const between = { start: owner.end, end: list.start + 1 }
  return [...wrap(call, `${callee}(`, ''), replace(between, list.children.length > 0 ? ', ' : '')]
}

/** Takes items out of a list of arguments, parameters or bases, each with its comma. */
export function removeItems(removed: Node[]): Edit[] {
  return [...new Set(removed.flatMap(({ parent }) => parent ?? []))].flatMap((list) => {
    const lastKept = list.children.findLast((item) => !removed.includes(item))
    if (!lastKept)
      return replace(list, list.field === 'superclasses' || list.parent?.parent?.type === 'decorator' ? '' : '()')
    return list.children.flatMap((item, at) => {
      if (!removed.includes(item)) return []
      const [before, after] = [list.children[at - 1], list.children[at + 1]]
      return item.start < lastKept.start
        ? replace({ start: item.start, end: after?.start ?? item.end }, '')
        : replace({ start: before?.end ?? item.start, end: item.end }, '')
    })
  })
}

export function lineStartOf({ source, start }: Node): number {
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

/** One level of the indentation that the snippet uses. */
export function indentOf({ source }: Pick<Node, 'source'>): string {
  return /:\n+([ \t]+)\S/.exec(source)?.[1] ?? '    '
}

/** Our own lines, indented as the snippet does it. */
function indented(lines: string, margin: string, node: Node): string {
  const level = indentOf(node)
  return lines.replace(/^(?: {4})*(?=.)/gm, (spaces) => margin + level.repeat(spaces.length / 4))
}

/** Puts lines above the statement that holds the node. That must start its line. */
export function insertAbove(node: Node, lines: string): Edit {
  const statement = statementOf(node)
  return insert(lineStartOf(statement), `${indented(lines, statement.margin, node)}\n`)
}

export function insertBelow(statement: Node, lines: string): Edit {
  return insert(lineEndOf(statement), `\n${indented(lines, statement.margin, statement)}`)
}

/** Puts lines in a block: at its start, below any docstring, or at its end. A body on its header's line moves down. */
export function addToBlock(block: Node, lines: string, where: 'start' | 'end'): Edit[] {
  const [first, last] = [block.children[0], block.children.at(-1)]
  if (!first || !last) return []
  const margin = startsItsLine(first) ? first.margin : first.margin + indentOf(block)
  const text = indented(lines, margin, block)
  const colonEnd = block.source.lastIndexOf(':', first.start) + 1
  const moved = startsItsLine(first) ? [] : [replace({ start: colonEnd, end: first.start }, `\n${margin}`)]
  if (block.text === 'pass') return [...moved, replace(first, text.trimStart())]
  if (where === 'end') return [...moved, insert(lineEndOf(last), `\n\n${text}`)]
  const isDocstring = first.type === 'expression_statement' && first.children[0]?.type === 'string'
  return [
    ...moved,
    isDocstring ? insert(lineEndOf(first), `\n${text}`) : insert(first.start, `${text.trimStart()}\n${margin}`),
  ]
}

/** Whole lines of the source under another margin. A line that starts inside a string is left as it is. */
export function moveLines(
  within: Node,
  start: number,
  end: number,
  from: string,
  to: string,
  edit = (a: number, b: number) => within.source.slice(a, b),
): string {
  const strings = within.find('string').filter(({ text }) => text.includes('\n'))
  const breaks = [...within.source.slice(start, end).matchAll(/\n/g)]
    .map(({ index }) => start + index)
    .filter((at) => !strings.some((string) => string.start < at && at < string.end))
  return [start - 1, ...breaks]
    .map((at, index) => edit(at + 1, breaks[index] ?? end))
    .map((line) => (line.trim() && line.startsWith(from) ? to + line.slice(from.length) : line))
    .join('\n')
}

export function removeStatement(statement: Node): Edit {
  const { source, start, end, margin, parent } = statement
  const rest = /^[ \t]*(\n|$)/.exec(source.slice(end))?.[0]
  const isNeeded = parent?.type === 'block' && parent.children.length === 1
  const hasAComment = /^[ \t]*#/.test(source.slice(end)) && startsItsLine(statement)
  if (hasAComment && !isNeeded) return replace({ start, end: source.indexOf('#', end) }, '')
  if (rest === undefined || !startsItsLine(statement) || isNeeded) return replace(statement, 'pass')
  // The blank lines below go too, unless they are all that parts what was above from what follows.
  const isAfterAGap = start === 0 || source.slice(0, start - margin.length).endsWith('\n\n')
  const blank = isAfterAGap ? (/^\n*/.exec(source.slice(end + rest.length))?.[0] ?? '') : ''
  return { start: start - margin.length, end: end + rest.length + blank.length, text: '' }
}

/** Takes names out of the import statements that hold them. */
export function removeImports(removed: Import[]): Edit[] {
  const statements = new Set(removed.flatMap(({ node }) => node.parent ?? []))
  return [...statements].map((statement) => {
    const kept = readImports(statement).filter(({ node }) => !removed.some((each) => each.node === node))
    const from = kept[0]?.member ? `from ${kept[0].module} ` : ''
    return kept.length === 0
      ? removeStatement(statement)
      : replace(statement, `${from}import ${kept.map(({ node }) => node.text).join(', ')}`)
  })
}

/** With no members named, every import of the module or from it. */
export function importsOf({ imports }: Outline, module: string, ...members: string[]): Import[] {
  return imports.filter(
    (each) => each.module === module && (members.length === 0 || members.includes(each.member ?? '')),
  )
}

/** The argument at this place, or of this name. */
export function argumentAt(call: Node, index: number, name: string): Node | undefined {
  const { positional, keywords } = argumentsOf(call)
  return keywords.get(name) ?? positional[index]
}
