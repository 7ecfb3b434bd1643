// Members of the standard library and of builtin types that Monty lacks, and that are used in another way there.
import { type Edit, replace } from '../../python/edits'
import { evidentClass } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { argumentsOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { sortingObjects } from './classes/special-calls'
import { importsOf, methodAsFunction, removeImports } from './editing'
import { helper, imported, isHelper, isInHelper } from './helpers/library'
import type { Hit, Rewrite, Rule, Subject } from './rule'

/** The methods that have a helper of the same name, each with a call that shows whether Monty has it. */
const METHODS: Record<string, string> = {
  'str.translate': "'a'.translate({})",
  'str.format_map': "''.format_map({})",
  'int.to_bytes': '(1).to_bytes()',
}
/** Those that are called on the type. */
const FUNCTIONS: Record<string, string> = {
  'str.maketrans': "str.maketrans('a', 'b')",
  'int.from_bytes': "int.from_bytes(b'a')",
}

export const LIBRARY_RULES: Rule[] = [
  {
    id: 'utcnow',
    kind: 'fails',
    probe: 'import datetime\ndatetime.datetime.utcnow()',
    message: 'Monty has no `datetime.utcnow`.',
    help: 'Use `datetime.now(timezone.utc)`. It has a time zone; `.replace(tzinfo=None)` gives what `utcnow` did.',
    find: ({ outline }) =>
      outline
        .callsTo('datetime.datetime.utcnow')
        .map((call) => ({ node: call.get('function') ?? call, rewrite: asNow(call) })),
  },
  {
    id: 'ordered-dict',
    topic: 'collections.OrderedDict',
    kind: 'fails',
    probe: 'from collections import OrderedDict',
    message: 'Monty has no `OrderedDict`.',
    help: 'A plain `dict` keeps its order.',
    find({ outline }) {
      const [imports, mentions] = [
        importsOf(outline, 'collections', 'OrderedDict'),
        outline.mentionsOf('collections.OrderedDict'),
      ]
      const rewrite = mentions.length > 0 ? asPlainDict(mentions, outline) : null
      return (imports.length > 0 ? imports.map(({ node }) => node) : mentions).map((node) => ({ node, rewrite }))
    },
  },
  {
    id: 'missing-method',
    kind: 'fails',
    message: 'Monty lacks this method.',
    help: 'A short function in the snippet can do the same.',
    find: (subject) =>
      [...Object.entries(METHODS), ...Object.entries(FUNCTIONS)].flatMap(([name, probe]) =>
        methodHits(name, probe, subject),
      ),
  },
  {
    id: 'fractional-timedelta',
    kind: 'fails',
    probe: 'from datetime import timedelta\ntimedelta(hours=1.5)',
    message: "Monty's `timedelta` takes only whole numbers.",
    help: 'Round to a smaller unit: `timedelta(seconds=round(hours * 3600))`.',
    find: ({ outline }) =>
      outline.callsTo('datetime.timedelta').flatMap((call) => {
        const { positional, keywords } = argumentsOf(call)
        const isFractional = [...positional, ...keywords.values()].some(
          (amount) => evidentClass(amount, outline) === 'float' || amount.operator === '/',
        )
        return isFractional && !isInHelper(call, outline) ? { node: call, rewrite: asDuration([call]) } : []
      }),
    afterFailure: [
      /'float' object cannot be interpreted as an integer|must be an? int/,
      (node, { outline }) =>
        asDuration(
          outline.callsTo('datetime.timedelta').filter((call) => node.start <= call.start && call.end <= node.end),
        ),
    ],
  },
  {
    id: 'comparison-as-key',
    topic: 'functools.cmp_to_key',
    kind: 'fails',
    probe: 'class C:\n    def __lt__(self, other): return True\nsorted([C(), C()])',
    message: "Monty's sorting cannot use a comparison function.",
    help: 'Sort by a key that orders the items in the same way, such as a tuple.',
    find: ({ outline }) =>
      [...outline.callsTo('sorted', 'min', 'max'), ...outline.methodCalls('sort')].flatMap((call) => {
        const key = argumentsOf(call).keywords.get('key')
        const makers = key ? [key, ...outline.valuesOf(key)] : []
        const compares = makers.some((maker) => isHelper(maker.get('function'), outline, 'cmp_to_key'))
        return key && compares
          ? { node: key, rewrite: { title: 'Sort by comparing', edits: sortingObjects(call) } }
          : []
      }),
  },
]

function asNow(call: Node): Rewrite | null {
  const datetime = call.get('function')?.get('object')
  const module = datetime?.get('object')?.text
  const timezone = module ? `${module}.timezone` : imported('datetime', 'timezone')
  return datetime
    ? {
        title: 'Use now(timezone.utc)',
        edits: [replace(call, `${datetime.text}.now(${timezone}.utc).replace(tzinfo=None)`)],
      }
    : null
}

function asPlainDict(mentions: Node[], outline: Outline): Rewrite | null {
  if (mentions.some(({ parent }) => parent?.field === 'superclasses')) return null
  const popping = outline.methodCalls('popitem').filter((call) => call.get('arguments')?.children.length)
  return {
    title: 'Use a dict',
    edits: [
      ...removeImports(importsOf(outline, 'collections', 'OrderedDict')),
      ...mentions.map((mention) => replace(mention, 'dict')),
      ...outline.methodCalls('move_to_end').flatMap((call) => methodAsFunction(call, helper('move_to_end'))),
      ...popping.flatMap((call) => methodAsFunction(call, helper('pop_item'))),
    ],
    caveat: 'It prints as a `dict`, and `==` does not mind the order.',
  }
}

function methodHits(dotted: string, probe: string, { outline, catalog, wasRunEarlier }: Subject): Hit[] {
  const name = dotted.slice(dotted.lastIndexOf('.') + 1)
  const hierarchy = hierarchyOf(outline)
  return outline.methodCalls(name).flatMap((call) => {
    const callee = call.get('function') ?? call
    const owner = callee.get('object')
    const isOnTheType = outline.dotted(callee) === dotted
    const isBuiltin = isOnTheType || evidentClass(owner, outline) === dotted.split('.')[0]
    const isDefinedElsewhere =
      wasRunEarlier?.(`def ${name}(self`) || catalog.stubs.some(({ source }) => source.includes(`def ${name}(`))
    const mayBeAnothers = hierarchy.defining(name).length > 0 || outline.dotted(owner) !== null || isDefinedElsewhere
    if (!isBuiltin && mayBeAnothers) return []
    const edits: Edit[] =
      isOnTheType || dotted in FUNCTIONS ? [replace(callee, helper(name))] : methodAsFunction(call, helper(name))
    const about = { id: 'missing-member', topic: dotted, probe, message: `Monty has no \`${dotted}\`.` }
    return { node: callee.get('attribute') ?? callee, about, rewrite: { title: `Define ${name}`, edits } }
  })
}

function asDuration(calls: Node[]): Rewrite | null {
  const edits = calls.map((call) => replace(call.get('function') ?? call, helper('duration')))
  return edits.length > 0 ? { title: 'Round to microseconds', edits } : null
}
