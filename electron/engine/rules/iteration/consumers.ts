// How code takes the items of something: all at once, one at a time, or perhaps not all.
import { argumentsOf, attributeName, callTaking, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import { type Node, withParentheses } from '../../python/syntax'
import { helperOf } from '../helpers/section'

/** These have every item before they look at any. */
const COLLECTING = wordsOf('list tuple sorted sorted_objects')
const EXHAUSTING = new Set([
  ...COLLECTING,
  ...wordsOf('set frozenset dict sum min max bytes'),
  'collections.Counter',
  'collections.deque',
  'math.prod',
  'math.fsum',
])
const LOOPING = new Set([
  ...EXHAUSTING,
  ...wordsOf('iter enumerate zip reversed any all len'),
  'dict.fromkeys',
  'random.choice',
  'random.sample',
])

/** The builtin or the helper whose one sequence the node is. */
export function consumerOf(node: Node, outline: Outline): string {
  const item = withParentheses(node)
  const call = callTaking(item)
  const callee = call?.get('function')
  const name = outline.dotted(callee) ?? helperOf(callee, outline) ?? (attributeName(callee) === 'join' ? 'join' : '')
  const positional = call ? argumentsOf(call).positional : []
  const takesSeveral =
    name === 'zip' || name.startsWith('itertools.') || ((name === 'map' || name === 'filter') && positional[0] !== item)
  const isOneOfItsValues = (name === 'min' || name === 'max') && positional.length > 1
  return takesSeveral || (positional[0] === item && !isOneOfItsValues && name !== 'map' && name !== 'filter')
    ? name
    : ''
}

/** Whether every item is taken, and nothing else happens until the last has been. */
export function isCollected(node: Node, outline: Outline): boolean {
  const { parent, field } = withParentheses(node)
  const hasAStar =
    field === 'right' && parent?.type === 'assignment' && parent.children[0]?.find('list_splat_pattern').length
  return (
    COLLECTING.has(consumerOf(node, outline)) ||
    consumerOf(node, outline) === 'join' ||
    parent?.type === 'list_splat' ||
    Boolean(hasAStar)
  )
}

/** Whether every item is taken at once and in order, and no code of the program's own runs between them. */
export function isExhausted(node: Node, outline: Outline): boolean {
  const hasAKey = argumentsOf(callTaking(withParentheses(node)) ?? node).keywords.has('key')
  return isCollected(node, outline) || (EXHAUSTING.has(consumerOf(node, outline)) && !hasAKey)
}

/** The `for` statement or the comprehension's clause that goes through it. */
export function loopOver(node: Node): Node | undefined {
  const { parent, field } = withParentheses(node)
  return field === 'right' && parent?.type.startsWith('for_') ? parent : undefined
}

export function isLoopedOver(node: Node, outline: Outline): boolean {
  const { parent, field } = withParentheses(node)
  const isUnpacked = field === 'right' && parent?.type === 'assignment' && parent.children[0]?.type.includes('pattern')
  const consumer = consumerOf(node, outline)
  return (
    Boolean(loopOver(node) || isUnpacked) ||
    isCollected(node, outline) ||
    LOOPING.has(consumer) ||
    ['map', 'filter'].includes(consumer) ||
    consumer.startsWith('itertools.')
  )
}

/** Whether it stands after `in`, in a comparison. */
export function isSearched(node: Node): boolean {
  const { parent } = node
  const operator =
    parent?.type === 'comparison_operator' ? parent.tokens?.findLast(({ end }) => end <= node.start) : undefined
  return operator?.type.endsWith('in') ?? false
}

export function loopedOverIn(outline: Outline): Node[] {
  const isTaken = (node: Node) =>
    isSearched(node) || (isLoopedOver(node, outline) && !['len', 'reversed'].includes(consumerOf(node, outline)))
  return outline.of('identifier', 'attribute', 'call').filter(isTaken)
}
