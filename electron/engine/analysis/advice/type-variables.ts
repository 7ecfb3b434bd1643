// `TypeVar` and `Generic` become type parameters, which Monty reads and never evaluates.
import { type Edit, insert, replace } from '../../python/edits'
import { readTypeParameters } from '../../python/functions'
import { hierarchyOf, itemOf } from '../../python/hierarchy'
import { argumentsOf, isForTheChecker, type Outline, statementOf } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { removeItems, removeStatement } from './editing'
import type { Hit, Rewrite, Rule } from './rule'

export const TYPE_VARIABLE_RULE: Rule = {
  id: 'type-variable',
  topic: 'typing.TypeVar',
  kind: 'fails',
  probe: "from typing import TypeVar\nTypeVar('T')",
  message: 'Monty has no `TypeVar` or `Generic`.',
  help: 'Write `def first[T](items: list[T]) -> T` and `class Box[T]:`.',
  find({ outline }) {
    const calls = outline.callsTo('typing.TypeVar', 'typing.ParamSpec').filter((call) => !isForTheChecker(call))
    const rewrite = calls.length > 0 ? asTypeParameters(calls, outline) : null
    return calls.length > 0 ? calls.map((node) => ({ node, rewrite })) : subscriptedClasses(outline)
  },
}

function asTypeParameters(calls: Node[], outline: Outline): Rewrite | null {
  if (calls.some(({ field }) => field !== 'right')) return null
  const formatted = new Map(calls.map((call) => [call.parent?.get('left')?.text ?? '', parameterFor(call, outline)]))
  const generics = outline.mentionsOf('typing.Generic').map(itemOf)
  const declared = new Map<Node, string[]>()
  const edits: Edit[] = []
  for (const definition of outline.root.find('class_definition', 'function_definition')) {
    const heading = ['superclasses', 'parameters', 'return_type'].map((field) => definition.get(field)?.text ?? '')
    const outer = [...declared].flatMap(([other, names]) => (definition.end <= other.end ? names : []))
    const names = [...wordsOf(heading.join(' '))].filter((name) => formatted.has(name) && !outer.includes(name))
    const own = readTypeParameters(definition.get('type_parameters'))
    if (own.length > 0) declared.set(definition, own)
    if (names.length === 0 || own.length > 0) continue
    declared.set(definition, names)
    edits.push(insert(definition.get('name')?.end ?? 0, `[${names.map((name) => formatted.get(name)).join(', ')}]`))
  }
  // Any other use, as in an alias, has no definition to declare it.
  const loose = [...formatted.keys()]
    .flatMap((name) => outline.reads(name))
    .filter((read) => !isInTypeArguments(read, outline) && !isForTheChecker(read))
  return {
    title: 'Use type parameters',
    edits: [
      ...edits,
      ...calls.map((call) =>
        loose.some(({ text }) => text === call.parent?.get('left')?.text)
          ? replace(call, 'object')
          : removeStatement(statementOf(call)),
      ),
      ...removeItems(generics.filter(({ parent }) => parent?.field === 'superclasses')),
      ...subscriptedClasses(outline).flatMap(({ rewrite }) => rewrite?.edits ?? []),
    ],
  }
}

function parameterFor(call: Node, outline: Outline): string {
  const name = call.parent?.get('left')?.text
  const { positional, keywords } = argumentsOf(call)
  const constraints = positional.slice(1).map(({ text }) => text)
  const bound = constraints.length > 0 ? `(${constraints.join(', ')})` : keywords.get('bound')?.text
  return outline.dotted(call.get('function')) === 'typing.ParamSpec'
    ? `**${name}`
    : `${name}${bound ? `: ${bound}` : ''}`
}

function isInTypeArguments(read: Node, outline: Outline): boolean {
  return (
    read.ancestor('argument_list')?.field === 'superclasses' ||
    hierarchyOf(outline).named(read.ancestor('subscript')?.get('value')?.text) !== undefined
  )
}

/** `Box[int]()`. An enum's subscript finds a member, and is left to its own rule. */
function subscriptedClasses(outline: Outline): Hit[] {
  const hierarchy = hierarchyOf(outline)
  return outline.of('subscript').flatMap((node) => {
    const own = hierarchy.named(node.get('value')?.text)
    const isGeneric =
      own &&
      hierarchy
        .lineageOf(own)
        .some(({ typeParameters, bases }) => typeParameters.length > 0 || bases.some(({ field }) => field === 'value'))
    const about = {
      probe: 'class C[T]: pass\nC[int]',
      message: 'On Monty a class takes type arguments only in an annotation.',
    }
    return isGeneric && !isForTheChecker(node)
      ? { node, about, rewrite: { title: 'Leave the type arguments out', edits: [replace(node, own.name)] } }
      : []
  })
}
