// Makes properties, class methods and static methods plain ones, where the source shows what every use is on.
//
//   box.size               →      box.size()
//   box.size = 3           →      box.set_size(3)
//   Box.from_text(line)    →      Box.from_text(Box, line)
//   box.static()           →      type(box).static()

import { weakMemo } from '../../memo'
import { type Edit, insert, replace, wrap } from '../../python/edits'
import { isNone, storesOf, type Type, typesOf } from '../../python/evident-types'
import { decoratorsOf, hierarchyOf, type OwnClass, parametersOf } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { argumentsOf, attributeName, callOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { isSpecial, requireNoHiddenReads, simplyAssigned } from '../attributes/routing'
import { around, isPlain, passTo, prependArgument } from '../editing/expressions'
import { isDocstring } from '../editing/lines'
import { builtin, imported } from '../helpers/library'
import { isUsers, outsideHelpers } from '../helpers/section'
import type { Rewrite, Subject } from '../rule'
import { decoratedByHand } from './decorating'

/** What builtin types and the standard library's have too, and is not a method. */
const COMMON_ATTRIBUTES =
  wordsOf(`args year month day hour minute second microsecond tzinfo days seconds microseconds name
  stem suffix suffixes parent parents parts anchor root drive real imag numerator denominator start stop step maxlen pattern
  string flags pos default default_factory type func keywords closed mode encoding digest_size block_size min max
  resolution fieldnames line_num path value code msg doc lineno colno prec rounding utc`)
const HOOKS = ['__getattr__', '__getattribute__', '__setattr__', '__delattr__', '_has_dict_']

type Kind = 'property' | 'setter' | 'classmethod' | 'staticmethod'

/** null if the source does not show enough. */
export function asPlainMethods(name: string, methods: Node[], subject: Subject): Rewrite | null {
  const { outline } = subject
  const hierarchy = hierarchyOf(outline)
  const kinds = methods.map((method) => kindOf(method, outline))
  const kind = kinds[0] === 'setter' ? 'property' : kinds[0]
  if (!kind || kinds.some((each) => (each === 'setter' ? 'property' : each) !== kind)) return null
  const undecorated = (method: Node, renamed?: string) =>
    decoratedByHand(method, decoratorsOf(method).slice(1), outline, renamed)
  // Python makes these static or class methods by itself.
  if (name === '__new__' || name === '__init_subclass__')
    return { title: 'Leave the decorator out', edits: methods.flatMap((method) => undecorated(method)) }

  const family = hierarchy.familyOf(methods.flatMap((method) => hierarchy.around(method) ?? []))
  const members = family
    .flatMap((own) => hierarchy.lineageOf(own))
    .flatMap(({ scope }) => scope.variables.get(name) ?? [])
  const isAlike = members.every(
    ({ bindings, reads }) =>
      bindings.every(({ value }) => value && methods.includes(value)) &&
      reads.every((read) => read.ancestor('decorator')),
  )
  if (
    !isAlike ||
    isSpecial(name) ||
    isNamedInText(name, outline) ||
    hierarchy.defining(...HOOKS).length > 0 ||
    !family.every((own) => hierarchy.isKnownThroughout(own))
  )
    return null
  requireNoHiddenReads((each) => each === name, outline)

  const setter = freeAttribute(`set_${name}`, outline)
  const isSettable = family.every((own) => kindOf(hierarchy.memberOf(own, name)?.value, outline) === 'setter')
  const isOnlyTheirs = kind === 'property' && !mayBeAnothers(name, family, subject)
  const uses = outsideHelpers(outline.attributes(name), outline).filter(
    (use) => !outline.dotted(use) || !outline.meaningOf(use.find('identifier')[0] ?? use),
  )
  const edits: Edit[] = []
  for (const use of uses) {
    const reach = reachOf(use, family, outline) ?? (isOnlyTheirs && !callOf(use) ? 'instance' : null)
    if (reach === 'other') continue
    const made =
      reach &&
      (kind === 'property'
        ? reach === 'instance' && asCall(use, isSettable ? setter : null, outline)
        : throughTheClass(use, reach, kind, outline))
    if (!made) return null
    edits.push(...made)
  }
  // The checker would take `cls` for an instance.
  const classParameters =
    kind === 'classmethod'
      ? methods
          .flatMap((method) => parametersOf(method).slice(0, 1))
          .filter(({ parent }) => parent?.type === 'parameters')
      : []
  return {
    title: {
      property: 'Make properties methods',
      classmethod: 'Pass the class to class methods',
      staticmethod: 'Call static methods on the class',
    }[kind],
    edits: [
      ...methods.flatMap((method, at) => undecorated(method, kinds[at] === 'setter' ? setter : undefined)),
      ...classParameters.map(({ end }) => insert(end, `: ${imported('typing', 'Any')}`)),
      ...edits,
    ],
  }
}

function kindOf(method: Node | undefined, outline: Outline): Kind | undefined {
  const [outermost] = method ? decoratorsOf(method) : []
  const isSetter =
    attributeName(outermost) === 'setter' &&
    outline.variableOf(outermost?.get('object')) === outline.variableOf(method?.get('name'))
  return isSetter
    ? 'setter'
    : (['property', 'classmethod', 'staticmethod'] as const).find((kind) => outline.dotted(outermost) === kind)
}

/** What a use is sure to be on: one of these classes, an instance of one, or something else. */
function reachOf(use: Node, family: OwnClass[], outline: Outline): 'class' | 'instance' | 'other' | null {
  const reach = (type: Type) => ('own' in type && family.includes(type.own) ? type.kind : 'other')
  const [only = null, another] = new Set(
    typesOf(use.get('object'), outline)
      ?.filter((type) => !isNone(type))
      .map(reach),
  )
  return another ? null : only
}

function asCall(use: Node, setter: string | null, outline: Outline): Edit[] | null {
  if (!isTarget(use)) return wrap(use, '', '()', true)
  const [owner = use, assignment = use] = [use.get('object'), use.parent ?? undefined]
  const isUpdate = assignment.type === 'augmented_assignment' && owner.type === 'identifier'
  const value = isUpdate ? assignment.get('right') : simplyAssigned(use, outline)
  // Only on a number or a string is `a += b` sure to be `a = a + b`.
  const isByValue =
    !isUpdate ||
    typesOf(value, outline)?.every((type) => type.kind === 'builtin' && ['int', 'float'].includes(type.name))
  if (!setter || !value || !isByValue) return null
  const old = isUpdate ? `${use.text}() ${assignment.operator.slice(0, -1)} ` : ''
  const [before, after] = isUpdate && !isPlain(value) ? ['(', ')'] : ['', '']
  return [
    replace({ start: owner.end, end: value.start }, `.${setter}(${old}`),
    ...around(value, before, after),
    ...wrap(assignment, '', ')'),
  ]
}

/** On Monty a function that is called on its class gets no `self`. */
function throughTheClass(use: Node, reach: 'class' | 'instance', kind: Kind, outline: Outline): Edit[] | null {
  const [owner = use, call] = [use.get('object'), callOf(use)]
  if (isTarget(use)) return null
  const edits = reach === 'instance' ? passTo(builtin('type'), owner) : []
  if (kind === 'staticmethod') return edits
  const isRepeatable =
    owner.type === 'identifier' ||
    (outline.dotted(owner.get('function')) === 'type' && isPlain(argumentsOf(owner).positional[0]))
  return call && isRepeatable
    ? [...edits, ...prependArgument(call, reach === 'instance' ? `${builtin('type')}(${owner.text})` : owner.text)]
    : null
}

/** The attribute names that the program has as strings, and whether it asks for attributes by such names. */
const namesInText = weakMemo((outline: Outline) => {
  const strings = outline
    .of('string')
    .filter(
      ({ field, parent }) =>
        field !== 'subscript' &&
        field !== 'key' &&
        !isDocstring(parent ?? undefined) &&
        parent?.field !== 'superclasses',
    )
  const names = new Set(strings.flatMap((node) => stringOf(node)?.split('.') ?? []))
  const asking = outline
    .mentionsOf('getattr', 'setattr', 'hasattr', 'delattr', 'vars', 'eval', 'exec')
    .filter((mention) => isUsers(mention, outline))
  const isComputed = [...outline.attributes('__dict__'), ...asking].some(
    (mention) => stringOf(argumentsOf(callOf(mention) ?? mention).positional[1]) === undefined,
  )
  const isAsked = outline.mentionsOf('getattr', 'setattr', 'hasattr').length + outline.mentionsOf('delattr').length > 0
  return { names, isComputed, isAsked }
})

function isNamedInText(name: string, outline: Outline): boolean {
  const { names, isComputed, isAsked } = namesInText(outline)
  return isComputed || (isAsked && names.has(name))
}

function freeAttribute(wanted: string, outline: Outline): string {
  let name = wanted
  for (let number = 2; outline.attributes(name).length + hierarchyOf(outline).defining(name).length > 0; number++)
    name = `${wanted}${number}`
  return name
}

/** Whether something outside the family may have an attribute of this name. */
function mayBeAnothers(name: string, family: OwnClass[], { outline, catalog }: Subject): boolean {
  const makers = [
    ...outline.callsTo('collections.namedtuple'),
    ...outline.callsTo('type').filter((call) => argumentsOf(call).positional.length > 1),
  ]
  return (
    COMMON_ATTRIBUTES.has(name) ||
    outline.earlier.hasSnippets ||
    hierarchyOf(outline)
      .defining(name)
      .some((own) => !family.includes(own)) ||
    storesOf(outline)(name).some((store) => reachOf(store, family, outline) !== 'instance') ||
    outline.named('keyword_argument', name, 'name').length > 0 ||
    makers.some(
      (call) =>
        call.find('string').some(({ text }) => wordsOf(text).has(name)) ||
        !call.get('arguments')?.children[1]?.find('string').length,
    ) ||
    catalog.stubs.some(({ source }) => wordsOf(source).has(name))
  )
}
