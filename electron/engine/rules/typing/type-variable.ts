// Monty has no `TypeVar` or `Generic`. They become type parameters, which it reads and never evaluates.
//
//   T = TypeVar('T')
//   class Box(Generic[T]): …      →      class Box[T]: …
import { type Edit, insert, replace } from '../../python/edits'
import { argumentsOf, callOf, isForTheChecker, type Outline, statementOf } from '../../python/outline'
import type { Variable } from '../../python/scopes'
import type { Node } from '../../python/syntax'
import { itemOf, removeItems } from '../editing/expressions'
import { removeStatement } from '../editing/statements'
import { builtin } from '../helpers/library'
import { cannot, type Rewrite, type Rule, sharing } from '../rule'
import { typeArgumentsIn } from './type-arguments'

export const typeVariable: Rule = {
  id: 'type-variable',
  topic: 'typing.TypeVar',
  kind: 'fails',
  probe: "from typing import TypeVar\nTypeVar('T')",
  message: 'Monty has no `TypeVar` or `Generic`.',
  help: 'Write `def first[T](items: list[T]) -> T` and `class Box[T]:`.',
  looksAt: { names: ['typing.TypeVar', 'typing.ParamSpec', 'typing.Generic'] },
  check(mentions, { outline }) {
    const running = mentions.filter((mention) => !isForTheChecker(mention))
    const calls = running.flatMap((mention) => callOf(mention) ?? [])
    const generics = running.map(itemOf).filter(({ parent }) => parent?.field === 'superclasses')
    return sharing(calls.length > 0 ? calls : generics, () => asTypeParameters(calls, generics, outline))
  },
}

function asTypeParameters(calls: Node[], generics: Node[], outline: Outline): Rewrite {
  const variableOf = (call: Node) =>
    outline.variableOf(call.field === 'right' ? call.parent?.get('left') : undefined) ??
    cannot('It is not assigned to a name.')
  const declarations = new Map(calls.map((call) => [variableOf(call), call]))
  const uses = [...declarations.keys()]
    .flatMap((variable) => variable.uses.map((node) => ({ variable, node })))
    .sort((a, b) => a.node.start - b.node.start)
  const declared = new Map<Node, Set<Variable>>()
  for (const { variable, node } of uses) {
    const definition = definitionHeadedBy(node)
    const isInScope = [...declared].some(([outer, variables]) => outer.contains(node) && variables.has(variable))
    if (definition && !isInScope && !definition.get('type_parameters'))
      declared.set(definition, (declared.get(definition) ?? new Set<Variable>()).add(variable))
  }
  const removed = [...generics, ...typeArgumentsIn(outline)]
  // Any other use, as in an alias, has no definition to declare it.
  const isLoose = ({ reads }: Variable) =>
    reads.some(
      (read) =>
        !isForTheChecker(read) &&
        !removed.some((each) => each.contains(read)) &&
        !read.ancestor('argument_list')?.field?.startsWith('super'),
    )
  const edits: Edit[] = [
    ...[...declared].map(([definition, variables]) =>
      insert(
        definition.get('name')?.end ?? 0,
        `[${[...variables].map((each) => parameterFor(each, declarations.get(each), outline)).join(', ')}]`,
      ),
    ),
    ...calls.map((call) =>
      isLoose(variableOf(call)) ? replace(call, builtin('object')) : removeStatement(statementOf(call)),
    ),
    ...removeItems(generics),
    ...typeArgumentsIn(outline).map((node) => replace({ start: node.children[0]?.end ?? 0, end: node.end }, '')),
  ]
  return { title: 'Use type parameters', edits }
}

function definitionHeadedBy(node: Node): Node | undefined {
  for (let inner = node; inner.parent && inner.type !== 'block'; inner = inner.parent)
    if (
      ['superclasses', 'parameters', 'return_type'].includes(inner.field ?? '') &&
      inner.parent.type.endsWith('_definition')
    )
      return inner.parent
  return undefined
}

function parameterFor({ name }: Variable, call: Node | undefined, outline: Outline): string {
  const { positional = [], keywords } = call ? argumentsOf(call) : {}
  const constraints = positional.slice(1).map(({ text }) => text)
  const bound = constraints.length > 0 ? `(${constraints.join(', ')})` : keywords?.get('bound')?.text
  return outline.dotted(call?.get('function')) === 'typing.ParamSpec'
    ? `**${name}`
    : `${name}${bound ? `: ${bound}` : ''}`
}
