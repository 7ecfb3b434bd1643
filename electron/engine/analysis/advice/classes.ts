// Kinds of class, and method decorators, that a snippet cannot have.
import { offsetAt } from '@shared/positions'
import { type Field, readClass } from '../../python/classes'
import { insert, replace } from '../../python/edits'
import { decoratorName } from '../../python/functions'
import { literalOf } from '../../python/literals'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import {
  type Hit,
  importsOf,
  insertAbove,
  makersOf,
  type Rewrite,
  type Rule,
  removeImports,
  removeStatement,
  type Subject,
} from './rule'

export const CLASS_RULES: Rule[] = [
  {
    id: 'typeddict',
    kind: 'fails',
    probe: 'from typing import TypedDict\nclass C(TypedDict):\n    x: int',
    message: 'A snippet cannot define a `TypedDict`.',
    help: 'Declare it in the host stubs, where only the checker reads it, or use a plain `dict`.',
    find: ({ outline }) => hitsFor(outline, 'typing', ['TypedDict'], asPlainDicts),
  },
  {
    id: 'namedtuple',
    kind: 'fails',
    probe: 'from typing import NamedTuple\nclass C(NamedTuple):\n    x: int',
    message: 'A snippet cannot define a `NamedTuple`.',
    help: '`collections.namedtuple` works. For methods, use `@dataclass(frozen=True)`.',
    find: ({ outline }) => hitsFor(outline, 'typing', ['NamedTuple'], asNamedTuples),
  },
  {
    id: 'enum',
    kind: 'fails',
    probe: 'from enum import Enum\nclass C(Enum):\n    A = 1',
    message: 'Monty has no enums.',
    help: "Use strings, typed as `Literal['red', 'green']`, or a plain class with one instance for each member.",
    find: ({ outline }) => hitsFor(outline, 'enum', ['Enum', 'IntEnum', 'StrEnum', 'Flag', 'IntFlag'], asPlainClasses),
  },
  {
    id: 'custom-exception',
    kind: 'fails',
    probe: 'class E(Exception): pass',
    message: 'Monty cannot define an exception class.',
    help: "Raise a builtin one with a message that tells the cases apart, as in `ValueError('quota: …')`, or return a result that says what went wrong.",
    find: ({ outline }) =>
      basesIn(outline).flatMap((node) =>
        /^\w*(Error|Exception|Warning)$/.test(outline.dotted(node) ?? '') ? [{ node }] : [],
      ),
  },
  {
    id: 'method-decorator',
    kind: 'fails',
    probe: 'class C:\n    @property\n    def x(self): return 1',
    message: 'Monty has no `@property`, `@staticmethod` or other method decorators.',
    help: 'Make a property a method and call it, or set an attribute in `__init__`. Make a static or class method a plain function.',
    find: ({ outline }) =>
      outline
        .of('decorator')
        .filter(
          ({ parent }) =>
            parent?.parent?.parent?.type === 'class_definition' &&
            parent.get('definition')?.type === 'function_definition',
        )
        .map((node) => ({ node, rewrite: decoratorName(node) === 'property' ? asMethod(node, outline) : null })),
  },
  {
    id: 'dict-for-typeddict',
    kind: 'explains',
    message: 'The checker takes a dict in a variable for a plain `dict`.',
    help: 'Annotate the variable with the `TypedDict`, or write the dict in the call.',
    find: dictsToAnnotate,
  },
]

function basesIn(outline: Outline): Node[] {
  return outline.of('class_definition').flatMap((node) => node.get('superclasses')?.children ?? [])
}

/** The imports of a special base or, without any, its uses. They share one rewrite. */
function hitsFor(
  outline: Outline,
  module: string,
  names: string[],
  rewriteOf: (classes: Node[], outline: Outline) => Rewrite | null,
): Hit[] {
  const isSpecial = (node: Node) => names.some((name) => outline.dotted(node) === `${module}.${name}`)
  const bases = basesIn(outline).filter(isSpecial)
  const classes = bases.flatMap((base) => base.ancestor('class_definition') ?? [])
  const isCalled = outline.of('call').some((call) => isSpecial(call.get('function') ?? call))
  const rewrite = classes.length > 0 && !isCalled ? rewriteOf(classes, outline) : null
  const imported = importsOf(outline, module, ...names).map(({ node }) => node)
  return (imported.length > 0 ? imported : bases).map((node) => ({ node, rewrite }))
}

function asPlainDicts(direct: Node[], outline: Outline): Rewrite | null {
  const classes = new Map(direct.map((node) => [readClass(node).name, node]))
  for (const node of outline.of('class_definition'))
    if (readClass(node).bases.some((base) => classes.has(base))) classes.set(readClass(node).name, node)
  if ([...classes.values()].some((node) => node.parent?.type === 'decorated_definition' || node.get('type_parameters')))
    return null
  if ([...classes.keys()].some((name) => outline.reads(name).some(({ field }) => field === 'object'))) return null
  const edits = [...classes].map(([name, node]) => replace(node, `${name} = dict`))
  return {
    title: 'Use a plain dict',
    edits: [
      ...edits,
      ...removeImports(importsOf(outline, 'typing', 'TypedDict', 'NotRequired', 'Required', 'ReadOnly')),
    ],
  }
}

function asNamedTuples(classes: Node[], outline: Outline): Rewrite | null {
  const declarations = classes.map(readClass)
  const isPlain = ({ methods, bases, fields, node }: (typeof declarations)[number]) =>
    methods.length === 0 &&
    bases.length === 1 &&
    fields.every(({ annotation }) => annotation) &&
    node.parent?.type !== 'decorated_definition'
  if (!classes[0] || !declarations.every(isPlain) || outline.binds('namedtuple')) return null
  const edits = declarations.map(({ name, fields, node }) => {
    const defaults = fields.flatMap(({ value }) => value?.text ?? [])
    const names = fields.map((field) => `'${field.name}'`).join(', ')
    return replace(
      node,
      `${name} = namedtuple('${name}', [${names}]${defaults.length > 0 ? `, defaults=[${defaults.join(', ')}]` : ''})`,
    )
  })
  const imports = importsOf(outline, 'typing', 'NamedTuple')
  return {
    title: 'Use collections.namedtuple',
    edits: [
      insertAbove(imports[0]?.node ?? classes[0], 'from collections import namedtuple'),
      ...edits,
      ...removeImports(imports),
    ],
  }
}

/** Only for a plain `Enum` of distinct constants that is never called, indexed, looped over or copied. */
function asPlainClasses(classes: Node[], outline: Outline): Rewrite | null {
  const declarations = classes.map(readClass)
  const isAutomatic = (fields: Field[]) =>
    fields.every(({ value }) => value?.type === 'call' && outline.dotted(value.get('function')) === 'enum.auto')
  const isPlain = ({ name, methods, fields, node }: (typeof declarations)[number]) => {
    const values = new Set(fields.map(({ value }, at) => (isAutomatic(fields) ? at : literalOf(value ?? undefined))))
    const isOnlyNamed = outline
      .reads(name)
      .every(
        (read) => read.parent?.type === 'type' || fields.some((field) => read.parent?.text === `${name}.${field.name}`),
      )
    const hasOwnNames = fields.every((field) => !/^(name|value|_.*)$/.test(field.name))
    const isTopEnum =
      node.parent === outline.root &&
      node.get('superclasses')?.children.every((base) => outline.dotted(base) === 'enum.Enum')
    return (
      isTopEnum &&
      methods.length === 0 &&
      hasOwnNames &&
      values.size === fields.length &&
      !values.has(undefined) &&
      isOnlyNamed
    )
  }
  if (!declarations.every(isPlain) || outline.imports.some(({ module }) => module === 'copy')) return null
  const edits = declarations.map(({ name, fields, node }) =>
    replace(
      node,
      [
        `class ${name}:`,
        ...fields.map((field) => `    ${field.name}: '${name}'`),
        '    def __init__(self, name, value):\n        self.name = name\n        self.value = value',
        `    def __repr__(self):\n        return f'<${name}.{self.name}: {self.value!r}>'`,
        `    def __str__(self):\n        return f'${name}.{self.name}'`,
        ...fields.map(
          (field, at) =>
            `${name}.${field.name} = ${name}('${field.name}', ${isAutomatic(fields) ? at + 1 : field.value?.text})`,
        ),
      ].join('\n'),
    ),
  )
  return { title: 'Use a plain class', edits: [...edits, ...removeImports(importsOf(outline, 'enum', 'Enum', 'auto'))] }
}

/** Only if every `.name` in the snippet must be this property. */
function asMethod(decorator: Node, outline: Outline): Rewrite | null {
  const name = decorator.parent?.get('definition')?.get('name')
  const namesakes = outline.of('identifier').filter((node) => node.text === name?.text && node !== name)
  const isRead = (node: Node) =>
    node.field === 'attribute' &&
    !['left', 'function'].includes(node.parent?.field ?? '') &&
    !node.ancestor('decorator') &&
    !outline.dotted(node.parent ?? node)
  const clashes = namesakes.some((node) =>
    node.field === 'attribute'
      ? !isRead(node)
      : node.field === 'name' ||
        node.ancestor(...['class_definition', 'function_definition'])?.type === 'class_definition',
  )
  const isNamedInText = outline
    .of('string_content')
    .some(({ text }) => text === name?.text || text.includes(`.${name?.text}`))
  const isForeign = ({ parent }: Node) => {
    const object = parent?.get('object')
    const isEarlier = object?.type === 'identifier' && !outline.binds(object.text)
    return isEarlier || (object && makersOf(object, outline).some(Boolean))
  }
  if (
    !name ||
    clashes ||
    namesakes.filter(isRead).some(isForeign) ||
    isNamedInText ||
    decorator.parent?.children.length !== 2
  )
    return null
  return {
    title: 'Make it a method',
    edits: [removeStatement(decorator), ...namesakes.filter(isRead).map(({ end }) => insert(end, '()'))],
  }
}

function dictsToAnnotate({ outline, findings, catalog }: Subject): Hit[] {
  return findings.flatMap((found) => {
    const expected = /Expected `([\w[\]]+)`, found `(list\[)?dict\[/.exec(found.message)?.[1]
    if (!expected) return []
    const covered = outline.nodeAt(
      offsetAt(outline.source, found),
      offsetAt(outline.source, { line: found.endLine, column: found.endColumn }),
    )
    const node = covered.get('value') ?? covered
    const [assignment, another] = outline.of('assignment').filter((each) => each.get('left')?.text === node.text)
    const left = assignment?.get('left')
    const isLiteral = ['dictionary', 'list'].includes(assignment?.get('right')?.type ?? '') && !assignment?.get('type')
    const isGlobalType = catalog.members(null, expected.replace(/^list\[|\]$/g, '')).length > 0
    const isFilledLater = outline
      .of('subscript')
      .some((each) => each.field === 'left' && each.get('value')?.text === node.text)
    const rewrite =
      left && isLiteral && !isFilledLater && !another && isGlobalType
        ? { title: `Annotate ${node.text} as ${expected}`, edits: [insert(left.end, `: ${expected}`)] }
        : null
    return node.type === 'identifier' && !expected.startsWith('dict') && /[A-Z]/.test(expected)
      ? [{ node, rewrite }]
      : []
  })
}
