// Monty has no `super()`. Where the source shows which class comes next, that is named. Elsewhere a helper finds it.
//
//   super().__init__(name)      →      Animal.__init__(self, name)
//   super().describe()          →      inherited(Red, self, 'describe')()
import { weakMemo } from '../../memo'
import { type Edit, replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { decoratorsOf, hierarchyOf, isMethod, type OwnClass, parametersOf } from '../../python/hierarchy'
import { argumentsOf, attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { prependArgument } from '../editing/expressions'
import { insertBelow } from '../editing/statements'
import { temporaryName } from '../editing/temporaries'
import { builtin, helper } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'

export const superCall: Rule = {
  id: 'super',
  kind: 'fails',
  probe: 'super',
  message: 'Monty has no `super()`.',
  help: 'Name the base class: `Base.__init__(self, value)`.',
  looksAt: { names: ['super'] },
  check: (mentions, { outline }) =>
    mentions.map((node) => ({
      node,
      about: { id: 'missing-builtin', topic: 'super' },
      ...attempt(() => ({ title: 'Name the base class', edits: withoutSuper(callOf(node) ?? node, outline) })),
    })),
}

function withoutSuper(call: Node, outline: Outline): Edit[] {
  const hierarchy = hierarchyOf(outline)
  const attribute =
    call.field === 'object' && call.parent ? call.parent : cannot('Only `super().name` can be rewritten.')
  const name = attributeName(attribute)
  const method = call.ancestor('function_definition', 'lambda')
  const [first] = method && isMethod(method) ? parametersOf(method) : []
  const own = hierarchy.around(call)
  const [givenClass, givenSelf] = argumentsOf(call).positional
  const isSelf = (node: Node | undefined) =>
    first?.parent?.type.endsWith('splat_pattern') === false &&
    outline.variableOf(first) === (node ? outline.variableOf(node) : outline.scopes.lookUp(first.text, call))
  if (givenClass && givenSelf && !(own && hierarchy.classOf(givenClass) === own && isSelf(givenSelf)))
    return [
      replace(call.get('function') ?? call, helper('inherited')),
      replace({ start: givenSelf.end, end: attribute.end }, `, '${name}')`),
    ]
  if (!own || !method || !first || !isSelf(givenSelf)) cannot('It is not directly in a method.')
  const outside = hierarchy
    .lineageOf(own)
    .flatMap(({ bases }) => bases)
    .find((base) => ![null, 'object'].includes(hierarchy.outsideNameOf(base)))
  if (outside) cannot(`Monty cannot subclass \`${outside.text}\`.`)

  const outer = callOf(attribute)
  const passingSelf =
    outer && name !== '__new__' && name !== '__init_subclass__' ? prependArgument(outer, first.text) : []
  const family = hierarchy.familyOf([own])
  const isKnown = family.every((each) => hierarchy.isKnownThroughout(each))
  const later = family.flatMap((each) => hierarchy.lineageOf(each).slice(hierarchy.lineageOf(each).indexOf(own) + 1))
  const has = (each: OwnClass) => each.scope.variables.has(name) || decoratorsOf(each.definition).length > 0
  if (outer && isKnown && !later.some(has) && OF_EVERY_OBJECT.includes(name)) {
    const doesNothing =
      name.startsWith('__init') &&
      outer.get('arguments')?.children.length === 0 &&
      outer.parent?.type === 'expression_statement'
    return doesNothing ? [replace(outer, 'pass')] : [replace(call, builtin('object')), ...passingSelf]
  }
  if (name === '__init_subclass__')
    cannot("Monty would give the base's `__init_subclass__` the base, and not the new class.")
  const [base] = own.bases
  const member = hierarchy.lineageOf(own)[1] && hierarchy.memberOf(hierarchy.lineageOf(own)[1] ?? own, name)
  const isPlainMethod = member
    ? member.value?.type === 'function_definition' && member.value.field !== 'definition'
    : name.startsWith('__')
  const isOnTheClass = decoratorsOf(method).some((each) =>
    ['classmethod', 'staticmethod'].includes(outline.dotted(each) ?? ''),
  )
  const isSingle = family
    .flatMap((each) => hierarchy.lineageOf(each).slice(0, hierarchy.lineageOf(each).indexOf(own) + 1))
    .every(({ bases }) => bases.length < 2)
  if (outer && base && isKnown && isSingle && isPlainMethod && !isOnTheClass && meansTheSameAt(call, base, outline))
    return [replace(call, base.text), ...passingSelf]
  const { text, edits } = nameFor(own, call, outline)
  return [replace(attribute, `${helper('inherited')}(${text}, ${first.text}, '${name}')`), ...edits]
}

const OF_EVERY_OBJECT = ['__init__', '__new__', '__init_subclass__', '__setattr__', '__delattr__', '__getattribute__']

/** Whether a name that is written elsewhere would be the same class here, whenever this runs. */
function meansTheSameAt(place: Node, name: Node, outline: Outline): boolean {
  const variable = outline.variableOf(name)
  const isSteady =
    variable?.bindings.length === 1 && !variable.bindings[0]?.node.ancestor('for_statement', 'while_statement')
  return isSteady && outline.scopes.lookUp(name.text, place) === variable
}

const aliasesIn = weakMemo((_: Outline) => new Map<OwnClass, string>())

/** How a method can name its own class. */
function nameFor(own: OwnClass, place: Node, outline: Outline): { text: string; edits: Edit[] } {
  if (!typesOf(own.definition, outline)) cannot(`A decorator may put something else in the place of \`${own.name}\`.`)
  if (meansTheSameAt(place, own.definition.get('name') ?? place, outline)) return { text: own.name, edits: [] }
  if (own.statement.ancestor('for_statement', 'while_statement') || own.scope.parent?.kind === 'class')
    cannot(`\`${own.name}\` may be another class by the time that this runs.`)
  const text = aliasesIn(outline).get(own) ?? temporaryName(`${own.name}_class`, outline)
  aliasesIn(outline).set(own, text)
  return { text, edits: [insertBelow(own.statement, `${text} = ${own.name}`)] }
}
