// A generator expression is a list on Monty, as is what `zip`, `enumerate` and `reversed` give, and `next` refuses it.
//
//   next(n for n in [1, 5] if n == 5)      →      next(iter(n for n in [1, 5] if n == 5))
//   next(row['id'] for row in rows)        →      next(lazily(rows, lambda row: [row['id']]))
//
// `iter` is enough only where making the later items can neither raise nor be seen.
import { builtinTypeOf } from '../../python/evident-types'
import { callTaking, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { passTo } from '../editing/expressions'
import { builtin } from '../helpers/library'
import { isUsers } from '../helpers/section'
import { attempt, type Rewrite, type Rule } from '../rule'
import { isExhausted, loopOver } from './consumers'
import { EAGER, eagerAmong, laterPartsOf, madeLazily, needsAnIterator, sourcesOf, usesOf } from './made-lazily'

const COLLECTIONS = wordsOf('list tuple str dict set range')
const HARMLESS = wordsOf('identifier integer none true false string string_start string_content string_end if_clause')

export const nextOnList: Rule = {
  id: 'next-on-generator-expression',
  kind: 'fails',
  probe: 'next(x for x in [1])',
  message:
    'A generator expression is a list in Monty, as is what `zip`, `enumerate` and `reversed` give, and a list is no iterator.',
  help: 'Wrap it in `iter`. Every item is still computed first; if later ones are costly or may raise, use a loop with `break`.',
  looksAt: EAGER,
  check: (nodes, { outline }) =>
    eagerAmong(nodes).flatMap((made) => {
      const needing = usesOf(made, outline).find((use) => needsAnIterator(use, outline))
      return needing
        ? { node: callTaking(needing) ?? needing, ...attempt(() => asIterator(made, needing, outline)) }
        : []
    }),
  afterFailure: {
    explains: ({ kind }) => kind === 'not-an-iterator',
    rewriteAt(_, { outline }) {
      const all = eagerAmong([...outline.of(...EAGER.nodes), ...outline.mentionsOf(...EAGER.names)])
      const escaping = all.filter(
        (made) =>
          isUsers(made, outline) && !usesOf(made, outline).every((use) => loopOver(use) || isExhausted(use, outline)),
      )
      const outermost = escaping.filter((made) => !escaping.some((other) => other !== made && other.contains(made)))
      return {
        title: 'Make iterators of them',
        edits: outermost.flatMap((made) => attempt(() => madeLazily(made, outline)).rewrite?.edits ?? []),
      }
    },
  },
}

function asIterator(made: Node, use: Node, outline: Outline): Rewrite {
  const isHarmless = (node: Node) =>
    HARMLESS.has(node.type) ||
    (node.tokens?.every(({ type }) => ['==', '!=', 'is', 'is not'].includes(type)) &&
      node.type === 'comparison_operator')
  const isEnough =
    use === made &&
    callTaking(made) &&
    outline.of('class_definition').length === 0 &&
    sourcesOf(made).every((source) => COLLECTIONS.has(builtinTypeOf(source, outline) ?? '')) &&
    (made.type === 'call' || made.children[1]?.get('left')?.type === 'identifier') &&
    laterPartsOf(made).every((part) => [...part.walk()].every(isHarmless))
  return isEnough ? { title: 'Wrap it in iter()', edits: passTo(builtin('iter'), made) } : madeLazily(made, outline)
}
