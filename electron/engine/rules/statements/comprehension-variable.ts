// Outside a function, Monty reads a builtin in place of a comprehension's variable of the same name. It is renamed.
//
//   [id for id in ids]      →      [id_ for id_ in ids]
import { replace } from '../../python/edits'
import { COMMON_BUILTINS } from '../../python/names'
import { SCOPES } from '../../python/statements'
import type { Rule } from '../rule'

export const comprehensionVariable: Rule = {
  id: 'comprehension-variable',
  kind: 'differs',
  message: 'Outside a function, Monty reads the builtin of this name in place of the loop variable.',
  help: 'Give the variable another name.',
  looksAt: { nodes: ['for_in_clause'] },
  check: (clauses, { outline }) =>
    clauses
      .flatMap((clause) => (clause.ancestor(...SCOPES) ? [] : (clause.get('left')?.find('identifier') ?? [])))
      .flatMap((node) => {
        const { name = '', reads = [], uses = [] } = outline.variableOf(node) ?? {}
        if (!COMMON_BUILTINS.has(name) || reads.length === 0) return []
        const edits = uses.map((use) => replace(use, outline.freeName(`${name}_`)))
        // Monty gets it right once the name is a global too, which it may not yet be.
        const about = { probe: `assert [${name} for ${name} in [1]] == [1]` }
        return outline.earlier.meaningOf(name) ? [] : { node, about, rewrite: { title: 'Rename the variable', edits } }
      }),
}
