// Monty has no enums. An enum becomes a plain class, and a decorator makes one instance for each member. Monty cannot
// index a class or loop over it, so those places are given its members.
//
//   class Colour(Enum):              @with_members('RED')
//       RED = 1              →       class Colour(Enum):
//   for each in Colour:                  RED: Any = 1
//                                    for each in Colour._members_:
import { type Edit, insert, replace, wrap } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { hierarchyOf, type OwnClass, parametersOf } from '../../python/hierarchy'
import { literalOf } from '../../python/literals'
import { callOf, type Outline } from '../../python/outline'
import type { Binding } from '../../python/scopes'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { passTo, prependArgument, quoted } from '../editing/expressions'
import { addDecorator, importsOf } from '../editing/statements'
import { helper, imported } from '../helpers/library'
import { isLoopedOver, isSearched } from '../iteration/consumers'
import { standingIn } from '../library/stand-in'
import { cannot, type Rewrite, type Rule, sharing } from '../rule'
import { DESCRIPTORS } from './decorating'

const BASES = ['Enum', 'IntEnum', 'StrEnum', 'Flag'].map((name) => `enum.${name}`)

export const enumClass: Rule = {
  id: 'enum',
  kind: 'fails',
  probe: 'from enum import Enum\nclass C(Enum):\n    A = 1',
  message: 'Monty has no enums.',
  help: "Use strings, typed as `Literal['red', 'green']`, or a plain class with one instance for each member.",
  looksAt: { nodes: ['import_statement', 'import_from_statement'] },
  check: (_, { outline }) =>
    sharing(
      importsOf(outline, 'enum').map(({ node }) => node),
      () => asPlainClasses(outline),
    ),
}

function asPlainClasses(outline: Outline): Rewrite {
  const hierarchy = hierarchyOf(outline)
  const deriving = (...names: string[]) =>
    hierarchy.classes.filter(({ bases }) => bases.some((base) => names.includes(hierarchy.outsideNameOf(base) ?? '')))
  const descendants = (roots: OwnClass[]) =>
    hierarchy.classes.filter((own) => hierarchy.lineageOf(own).some((each) => roots.includes(each)))
  const [enums, flags] = [descendants(deriving(...BASES)), descendants(deriving('enum.Flag'))]
  if (
    enums.some(
      ({ scope, definition }) =>
        scope.variables.has('_ignore_') || definition.get('superclasses')?.find('keyword_argument').length,
    )
  )
    cannot('It uses `_ignore_`, or a keyword among its bases.')
  const made = outline.callsTo(...BASES)
  const names = enums.flatMap(({ definition, name, scope }) => [
    ...outline.reads(definition.get('name')),
    ...(scope.parent?.kind === 'class' ? outline.attributes(name) : []),
    ...[...scope.variables.values()]
      .flatMap(({ bindings }) =>
        bindings.flatMap(({ value }) =>
          parametersOf(value)
            .slice(0, 1)
            .filter(({ text }) => text === 'cls'),
        ),
      )
      .flatMap((each) => outline.reads(each)),
  ])
  const ofMembers = [...outline.callsTo('type'), ...outline.attributes('__class__')].filter((node) =>
    enums.some(({ body }) => body.contains(node)),
  )
  const { ends } = flowOf([...names, ...ofMembers, ...made], outline)
  const standIns = standingIn(importsOf(outline, 'enum'), outline)
  const numbered = flags.flatMap((own) => numberingFlags(own, outline))
  return {
    ...standIns,
    title: 'Use a plain class',
    edits: [
      ...standIns.edits.filter(
        (edit) =>
          !numbered.some(({ start, end }) => start <= edit.start && edit.end <= end) &&
          !made.some((call) => call.get('function')?.contains(edit)),
      ),
      ...numbered,
      ...enums.flatMap((own) => declaringMembers(own, outline)),
      ...made.flatMap((call) => [
        replace(call.get('function') ?? call, helper('make_enum')),
        ...prependArgument(call, helper(outline.dotted(call.get('function'))?.slice('enum.'.length) ?? '')),
      ]),
      ...ends.flatMap((use) => reachingMembers(use, enums, outline)),
    ],
  }
}

function membersOf({ scope }: OwnClass, outline: Outline): Binding[] {
  const isAMethod = (value: Node | undefined) =>
    value?.type === 'lambda' || (outline.dotted(value?.get('function')) ?? '') in DESCRIPTORS
  return [...scope.variables.values()]
    .flatMap(({ bindings }) => bindings.filter(({ kind }) => kind === 'assignment').slice(0, 1))
    .filter(
      ({ node: { text }, value }) =>
        !text.startsWith('__') && !(text.startsWith('_') && text.endsWith('_')) && !isAMethod(value),
    )
}

/** They are annotated because the checker would take each for its value. */
function declaringMembers(own: OwnClass, outline: Outline): Edit[] {
  const members = membersOf(own, outline)
  const plain = members.filter(
    ({ node: { parent, field }, value }) =>
      field === 'left' &&
      !parent?.get('type') &&
      value?.parent === parent &&
      parent?.parent?.type === 'expression_statement',
  )
  if (members.length === 0) return []
  return [
    addDecorator(own.definition, `${helper('with_members')}(${quoted(members.map(({ node }) => node.text))})`),
    ...plain.map(({ node }) => insert(node.end, `: ${imported('typing', 'Any')}`)),
  ]
}

/** A flag's `auto()` is needed at once, by a member such as `ALL = READ | WRITE`. */
function numberingFlags(own: OwnClass, outline: Outline): Edit[] {
  let highest = 0n
  return membersOf(own, outline).flatMap(({ value }) => {
    const given = literalOf(value)
    if (typeof given === 'bigint' && given > highest) highest = given
    if (!value || outline.dotted(value.get('function')) !== 'enum.auto') return []
    highest = highest === 0n ? 1n : 1n << BigInt(highest.toString(2).length)
    return replace(value, String(highest))
  })
}

function reachingMembers(use: Node, enums: OwnClass[], outline: Outline): Edit[] {
  const isIndexed = use.field === 'value' && use.parent?.type === 'subscript'
  const own = hierarchyOf(outline).classOf(use)
  const isSure = own
    ? enums.includes(own)
    : typesOf(use, outline)?.every((type) => type.kind === 'class' && enums.includes(type.own))
  if (callOf(use) || use.parent?.field === 'superclasses') return []
  if (isSearched(use)) return passTo(helper('members_and_values'), use)
  if (!isIndexed && !isLoopedOver(use, outline)) return []
  return isSure
    ? wrap(use, '', isIndexed ? '.__members__' : '._members_', true)
    : passTo(helper(isIndexed ? 'members_by_name' : 'members_of'), use)
}
