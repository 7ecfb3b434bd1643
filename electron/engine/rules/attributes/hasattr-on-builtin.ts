// On Monty `hasattr` finds none of a builtin type's methods, so the types that have it are asked for too.
//
//   hasattr(value, 'items')      →      (isinstance(value, dict) or hasattr(value, 'items'))
import { compose, replace, wrap } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { stringOf } from '../../python/literals'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { between, isPlain, isSplat } from '../editing/expressions'
import { builtin, helper } from '../helpers/library'
import { isUsers } from '../helpers/section'
import type { Hit, Rule } from '../rule'

const COLLECTIONS = 'str bytes list tuple dict set frozenset range'
/** The attributes that programs ask about, by the builtin types that have them. */
const ATTRIBUTES: [types: string, names: Set<string>][] = [
  [COLLECTIONS, wordsOf('__iter__ __len__ __contains__')],
  ['str bytes list tuple dict range', wordsOf('__getitem__')],
  ['list dict', wordsOf('__setitem__')],
  ['dict', wordsOf('items keys values get setdefault')],
  ['list', wordsOf('append extend insert sort')],
  ['set', wordsOf('add discard')],
  ['dict set', wordsOf('update')],
  ['str bytes', wordsOf('lower upper strip split join startswith endswith')],
  ['str', wordsOf('encode format')],
  ['bytes', wordsOf('decode')],
  ['list dict set', wordsOf('pop clear')],
  ['int float', wordsOf('__int__ __float__ __abs__')],
]

export const hasattrOnBuiltin: Rule = {
  id: 'hasattr-on-builtin',
  kind: 'differs',
  probe: "assert hasattr({}, 'items')",
  message: "On Monty `hasattr` finds none of a builtin type's methods.",
  help: 'Ask `isinstance` about the builtin types.',
  looksAt: { names: ['hasattr'] },
  check: (mentions, { outline }) =>
    mentions
      .filter((mention) => isUsers(mention, outline))
      .flatMap((mention) => askingByType(callOf(mention) ?? mention, outline)),
}

function askingByType(call: Node, outline: Outline): Hit[] {
  const [value, attribute] = argumentsOf(call).positional
  const name = stringOf(attribute) ?? ''
  const before =
    call.parent?.operator === 'or' && call.parent.children[1] === call ? call.parent.children[0] : undefined
  const isAskedAlready = before?.type === 'call' && argumentsOf(before).positional[0]?.text === value?.text
  const isOwn = typesOf(value, outline)?.every(
    (type) => type.kind === 'instance' || (type.kind === 'class' && name !== '__call__'),
  )
  if (!value || !attribute || isSplat(value) || isAskedAlready || isOwn) return []
  const title = 'Ask by type'
  if (name === '__call__') {
    const edits = [
      replace(call.get('function') ?? call, helper('callable')),
      replace({ start: between(value, attribute).start, end: attribute.end }, ''),
    ]
    return [{ node: call, rewrite: { title, edits } }]
  }
  const types = ATTRIBUTES.find(([, names]) => names.has(name))?.[0]
    .split(' ')
    .map(builtin)
  const test = (held: string) =>
    `${builtin('isinstance')}(${held}, ${types?.length === 1 ? types[0] : `(${types?.join(', ')})`}) or `
  const edits = isPlain(value)
    ? wrap(call, `(${test(value.text)}`, ')')
    : compose(call, `(lambda value: ${test('value')}hasattr(value, '${name}'))(`, value, ')')
  return types ? [{ node: call, rewrite: { title, edits } }] : []
}
