// `set(ids).pop()` takes another item on Monty than on CPython, and so does `next(iter(…))`. There is no rewrite, as the
// program does not say which it wants. It is not marked where the choice is unlikely to matter: in a loop that empties
// the set, or where the set's length is asked for.
import { attributeName, callOf, callTaking } from '../../python/outline'
import { flowOf } from '../../python/value-flow'
import { consumerOf } from '../iteration/consumers'
import type { Rule } from '../rule'
import { makersAmong, SETS } from './set-order'

export const setPop: Rule = {
  id: 'set-pop',
  topic: 'set-order',
  kind: 'differs',
  probe: 'assert {3, 1, 2}.pop() == 1',
  message: 'Which item this takes from a set depends on its order, and that is another on Monty than on CPython.',
  help: 'Take `min(items)`, or keep them in a list.',
  looksAt: SETS,
  check: (nodes, { outline }) =>
    makersAmong(nodes, outline).flatMap((maker) => {
      const uses = flowOf([maker], outline).ends
      if (
        uses.some((use) => use.field === 'condition' || consumerOf(use, outline) === 'len') ||
        (maker.type === 'set' && maker.children.length === 1 && uses.length === 1)
      )
        return []
      return uses.flatMap((use) => {
        const popping =
          use.field === 'object' && use.parent && attributeName(use.parent) === 'pop' ? callOf(use.parent) : undefined
        const iterating = consumerOf(use, outline) === 'iter' ? callTaking(use) : undefined
        const node =
          popping ?? (iterating && consumerOf(iterating, outline) === 'next' ? callTaking(iterating) : undefined)
        return node ? { node } : []
      })
    }),
}
