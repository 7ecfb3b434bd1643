// Methods of builtin types that Monty lacks. A helper of the same name is called in their place.
//
//   text.translate(table)      →      translate(text, table)
//   thing.to_bytes(2)          →      method_or(thing, 'to_bytes', to_bytes)(2)
//
// The second form is for where the object may be one that has the method itself.
import { replace } from '../../python/edits'
import { builtinTypeOf, storesOf, typesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { attributeName, callOf } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { attributeAsCall, methodAsFunction } from '../editing/expressions'
import { helper } from '../helpers/library'
import { rootOf } from '../iteration/effects'
import type { Hit, Rule, Subject } from '../rule'

/** By name, each with its type and a call that shows whether Monty has it. */
const METHODS: Record<string, [type: string, probe: string]> = {
  translate: ['str', "'a'.translate({})"],
  format_map: ['str', "''.format_map({})"],
  maketrans: ['str', "str.maketrans('a', 'b')"],
  to_bytes: ['int', '(1).to_bytes()'],
  from_bytes: ['int', "int.from_bytes(b'a')"],
  difference_update: ['set', '{1}.difference_update([])'],
  intersection_update: ['set', '{1}.intersection_update([])'],
  symmetric_difference_update: ['set', '{1}.symmetric_difference_update([])'],
  isocalendar: ['datetime.date', 'import datetime\ndatetime.date(2020, 1, 1).isocalendar()'],
}
/** These take no value of the type. */
const STATIC = ['maketrans', 'from_bytes']

export const missingMethod: Rule = {
  id: 'missing-method',
  kind: 'fails',
  message: 'Monty lacks this method.',
  help: 'A short function in the snippet can do the same.',
  looksAt: { attributes: Object.keys(METHODS) },
  check: (uses, subject) => uses.flatMap((use) => hitAt(use, subject) ?? []),
  afterFailure: {
    explains: ({ kind, holder, name }) => kind === 'no-attribute' && METHODS[name]?.[0] === holder,
    needsItsPlace: true,
    rewriteAt(node, subject, { name }) {
      const [use, another] = subject.outline.attributes(name).filter((each) => node.contains(each))
      return (use && !another && hitAt(use, subject, true)?.rewrite) || null
    },
  },
}

/** @param hasFailed a run has shown that the object is of the type */
function hitAt(use: Node, { outline, catalog }: Subject, hasFailed = false): Hit | null {
  const [name, owner = use, call] = [attributeName(use), use.get('object'), callOf(use)]
  const [type = '', probe] = METHODS[name] ?? []
  const about = { id: 'missing-member', topic: `${type}.${name}`, probe, message: `Monty has no \`${type}.${name}\`.` }
  const hit = (edits: ReturnType<typeof methodAsFunction>) => ({
    node: use.get('attribute') ?? use,
    about,
    rewrite: { title: `Define ${name}`, edits },
  })
  const evident = builtinTypeOf(owner, outline)
  if (
    outline.dotted(owner) === type ||
    (STATIC.includes(name) && evident === type && ['identifier', 'string'].includes(owner.type))
  )
    return hit([replace(use, helper(name))])
  const isOther = typesOf(owner, outline)?.every(
    (each) => each.kind !== 'builtin' || ![type, 'other'].includes(each.name),
  )
  const isFromOutside = !hasFailed && (rootOf(owner, outline)?.bindings.length === 0 || outline.dotted(owner) !== null)
  if (!call || isOther || STATIC.includes(name) || (evident !== type && isFromOutside && !outline.earlier.hasSnippets))
    return null
  const isDeclared = catalog.summaries().some((each) => each.name.endsWith(`.${name}`))
  const isDefined = hierarchyOf(outline).defining(name).length + storesOf(outline)(name).length > 0
  if (evident === type || !(isDefined || isDeclared || outline.earlier.hasSnippets))
    return hit(methodAsFunction(call, helper(name)))
  return isDefined ? hit(attributeAsCall(use, helper('method_or'), `, '${name}', ${helper(name)})`)) : null
}
