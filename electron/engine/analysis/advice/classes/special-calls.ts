// Calls by name the special methods that Monty would not call: at each place where CPython might have.
import { type Edit, replace, wrap } from '../../../python/edits'
import { argumentsOf, type Outline } from '../../../python/outline'
import { type Node, unparenthesized } from '../../../python/syntax'
import { atom, isSimple, methodAsFunction, passTo } from '../editing'
import { helper, isInHelper } from '../helpers/library'
import type { Instances } from './instances'

export type SpecialCalls = (instances: Instances, outline: Outline) => Edit[]

const ORDERING: Record<string, string> = { '<': 'is_less', '>': 'is_greater', '<=': 'is_at_most', '>=': 'is_at_least' }
const SORTING: Record<string, string> = { sorted: 'sorted_objects', min: 'least_object', max: 'greatest_object' }

/** `len(x)` becomes `x.__len__()` or, if `x` may be something else, a call to the helper. */
export function inPlaceOf(builtin: string, method: string, helperName: string): SpecialCalls {
  return (instances, outline) =>
    outline.reads(builtin).flatMap((name) => {
      if (outline.meaningOf(builtin) || isInHelper(name, outline)) return []
      const call = name.field === 'function' ? name.parent : null
      const [value] = call ? argumentsOf(call).positional : []
      const isOne = value ? instances.includes(value) : instances.mayBeIn(name) && null
      if (isOne === false) return []
      return call && isOne && isSimple(value)
        ? replace(call, `${value.text}.${method}()`)
        : replace(name, helper(helperName))
    })
}

export const testingTruth: SpecialCalls = (instances, outline) => {
  const searched = outline
    .callsTo('any', 'all')
    .flatMap((call) => (isInHelper(call, outline) ? [] : argumentsOf(call).positional))
  const tested = [
    ...outline.of('if_statement', 'elif_clause', 'while_statement').map((node) => node.get('condition')),
    ...outline.of('assert_statement', 'if_clause', 'not_operator').map(({ children }) => children[0]),
    ...outline.of('conditional_expression').map(({ children }) => children[1]),
    ...searched.flatMap(({ type, children }) =>
      /comprehension|generator/.test(type) ? children.slice(0, 1) : /^(list|tuple)$/.test(type) ? children : [],
    ),
  ].flatMap((node) => (node ? operandsOf(node) : []))
  const mayBeOne = (node: Node) => !isInHelper(node, outline) && instances.includes(node) !== false
  const converted = outline.callsTo('bool').filter((call) => argumentsOf(call).positional.some(mayBeOne))
  // Here the operand itself is the result.
  const chosen = outline.of('boolean_operator').flatMap((node) => {
    const [left, right] = node.children
    if (!isSimple(left) || !right || tested.includes(left) || !mayBeOne(left)) return []
    const test = `${node.operator === 'and' ? 'not ' : ''}${helper('is_true')}(${left.text})`
    return [...wrap(node, '(', ')'), replace({ start: left.end, end: right.start }, ` if ${test} else `)]
  })
  return [
    ...tested.filter(mayBeOne).flatMap((node) => passTo(helper('is_true'), node)),
    ...converted.map((call) => replace(call.get('function') ?? call, helper('is_true'))),
    ...chosen,
    ...searched
      .filter((node) => isSimple(node) && instances.mayBeIn(node))
      .flatMap((node) => wrap(node, `[${helper('is_true')}(each) for each in `, ']')),
  ]
}

function operandsOf(condition: Node): Node[] {
  const node = unparenthesized(condition)
  return node.type === 'boolean_operator' ? node.children.flatMap(operandsOf) : [node]
}

/** `heapq`'s stand-ins compare too, so these reach into other helpers. */
export const comparing: SpecialCalls = (instances, outline) => {
  const isOpen = (node: Node) =>
    !isInHelper(
      node,
      outline,
      ...Object.values(ORDERING),
      ...Object.values(SORTING),
      'sort_objects',
      'cmp_to_key',
      'IntEnum',
      'with_members',
    )
  const comparisons = outline
    .of('comparison_operator')
    .filter(isOpen)
    .flatMap((node) => {
      const { children } = node
      const operators = operatorsOf(node)
      const isNeeded =
        operators.every((each) => each in ORDERING) &&
        children[instances.compareWithOthers ? 'some' : 'every']((each) => instances.mayBeIn(each))
      if (!isNeeded || !children.slice(1, -1).every(isSimple)) return []
      const calls = operators.map((operator) => `${helper(ORDERING[operator] ?? '')}(`)
      const between = operators.map((_, at) =>
        replace(gapAfter(node, at), at === 0 ? ', ' : `) and ${calls[at]}${children[at]?.text}, `),
      )
      return [...wrap(node, `${calls.length > 1 ? '(' : ''}${calls[0]}`, calls.length > 1 ? '))' : ')'), ...between]
    })
  const ordersObjects = (call: Node, items: Node[]) => {
    const key = argumentsOf(call).keywords.get('key')
    const keys = key ? [key.get('body') ?? key] : items
    return isOpen(call) && key?.text !== 'len' && keys.length > 0 && keys.every((each) => instances.mayBeIn(each))
  }
  const sorts = outline
    .callsTo(...Object.keys(SORTING))
    .filter((call) => ordersObjects(call, argumentsOf(call).positional))
  const inPlace = outline.methodCalls('sort').filter((call) => {
    const items = call.get('function')?.get('object')
    return items && outline.named('function_definition', 'sort', 'name').length === 0 && ordersObjects(call, [items])
  })
  return [...comparisons, ...[...sorts, ...inPlace].flatMap(sortingObjects)]
}

/** For a call of `sorted`, `min`, `max` or `sort`. */
export function sortingObjects(call: Node): Edit[] {
  const callee = call.get('function') ?? call
  const name = SORTING[callee.text]
  return name ? [replace(callee, helper(name))] : methodAsFunction(call, helper('sort_objects'))
}

function gapAfter({ children }: Node, at: number): { start: number; end: number } {
  return { start: children[at]?.end ?? 0, end: children[at + 1]?.start ?? 0 }
}

function operatorsOf(comparison: Node): string[] {
  return comparison.children.slice(1).map((_, at) => {
    const { start, end } = gapAfter(comparison, at)
    return comparison.source.slice(start, end).trim()
  })
}

export const testingInequality: SpecialCalls = (instances, outline) =>
  outline.of('comparison_operator').flatMap((node) => {
    const [left] = node.children
    const isNeeded =
      operatorsOf(node).join() === '!=' && left && instances.includes(left) !== false && !isInHelper(node, outline)
    return isNeeded ? [...wrap(node, `${helper('is_unequal')}(`, ')'), replace(gapAfter(node, 0), ', ')] : []
  })

/** `a += b` becomes `a = a.__iadd__(b)`. */
export function inPlace(operator: string, method: string): SpecialCalls {
  return (instances, outline) =>
    outline.of('augmented_assignment').flatMap((node) => {
      const [left, right] = [node.get('left'), node.get('right')]
      if (node.operator !== operator || !isSimple(left) || !right || !instances.includes(left)) return []
      return [replace(gapAfter(node, 0), ' = '), ...passTo(`${atom(left)}.${method}`, right)]
    })
}
