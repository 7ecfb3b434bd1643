// Whether it can be seen, from outside, when a piece of code runs. These are the rules' reasons to warn, so they answer
// yes only on evidence.
import { typesOf } from '../../python/evident-types'
import { hierarchyOf, ownNodesOf, readsByAnyName } from '../../python/hierarchy'
import { isChangingMethod, isTarget } from '../../python/names'
import { argumentsOf, attributeName, type Outline } from '../../python/outline'
import type { Variable } from '../../python/scopes'
import type { Node } from '../../python/syntax'
import { callsHelper, helperOf } from '../helpers/section'
import type { Subject } from '../rule'

const ENDLESS = ['itertools.count', 'itertools.cycle', 'itertools.repeat']
const PASSING_ON = [
  'map',
  'filter',
  'iter',
  'zip',
  'enumerate',
  'itertools.chain',
  'itertools.dropwhile',
  'itertools.accumulate',
]
const CHANGING = ['random.shuffle', 'bisect.insort', 'heappush', 'heappop', 'delete_item']

/** Whether the code, or a function of the snippet that it calls, prints, calls the host or changes what is not its own. */
export function hasEffects(code: Node, subject: Subject, seen = new Set<Node>()): boolean {
  if (seen.has(code)) return false
  seen.add(code)
  const { outline, catalog } = subject
  const isItsOwn = ({ bindings, name }: Variable) =>
    bindings.length > 0 &&
    bindings.every(
      ({ kind, node }) =>
        code.contains(node) && (kind !== 'parameter' || (name === 'self' && code.get('name')?.text === '__init__')),
    )
  if (code.find('global_statement', 'nonlocal_statement').length > 0 || !changedIn(code, outline).every(isItsOwn))
    return true
  return code.find('call').some((call) => {
    const dotted = outline.dotted(call.get('function')) ?? ''
    if (
      ['print', 'next', 'open'].includes(dotted) ||
      dotted.startsWith('random.') ||
      catalog.membersNamed(dotted).length > 0
    )
      return true
    return definitionsOf(call.get('function'), outline).some((definition) => hasEffects(definition, subject, seen))
  })
}

/** The snippet's own functions that a call of this may run. */
export function definitionsOf(callee: Node | undefined, outline: Outline): Node[] {
  const hierarchy = hierarchyOf(outline)
  const own = hierarchy.classOf(callee)
  const name = own ? '__init__' : attributeName(callee)
  const methods = (own ? [own] : outline.dotted(callee) ? [] : hierarchy.defining(name)).map(
    (each) => hierarchy.memberOf(each, name)?.value,
  )
  return [...methods, ...(callee ? outline.valuesOf(callee) : [])].flatMap((each) =>
    each?.type === 'function_definition' || each?.type === 'lambda' ? each : [],
  )
}

/** The name that an expression such as `a.b[c]` starts from. */
export function rootNameOf(expression: Node | undefined): Node | undefined {
  let node = expression
  while (node?.type === 'attribute' || node?.type === 'subscript') node = node.children[0]
  return node?.type === 'identifier' ? node : undefined
}

export function rootOf(expression: Node | undefined, outline: Outline): Variable | undefined {
  return outline.variableOf(rootNameOf(expression))
}

/** The expressions whose objects the code changes in place. */
export function changesIn(code: Node, outline: Outline): Node[] {
  return code.find('attribute', 'subscript', 'call').flatMap((node) => {
    if (node.type !== 'call') return isTarget(node) ? node.children.slice(0, 1) : []
    const callee = node.get('function')
    if (CHANGING.includes(outline.dotted(callee) ?? helperOf(callee, outline) ?? ''))
      return argumentsOf(node).positional.slice(0, 1)
    return isChangingMethod(attributeName(callee)) ? (callee?.children.slice(0, 1) ?? []) : []
  })
}

function changedIn(code: Node, outline: Outline): Variable[] {
  return changesIn(code, outline).flatMap((each) => rootOf(each, outline) ?? [])
}

/** Whether its items come one at a time, and taking them all may never end or may be seen. */
export function isLazy(source: Node, outline: Outline, seen = new Set<Node>()): boolean {
  if (seen.has(source)) return false
  seen.add(source)
  const isAnyLazy = (nodes: Node[]) => nodes.some((each) => isLazy(each, outline, seen))
  if (source.type === 'generator_expression') return isAnyLazy(source.children[1]?.all('right') ?? [])
  if (source.type === 'identifier' && isAnyLazy(outline.valuesOf(source))) return true
  const name = outline.dotted(source.get('function')) ?? ''
  if (ENDLESS.includes(name)) return name !== 'itertools.repeat' || argumentsOf(source).positional.length === 1
  if (PASSING_ON.includes(name)) return isAnyLazy(argumentsOf(source).positional)
  if (callsHelper(source, outline, 'as_generator', 'lazily', 'LazyZip', 'lazy_enumerate')) return true
  const hierarchy = hierarchyOf(outline)
  const givesLazily = (definition: Node | undefined) =>
    definition !== undefined &&
    (ownNodesOf(definition, 'yield').length > 0 ||
      isAnyLazy(ownNodesOf(definition, 'return_statement').flatMap(({ children }) => children)))
  const types = typesOf(source, outline)
  if (
    types?.some(
      (type) =>
        type.kind === 'instance' &&
        (hierarchy.memberOf(type.own, '__next__') || givesLazily(hierarchy.memberOf(type.own, '__iter__')?.value)),
    )
  )
    return true
  if (definitionsOf(source.get('function'), outline).some(givesLazily)) return true
  // A parameter is whatever the function's callers give it.
  const [parameter] = outline.variableOf(source)?.bindings.filter(({ kind }) => kind === 'parameter') ?? []
  const owner = parameter?.node.ancestor('function_definition', 'lambda')?.get('name')
  const uses = owner ? [...readsByAnyName(owner, outline), ...outline.attributes(owner.text)] : []
  return uses.some(
    ({ field, parent }) =>
      field === 'function' &&
      parent &&
      isAnyLazy(
        parent.get('arguments')?.type === 'argument_list'
          ? [...argumentsOf(parent).positional, ...argumentsOf(parent).keywords.values()]
          : parent.all('arguments'),
      ),
  )
}
