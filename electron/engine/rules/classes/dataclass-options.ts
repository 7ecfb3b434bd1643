// Monty's `dataclass` takes only `frozen` and `eq`, and its `field` only a default. For any other option, and for
// `InitVar` and `KW_ONLY`, the methods that it would make are written out.
//
//   @dataclass(order=True)       @dataclass
//   class Task:              →   class Task:
//       rank: int                    rank: int
//                                    def __lt__(self, other): …
//
// It is unsafe for `slots=True` in a program that catches AttributeError, since any attribute can then be set.
import { type Edit, insert, replace } from '../../python/edits'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { type Outline, readHandler } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { quoted, removeItems } from '../editing/expressions'
import { addToBlock } from '../editing/statements'
import { builtin, helper } from '../helpers/library'
import { cannot, type Rewrite, type Rule, sharing } from '../rule'
import { allFieldsOf, classOptionsOf, declaredFieldsOf, type Field, ownFieldsOf } from './dataclass-fields'

const CLASS_OPTIONS = ['order', 'slots', 'kw_only', 'unsafe_hash', 'repr', 'init', 'match_args', 'weakref_slot']
const FIELD_OPTIONS = ['repr', 'compare', 'init', 'hash', 'kw_only', 'metadata', 'doc']
const COMPARISONS = { __lt__: '<', __le__: '<=', __gt__: '>', __ge__: '>=' }

export const dataclassOptions: Rule = {
  id: 'dataclass-options',
  kind: 'fails',
  probe: 'from dataclasses import dataclass\n@dataclass(order=True)\nclass C:\n    x: int',
  message: "Monty's `dataclass` takes only `frozen` and `eq`, and its `field` only a default.",
  help: 'Leave the option out, and write the method that it would make.',
  looksAt: { names: ['dataclasses.dataclass'] },
  check(_, { outline }) {
    const hierarchy = hierarchyOf(outline)
    const dataclasses = hierarchy.classes.filter((own) => hierarchy.dataclassDecoratorOf(own))
    // A subclass's methods depend on its bases' options, so all are rewritten together.
    const nodes = dataclasses.flatMap((own) => [
      ...optionsOf(own, outline),
      ...ownFieldsOf(own, outline).flatMap(({ kind, line }) => (kind === 'field' ? [] : line)),
    ])
    return sharing(nodes, () => writtenOut(dataclasses, outline))
  },
}

function optionsOf(own: OwnClass, outline: Outline): Node[] {
  const among = (options: Map<string, Node>, names: string[]) =>
    names.flatMap((name) => options.get(name)?.parent ?? [])
  return [
    ...among(classOptionsOf(own, outline), CLASS_OPTIONS),
    ...ownFieldsOf(own, outline).flatMap(({ options }) => among(options, FIELD_OPTIONS)),
  ]
}

function writtenOut(dataclasses: OwnClass[], outline: Outline): Rewrite {
  if (
    dataclasses.some((own) => ownFieldsOf(own, outline).some(({ options }) => options.has('metadata'))) &&
    outline.attributes('metadata').length > 0
  )
    cannot("The program reads a field's `metadata`.")
  const hasSlots = dataclasses.some((own) => isSet(classOptionsOf(own, outline), 'slots', false))
  const expectsARefusal = outline
    .of('except_clause')
    .some((clause) => readHandler(clause).classes.some((each) => outline.dotted(each) === 'AttributeError'))
  return {
    title: 'Write out what the options would make',
    edits: dataclasses.flatMap((own) => editsFor(own, outline)),
    ...(hasSlots && expectsARefusal && { caveat: 'Without `slots`, any attribute can be set.' }),
  }
}

function isSet(options: Map<string, Node>, name: string, otherwise: boolean): boolean {
  const value = options.get(name)
  if (value && !['true', 'false', 'none'].includes(value.type))
    cannot(`\`${name}\` is worked out while the program runs.`)
  return value && value.type !== 'none' ? value.type === 'true' : otherwise
}

function editsFor(own: OwnClass, outline: Outline): Edit[] {
  const options = classOptionsOf(own, outline)
  const all = allFieldsOf(own, outline).filter(({ kind }) => kind !== 'KW_ONLY')
  const fields = all.filter(({ kind }) => kind === 'field')
  const having = (name: string) =>
    fields.filter((field) => isSet(field.options, name, name !== 'hash' || isSet(field.options, 'compare', true)))
  const lacks = (name: string) => !own.scope.variables.has(name)
  for (const name of ['init', 'repr'])
    if (!isSet(options, name, true) && lacks(`__${name}__`))
      cannot(`With \`${name}=False\` the class needs its own \`__${name}__\`.`)

  const [shown, compared, hashed, given] = [having('repr'), having('compare'), having('hash'), having('init')]
  const tupleOf = (owner: string, some = compared) =>
    `(${some.map(({ name }) => `${owner}.${name}`).join(', ')}${some.length === 1 ? ',' : ''})`
  const comparing = (name: string, operator: string) =>
    `def ${name}(self, other):\n    if ${builtin('type')}(other) is not ${builtin('type')}(self):\n        return NotImplemented\n    return ${tupleOf('self')} ${operator} ${tupleOf('other')}`
  const isEqual = isSet(options, 'eq', true)
  const hasOwnInit = given.length < all.length || all.some((field) => isKeywordOnly(field, own, outline))
  const isHashed =
    isSet(options, 'unsafe_hash', false) ||
    (isEqual && isSet(options, 'frozen', false) && Math.min(hashed.length, compared.length) < fields.length)
  const methods = {
    __init__: hasOwnInit && initialiser(own, all, outline),
    __repr__:
      shown.length < fields.length &&
      `def __repr__(self):\n    return f'{${builtin('type')}(self).__name__}(${shown.map(({ name }) => `${name}={self.${name}!r}`).join(', ')})'`,
    __eq__: isEqual && compared.length < fields.length && comparing('__eq__', '=='),
    __hash__: isHashed && `def __hash__(self):\n    return ${builtin('hash')}(${tupleOf('self', hashed)})`,
    ...Object.fromEntries(
      Object.entries(COMPARISONS).map(([name, operator]) => [
        name,
        isSet(options, 'order', false) && comparing(name, operator),
      ]),
    ),
    _init_fields_: given.length < fields.length && `_init_fields_ = [${quoted(given.map(({ name }) => name))}]`,
  }
  const texts = Object.entries(methods).flatMap(([name, text]) => (text && lacks(name) ? text : []))
  const declared = ownFieldsOf(own, outline)
  // Monty still wants the fields with no default to come first.
  const first = declared.findIndex(({ kind, hasDefault }) => kind === 'field' && hasDefault)
  const needing = declared.filter(
    ({ kind, hasDefault }, at) => kind === 'field' && !hasDefault && first >= 0 && at > first,
  )
  return [
    ...removeItems(optionsOf(own, outline).filter((option) => !needing.some(({ line }) => line.contains(option)))),
    ...needing.map(({ line }) =>
      line.get('right') ? replace(line.get('right') ?? line, 'None') : insert(line.end, ' = None'),
    ),
    ...declared
      .filter(({ kind }) => kind !== 'field')
      .map(({ line, name }) =>
        replace({ start: line.start, end: line.get('type')?.end ?? 0 }, line.get('right') ? name : 'pass'),
      ),
    ...(texts.length > 0 ? addToBlock(own.body, texts.join('\n\n'), 'end') : []),
  ]
}

/** An inherited field has been repeated by now, so the class that first declared it decides. */
function isKeywordOnly(field: Field, own: OwnClass, outline: Outline): boolean {
  const declared = declaredFieldsOf(own, outline)
  const { owner, line } = declared.find(({ name }) => name === field.name) ?? field
  const isAfterTheMarker = declared.some(
    (each) => each.kind === 'KW_ONLY' && each.owner === owner && each.line.start < line.start,
  )
  return isSet(field.options, 'kw_only', isAfterTheMarker || isSet(classOptionsOf(owner, outline), 'kw_only', false))
}

function initialiser(own: OwnClass, all: Field[], outline: Outline): string {
  if (all.some(({ name }) => name === 'self')) cannot('It has a field named `self`.')
  const given = all.filter(({ options }) => isSet(options, 'init', true))
  const isMade = ({ line, kind }: Field) =>
    kind === 'field' && outline.dotted(line.get('right')?.get('function')) === 'dataclasses.field'
  // In the class's body, a field's name is its default.
  const parameter = (field: Field) =>
    field.hasDefault ? `${field.name}=${isMade(field) ? helper('MISSING') : field.name}` : field.name
  const named = given.filter((field) => isKeywordOnly(field, own, outline))
  const parameters = [
    'self',
    ...given.filter((field) => !named.includes(field)).map(parameter),
    ...(named.length > 0 ? ['*', ...named.map(parameter)] : []),
  ]
  const isFrozen = isSet(classOptionsOf(own, outline), 'frozen', false)
  const lines = all.flatMap((field) => {
    const { name, kind, hasDefault } = field
    const fallback = `${helper('field_default')}(self, '${name}')`
    if (kind !== 'field' || !(hasDefault || given.includes(field))) return []
    const value = !given.includes(field)
      ? fallback
      : hasDefault && isMade(field)
        ? `${fallback} if ${name} is ${helper('MISSING')} else ${name}`
        : name
    return isFrozen ? `${builtin('object')}.__setattr__(self, '${name}', ${value})` : `self.${name} = ${value}`
  })
  const arguments_ = all.filter(({ kind }) => kind === 'InitVar').map(({ name }) => name)
  if (hierarchyOf(outline).memberOf(own, '__post_init__')) lines.push(`self.__post_init__(${arguments_.join(', ')})`)
  return [`def __init__(${parameters.join(', ')}):`, ...(lines.length > 0 ? lines : ['pass'])].join('\n    ')
}
