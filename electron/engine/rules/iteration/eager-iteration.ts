// Monty makes all the items of a generator expression, `zip`, `enumerate` and `reversed` at once. That is common and
// seldom matters, so it is marked only where it would show: the source is lazy, making an item has an effect, or
// something that the items depend on changes before they have all been taken.
//
//   for n in (n for n in ns if n not in seen):      →      for n in lazily(ns, lambda n: [n] if n not in seen else []):
//       seen.add(n)                                            seen.add(n)
import { isTarget } from '../../python/names'
import { callTaking, handlersAround, type Outline, statementOf } from '../../python/outline'
import { targetNames } from '../../python/statements'
import type { Node, Span } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { siblingOf } from '../editing/lines'
import { isUsers } from '../helpers/section'
import { attempt, type Rule, type Subject } from '../rule'
import { consumerOf, isExhausted, loopOver } from './consumers'
import { changesIn, definitionsOf, hasEffects, isLazy, rootNameOf, rootOf } from './effects'
import { EAGER, eagerAmong, laterPartsOf, madeLazily, needsAnIterator, sourcesOf, usesOf } from './made-lazily'

const OF_A_LATER_ITEM = [
  'IndexError',
  'KeyError',
  'ZeroDivisionError',
  'ValueError',
  'AttributeError',
  'TypeError',
  'MemoryError',
]

export const eagerIteration: Rule = {
  id: 'eager-iteration',
  kind: 'differs',
  probe: 'seen = []\nany(seen.append(n) or n for n in [1, 2])\nassert seen == [1]',
  message: 'Monty makes all of these items at once. CPython makes each when it is asked for, and here that shows.',
  help: 'Write a loop, with `break` where it is to stop.',
  looksAt: EAGER,
  check: (nodes, subject) =>
    eagerAmong(nodes)
      .filter((made) => isUsers(made, subject.outline) && showsWhenMade(made, subject))
      .map((node) => ({ node, ...attempt(() => madeLazily(node, subject.outline)) })),
  afterFailure: {
    needsItsPlace: true,
    explains: ({ type }) => OF_A_LATER_ITEM.includes(type),
    rewriteAt(node, { outline }) {
      const made = outline
        .of('generator_expression')
        .find((each) => each.start < node.end && node.start < each.end && !isExhausted(each, outline))
      return (made && attempt(() => madeLazily(made, outline)).rewrite) ?? null
    },
  },
}

function showsWhenMade(made: Node, subject: Subject): boolean {
  const { outline } = subject
  const uses = usesOf(made, outline)
  const [sources, later] = [sourcesOf(made), laterPartsOf(made)]
  if (isExhausted(made, outline) || uses.some((use) => needsAnIterator(use, outline))) return false
  if (sources.some((source) => isLazy(source, outline) || isSharedIterator(source, outline))) return true
  if (later.some((part) => hasEffects(part, subject))) return true
  const consumers = uses.map((use) => consumerOf(use, outline))
  if (made.type !== 'call' && consumers.includes('type')) return true
  // A later item may raise, where CPython would have stopped before it or have used the earlier ones.
  const mayRaise = later.some((part) => part.find('call', 'subscript', 'attribute', 'binary_operator').length > 0)
  if (mayRaise && uses.some((use) => handlersAround(use).length > 0 && (use !== made || !isExhausted(use, outline))))
    return true
  return uses.some((use) => changesBeforeTheEnd(made, use, outline))
}

/** An iterator that other code takes items from too. */
function isSharedIterator(source: Node, outline: Outline): boolean {
  const iterators = outline
    .valuesOf(source)
    .filter(
      (value) =>
        value.type === 'generator_expression' ||
        ['iter', 'open', 'map', 'filter'].includes(outline.dotted(value.get('function')) ?? ''),
    )
  return flowOf(iterators, outline).ends.some((use) => use.parent !== source.parent)
}

/** Whether the two names may stand for one object. */
function mayBeOne(name: Node, other: Node, outline: Outline): boolean {
  const originsOf = (read: Node) => [read, ...outline.valuesOf(read)].map((each) => outline.variableOf(each) ?? each)
  return originsOf(name).some((origin) => originsOf(other).includes(origin))
}

/** Whether something that the items depend on is changed after they are made, and before the last is used. */
function changesBeforeTheEnd(made: Node, use: Node, outline: Outline): boolean {
  let whole = use
  for (
    let taker = callTaking(whole);
    taker && EAGER.names.includes(consumerOf(whole, outline));
    taker = callTaking(whole)
  )
    whole = taker
  const loop = loopOver(whole)
  const body = loop?.type === 'for_statement' ? loop.get('body') : undefined
  const first = statementOf(made)
  const meanwhile = first.parent?.children.filter((each) => first.end <= each.start && each.end <= use.start) ?? []
  const code = [...meanwhile, ...(body ? [body] : [])]
  const called = code
    .flatMap((each) => each.find('call'))
    .flatMap((call) => definitionsOf(call.get('function'), outline))
  const isDuring = (span: Span) => [...code, ...called].some((each) => each.contains(span))

  const reads = laterPartsOf(made).flatMap((part) => part.find('identifier').filter((name) => outline.variableOf(name)))
  const changed = [...code, ...called]
    .flatMap((each) => changesIn(each, outline))
    .flatMap((each) => rootNameOf(each) ?? [])
  const isRebound = (name: Node) => {
    const variable = outline.variableOf(name)
    return variable && !made.contains(variable.scope.node) && variable.bindings.some(({ node }) => isDuring(node))
  }
  if (reads.some((name) => isRebound(name) || changed.some((other) => mayBeOne(name, other, outline)))) return true

  // Putting a value in the place that the loop is at changes no item that is still to come.
  const index = outline.dotted(whole.get('function')) === 'enumerate' ? targetNames(loop?.get('left'))[0] : undefined
  const isBehind = ({ parent }: Node) =>
    parent?.type === 'subscript' && isTarget(parent) && parent.get('subscript')?.text === index
  const isLast = (change: Node) =>
    ['break_statement', 'return_statement'].includes(siblingOf(statementOf(change), 1)?.type ?? '')
  const isASource = (change: Node) =>
    sourcesOf(made).some((source) =>
      source.type === 'identifier' && change.type === 'identifier'
        ? mayBeOne(source, change, outline)
        : source.text === change.text && rootOf(source, outline) === rootOf(change, outline),
    )
  return code
    .flatMap((each) => changesIn(each, outline))
    .some((change) => isASource(change) && !isBehind(change) && !isLast(change))
}
