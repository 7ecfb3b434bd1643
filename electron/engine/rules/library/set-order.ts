// A Monty set keeps its items in the order that they came. CPython's orders them by their hashes, which for numbers and
// for objects with a `__hash__` of their own are the same on every run. Sets are common, so this is marked only where
// such a set's order shows.
//
//   list({3, 1, 2})      →      list(sorted({3, 1, 2}))
//
// That is always unsafe: CPython gives only small whole numbers in rising order.
import { type Finding, finding } from '@shared/findings'
import { clip } from '@shared/text'
import { builtinTypeOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { argumentsOf, attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { passTo } from '../editing/expressions'
import { builtin } from '../helpers/library'
import { isUsers } from '../helpers/section'
import { consumerOf, loopOver } from '../iteration/consumers'
import type { Hit, Rule } from '../rule'
import { Instances } from '../special-methods/instances'

const NUMBER = String.raw`(?:-?[\d.]+|\(-?\d[\d., -]{0,80}\))`
/** In what a program has printed. */
const SHOWN_SET = new RegExp(String.raw`\{${NUMBER}(?:, ${NUMBER})+\}`, 'g')
const FORGETS_THE_ORDER = ['sorted', 'len', 'sum', 'min', 'max', 'set', 'frozenset', 'any', 'all']

export const SETS = { nodes: ['set', 'set_comprehension'], names: ['set', 'frozenset'] }

export const setOrder: Rule = {
  id: 'set-order',
  kind: 'differs',
  probe: 'assert list({3, 1, 2}) == [1, 2, 3]',
  message: "A Monty set keeps its items in the order that they came. CPython's orders numbers by their hash.",
  help: 'Sort it where the order shows.',
  looksAt: SETS,
  check: (nodes, { outline }) => makersAmong(nodes, outline).flatMap((maker) => hitsFor(maker, outline)),
}

export function makersAmong(nodes: Node[], outline: Outline): Node[] {
  return nodes.flatMap((node) =>
    isUsers(node, outline) ? (SETS.nodes.includes(node.type) ? node : (callOf(node) ?? [])) : [],
  )
}

/** The expressions that the source shows being put in the set. */
function itemsOf(maker: Node, uses: Node[], outline: Outline): Node[] {
  const [given] = argumentsOf(maker).positional
  const from = maker.type === 'call' ? given && (outline.valuesOf(given)[0] ?? given) : maker
  const first = from?.get('body')
    ? from.all('body')
    : from && ['set', 'list', 'tuple'].includes(from.type)
      ? from.children
      : []
  const adding = uses.flatMap(
    ({ field, parent }) => (field === 'object' && parent && attributeName(parent) === 'add' && callOf(parent)) || [],
  )
  return [...first, ...adding.flatMap((call) => argumentsOf(call).positional)]
}

function hitsFor(maker: Node, outline: Outline): Hit[] {
  const uses = flowOf([maker], outline).ends
  const showing = uses.filter((use) => showsTheOrder(use, outline))
  const items = showing.length > 0 ? itemsOf(maker, uses, outline) : []
  const hashed = hierarchyOf(outline)
    .defining('__hash__')
    .filter(({ definition }) => isUsers(definition, outline))
  const holdsNumbers =
    items.length > 0 && items.every((item) => ['int', 'float'].includes(builtinTypeOf(item, outline) ?? ''))
  const holdsObjects =
    hashed.length > 0 && items.some((item) => new Instances(hashed, outline).includes(item) !== false)
  if (!holdsObjects && (!holdsNumbers || isInCPythonsOrder([...new Set(items.map(({ text }) => text))]))) return []
  const caveat = 'CPython too gives small whole numbers in this order, but not all numbers.'
  return showing.map((node) => ({
    node,
    rewrite:
      holdsNumbers && (loopOver(node) || ['list', 'tuple'].includes(consumerOf(node, outline)))
        ? { title: 'Sort it', edits: passTo(builtin('sorted'), node), caveat }
        : null,
    ...(holdsObjects && {
      about: {
        message: "A Monty set keeps its items in the order that they came. CPython's orders them by their `__hash__`.",
      },
    }),
  }))
}

function showsTheOrder(use: Node, outline: Outline): boolean {
  const loop = loopOver(use)
  if (loop)
    return (
      loop
        .get('body')
        ?.find('call')
        .some((call) => outline.dotted(call.get('function')) === 'print') ?? false
    )
  const call = use.parent?.parent
  const isShown =
    ['list', 'tuple', 'str'].includes(consumerOf(use, outline)) ||
    (use.parent?.field === 'arguments' && outline.dotted(call?.get('function')) === 'print')
  return (
    use.parent?.type === 'interpolation' ||
    (isShown && !(call && FORGETS_THE_ORDER.includes(consumerOf(call, outline))))
  )
}

/** Whole numbers that are smaller than CPython's table come out of it in rising order. */
function isInCPythonsOrder(items: string[]): boolean {
  const tableSize = items.length < 5 ? 8 : items.length < 19 ? 32 : 128
  const numbers = items.map(Number)
  return numbers.every(
    (item, at) =>
      String(item) === items[at] && Number.isInteger(item) && item < tableSize && item > (numbers[at - 1] ?? -1),
  )
}

/** Where a set came from may not be evident, but a trial run has shown one. */
export function withShownSetOrder(findings: Finding[], outline: Outline, shown: string): Finding[] {
  const [maker] = makersAmong([...outline.mentionsOf(...SETS.names), ...outline.of(...SETS.nodes)], outline)
  const set = maker && shown.match(SHOWN_SET)?.find((text) => !isInCPythonsOrder(text.slice(1, -1).split(', ')))
  const { id, message, help } = setOrder
  if (!set || findings.some(({ code }) => code === id)) return findings
  const found = finding('probe', 'warning', id, `It shows \`${clip(set, 40)}\`. ${message}`, outline.rangeOf(maker))
  return [...findings, { ...found, help, topic: id, differs: true }]
}
