// Monty cannot make a bare `object()`. An instance of an empty class does as well for a sentinel.
//
//   MISSING = object()      →      MISSING = Sentinel()
import { replace } from '../../python/edits'
import { callOf } from '../../python/outline'
import { helper } from '../helpers/library'
import type { Rule } from '../rule'

export const bareObject: Rule = {
  id: 'bare-object',
  kind: 'fails',
  probe: 'object()',
  message: 'Monty cannot make a bare `object()`.',
  help: 'For a sentinel, make an instance of an empty class.',
  looksAt: { names: ['object'] },
  check: (mentions) =>
    mentions.flatMap((mention) => {
      const node = callOf(mention)
      return node
        ? { node, rewrite: { title: 'Use an empty class', edits: [replace(mention, helper('Sentinel'))] } }
        : []
    }),
}
