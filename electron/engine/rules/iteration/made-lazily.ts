// A generator expression, `zip`, `enumerate` and `reversed` give an iterator in CPython, and a list on Monty. This is
// what the rules about them share: where such a value goes, and how to make it an iterator again.
//
//   (f(x) for x in xs if p(x))      →      lazily(xs, lambda x: [f(x)] if p(x) else [])
//   zip(a, b)                       →      LazyZip(a, b)
import { compose, type Edit, replace } from '../../python/edits'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { localName, operand } from '../editing/expressions'
import { helper } from '../helpers/library'
import { cannot, type Rewrite } from '../rule'
import { consumerOf } from './consumers'

const HELPERS: Record<string, string> = { zip: 'LazyZip', enumerate: 'lazy_enumerate', reversed: 'lazy_reversed' }

export const EAGER = { nodes: ['generator_expression'], names: Object.keys(HELPERS) }

/** The generator expressions, and the calls of those of the builtins that are called. */
export function eagerAmong(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => (node.type === 'generator_expression' ? node : (callOf(node) ?? [])))
}

export function usesOf(made: Node, outline: Outline): Node[] {
  return flowOf([made], outline).ends
}

export function sourcesOf(made: Node): Node[] {
  return made.type === 'call' ? argumentsOf(made).positional : (made.children[1]?.all('right') ?? [])
}

/** The parts of a generator expression that run for each item. */
export function laterPartsOf(made: Node): Node[] {
  return made.type === 'call' ? [] : made.children.filter((_, at) => at !== 1)
}

export function needsAnIterator(use: Node, outline: Outline): boolean {
  const isGivenByIter =
    use.parent?.type === 'return_statement' && use.ancestor('function_definition')?.get('name')?.text === '__iter__'
  return (
    isGivenByIter ||
    consumerOf(use, outline) === 'next' ||
    (use.field === 'object' && ['__next__', 'close'].includes(use.parent?.get('attribute')?.text ?? ''))
  )
}

export function madeLazily(made: Node, outline: Outline): Rewrite {
  return { title: 'Make each item when it is asked for', edits: lazyEdits(made, outline) }
}

function lazyEdits(made: Node, outline: Outline): Edit[] {
  const callee = made.get('function')
  if (callee) {
    if (argumentsOf(made).keywords.has('strict')) cannot('It has `strict`.')
    return [replace(callee, helper(HELPERS[outline.dotted(callee) ?? ''] ?? ''))]
  }
  const [item = made, ...clauses] = made.children
  const later = laterPartsOf(made)
  if (
    later.some((part) => part.find('await', 'named_expression', 'yield').length > 0) ||
    clauses.some(({ isAsync }) => isAsync)
  )
    cannot('It has an `await` or a `:=`, which cannot go into a lambda.')
  const isCaptured = (name: Node) => outline.variableOf(name)?.scope.node === made
  if (later.flatMap((part) => part.find('lambda')).some((inner) => inner.find('identifier').some(isCaptured)))
    cannot('A lambda in it shares the loop variable with all the others.')
  const parts = fromClause(0, clauses, item, made)
  return made.field === 'arguments' ? compose(made, '(', ...parts, ')') : compose(made, ...parts)
}

/** What gives the items that the clauses from this one on let through. */
function fromClause(at: number, clauses: Node[], item: Node, made: Node): (string | Node)[] {
  const clause = clauses[at]
  if (!clause) return ['[', item, ']']
  const rest = fromClause(at + 1, clauses, item, made)
  const [first = clause, items = clause] = clause.children
  if (clause.type === 'if_clause')
    return [
      ...(clauses[at + 1]?.type === 'if_clause' ? ['(', ...rest, ')'] : rest),
      ' if ',
      ...operand(first),
      ' else []',
    ]
  const start = [`${helper('lazily')}(`, items]
  if (first.type === 'identifier') return [...start, ', lambda ', first, ': ', ...rest, ')']
  // Only a comprehension can unpack inside a lambda.
  const name = localName('item', made)
  return [...start, `, lambda ${name}: [`, ...rest, ' for ', first, ` in [${name}]][0])`]
}
