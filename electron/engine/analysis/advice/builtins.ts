// Builtins that Monty has, in part.
import { replace, wrap } from '../../python/edits'
import { evidentClass } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { argumentsOf, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { isSimple } from './editing'
import { helper, isInHelper } from './helpers/library'
import type { Rewrite, Rule } from './rule'

const COLLECTIONS = 'str bytes list tuple dict set frozenset range'
/** The attributes that programs ask about, by the builtin types that have them. */
const ATTRIBUTES: [types: string, names: Set<string>][] = [
  [COLLECTIONS, wordsOf('__iter__ __len__ __contains__')],
  ['str bytes list tuple dict range', wordsOf('__getitem__')],
  ['dict', wordsOf('items keys values get setdefault')],
  ['list', wordsOf('append extend insert sort')],
  ['set', wordsOf('add discard')],
  ['str bytes', wordsOf('lower upper strip split join startswith endswith')],
  ['str', wordsOf('encode format')],
  ['bytes', wordsOf('decode')],
  ['list dict set', wordsOf('pop clear')],
  ['int float', wordsOf('__int__ __float__ __abs__')],
]

export const BUILTIN_RULES: Rule[] = [
  {
    id: 'hasattr-on-builtin',
    kind: 'differs',
    probe: "assert hasattr({}, 'items')",
    message: "On Monty `hasattr` finds none of a builtin type's methods.",
    help: 'Ask `isinstance` about the builtin types.',
    find: ({ outline }) => outline.callsTo('hasattr').flatMap((call) => askingByType(call, outline) ?? []),
  },
  {
    id: 'bare-object',
    kind: 'fails',
    probe: 'object()',
    message: 'Monty cannot make a bare `object()`.',
    help: 'For a sentinel, make an instance of an empty class.',
    find: ({ outline }) =>
      outline.callsTo('object').map((node) => ({
        node,
        rewrite: { title: 'Use an empty class', edits: [replace(node, `${helper('Sentinel')}()`)] },
      })),
  },
  {
    id: 'print-to-an-object',
    kind: 'fails',
    probe: "class F:\n    def write(self, text): pass\nprint('a', file=F())",
    message: "Monty's `print` writes only to `sys.stdout` and `sys.stderr`.",
    help: "Call the object's `write`.",
    find: ({ outline }) =>
      outline.callsTo('print').flatMap((call) => {
        const file = argumentsOf(call).keywords.get('file')
        const edits = [replace(call.get('function') ?? call, helper('print_to'))]
        return file && hierarchyOf(outline).named(evidentClass(file, outline))
          ? { node: file, rewrite: { title: 'Call its write', edits } }
          : []
      }),
    afterFailure: [
      /print\(\) 'file' argument/,
      (node) => ({
        title: 'Call its write',
        edits: node
          .find('identifier')
          .filter(({ text }) => text === 'print')
          .map((name) => replace(name, helper('print_to'))),
      }),
    ],
  },
  {
    id: 'function-name',
    kind: 'fails',
    probe: 'def f(): pass\nf.__name__',
    message: 'A Monty function has no `__name__`.',
    help: 'Pass the name as a string, or read it from `repr`.',
    find: ({ outline }) =>
      namesOfFunctions(outline)
        .filter(({ children: [owner] }) => isCalled(owner, outline))
        .map((node) => ({ node, rewrite: byRepr([node]) })),
    afterFailure: [
      /'function' object has no attribute '__name__'/,
      (_, { outline }) => byRepr(namesOfFunctions(outline)),
    ],
  },
]

function askingByType(call: Node, outline: Outline): { node: Node; rewrite: Rewrite | null } | null {
  const [value, attribute] = argumentsOf(call).positional
  const name = stringOf(attribute) ?? ''
  const types = ATTRIBUTES.find(([, names]) => names.has(name))?.[0].split(' ')
  const isAskedAlready = call.parent?.operator === 'or' && call.parent.text.startsWith('isinstance(')
  if (!value || isAskedAlready || isInHelper(call, outline) || hierarchyOf(outline).named(evidentClass(value, outline)))
    return null
  if (name === '__call__')
    return {
      node: call,
      rewrite: { title: 'Ask by type', edits: [replace(call, `${helper('callable')}(${value.text})`)] },
    }
  const test = `(isinstance(${value.text}, ${types?.length === 1 ? types[0] : `(${types?.join(', ')})`}) or `
  return types
    ? { node: call, rewrite: isSimple(value) ? { title: 'Ask by type', edits: wrap(call, test, ')') } : null }
    : null
}

function namesOfFunctions(outline: Outline): Node[] {
  const isAClass = (owner: Node | undefined) =>
    /^(cls|type\(.*\)|.*\.__class__)$/.test(owner?.text ?? '') || hierarchyOf(outline).named(owner?.text)
  return outline
    .named('attribute', '__name__', 'attribute')
    .filter((node) => !isTarget(node) && !isAClass(node.get('object')) && !isInHelper(node, outline))
}

function isCalled(name: Node | undefined, outline: Outline): boolean {
  const text = name?.text ?? ''
  return (
    outline.named('function_definition', text, 'name').length > 0 ||
    outline.reads(name).some(({ field }) => field === 'function')
  )
}

function byRepr(uses: Node[]): Rewrite {
  const edits = uses.flatMap((use) => [
    ...wrap(use, `${helper('name_of')}(`, ''),
    replace({ start: use.get('object')?.end ?? use.start, end: use.end }, ')'),
  ])
  return { title: 'Read the name from repr', edits }
}
