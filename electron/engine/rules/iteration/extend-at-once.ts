// Monty's `list.extend` takes all the items before it adds any. CPython adds each as it comes, which shows if making an
// item reads the list, or raises after others have been added.
//
//   seen.extend(fresh(rows))      →      extend_in_turn(seen, fresh(rows))
import { argumentsOf, callOf, handlersAround, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { methodAsFunction } from '../editing/expressions'
import { helper } from '../helpers/library'
import { isUsers } from '../helpers/section'
import { attempt, type Rule } from '../rule'
import { definitionsOf, isLazy, rootNameOf } from './effects'

export const extendAtOnce: Rule = {
  id: 'extend-at-once',
  topic: 'eager-iteration',
  kind: 'differs',
  probe:
    'seen, lengths = [], []\nseen.extend(iter(lambda: lengths.append(len(seen)) or len(lengths), 3))\nassert lengths == [0, 1, 2]',
  message:
    "Monty's `extend` takes all of these items before it adds any. CPython adds each as it comes, and here that shows.",
  help: 'Write a loop that appends.',
  looksAt: { attributes: ['extend'] },
  check: (attributes, { outline }) =>
    attributes.flatMap((attribute) => {
      const call = callOf(attribute)
      const [items] = call ? argumentsOf(call).positional : []
      if (!call || !items || !isUsers(call, outline) || !showsWhenAdded(attribute, items, outline)) return []
      const rewrite = () => ({
        title: 'Add the items one by one',
        edits: methodAsFunction(call, helper('extend_in_turn')),
      })
      // Monty has made every item of a generator expression by then, so a loop is the only way.
      return { node: call, ...(items.type === 'generator_expression' ? {} : attempt(rewrite)) }
    }),
}

function showsWhenAdded(attribute: Node, items: Node, outline: Outline): boolean {
  const isExpression = items.type === 'generator_expression'
  if (!isExpression && !isLazy(items, outline)) return false
  if (!isExpression && handlersAround(attribute).length > 0) return true
  const list = rootNameOf(attribute)?.text
  const field = attribute.get('object')?.get('attribute')?.text ?? list
  // The first `in` of a generator expression is worked out before any item is added.
  const [, firstClause] = isExpression ? items.children : []
  const makers = [items, ...items.find('call').flatMap((call) => definitionsOf(call.get('function'), outline))]
  return makers
    .flatMap((maker) => maker.find('identifier'))
    .some((name) => name.text === field && !firstClause?.get('right')?.contains(name))
}
