// On Monty a builtin type's method can be called on a value, but is not itself a value. A lambda calls it.
//
//   sorted(words, key=str.lower)      →      sorted(words, key=lambda item: item.lower())
//   max(names, key=load().get)        →      max(names, key=lambda item, owner=load(): owner.get(item))
//
// The object is taken once, as the default of a parameter, unless it is in a variable that never changes.
import { compose, replace, wrap } from '../../python/edits'
import { builtinTypeOf, storesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { isTarget } from '../../python/names'
import { argumentsOf, attributeName, callOf, callTaking, isForTheChecker, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { atom, isSplat, localName } from '../editing/expressions'
import type { Rewrite, Rule } from '../rule'
import { TYPES_WITH_METHODS, unboundMethod } from './callbacks'

const HOLDERS = [
  ...TYPES_WITH_METHODS,
  'tuple',
  'frozenset',
  ...['deque', 'Counter', 'defaultdict'].map((name) => `collections.${name}`),
  're.Pattern',
]
const LOOKUPS = ['get', 'count', 'index', 'find']
const METHODS =
  wordsOf(`append appendleft extend insert pop popleft remove sort reverse count index copy clear add discard get
  keys values items update setdefault lower upper strip split join format replace startswith endswith find match search
  fullmatch findall __getitem__ __contains__`)
/** Here a lambda needs no parentheses. */
const ALONE = wordsOf('argument_list keyword_argument assignment list tuple return_statement')

export const methodAsValue: Rule = {
  id: 'method-as-value',
  kind: 'fails',
  probe: "sorted(['a'], key=str.lower)\nmax([1], key={1: 1}.get)",
  message: "In Monty a builtin type's method can be called on a value, but is not itself a value.",
  help: 'Pass a `lambda` that calls it.',
  looksAt: { nodes: ['attribute'] },
  check: (attributes, { outline }) =>
    attributes
      .filter((node) => isMethodValue(node, outline))
      .map((node) => ({ node, rewrite: asLambda(node, outline) })),
  afterFailure: {
    needsItsPlace: true,
    explains: ({ kind, holder, name }) => kind === 'no-attribute' && HOLDERS.includes(holder) && METHODS.has(name),
    rewriteAt(node, { outline }, { name }) {
      const method = node
        .find('attribute')
        .find((each) => !callOf(each) && !isTarget(each) && attributeName(each) === name)
      return method && storesOf(outline)(name).length === 0 ? asLambda(method, outline) : null
    },
  },
}

function isKey(node: Node): boolean {
  return node.parent?.type === 'keyword_argument' && node.parent.get('name')?.text === 'key'
}

function isMethodValue(node: Node, outline: Outline): boolean {
  const name = attributeName(node)
  if (TYPES_WITH_METHODS.includes(node.get('object')?.text ?? '') && unboundMethod(node, outline))
    return !isForTheChecker(node)
  if (callOf(node) || !METHODS.has(name) || isTarget(node)) return false
  const type = builtinTypeOf(node.get('object'), outline)
  if (type) return HOLDERS.includes(type)
  return isKey(node) && LOOKUPS.includes(name) && hierarchyOf(outline).defining(name).length === 0
}

function asLambda(node: Node, outline: Outline): Rewrite | null {
  const [call, owner = node, name] = [callOf(node), node.get('object'), attributeName(node)]
  if (call) return onTheValue(call, name)
  if (node.field === 'object') return null
  const taker = callTaking(node)
  const takesOne =
    isKey(node) ||
    (taker &&
      ['map', 'filter'].includes(outline.dotted(taker.get('function')) ?? '') &&
      argumentsOf(taker).positional.length === 2)
  const [item, own, args, kwargs] = ['item', 'owner', 'args', 'kwargs'].map((wanted) => localName(wanted, owner))
  const [before, after] = ALONE.has(node.parent?.type ?? '') ? ['', ''] : ['(', ')']
  const [first, rest] = takesOne ? [`${item}`, ''] : [`*${args}`, `, **${kwargs}`]
  const title = 'Use a lambda'
  if (unboundMethod(node, outline)) {
    const text = takesOne ? `${item}: ${item}.${name}()` : `${own}, ${first}${rest}: ${own}.${name}(${first}${rest})`
    return { title, edits: [replace(node, `${before}lambda ${text}${after}`)] }
  }
  // Over a dict's own keys `get` always finds one, but the checker would object that it may give None.
  const over = node.parent && isKey(node) ? callTaking(node.parent) : undefined
  const variable = outline.variableOf(owner)
  const isOwnKey =
    name === 'get' &&
    over &&
    variable &&
    outline.variableOf(argumentsOf(over).positional[0]) === variable &&
    builtinTypeOf(owner, outline) === 'dict'
  const use = (holder: string) => {
    if (name === '__contains__') return `${takesOne ? item : `${args}[0]`} in ${holder}`
    return isOwnKey || name === '__getitem__'
      ? `${holder}[${takesOne ? item : `${args}[0]`}]`
      : `${holder}.${name}(${first}${rest})`
  }
  const isFixed =
    variable &&
    variable.scope.kind !== 'class' &&
    variable.declarations.length === 0 &&
    (isKey(node) ||
      (variable.bindings.length === 1 &&
        !owner.ancestor('for_statement', 'while_statement') &&
        variable.scope.kind !== 'comprehension'))
  if (isFixed) return { title, edits: [replace(node, `${before}lambda ${first}${rest}: ${use(owner.text)}${after}`)] }
  return {
    title,
    edits: [
      ...wrap(node, `${before}lambda ${first}, ${own}=`, ''),
      replace({ start: owner.end, end: node.end }, `${rest}: ${use(`${own}`)}${after}`),
    ],
  }
}

/** `str.lower(word)` becomes `word.lower()`. */
function onTheValue(call: Node, name: string): Rewrite | null {
  const list = call.get('arguments')
  const [receiver, next] = list?.type === 'argument_list' ? list.children : []
  if (!receiver || isSplat(receiver) || receiver.type === 'keyword_argument') return null
  return {
    title: 'Call it on the value',
    edits: compose({ start: call.start, end: next?.start ?? call.end - 1 }, ...atom(receiver), `.${name}(`),
  }
}
