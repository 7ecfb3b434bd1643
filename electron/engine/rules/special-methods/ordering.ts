// Monty's `<` and its kin do not call `__lt__`, and nor do `sorted`, `min`, `max` and `bisect`.
//
//   a < b              →      is_less(a, b)
//   sorted(cards)      →      sorted_objects(cards)
import { type Edit, replace } from '../../python/edits'
import { builtinTypeOf, typesOf } from '../../python/evident-types'
import { hierarchyOf, ownNodesOf, parametersOf } from '../../python/hierarchy'
import { argumentsOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { methodAsFunction } from '../editing/expressions'
import { helper } from '../helpers/library'
import { callsHelper, helperOf, isInStandIn, outsideHelpers } from '../helpers/section'
import { comparingWith } from './comparisons'
import { ignoredMethod } from './ignored'
import type { Instances } from './instances'
import { replacingBuiltin } from './truth'

const METHODS = { __lt__: '<', __le__: '<=', __gt__: '>', __ge__: '>=' }
const OPERATORS: Record<string, string> = { '<': 'is_less', '>': 'is_greater', '<=': 'is_at_most', '>=': 'is_at_least' }
const FUNCTIONS: Record<string, string> = {
  sorted: 'sorted_objects',
  min: 'least_object',
  max: 'greatest_object',
  'bisect.bisect': 'bisect_objects_right',
  'bisect.bisect_right': 'bisect_objects_right',
  'bisect.bisect_left': 'bisect_objects_left',
  'bisect.insort': 'insort_objects_right',
  'bisect.insort_right': 'insort_objects_right',
  'bisect.insort_left': 'insort_objects_left',
}

export const ordering = ignoredMethod({
  methods: Object.fromEntries(
    Object.entries(METHODS).map(([name, sign]) => [name, `def ${name}(self, o): return True\nC() ${sign} C()`]),
  ),
  help: 'Comparing and sorting raise `TypeError`. Sort with `key=`.',
  // The sorts that are given `cmp_to_key` have a rule of their own.
  skips(member, outline) {
    const own = hierarchyOf(outline).around(member)
    const isAKey = isInStandIn(member, outline) && helperOf(own?.definition.get('name'), outline) === '_Key'
    return (
      isAKey &&
      comparisonKeys(outline).every(
        (end) => end.parent?.get('name')?.text === 'key' && isASort(end.parent.parent?.parent, outline),
      )
    )
  },
  edits(instances, outline) {
    const needsBoth = comparesOnlyItsOwn(instances, outline)
    const isNeeded = (...operands: Node[]) => operands[needsBoth ? 'every' : 'some']((each) => instances.mayBeIn(each))
    const ordersObjects = (given: Node[], call: Node) => {
      const key = argumentsOf(call).keywords.get('key')
      return key
        ? mayGiveOne(key, instances, outline)
        : given.length > 0 &&
            isNeeded(
              ...given.slice(
                0,
                given.length > 1 && outline.dotted(call.get('function'))?.includes('.') ? 2 : undefined,
              ),
            )
    }
    const sorts = outsideHelpers(outline.methodCalls('sort'), outline).filter((call) => {
      const items = call.get('function')?.get('object')
      const isOwnMethod = typesOf(items, outline)?.every(
        (type) => 'own' in type && hierarchyOf(outline).memberOf(type.own, 'sort'),
      )
      return items && !isOwnMethod && !outline.dotted(items) && ordersObjects([items], call)
    })
    return [
      ...comparingWith(
        (operator, left, right) => (operator in OPERATORS && isNeeded(left, right) ? OPERATORS[operator] : undefined),
        outline,
      ),
      ...Object.entries(FUNCTIONS).flatMap(([name, instead]) =>
        replacingBuiltin(name, instead, ordersObjects, outline),
      ),
      ...sorts.flatMap((call) => sortingObjects(call, outline)),
    ]
  },
})

/** Whether each method reads an attribute of its other operand without asking first, so that any other value raises. */
function comparesOnlyItsOwn({ family }: Instances, outline: Outline): boolean {
  const hierarchy = hierarchyOf(outline)
  const methods = family.flatMap((own) =>
    Object.keys(METHODS).flatMap((name) => hierarchy.memberOf(own, name)?.value ?? []),
  )
  return methods.every((method) => {
    const reads = outline.reads(parametersOf(method)[1])
    return (
      reads.length > 0 &&
      reads.every(({ field }) => field === 'object') &&
      ownNodesOf(method, 'try_statement').length === 0
    )
  })
}

function mayGiveOne(key: Node, instances: Instances, outline: Outline): boolean {
  if (
    ['len', 'abs', 'str', 'int', 'float', 'str.lower'].includes(outline.dotted(key) ?? '') ||
    helperOf(key, outline) === 'length_of'
  )
    return false
  return instances.mayBeIn(key.get('body') ?? key) && builtinTypeOf(key, outline) !== 'None'
}

function isASort(call: Node | null | undefined, outline: Outline): boolean {
  const callee = call?.get('function')
  return (
    ['sorted', 'min', 'max'].includes(outline.dotted(callee) ?? '') ||
    callee?.get('attribute')?.text === 'sort' ||
    callsHelper(call, outline, 'sorted_objects', 'least_object', 'greatest_object', 'sort_objects')
  )
}

/** Where the results of `cmp_to_key` end up. */
export function comparisonKeys(outline: Outline): Node[] {
  return flowOf(
    outline.of('call').filter((call) => callsHelper(call, outline, 'cmp_to_key')),
    outline,
  ).ends
}

/** For a call of `sorted`, `min`, `max` or `sort`. */
export function sortingObjects(call: Node, outline: Outline): Edit[] {
  const callee = call.get('function') ?? call
  const name = FUNCTIONS[outline.dotted(callee) ?? '']
  return name ? [replace(callee, helper(name))] : methodAsFunction(call, helper('sort_objects'))
}
