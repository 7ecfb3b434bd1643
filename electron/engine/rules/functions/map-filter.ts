// Monty runs `map` and `filter`, but its checker does not know them. Where every item is taken at once, a comprehension
// does the same. Elsewhere the checker is silenced.
//
//   sum(map(int, parts))      →      sum([int(item) for item in parts])
import { compose } from '../../python/edits'
import { argumentsOf, callOf, callTaking, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isSplat, operand } from '../editing/expressions'
import { isExhausted } from '../iteration/consumers'
import type { Rewrite, Rule } from '../rule'
import { applied } from './callbacks'

export const mapFilter: Rule = {
  id: 'map-filter',
  kind: 'explains',
  message: "Monty's checker does not know `map` and `filter`.",
  help: 'A comprehension passes the check, and may also call the host.',
  looksAt: { names: ['map', 'filter'] },
  check: (mentions, { outline }) => mentions.map((node) => ({ node, rewrite: asComprehension(node, outline) })),
}

function asComprehension(mention: Node, outline: Outline): Rewrite | null {
  const call = callOf(mention) ?? mention
  const { positional, keywords } = argumentsOf(call)
  const [callback, items, more] = positional
  if (!callback || !items || more || keywords.size > 0 || positional.some(isSplat) || !isExhausted(call, outline))
    return null
  const isFilter = outline.dotted(mention) === 'filter'
  const use =
    callback.type === 'none' && applied(mention, items, outline)
      ? { name: 'item', body: ['item'] }
      : applied(callback, items, outline)
  if (!use) return null
  const loop = [` for ${use.name} in `, ...operand(items)]
  const parts = isFilter ? [use.name, ...loop, ' if ', ...use.body] : [...use.body, ...loop]
  const taker = callTaking(call)
  return {
    title: 'Use a comprehension',
    edits: compose(taker && outline.dotted(taker.get('function')) === 'list' ? taker : call, '[', ...parts, ']'),
  }
}
