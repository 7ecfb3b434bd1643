// On Monty every instance is true, whatever its `__bool__` or `__len__` says. Each test that may meet one asks a helper.
//
//   if stack:            →      if is_true(stack):
//   first() or second    →      (truth_of(first()) or [second])[0]
import { type Edit, replace, wrap } from '../../python/edits'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import { type Node, unparenthesized } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { calleeTaking, passTo } from '../editing/expressions'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import { ignoredMethod } from './ignored'
import type { Instances } from './instances'

export const truth = ignoredMethod({
  methods: { __bool__: 'def __bool__(self): return False\nassert not C()' },
  help: 'An instance is always true. Test an attribute, or call a method.',
  edits: testingTruth,
})

export function testingTruth(instances: Instances, outline: Outline): Edit[] {
  const mayBeOne = (node: Node) => instances.includes(node) !== false
  const open = (...types: string[]) => outsideHelpers(outline.of(...types), outline)
  const conditions = [
    ...open('if_statement', 'elif_clause', 'while_statement').flatMap((node) => node.all('condition')),
    ...open('assert_statement', 'if_clause', 'not_operator').flatMap(({ children }) => children.slice(0, 1)),
    ...open('conditional_expression').flatMap(({ children }) => children.slice(1, 2)),
  ].map(unparenthesized)
  // In a condition, `and` and `or` only steer. Elsewhere an operand is itself the result.
  const inConditions = new Set(conditions)
  for (const node of inConditions)
    if (node.type === 'boolean_operator') for (const each of node.children) inConditions.add(unparenthesized(each))
  const choices = open('boolean_operator').filter(
    (node) => !inConditions.has(node) && !(node.field === 'left' && node.parent?.operator === node.operator),
  )
  return [
    ...[...inConditions]
      .filter((node) => node.type !== 'boolean_operator' && mayBeOne(node))
      .flatMap((node) => passTo(helper('is_true'), node)),
    ...choices.flatMap((node) => (operandsOf(node).slice(0, -1).some(mayBeOne) ? choosing(node) : [])),
    ...replacingBuiltin('bool', 'is_true', ([value]) => value !== undefined && mayBeOne(value), outline),
    ...replacingBuiltin('any', 'any_true', ([items]) => items !== undefined && instances.mayBeIn(items), outline),
    ...replacingBuiltin('all', 'all_true', ([items]) => items !== undefined && instances.mayBeIn(items), outline),
    ...replacingBuiltin(
      'filter',
      'filter_true',
      ([test, items]) =>
        test?.type === 'none' && items
          ? instances.mayBeIn(items)
          : test !== undefined && instances.mayBeIn(test.get('body') ?? test),
      outline,
    ),
  ]
}

/** `a`, `b` and `c` of `a or b or c`. */
function operandsOf(node: Node): Node[] {
  const operands: Node[] = []
  let left: Node | undefined = node
  for (; left?.type === 'boolean_operator' && left.operator === node.operator; left = left.children[0])
    operands.unshift(...left.children.slice(1))
  return left ? [left, ...operands] : operands
}

function choosing(node: Node): Edit[] {
  const operands = operandsOf(node)
  const test = helper(node.operator === 'or' ? 'truth_of' : 'falsehood_of')
  return [
    ...wrap(node, '(', ')[0]', true),
    ...operands.flatMap((operand, at) => {
      const next = operands[at + 1]
      return next
        ? [...passTo(test, operand), replace({ start: operand.end, end: next.start }, ' or ')]
        : wrap(operand, '[', ']')
    }),
  ]
}

/**
 * Puts a helper in a builtin's place: in the calls that need it, and wherever it is passed on to be called. A class such
 * as `bool` stays where it is used as a class.
 */
export function replacingBuiltin(
  name: string,
  instead: string,
  isNeeded: (given: Node[], call: Node) => boolean,
  outline: Outline,
): Edit[] {
  const isCalledThere = (end: Node) =>
    callOf(end) ||
    ['map', 'filter'].includes(outline.dotted(calleeTaking(end)) ?? '') ||
    end.parent?.get('name')?.text === 'key'
  return outsideHelpers(outline.mentionsOf(name), outline).flatMap((mention) => {
    const call = callOf(mention)
    const isReplaced = call
      ? isNeeded(argumentsOf(call).positional, call)
      : name !== 'bool' || (!mention.ancestor('type') && flowOf([mention], outline).ends.every(isCalledThere))
    return isReplaced ? replace(mention, helper(instead)) : []
  })
}
