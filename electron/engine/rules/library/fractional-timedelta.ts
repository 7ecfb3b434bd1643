// Monty's `timedelta` takes only whole numbers. A helper rounds to microseconds, as CPython does.
//
//   timedelta(hours=1.5)      →      duration(hours=1.5)
import { replace } from '../../python/edits'
import { builtinTypeOf } from '../../python/evident-types'
import { argumentsOf, callOf } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'

export const fractionalTimedelta: Rule = {
  id: 'fractional-timedelta',
  kind: 'fails',
  probe: 'from datetime import timedelta\ntimedelta(hours=1.5)',
  message: "Monty's `timedelta` takes only whole numbers.",
  help: 'Round to a smaller unit: `timedelta(seconds=round(hours * 3600))`.',
  looksAt: { names: ['datetime.timedelta'] },
  check: (mentions, { outline }) =>
    mentions.flatMap((mention) => {
      const node = callOf(mention) ?? mention
      const { positional, keywords } = argumentsOf(node)
      const isDeclaredFloat = (amount: Node) =>
        outline.variableOf(amount)?.bindings.some((each) => each.node.parent?.get('type')?.text === 'float')
      const isFractional = [...positional, ...keywords.values()].some(
        (amount) => builtinTypeOf(amount, outline) === 'float' || amount.operator === '/' || isDeclaredFloat(amount),
      )
      return isFractional ? { node, rewrite: asDuration([node]) } : []
    }),
  afterFailure: {
    needsItsPlace: true,
    explains: ({ kind }) => kind === 'not-an-integer',
    rewriteAt: (node, { outline }) =>
      asDuration(outsideHelpers(outline.callsTo('datetime.timedelta'), outline).filter((call) => node.contains(call))),
  },
}

function asDuration(calls: Node[]): Rewrite {
  return {
    title: 'Round to microseconds',
    edits: calls.map((call) => replace(call.get('function') ?? call, helper('duration'))),
  }
}
