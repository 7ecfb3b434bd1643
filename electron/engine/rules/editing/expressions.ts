// Edits to expressions and calls. They wrap what is there, so that it is evaluated as often as before, and in order.
import { groupBy } from '../../group-by'
import { type Edit, insert, replace, wrap } from '../../python/edits'
import { stringOf } from '../../python/literals'
import { argumentsOf, callTaking } from '../../python/outline'
import { type Node, type Span, withParentheses } from '../../python/syntax'

/** These need parentheses to be one argument. */
const LOOSE = ['expression_list', 'pattern_list', 'yield']
/** And these, to follow `in`, `if` or an operator. */
const LOW = [...LOOSE, 'conditional_expression', 'lambda', 'named_expression']
const ATOMS = [
  'identifier',
  'attribute',
  'subscript',
  'call',
  'string',
  'list',
  'tuple',
  'dictionary',
  'parenthesized_expression',
]

/** As parts for `compose`: the expression, fit to follow `in`. */
export function operand(node: Node): (string | Node)[] {
  return LOW.includes(node.type) ? ['(', node, ')'] : [node]
}

/** As parts for `compose`: the expression, fit to be followed by `.`, `(` or `[`. */
export function atom(node: Node): (string | Node)[] {
  return ATOMS.includes(node.type) ? [node] : ['(', node, ')']
}

/** Puts text around an expression, which becomes an argument or, with `isOperand`, follows an operator. */
export function around(node: Node, opening: string, closing: string, isOperand = false): Edit[] {
  if (node.field === 'arguments') return wrap(node, `(${opening}`, `${closing})`)
  const isLoose = (isOperand ? LOW : LOOSE).includes(node.type)
  return wrap(node, `${opening && spaceBefore(node)}${opening}${isLoose ? '(' : ''}`, `${isLoose ? ')' : ''}${closing}`)
}

/** A keyword may stand right before it, as in `if(x)`. */
function spaceBefore({ source, start }: Node): string {
  return start > 0 && !' \t\n([{=,*'.includes(source.charAt(start - 1)) ? ' ' : ''
}

function asCallOf(callee: string, node: Node, closing = ''): Edit[] {
  return wrap(node, `${spaceBefore(node)}${callee}(`, closing, true)
}

/** `node` becomes `callee(node)`. */
export function passTo(callee: string, node: Node): Edit[] {
  return around(node, `${callee}(`, ')')
}

export function between(before: Span, after: Span): Span {
  return { start: before.end, end: after.start }
}

/** `owner.name` becomes `callee(owner` and the rest. */
export function attributeAsCall(attribute: Node, callee: string, rest = ')'): Edit[] {
  const owner = attribute.get('object') ?? attribute
  return [...asCallOf(callee, attribute), replace({ start: owner.end, end: attribute.end }, rest)]
}

/** `f(a)` becomes `f(first, a)`. */
export function prependArgument(call: Node, first: string): Edit[] {
  const list = call.get('arguments') ?? call
  if (list.type === 'generator_expression') return wrap(list, `(${first}, `, ')')
  return [insert(list.start + 1, list.children.length > 0 ? `${first}, ` : first)]
}

/** `owner.method(a)` becomes `callee(owner, a)`. */
export function methodAsFunction(call: Node, callee: string): Edit[] {
  const [owner = call, list = call] = [call.get('function')?.get('object'), call.get('arguments')]
  if (list.type === 'generator_expression') return [...asCallOf(callee, call, ')'), replace(between(owner, list), ', ')]
  return [
    ...asCallOf(callee, call),
    replace({ start: owner.end, end: list.start + 1 }, list.children.length > 0 ? ', ' : ''),
  ]
}

/** Takes items out of lists of arguments, parameters or bases, each with its comma. */
export function removeItems(removed: Node[]): Edit[] {
  return [...groupBy(removed, (item) => item.parent ?? item)].flatMap(([list, own]) => {
    const lastKept = list.children.findLast((item) => !own.includes(item))
    if (!lastKept)
      return replace(list, list.field === 'superclasses' || list.parent?.parent?.type === 'decorator' ? '' : '()')
    return list.children.flatMap((item, at) => {
      if (!own.includes(item)) return []
      const [before = item, after = item] = [list.children[at - 1], list.children[at + 1]]
      return replace(
        item.start < lastKept.start ? { start: item.start, end: after.start } : { start: before.end, end: item.end },
        '',
      )
    })
  })
}

/** The whole of a base, with its subscript. */
export function itemOf(base: Node): Node {
  return (base.field === 'value' && base.parent?.type === 'subscript' && base.parent) || base
}

/** The argument at this place, or of this name. */
export function argumentAt(call: Node, index: number, name = ''): Node | undefined {
  const { positional, keywords } = argumentsOf(call)
  return keywords.get(name) ?? (positional.slice(0, index + 1).some(isSplat) ? undefined : positional[index])
}

/** The function that the node is given to, by position or by keyword. */
export function calleeTaking(node: Node): Node | undefined {
  const item = withParentheses(node)
  return callTaking(item.parent?.type === 'keyword_argument' ? item.parent : item)?.get('function')
}

export function isSplat({ type }: Node): boolean {
  return type.endsWith('_splat')
}

/** Whether evaluating it does nothing but read a variable or a constant. */
export function isPlain(node: Node | undefined): boolean {
  return (
    ['identifier', 'integer', 'float', 'true', 'false', 'none'].includes(node?.type ?? '') ||
    stringOf(node) !== undefined
  )
}

/** A name like `wanted` for a new local variable, which the code that it is to enclose does not use. */
export function localName(wanted: string, ...enclosed: Node[]): string {
  const used = new Set(enclosed.flatMap((node) => node.find('identifier').map(({ text }) => text)))
  let name = wanted
  for (let number = 2; used.has(name); number++) name = `${wanted}${number}`
  return name
}

/** Names as the arguments of a call: `'a', 'b'`. */
export function quoted(names: Iterable<string>): string {
  return [...names].map((name) => `'${name}'`).join(', ')
}
