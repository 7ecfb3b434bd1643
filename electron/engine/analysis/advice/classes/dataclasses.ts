// What `@dataclass` and `field` can be asked for in CPython and not in Monty. Each is written out as a method.
import type { Field } from '../../../python/classes'
import { type Edit, insert } from '../../../python/edits'
import { decoratorName, decoratorsOf } from '../../../python/functions'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { argumentsOf, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { addToBlock, removeItems } from '../editing'
import type { Rewrite, Rule } from '../rule'

const CLASS_OPTIONS = ['order', 'slots', 'kw_only', 'unsafe_hash', 'repr', 'init', 'match_args']
const FIELD_OPTIONS = ['repr', 'compare', 'init', 'hash', 'kw_only', 'metadata']
const COMPARISONS = { __lt__: '<', __le__: '<=', __gt__: '>', __ge__: '>=' }

export const DATACLASS_RULES: Rule[] = [
  {
    id: 'dataclass-inheritance',
    kind: 'differs',
    probe:
      'from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n@dataclass\nclass B(A):\n    y: int\nB(1, 2)',
    message:
      "On Monty a dataclass does not inherit its base's fields, so its arguments go to other fields than in CPython.",
    help: "Repeat the base's fields at the top of the subclass.",
    find: ({ outline }) =>
      hierarchyOf(outline).classes.flatMap((own) => {
        const all = own.isDataclass ? allFieldsOf(own, outline) : []
        const inherited = all.filter((field) => !own.fields.includes(field))
        const isInOrder = inherited.every((field, at) => all[at] === field)
        const lines = inherited.map(
          ({ name, annotation, value }) => `${name}: ${annotation}${value ? ` = ${value.text}` : ''}`,
        )
        const edits = isInOrder ? addToBlock(own.body, lines.join('\n'), 'start') : reordered(own, all)
        return inherited.length === 0
          ? []
          : { node: own.bases[0] ?? own.definition, rewrite: { title: "Repeat the base's fields", edits } }
      }),
  },
  {
    id: 'dataclass-options',
    kind: 'fails',
    probe: 'from dataclasses import dataclass\n@dataclass(order=True)\nclass C:\n    x: int',
    message: "Monty's `dataclass` takes only `frozen` and `eq`, and its `field` only a default.",
    help: 'Leave the option out, and write the method that it would make.',
    find: ({ outline }) =>
      hierarchyOf(outline).classes.flatMap((own) => {
        const options = [...classOptionsOf(own), ...own.fields.flatMap((field) => fieldOptionsOf(field, outline))]
        const rewrite = options.length > 0 ? writtenOut(own, options, outline) : null
        return options.map((node) => ({ node, rewrite }))
      }),
  },
]

/** A field that is declared again keeps its first place. */
function allFieldsOf(own: OwnClass, outline: Outline): Field[] {
  const lineage = hierarchyOf(outline)
    .lineageOf(own)
    .filter(({ isDataclass }) => isDataclass)
  const fields = lineage
    .toReversed()
    .flatMap((each) => each.fields.filter(({ annotation }) => annotation && !annotation.includes('ClassVar')))
  return [...new Map(fields.map((field) => [field.name, field])).values()]
}

/** Each inherited field goes above the next of the class's own, or below the last. */
function reordered(own: OwnClass, all: Field[]): Edit[] {
  const statementOf = ({ name }: Field) =>
    own.body.children.find(({ children }) => children[0]?.get('left')?.text === name)
  return all.flatMap((field, at) => {
    if (own.fields.includes(field)) return []
    const text = `${field.name}: ${field.annotation}${field.value ? ` = ${field.value.text}` : ''}`
    const next = all.slice(at).map(statementOf).find(Boolean)
    const last = all.map(statementOf).findLast(Boolean) ?? own.body
    return next ? insert(next.start, `${text}\n${next.margin}`) : insert(last.end, `\n${last.margin}${text}`)
  })
}

function optionsIn(call: Node | null | undefined, names: string[]): Node[] {
  const keywords = call?.type === 'call' ? [...argumentsOf(call).keywords] : []
  return keywords.flatMap(([name, value]) => (names.includes(name) && value.parent) || [])
}

function classOptionsOf({ node }: OwnClass): Node[] {
  const decorator = decoratorsOf(node).find((each) => decoratorName(each) === 'dataclass')
  return optionsIn(decorator?.children[0], CLASS_OPTIONS)
}

function fieldOptionsOf({ value }: Field, outline: Outline): Node[] {
  return outline.dotted(value?.get('function')) === 'dataclasses.field' ? optionsIn(value, FIELD_OPTIONS) : []
}

function writtenOut(own: OwnClass, options: Node[], outline: Outline): Rewrite | null {
  const said = (nodes: Node[], option: string) => nodes.find(({ text }) => text.replaceAll(' ', '') === option)
  const fields = allFieldsOf(own, outline)
  const without = (option: string) => fields.filter((field) => !said(fieldOptionsOf(field, outline), option))
  const lacks = (name: string) => !own.methods.some((method) => method.name === name)
  const ofTheClass = classOptionsOf(own)
  if (said(ofTheClass, 'init=False') && lacks('__init__')) return null

  const [shown, compared, given] = [without('repr=False'), without('compare=False'), without('init=False')]
  const tupleOf = (owner: string) =>
    `(${compared.map(({ name }) => `${owner}.${name}`).join(', ')}${compared.length === 1 ? ',' : ''})`
  const comparing = (name: string, operator: string) =>
    `def ${name}(self, other):\n    if type(other) is not type(self):\n        return NotImplemented\n    return ${tupleOf('self')} ${operator} ${tupleOf('other')}`
  const isPartlyCompared = compared.length < fields.length
  const isKeywordOnly = (field: Field) =>
    said(ofTheClass, 'kw_only=True') ?? said(fieldOptionsOf(field, outline), 'kw_only=True')
  const methods = {
    __init__:
      (given.length < fields.length || fields.some(isKeywordOnly)) &&
      initialiser(own, fields, given, isKeywordOnly, outline),
    __repr__:
      shown.length < fields.length &&
      `def __repr__(self):\n    return f'{type(self).__name__}(${shown.map(({ name }) => `${name}={self.${name}!r}`).join(', ')})'`,
    __eq__: isPartlyCompared && own.options.eq !== 'False' && comparing('__eq__', '=='),
    __hash__:
      (said(ofTheClass, 'unsafe_hash=True') || (isPartlyCompared && own.options.frozen === 'True')) &&
      `def __hash__(self):\n    return hash(${tupleOf('self')})`,
    ...Object.fromEntries(
      Object.entries(COMPARISONS).map(([name, operator]) => [
        name,
        said(ofTheClass, 'order=True') && comparing(name, operator),
      ]),
    ),
  }
  const texts = Object.entries(methods).flatMap(([name, text]) => (text && lacks(name) ? text : []))
  // Monty still wants the fields with no default to come first.
  const defaults = methods.__init__
    ? fields
        .slice(
          Math.max(
            fields.findIndex(({ value }) => value),
            0,
          ),
        )
        .flatMap((field) => withADefault(field, own, outline))
    : []
  const emptied = new Set(defaults.map(({ start }) => start))
  const kept = options.filter(({ parent }) => !emptied.has(parent?.parent?.start ?? -1))
  return {
    title: 'Write out what the options would make',
    edits: [
      ...removeItems(kept),
      ...defaults,
      ...(texts.length > 0 ? addToBlock(own.body, texts.join('\n\n'), 'end') : []),
    ],
    ...(said(ofTheClass, 'slots=True') && { caveat: 'Without `slots`, any attribute can be set.' }),
  }
}

function defaultOf({ value }: Field, outline: Outline): { text: string; isMade: boolean } | null {
  if (!value || outline.dotted(value.get('function')) !== 'dataclasses.field')
    return value && { text: value.text, isMade: false }
  const { keywords } = argumentsOf(value)
  const [given, factory] = [keywords.get('default'), keywords.get('default_factory')]
  if (given) return { text: given.text, isMade: false }
  return factory
    ? { text: factory.type === 'lambda' ? (factory.get('body')?.text ?? '') : `${factory.text}()`, isMade: true }
    : null
}

function withADefault(field: Field, own: OwnClass, outline: Outline): Edit[] {
  if (defaultOf(field, outline) || !own.fields.includes(field)) return []
  const end = own.body.children.find(({ children }) => children[0]?.get('left')?.text === field.name)?.end ?? 0
  return [field.value ? { start: field.value.start, end, text: 'None' } : insert(end, ' = None')]
}

function initialiser(
  own: OwnClass,
  fields: Field[],
  given: Field[],
  isKeywordOnly: (field: Field) => unknown,
  outline: Outline,
): string {
  const parameter = (field: Field) => {
    const fallback = defaultOf(field, outline)
    return fallback ? `${field.name}=${fallback.isMade ? 'None' : fallback.text}` : field.name
  }
  const named = given.filter(isKeywordOnly).map(parameter)
  const parameters = [
    'self',
    ...given.filter((field) => !isKeywordOnly(field)).map(parameter),
    ...(named.length > 0 ? ['*', ...named] : []),
  ]
  const lines = fields.flatMap((field) => {
    const [{ name }, fallback] = [field, defaultOf(field, outline)]
    const value = !given.includes(field)
      ? fallback?.text
      : fallback?.isMade
        ? `${fallback.text} if ${name} is None else ${name}`
        : name
    if (value === undefined) return []
    return own.options.frozen === 'True' ? `object.__setattr__(self, '${name}', ${value})` : `self.${name} = ${value}`
  })
  if (hierarchyOf(outline).hasMethod(own, '__post_init__')) lines.push('self.__post_init__()')
  return [`def __init__(${parameters.join(', ')}):`, ...(lines.length > 0 ? lines : ['pass'])].join('\n    ')
}
