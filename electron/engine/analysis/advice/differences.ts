// What runs on Monty and gives something else. Each is common, so it is marked only where the difference would show.

import { type Finding, finding } from '@shared/findings'
import { clip } from '@shared/text'
import { replace } from '../../python/edits'
import { evidentType, itemTypeOf } from '../../python/evident-types'
import { callTaking, type Outline } from '../../python/outline'
import { SCOPES, wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { passTo } from './editing'
import { isInHelper } from './helpers/library'
import type { Hit, Rule } from './rule'

const SET_ORDER = {
  id: 'set-order',
  message: "A Monty set keeps its items in the order that they came. CPython's orders numbers by their hash.",
  help: 'Sort it where the order shows.',
}
/** The builtins whose names people also give to variables. */
const LIKELY_VARIABLES =
  wordsOf(`abs all any bin bool bytes chr dict filter float format hash hex id int iter len list map max min
  next object oct open ord pow property range round set slice sorted str sum tuple type zip`)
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
    id: 'comprehension-variable',
    kind: 'differs',
    message: 'Outside a function, Monty reads the builtin of this name in place of the loop variable.',
    help: 'Give the variable another name.',
    find: ({ outline }) => outline.of('for_in_clause').flatMap((clause) => namedLikeBuiltins(clause, outline)),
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

function namedLikeBuiltins(clause: Node, outline: Outline): Hit[] {
  const targets = clause.ancestor(...SCOPES) ? [] : (clause.get('left')?.find('identifier') ?? [])
  return targets.flatMap((target) => {
    const { text } = target
    if (!LIKELY_VARIABLES.has(text)) return []
    const reads = outline.reads(target)
    const edits = [target, ...reads].map((node) => replace(node, outline.freeName(`${text}_`)))
    const isGlobal = outline.meaningOf(text)
    const about = { probe: `${isGlobal ? `${text} = 0\n` : ''}assert [${text} for ${text} in [1]] == [1]` }
    return reads.length > 0 ? { node: target, about, rewrite: { title: 'Rename the variable', edits } } : []
  })
}

function readingTheKey(clause: Node, outline: Outline): Hit[] {
  const [header] = clause.children
  const alias = header?.get('alias')?.children[0]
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
