// The key that `cmp_to_key` makes is an object with `__lt__`, which Monty's sorting does not call.
//
//   sorted(rows, key=cmp_to_key(compare))      →      sorted_objects(rows, key=cmp_to_key(compare))
import { callOf, callTaking } from '../../python/outline'
import type { Rule } from '../rule'
import { comparisonKeys, sortingObjects } from './ordering'

export const comparisonAsKey: Rule = {
  id: 'comparison-as-key',
  topic: 'functools.cmp_to_key',
  kind: 'fails',
  probe: 'class C:\n    def __lt__(self, other): return True\nsorted([C(), C()])',
  message: "Monty's sorting cannot use a comparison function.",
  help: 'Sort by a key that orders the items in the same way, such as a tuple.',
  looksAt: { names: ['sorted', 'min', 'max'], attributes: ['sort'] },
  check(callees, { outline }) {
    const sorts = callees.flatMap((callee) => callOf(callee) ?? [])
    return comparisonKeys(outline).flatMap((key) => {
      const call = key.parent?.get('name')?.text === 'key' ? callTaking(key.parent) : undefined
      return call && sorts.includes(call)
        ? { node: key, rewrite: { title: 'Sort by comparing', edits: sortingObjects(call, outline) } }
        : []
    })
  },
}
