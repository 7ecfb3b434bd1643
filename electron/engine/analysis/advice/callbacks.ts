// Functions passed as values: sort keys, `map` and `filter`.
import { isKind } from '../../host/declarations/catalog'
import { replace } from '../../python/edits'
import { readParameters } from '../../python/functions'
import { argumentsOf, callTaking, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { atom, isExhausted, operand } from './editing'
import type { Rewrite, Rule, Subject } from './rule'

const TYPES = ['str', 'bytes', 'list', 'dict', 'set', 'int', 'float']
/** Methods of a builtin type that work on the type itself. */
const ON_THE_TYPE = /^(__\w+__|from\w+|maketrans|mro)$/
const LOOKUPS = ['get', 'count', 'index', 'find']
const METHODS = [
  ...wordsOf(`append extend insert pop remove sort reverse count index copy clear add discard get keys values items
    update setdefault lower upper strip split join format replace startswith endswith popleft __getitem__ __contains__`),
]
const NOT_A_VALUE = new RegExp(
  `'(str|bytes|list|tuple|dict|set|frozenset|\\w*\\.?(deque|Counter|defaultdict))' object has no attribute '(${METHODS.join('|')})'`,
)

export const CALLBACK_RULES: Rule[] = [
  {
    id: 'map-filter',
    kind: 'explains',
    message: "Monty's checker does not know `map` and `filter`.",
    help: 'A comprehension passes the check, and may also call the host.',
    find: ({ outline }) =>
      outline
        .callsTo('map', 'filter')
        .map((call) => ({ node: call.get('function') ?? call, rewrite: asComprehension(call, outline) })),
  },
  {
    id: 'method-as-value',
    kind: 'fails',
    probe: "sorted(['a'], key=str.lower)\nmax([1], key={1: 1}.get)",
    message: "In Monty a builtin type's method can be called on a value, but is not itself a value.",
    help: 'Pass a `lambda` that calls it.',
    find: ({ outline }) =>
      outline
        .of('attribute')
        .flatMap((node) => (isMethodValue(node, outline) ? [{ node, rewrite: asLambda(node, outline) }] : [])),
    afterFailure: [
      NOT_A_VALUE,
      (node, { outline }) => {
        const method = node
          .find('attribute')
          .find((each) => each.field !== 'function' && METHODS.includes(each.get('attribute')?.text ?? ''))
        return method ? asLambda(method, outline) : null
      },
    ],
  },
  {
    id: 'host-call-in-key',
    kind: 'fails',
    probe: 'try:\n    sorted([1], key=lambda x: from_the_host(x))\nexcept NameError:\n    pass',
    message: 'A `key` function cannot call the host.',
    help: 'Monty cannot suspend inside `sorted`, `min`, `max` or `map`. Compute the keys first, in a comprehension.',
    find: (subject) =>
      subject.outline.of('call').flatMap((call) => {
        const key = argumentsOf(call).keywords.get('key')
        const isSort =
          ['sorted', 'min', 'max'].includes(subject.outline.dotted(call.get('function')) ?? '') ||
          call.get('function')?.get('attribute')?.text === 'sort'
        return key && isSort && callsHost(key, subject)
          ? [{ node: key, rewrite: withKeysFirst(call, key, subject.outline) }]
          : []
      }),
    afterFailure: [/cannot suspend in this synchronous context/],
  },
]

/** Named on its type, as in `str.lower`. */
function unboundMethod(node: Node, outline: Outline): string | null {
  const [type = '', method, more] = outline.dotted(node)?.split('.') ?? []
  return TYPES.includes(type) && method && !more && !ON_THE_TYPE.test(method) ? method : null
}

function isKey(node: Node): boolean {
  return node.parent?.type === 'keyword_argument' && node.parent.get('name')?.text === 'key'
}

function isMethodValue(node: Node, outline: Outline): boolean {
  const method = node.get('attribute')?.text ?? ''
  return (
    unboundMethod(node, outline) !== null ||
    (isKey(node) && LOOKUPS.includes(method) && outline.named('function_definition', method, 'name').length === 0)
  )
}

/** `name` and an expression in it that does what calling the function on it would. */
function applied(callback: Node, outline: Outline): { name: string; body: string } {
  const [only, second] = callback.type === 'lambda' ? readParameters(callback.get('parameters')) : []
  const body = callback.get('body')
  if (only?.kind === 'either' && !second && body) return { name: only.name, body: operand(body) }
  const name = outline.freeName('item')
  const method = unboundMethod(callback, outline)
  return { name, body: method ? `${name}.${method}()` : `${atom(callback)}(${name})` }
}

function asLambda(node: Node, outline: Outline): Rewrite | null {
  const taker = callTaking(node)
  const isMapped =
    taker && outline.callsTo('map', 'filter').includes(taker) && argumentsOf(taker).positional.length === 2
  if (isKey(node) || isMapped) {
    const { name, body } = applied(node, outline)
    // Over a dict's own keys `get` always finds one, but the checker would object that it may give None.
    const owner = node.get('object')
    const over = node.parent && callTaking(node.parent)
    const isOwnKey =
      owner?.type === 'identifier' &&
      node.text.endsWith('.get') &&
      over &&
      argumentsOf(over).positional[0]?.text === owner.text
    return {
      title: 'Use a lambda',
      edits: [replace(node, `lambda ${name}: ${isOwnKey ? `${owner.text}[${name}]` : body}`)],
    }
  }
  const call = node.field === 'function' ? node.parent : null
  const [receiver, ...rest] =
    call?.get('arguments')?.type === 'argument_list' ? (call.get('arguments')?.children ?? []) : []
  if (!call) return asAnyCall(node, outline)
  if (!receiver || /splat|keyword/.test(receiver.type)) return null
  const text = `${atom(receiver)}.${node.get('attribute')?.text}(${rest.map((each) => each.text).join(', ')})`
  return { title: 'Call it on the value', edits: [replace(call, text)] }
}

function asAnyCall(node: Node, outline: Outline): Rewrite | null {
  const [method, owner] = [unboundMethod(node, outline), node.get('object')]
  if (!owner || node.field === 'object') return null
  const [own, args] = [outline.freeName('owner'), outline.freeName('args')]
  // The default takes the owner now, as the method would have.
  const text = method
    ? `lambda ${own}, *${args}: ${own}.${method}(*${args})`
    : `lambda *${args}, ${own}=${owner.text}: ${own}.${node.get('attribute')?.text}(*${args})`
  const isAlone = /^(argument_list|keyword_argument|assignment|pair|list|tuple|return_statement)$/.test(
    node.parent?.type ?? '',
  )
  return { title: 'Use a lambda', edits: [replace(node, isAlone ? text : `(${text})`)] }
}

function asComprehension(call: Node, outline: Outline): Rewrite | null {
  const [callback, items, more] = argumentsOf(call).positional
  const taker = callTaking(call)
  const consumer = outline.dotted(taker?.get('function')) ?? ''
  const isUnpacked =
    call.parent?.type === 'list_splat' ||
    (call.field === 'right' && /pattern/.test(call.parent?.get('left')?.type ?? ''))
  const isUsedUp = isExhausted(call, outline) || isUnpacked
  if (!callback || !items || more || !isUsedUp || /splat/.test(callback.type + items.type) || callback.type === 'call')
    return null
  // A closure made in a comprehension would share its variable with all the others.
  if (callback.find('lambda').some((inner) => inner !== callback)) return null
  const { name, body } =
    callback.type === 'none'
      ? { name: outline.freeName('item'), body: outline.freeName('item') }
      : applied(callback, outline)
  const loop = `for ${name} in ${operand(items)}`
  const text = call.get('function')?.text === 'map' ? `[${body} ${loop}]` : `[${name} ${loop} if ${body}]`
  return { title: 'Use a comprehension', edits: [replace(taker && consumer === 'list' ? taker : call, text)] }
}

/** Directly, or through a function that the snippet defines. */
function callsHost(callback: Node, { outline, catalog }: Subject): boolean {
  const mentioned = wordsOf(callback.text)
  const helpers = outline.of('function_definition').filter((node) => mentioned.has(node.get('name')?.text ?? ''))
  const callees = [
    callback,
    ...[callback, ...helpers].flatMap((node) => node.find('call').flatMap((call) => call.get('function') ?? [])),
  ]
  return callees.some((callee) => isKind(catalog.membersNamed(outline.dotted(callee) ?? '').at(-1), 'function'))
}

function withKeysFirst(call: Node, key: Node, outline: Outline): Rewrite | null {
  const { positional, keywords } = argumentsOf(call)
  const callee = call.get('function')
  const sorted = callee?.type === 'attribute' ? callee.get('object') : undefined
  const items = sorted ?? (positional.length === 1 ? positional[0] : undefined)
  const isStatement = call.parent?.type === 'expression_statement'
  if (
    !items ||
    keywords.has('default') ||
    /splat/.test(items.type) ||
    (sorted && (!isStatement || sorted.type === 'call'))
  )
    return null
  const { name, body } = applied(key, outline)
  const reverse = keywords.has('reverse') ? `, reverse=${keywords.get('reverse')?.text}` : ''
  const byKey = `([(${body}, ${name}) for ${name} in ${operand(items)}], key=lambda pair: pair[0]${reverse})`
  const inOrder = `[pair[1] for pair in sorted${byKey}]`
  const text = sorted
    ? `${sorted.text}[:] = ${inOrder}`
    : callee?.text === 'sorted'
      ? inOrder
      : `${callee?.text}${byKey}[1]`
  return { title: 'Compute the keys first', edits: [replace(call, text)] }
}
