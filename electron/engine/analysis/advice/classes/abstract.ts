// Abstract base classes become plain ones.
import { type Edit, replace } from '../../../python/edits'
import { decoratorName, decoratorsOf } from '../../../python/functions'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { callTaking, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { addToBlock, importsOf, removeImports, removeItems, removeStatement } from '../editing'
import type { Rewrite, Rule } from '../rule'

export const ABSTRACT_RULE: Rule = {
  id: 'abc',
  kind: 'fails',
  probe: 'import abc',
  message: 'Monty has no `abc` module.',
  help: 'Use a plain base class whose methods raise `NotImplementedError`.',
  find({ outline }) {
    const imports = importsOf(outline, 'abc')
    const rewrite = imports.length > 0 ? asPlainClasses(outline) : null
    return imports.map(({ node }) => ({
      node: node.parent ?? node,
      rewrite,
      about: { id: 'missing-module', topic: 'abc' },
    }))
  },
}

function asPlainClasses(outline: Outline): Rewrite | null {
  const hierarchy = hierarchyOf(outline)
  const bases = outline
    .mentionsOf('abc.ABC', 'abc.ABCMeta')
    .map((node) => (node.parent?.type === 'keyword_argument' ? node.parent : node))
  const decorators = outline.mentionsOf('abc.abstractmethod').flatMap(({ parent }) => parent ?? [])
  const isPlain =
    bases.every(({ parent }) => parent?.field === 'superclasses') &&
    decorators.every(({ type }) => type === 'decorator') &&
    importsOf(outline, 'abc').every(({ member }) => [null, 'ABC', 'ABCMeta', 'abstractmethod'].includes(member)) &&
    !/__subclasshook__|__abstractmethods__/.test(outline.source)
  if (!isPlain) return null
  const roots = hierarchy.classes.filter(({ definition }) => bases.some(({ parent }) => parent?.parent === definition))
  const guards = hierarchy
    .familyOf(roots)
    .flatMap((own) => (mayBeCalled(own, outline) ? refusingInstances(own, outline) : []))
  return {
    title: 'Use plain classes',
    edits: [
      ...removeImports(importsOf(outline, 'abc')),
      ...removeItems(bases),
      ...decorators.map(removeStatement),
      ...decorators.flatMap((decorator) => raisingIfEmpty(decorator, outline)),
      ...guards,
    ],
    caveat: 'A subclass in another snippet is no longer refused for lacking an abstract method.',
  }
}

function raisingIfEmpty({ parent }: Node, outline: Outline): Edit[] {
  const definition = parent?.get('definition')
  const body = definition?.get('body')
  const isCalledUpwards = outline
    .methodCalls(definition?.get('name')?.text ?? '')
    .some(({ text }) => text.startsWith('super(') || hierarchyOf(outline).named(text.split('.')[0]))
  return body && /^(pass|\.\.\.)$/.test(body.text) && !isCalledUpwards
    ? [replace(body, 'raise NotImplementedError')]
    : []
}

function mayBeCalled({ definition }: OwnClass, outline: Outline): boolean {
  const isAsked = (read: Node) => /^is(instance|subclass)$/.test(callTaking(read)?.get('function')?.text ?? '')
  return outline
    .reads(definition.get('name'))
    .some((read) => read.field !== 'object' && read.parent?.field !== 'superclasses' && !isAsked(read))
}

/** Says what CPython does, if the class still has abstract methods. */
function refusingInstances(own: OwnClass, outline: Outline): Edit[] {
  const members = hierarchyOf(outline)
    .lineageOf(own)
    .flatMap(({ methods, fields }) => [...methods, ...fields.map(({ name }) => ({ name, node: null }))])
  const missing = members
    .filter((member) => members.find(({ name }) => name === member.name) === member)
    .filter(({ node }) => node && decoratorsOf(node).map(decoratorName).includes('abstractmethod'))
    .map(({ name }) => `'${name}'`)
    .sort()
  if (missing.length === 0) return []
  const lacking = `abstract method${missing.length > 1 ? 's' : ''} ${missing.join(', ')}`
  const lines = [
    'def __new__(cls, *args, **kwargs):',
    `    if cls is ${own.name}:`,
    `        raise TypeError("Can't instantiate abstract class ${own.name} without an implementation for ${lacking}")`,
    '    return object.__new__(cls)',
  ]
  return addToBlock(own.body, lines.join('\n'), 'end')
}
