// Generators, which Monty lacks, and generator expressions, `zip`, `enumerate` and `reversed`, which it turns into lists.
import { type Edit, replace } from '../../../python/edits'
import { isChangingMethod, isTarget } from '../../../python/names'
import { argumentsOf, callTaking, type Outline } from '../../../python/outline'
import { SCOPES, targetNames } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { isExhausted, operand, passTo } from '../editing'
import { helper, isInHelper } from '../helpers/library'
import type { Hit, Rewrite, Rule, Subject } from '../rule'
import { hasEffects, isLazy } from './effects'
import { asLazyBuilder } from './lazy-builder'
import { asListBuilder } from './list-builder'

const LAZY_HELPERS: Record<string, string> = { zip: 'LazyZip', enumerate: 'lazy_enumerate', reversed: 'lazy_reversed' }
const STOPS_EARLY = /^(any|all|next|itertools\.(islice|takewhile))$/

export const GENERATOR_RULES: Rule[] = [
  {
    id: 'generator',
    kind: 'fails',
    isSyntax: true,
    probe: 'def f():\n    yield 1',
    message: 'Monty has no generators: `yield` is refused.',
    help: 'Collect the items in a list and return that. For an endless or lazy sequence, write a class with `__iter__` and `__next__`.',
    find(subject) {
      const rewrites = new Map<Node, Rewrite | null>()
      return subject.outline.of('yield').map((node) => {
        const owner = node.ancestor(...SCOPES) ?? node
        if (!rewrites.has(owner) && owner.type === 'function_definition' && !owner.isAsync)
          rewrites.set(owner, asListBuilder(owner, subject) ?? asLazyBuilder(owner, subject.outline))
        return { node, rewrite: rewrites.get(owner) }
      })
    },
  },
  {
    id: 'next-on-generator-expression',
    kind: 'fails',
    probe: 'next(x for x in [1])',
    message:
      'A generator expression is a list in Monty, as is what `zip`, `enumerate` and `reversed` give, and a list is no iterator.',
    help: 'Wrap it in `iter`. Every item is still computed first; if later ones are costly or may raise, use a loop with `break`.',
    find: ({ outline }) =>
      eagerIn(outline).flatMap((made) => {
        const needing = usesOf(made, outline).find((use) => needsAnIterator(use, outline))
        return needing ? { node: callTaking(needing) ?? needing, rewrite: asIterator(made, outline) } : []
      }),
    afterFailure: [
      /'(list|generator)' object is not an iterator|returned non-iterator/,
      (_, { outline }) => ({
        title: 'Make iterators of them',
        edits: eagerIn(outline)
          .filter((made) => mayEscape(made, outline))
          .flatMap((made) => asIterator(made, outline)?.edits ?? []),
      }),
    ],
  },
  {
    id: 'eager-iteration',
    kind: 'differs',
    probe: 'seen = []\nany(seen.append(n) or n for n in [1, 2])\nassert seen == [1]',
    message: 'Monty makes all of these items at once. CPython makes each when it is asked for, and here that shows.',
    help: 'Write a loop, with `break` where it is to stop.',
    find: (subject) =>
      eagerIn(subject.outline).flatMap((node): Hit[] =>
        showsWhenMade(node, subject) ? [{ node, rewrite: madeLazily([node]) }] : [],
      ),
    afterFailure: [
      /^(Index|Key|ZeroDivision|Value|Attribute|Type|Memory)Error/,
      (node, { outline }) =>
        madeLazily(
          eagerIn(outline).filter(
            (made) =>
              made.start < node.end && node.start < made.end && !isExhausted(made, outline) && made.type !== 'call',
          ),
        ),
    ],
  },
  {
    id: 'reused-generator-expression',
    kind: 'differs',
    probe: 'g = (x for x in [1])\nlist(g)\nassert not list(g)',
    message: 'This is used again. CPython finds it empty the second time; Monty gives every item again.',
    help: 'Monty builds a list at once. Write `list(…)` to reuse it, or wrap it in `iter` to use it up.',
    find: ({ outline }) =>
      eagerIn(outline).flatMap((made) => {
        const uses = usesOf(made, outline).filter((use) => use !== made)
        const isInALoop = (use: Node) =>
          (use.ancestor('for_statement', 'while_statement')?.get('body')?.start ?? 0) > made.start &&
          use.field !== 'right'
        const again = uses.find(
          (use, at) => isInALoop(use) || (at > 0 && use.ancestor('block') === uses[0]?.ancestor('block')),
        )
        return again && !uses.some((use) => needsAnIterator(use, outline))
          ? { node: again, rewrite: { title: 'Use it up, as CPython does', edits: passTo('iter', made) } }
          : []
      }),
  },
]

/** What gives an iterator in CPython, and a list on Monty. */
function eagerIn(outline: Outline): Node[] {
  return [...outline.of('generator_expression'), ...outline.callsTo(...Object.keys(LAZY_HELPERS))].filter(
    (node) => !isInHelper(node, outline),
  )
}

/** The expression itself or, if it is all that a variable is ever given, the reads of that variable. */
function usesOf(made: Node, outline: Outline): Node[] {
  const name = made.field === 'right' && made.parent?.type === 'assignment' ? made.parent.get('left') : undefined
  if (name?.type !== 'identifier') return [made]
  return outline.variableOf(name)?.isRebound ? [] : outline.reads(name)
}

function needsAnIterator(use: Node, outline: Outline): boolean {
  const isTaken =
    outline.dotted(callTaking(use)?.get('function')) === 'next' &&
    (use.field === 'arguments' || use.parent?.children[0] === use)
  return (
    isTaken ||
    (use.parent?.type === 'return_statement' && use.ancestor('function_definition')?.get('name')?.text === '__iter__')
  )
}

function mayEscape(made: Node, outline: Outline): boolean {
  return !made.parent?.type.startsWith('for_') && outline.dotted(callTaking(made)?.get('function')) === null
}

/** Later items may raise or have effects, unless nothing is done to make one. */
function asIterator(made: Node, outline: Outline): Rewrite | null {
  const [item, firstLoop, ...clauses] = made.children
  const doesWork = [item, ...clauses].some(
    (part) => part?.find('call', 'subscript', 'attribute', 'await', 'binary_operator').length,
  )
  const isLazyAlready =
    made.type === 'call'
      ? argumentsOf(made).positional.some((each) => isLazy(each, outline))
      : doesWork || isLazy(firstLoop?.get('right') ?? made, outline)
  return isLazyAlready ? madeLazily([made]) : { title: 'Wrap it in iter()', edits: passTo('iter', made) }
}

function madeLazily(all: Node[]): Rewrite | null {
  const edits = all.flatMap((made): Edit[] => {
    const callee = made.get('function')
    if (callee)
      return argumentsOf(made).keywords.has('strict') ? [] : [replace(callee, helper(LAZY_HELPERS[callee.text] ?? ''))]
    const [item, loop, ...clauses] = made.children
    const [target, items] = [loop?.get('left'), loop?.get('right')]
    if (!item || !target || !items || made.find('await', 'named_expression').length > 0) return []
    const [only, another] = clauses
    const rest = clauses.map(({ text }) => ` ${text}`).join('')
    const name = target.type === 'identifier' ? target.text : `${targetNames(target).join('_')}_item`
    const startsWithIf = only?.type === 'if_clause'
    const binding = target.type !== 'identifier' || (startsWithIf && another) ? ` for ${target.text} in [${name}]` : ''
    const list = startsWithIf && !binding ? `[${item.text}] ${only.text} else []` : `[${item.text}${binding}${rest}]`
    const text = `${helper('Lazily')}(${operand(items)}, lambda ${name}: ${list})`
    return [replace(made, made.field === 'arguments' ? `(${text})` : text)]
  })
  return edits.length > 0 ? { title: 'Make each item when it is asked for', edits } : null
}

function showsWhenMade(made: Node, subject: Subject): boolean {
  const { outline } = subject
  const uses = usesOf(made, outline)
  if (uses.length > 0 && uses.every((use) => isExhausted(use, outline) || needsAnIterator(use, outline))) return false
  const sources = made.type === 'call' ? argumentsOf(made).positional : (made.children[1]?.all('right') ?? [])
  // `zip` stops with its shortest source, as it does in CPython.
  const isEndless =
    made.get('function')?.text === 'zip'
      ? sources.every((each) => isLazy(each, outline))
      : sources.some((each) => isLazy(each, outline))
  if (sources.length > 0 && isEndless) return true
  if (made.type === 'call') return changesWhatItReads(made, sources)
  const isSeen = (use: Node) =>
    STOPS_EARLY.test(outline.dotted(callTaking(use)?.get('function')) ?? '') || use.parent?.type === 'for_statement'
  return uses.some(isSeen) && made.children.some((part, at) => at !== 1 && hasEffects(part, subject))
}

/** Whether the loop over it changes, in one of its sources, an item that is still to come. */
function changesWhatItReads(made: Node, sources: Node[]): boolean {
  let whole = made
  for (
    let taker = callTaking(whole);
    taker && Object.hasOwn(LAZY_HELPERS, taker.get('function')?.text ?? '');
    taker = callTaking(whole)
  )
    whole = taker
  const loop = whole.parent?.type === 'for_statement' ? whole.parent : undefined
  const body = loop?.get('body')
  const names = sources
    .flatMap((source) => (source.type === 'call' ? argumentsOf(source).positional : source))
    .map(({ text }) => text)
  if (!body || body.find('break_statement', 'return_statement').length > 0) return false
  const index = whole.get('function')?.text === 'enumerate' ? targetNames(loop?.get('left'))[0] : undefined
  const isAhead = (key: string) => (index ? new RegExp(`^${index}\\s*\\+`).test(key) : false)
  const stores = body
    .find('subscript')
    .filter((node) => isTarget(node) && names.includes(node.get('value')?.text ?? ''))
  const resizes = body
    .find('attribute')
    .filter(
      (node) => isChangingMethod(node.get('attribute')?.text ?? '') && names.includes(node.get('object')?.text ?? ''),
    )
  return resizes.length > 0 || stores.some((node) => isAhead(node.get('subscript')?.text ?? ''))
}
