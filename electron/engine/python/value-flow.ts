// Where a value can go: through variables, attributes, and the arguments and results of the snippet's own functions.

import { groupBy } from '../group-by'
import { weakMemo } from '../memo'
import { mayBeReadByName } from './attributes-by-name'
import { readParameters } from './functions'
import { callsOf, hierarchyOf, isMethod, onlyValueOf, ownNodesOf, parametersOf } from './hierarchy'
import { isTarget } from './names'
import { attributeName, callTaking, type Outline } from './outline'
import { bindingsReaching } from './reaching'
import { scopesOf, type Variable } from './scopes'
import type { Node } from './syntax'

export interface Flow {
  /** Every expression that may have the value. */
  holders: Set<Node>
  /** Those of them whose value is used there, or goes where it cannot be followed. The caller judges each. */
  ends: Node[]
}

export function flowOf(sources: Node[], outline: Outline): Flow {
  const [holders, ends]: [Set<Node>, Node[]] = [new Set(sources), []]
  for (const node of holders) {
    const next = stepFrom(node, outline)
    if (!next) ends.push(node)
    for (const each of next ?? []) holders.add(each)
  }
  return { holders, ends }
}

function stepFrom(node: Node, outline: Outline): Node[] | null {
  const { parent, field } = node
  switch (parent?.type) {
    case 'parenthesized_expression':
    case 'boolean_operator':
      return [parent]
    case 'conditional_expression':
      return parent.children[1] === node ? null : [parent]
    case 'named_expression':
    case 'assignment': {
      const reads = field === 'left' ? null : readsOf(parent.children[0], outline)
      return reads && (parent.parent?.type === 'expression_statement' ? reads : [parent, ...reads])
    }
    case 'return_statement': {
      const definition = parent.ancestor('function_definition')
      return definition && isPlain(definition) ? callsOf(definition, outline) : null
    }
    default:
      return readsOf(parameterFor(node, outline), outline)
  }
}

function isPlain(definition: Node): boolean {
  return !definition.isAsync && ownNodesOf(definition, 'yield').length === 0
}

const readsByBinding = weakMemo(({ reads, scope }: Variable) => {
  let root = scope.node
  while (root.parent) root = root.parent
  const pairs = reads.flatMap((read) =>
    bindingsReaching(read, scopesOf(root)).bindings.map(({ node }) => ({ node, read })),
  )
  return groupBy(pairs, ({ node }) => node)
})

function readsOf(target: Node | undefined, outline: Outline): Node[] | null {
  const variable = outline.variableOf(target)
  if (target && variable && variable.scope.kind !== 'class')
    return (
      readsByBinding(variable)
        .get(target)
        ?.map(({ read }) => read) ?? []
    )
  const name = variable?.name ?? attributeName(target)
  // The methods that a dataclass is given read its fields too.
  const hierarchy = hierarchyOf(outline)
  const isReadUnseen =
    mayBeReadByName(name, outline) ||
    hierarchy.familyOf(hierarchy.defining(name)).some((own) => hierarchy.dataclassDecoratorOf(own))
  const isRead = (node: Node) => !isTarget(node) || node.parent?.type === 'augmented_assignment'
  return name && !isReadUnseen ? [...(variable?.reads ?? []), ...outline.attributes(name).filter(isRead)] : null
}

/** The parameter that an argument is given to, if the function is sure to be one of the snippet's. */
function parameterFor(argument: Node, outline: Outline): Node | undefined {
  const item = argument.parent?.type === 'keyword_argument' ? argument.parent : argument
  const call = callTaking(item)
  const definition = onlyValueOf(call?.get('function'), outline)
  if (definition?.type !== 'function_definition' || definition.field === 'definition' || isMethod(definition))
    return undefined
  const given = item.field === 'arguments' ? [item] : (item.parent?.children ?? [])
  const parameters = readParameters(definition.get('parameters'))
  const at =
    item === argument ? given.indexOf(item) : parameters.findIndex(({ name }) => name === item.get('name')?.text)
  const isSure =
    item !== argument || (parameters[at]?.kind !== 'keyword' && !given.some(({ type }) => type === 'list_splat'))
  return isSure && !['args', 'kwargs'].includes(parameters[at]?.kind ?? 'args')
    ? parametersOf(definition)[at]
    : undefined
}
