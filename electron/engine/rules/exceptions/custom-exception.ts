// Monty cannot subclass an exception. The class stays a class, with a helper as its base, and each instance travels in
// a builtin exception. carried-exceptions.ts has how it is raised and caught.
//
//   class Overdrawn(ValueError):      →      class Overdrawn(OwnError):
//       …                                        _stands_for_ = (ValueError,)
import { type Edit, replace } from '../../python/edits'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { requireNoPatterns } from '../classes/builtin-subclass'
import { removeItems } from '../editing/expressions'
import { addToBlock } from '../editing/statements'
import { helper } from '../helpers/library'
import { cannot, type Rule, sharing } from '../rule'
import { Instances } from '../special-methods/instances'
import { BUILTIN_EXCEPTIONS, isBuiltinException } from './builtin-exceptions'
import { carrying } from './carried-exceptions'

export const customException: Rule = {
  id: 'custom-exception',
  kind: 'fails',
  probe: 'class E(Exception): pass',
  message: 'Monty cannot define an exception class.',
  help: "Raise a builtin one with a message that tells the cases apart, as in `ValueError('quota: …')`, or return a result that says what went wrong.",
  looksAt: { nodes: ['class_definition'] },
  check(_, { outline }) {
    const hierarchy = hierarchyOf(outline)
    const basesOf = ({ bases }: OwnClass) =>
      bases.filter((base) => base.type !== 'call' && BUILTIN_EXCEPTIONS.includes(hierarchy.outsideNameOf(base) ?? ''))
    const roots = hierarchy.classes.filter((own) => basesOf(own).length > 0)
    return sharing(roots.flatMap(basesOf), () => {
      if (outline.of('except_clause').some(({ tokens }) => tokens?.some(({ type }) => type.endsWith('*'))))
        cannot('The program uses `except*`.')
      requireNoPatterns(new Instances(roots, outline), outline)
      const kinds = roots.flatMap(basesOf).map((base) => hierarchy.outsideNameOf(base) ?? '')
      // `ValueError.__init__(self, text)`.
      const upwards = outline
        .attributes('__init__', '__str__', '__repr__', '__new__')
        .flatMap((node) => node.all('object'))
        .filter((owner) => isBuiltinException(owner, outline))
      const edits = [
        ...roots.flatMap((own) => declared(own, basesOf(own), outline)),
        ...upwards.map((owner) => replace(owner, helper('OwnBaseError'))),
        ...carrying(kinds, outline),
      ]
      return { title: 'Carry it in a builtin exception', edits }
    })
  },
  afterFailure: { explains: ({ kind, name }) => kind === 'builtin-base' && BUILTIN_EXCEPTIONS.includes(name) },
}

function declared(own: OwnClass, bases: Node[], outline: Outline): Edit[] {
  const hierarchy = hierarchyOf(outline)
  const names = bases.map((base) => hierarchy.outsideNameOf(base))
  const isPlain = names.join() === 'Exception'
  // A base of the program's own that is an exception already has the helper, and it must not come before that.
  const hasIt = hierarchy
    .lineageOf(own)
    .slice(1)
    .some((ancestor) => ancestor.bases.some((base) => BUILTIN_EXCEPTIONS.includes(hierarchy.outsideNameOf(base) ?? '')))
  const [first = own.definition, ...others] = bases
  const isOrdinary = !names.some((name) => ['BaseException', 'SystemExit', 'KeyboardInterrupt'].includes(name ?? ''))
  return [
    ...(hasIt
      ? removeItems(bases)
      : [replace(first, helper(isOrdinary ? 'OwnError' : 'OwnBaseError')), ...removeItems(others)]),
    ...(isPlain ? [] : addToBlock(own.body, `_stands_for_ = (${bases.map(({ text }) => text).join(', ')},)`, 'start')),
  ]
}
