// CPython loops over an object that has only `__getitem__` by counting up from 0. Monty needs an `__iter__`.
//
//   class Deck:                          class Deck:
//       def __getitem__(self, i): …  →       …
//                                            def __iter__(self):
//                                                return ByIndex(self)
import { typesOf } from '../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import { addToBlock } from '../editing/statements'
import { helper } from '../helpers/library'
import { isUsers } from '../helpers/section'
import { loopedOverIn } from '../iteration/consumers'
import type { Rewrite, Rule } from '../rule'

export const iterationByIndex: Rule = {
  id: 'iteration-by-index',
  topic: 'ignored-len',
  kind: 'fails',
  probe: 'class C:\n    def __getitem__(self, i): raise IndexError\nlist(C())',
  message: 'Monty does not loop over an object that has only `__getitem__`.',
  help: 'Give the class an `__iter__`.',
  looksAt: { members: ['__getitem__'] },
  check(_, { outline }) {
    const owners = lackingIter(outline)
    return (owners.length > 0 ? loopedOverIn(outline) : []).flatMap((node) => {
      const lineages = typesOf(node, outline)?.flatMap((type) =>
        type.kind === 'instance' && !hasIter(type.own, outline) ? hierarchyOf(outline).lineageOf(type.own) : [],
      )
      const own = owners.find((each) => lineages?.includes(each))
      return own ? { node, rewrite: withIter([own]) } : []
    })
  },
  afterFailure: {
    needsItsPlace: true,
    explains: ({ kind }) => kind === 'not-iterable',
    rewriteAt: (_, { outline }) => (lackingIter(outline).length > 0 ? withIter(lackingIter(outline)) : null),
  },
}

function hasIter(own: OwnClass, outline: Outline): boolean {
  return hierarchyOf(outline).memberOf(own, '__iter__') !== undefined
}

function lackingIter(outline: Outline): OwnClass[] {
  const hierarchy = hierarchyOf(outline)
  const isPlain = (own: OwnClass) =>
    hierarchy.isKnownThroughout(own) &&
    own.bases.every((base) => hierarchy.classOf(base) || outline.dotted(base) === 'object')
  return hierarchy
    .defining('__getitem__')
    .filter((own) => isUsers(own.definition, outline) && isPlain(own) && !hasIter(own, outline))
}

function withIter(owners: OwnClass[]): Rewrite {
  return {
    title: 'Give it an __iter__',
    edits: owners.flatMap(({ body }) =>
      addToBlock(body, `def __iter__(self):\n    return ${helper('ByIndex')}(self)`, 'end'),
    ),
  }
}
