// In CPython a generator expression, `zip`, `enumerate` and `reversed` are used up. On Monty they are lists, and give
// every item again.
//
//   pairs = zip(a, b)      →      pairs = LazyZip(a, b)
//   list(pairs), list(pairs)
import type { Node } from '../../python/syntax'
import { attempt, type Rule } from '../rule'
import { isLoopedOver, isSearched } from './consumers'
import { EAGER, eagerAmong, madeLazily, needsAnIterator, usesOf } from './made-lazily'

export const reusedIterator: Rule = {
  id: 'reused-generator-expression',
  kind: 'differs',
  probe: 'g = (x for x in [1])\nlist(g)\nassert not list(g)',
  message: 'This is used again. CPython finds it empty the second time; Monty gives every item again.',
  help: 'Monty builds a list at once. Write `list(…)` to reuse it, or wrap it in `iter` to use it up.',
  looksAt: EAGER,
  check: (nodes, { outline }) =>
    eagerAmong(nodes).flatMap((made) => {
      const all = usesOf(made, outline)
      const uses = all
        .filter((use) => use.type !== 'call' && use !== made && (isLoopedOver(use, outline) || isSearched(use)))
        .sort((a, b) => a.start - b.start)
      const again = uses.find((use, at) => isRepeated(use, made) || (at > 0 && mayFollow(use, uses[at - 1] ?? use)))
      return again && !all.some((use) => needsAnIterator(use, outline))
        ? { node: again, ...attempt(() => madeLazily(made, outline)) }
        : []
    }),
}

function isRepeated(use: Node, made: Node): boolean {
  const loop = use.ancestor('for_statement', 'while_statement')
  const isInAClause = use.parent?.type === 'for_in_clause' && use.parent.parent?.children[1] !== use.parent
  return isInAClause || (loop?.get('body')?.contains(use) === true && !loop.contains(made) && loop.start > made.start)
}

/** Not if the two are branches of one `if`. */
function mayFollow(use: Node, earlier: Node): boolean {
  let shared = use
  while (shared.parent && !shared.contains(earlier)) shared = shared.parent
  return (
    !['if_statement', 'conditional_expression'].includes(shared.type) ||
    shared.get('condition')?.contains(earlier) === true
  )
}
