// A snippet's value is its last expression, and the checker refuses a `return` outside a function.
//
//   return total      →      total
//
// Only a `return` that is the last statement can be rewritten.
import { replace } from '../../python/edits'
import type { Rule } from '../rule'

export const topLevelReturn: Rule = {
  id: 'top-level-return',
  kind: 'explains',
  message: '`return` is outside any function.',
  help: "A snippet's value is its last expression. To leave early, put the code in a function and call that.",
  looksAt: { nodes: ['return_statement'] },
  check: (returns, { outline }) =>
    returns
      .filter((node) => outline.scopes.scopeOf(node).kind === 'module')
      .map((node) => {
        const [value] = node.children
        const edits = [value ? replace({ start: node.start, end: value.start }, '') : replace(node, 'None')]
        return {
          node,
          rewrite: node === outline.root.children.at(-1) ? { title: 'End with the expression', edits } : null,
        }
      }),
}
