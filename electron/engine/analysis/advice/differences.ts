// What runs on Monty and gives something else. Each is common, so it is marked only where the difference would show.

import { type Finding, finding } from '@shared/findings'
import { clip } from '@shared/text'
import { evidentType, itemTypeOf } from '../../python/evident-types'
import { callTaking, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { passTo } from './editing'
import { isInHelper } from './helpers/library'
import type { Hit, Rule } from './rule'

const SET_ORDER = {
  id: 'set-order',
  message: "A Monty set keeps its items in the order that they came. CPython's orders numbers by their hash.",
  help: 'Sort it where the order shows.',
}
const NUMBERS = String.raw`(?:-?[\d.]+|\(-?\d[\d., -]{0,80}\))`
const SHOWN_SET = new RegExp(String.raw`\{${NUMBERS}(?:, ${NUMBERS})+\}`, 'g')

export const DIFFERENCE_RULES: Rule[] = [
  {
    ...SET_ORDER,
    kind: 'differs',
    probe: 'assert list({3, 1, 2}) == [1, 2, 3]',
    find: ({ outline }) =>
      outline.callsTo('list', 'tuple', 'print', 'str').flatMap((call) => {
        const isListed = /^(list|tuple)$/.test(call.get('function')?.text ?? '')
        const isSortedAgain = /^(sorted|len|sum|min|max|set)$/.test(callTaking(call)?.get('function')?.text ?? '')
        const given = isSortedAgain || isInHelper(call, outline) ? [] : (call.get('arguments')?.children ?? [])
        const caveat = 'CPython too gives small whole numbers in this order, but not all numbers.'
        return given
          .filter((node) => isSetOfNumbers(node, outline))
          .map((node) => ({
            node,
            rewrite: isListed ? { title: 'Sort it', edits: passTo('sorted', node), caveat } : null,
          }))
      }),
  },
  {
    id: 'key-error-text',
    kind: 'differs',
    probe: 'try:\n    {}[1]\nexcept KeyError as error:\n    assert error.args == (1,)',
    message: "On Monty a `KeyError` holds its key as text: `'1'`, where CPython's holds `1`.",
    help: 'Use the key that you looked up, and not the one in the exception.',
    find: ({ outline }) => outline.of('except_clause').flatMap((clause) => readingTheKey(clause, outline)),
  },
]

/** Where a set came from may not be evident, but a trial run has shown one. */
export function withShownSetOrder(findings: Finding[], outline: Outline, shown: string): Finding[] {
  const [maker] = [...outline.callsTo('set', 'frozenset'), ...outline.of('set', 'set_comprehension')].filter(
    (node) => !isInHelper(node, outline),
  )
  const set = maker && shown.match(SHOWN_SET)?.find((text) => !isInCPythonsOrder(text.slice(1, -1).split(', ')))
  if (!set || findings.some(({ code }) => code === SET_ORDER.id)) return findings
  const { id, message, help } = SET_ORDER
  return [
    ...findings,
    {
      ...finding('probe', 'warning', id, `It shows \`${clip(set, 40)}\`. ${message}`, outline.rangeOf(maker)),
      help,
      topic: id,
      differs: true,
    },
  ]
}

/** Whole numbers that are smaller than CPython's table come out of it in rising order. */
function isInCPythonsOrder(items: string[]): boolean {
  const tableSize = items.length < 5 ? 8 : items.length < 19 ? 32 : 128
  return items.every(
    (item, at) => /^\d+$/.test(item) && Number(item) < tableSize && (at === 0 || Number(item) > Number(items[at - 1])),
  )
}

function isSetOfNumbers(node: Node, outline: Outline): boolean {
  const type = evidentType(node, outline)
  const holdsNumbers = /^(frozen)?set\[/.test(type ?? '') && /^(int|float)$/.test(itemTypeOf(type) ?? '')
  return holdsNumbers && !(node.type === 'set' && isInCPythonsOrder(node.children.map(({ text }) => text)))
}

function readingTheKey(clause: Node, outline: Outline): Hit[] {
  const [header] = clause.children
  const alias = header?.get('alias')?.text
  if (!alias || !/\b(Key|Lookup)Error\b/.test(header?.text ?? '')) return []
  const keys = (clause.parent?.get('body')?.find('subscript') ?? []).flatMap((node) => node.all('subscript'))
  const isNoText = keys.some((key) => /^(int|float|bool|tuple)/.test(evidentType(key, outline) ?? ''))
  const isShown = (read: Node) =>
    clause.start < read.start &&
    read.end <= clause.end &&
    read.parent?.type !== 'raise_statement' &&
    callTaking(read)?.get('function')?.text !== 'type'
  return isNoText
    ? outline
        .reads(alias)
        .filter(isShown)
        .slice(0, 1)
        .map((node) => ({ node }))
    : []
}
