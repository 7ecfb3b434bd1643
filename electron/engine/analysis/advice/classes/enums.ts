// An enum becomes a plain class with one instance for each member.
import { type Edit, insert, replace, wrap } from '../../../python/edits'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { callTaking, type Outline } from '../../../python/outline'
import type { Node } from '../../../python/syntax'
import { importsOf, removeImports, removeItems, removeStatement } from '../editing'
import { helper, imported } from '../helpers/library'
import type { Rewrite, Rule } from '../rule'

const BASES = ['Enum', 'IntEnum', 'StrEnum']
const TAKES_ITEMS =
  /^(list|tuple|set|frozenset|sorted|len|iter|reversed|enumerate|zip|min|max|sum|map|filter|itertools\.\w+|dict\.fromkeys)$/

export const ENUM_RULE: Rule = {
  id: 'enum',
  kind: 'fails',
  probe: 'from enum import Enum\nclass C(Enum):\n    A = 1',
  message: 'Monty has no enums.',
  help: "Use strings, typed as `Literal['red', 'green']`, or a plain class with one instance for each member.",
  find({ outline }) {
    const imports = importsOf(outline, 'enum')
    const rewrite = imports.length > 0 ? asPlainClasses(outline) : null
    return imports.map(({ node }) => ({ node, rewrite }))
  },
}

function asPlainClasses(outline: Outline): Rewrite | null {
  const hierarchy = hierarchyOf(outline)
  const isKnown = (name: string | null) =>
    name === null || [...BASES, 'auto', 'unique'].includes(name.replace('enum.', ''))
  const qualified = outline.of('attribute').filter((node) => /^enum\.\w+$/.test(outline.dotted(node) ?? ''))
  const mentions = outline.mentionsOf(...BASES.map((name) => `enum.${name}`))
  const isPlain =
    importsOf(outline, 'enum').every(({ member }) => isKnown(member)) &&
    qualified.every((node) => isKnown(outline.dotted(node))) &&
    mentions.every(({ field }) => field !== 'function') &&
    !/_generate_next_value_|_ignore_/.test(outline.source)
  const enums = hierarchy.familyOf(
    hierarchy.classes.filter(({ bases }) => bases.some((base) => mentions.includes(base))),
  )
  if (!isPlain || enums.some(({ methods }) => methods.some(({ name }) => name === '__new__'))) return null

  const mixins = enums.flatMap(({ bases }) => bases.filter(({ text }) => text === 'str' || text === 'int'))
  const kindOf = (mention: Node) => {
    const mixin = mixins.find(({ parent }) => parent === mention.parent)
    return mixin ? 'ValueEnum' : (outline.dotted(mention)?.replace('enum.', '') ?? 'Enum')
  }
  const isMixed = mentions.some((mention) => kindOf(mention) !== 'Enum')
  return {
    title: 'Use a plain class',
    edits: [
      ...removeImports(importsOf(outline, 'enum')),
      ...mentions.map((mention) => replace(mention, helper(kindOf(mention)))),
      ...removeItems(mixins),
      ...outline.mentionsOf('enum.unique').flatMap(({ parent }) => (parent ? removeStatement(parent) : [])),
      ...outline.mentionsOf('enum.auto').map((mention) => replace(mention, helper('auto'))),
      ...enums.flatMap((own) => [...declaringMembers(own), ...reachingMembers(own, outline)]),
    ],
    ...(isMixed && {
      caveat:
        'A member equals its value, but is no longer a real `int` or `str`: a test for truth, `json.dumps` and string methods need its `.value`.',
    }),
  }
}

/** They are annotated because the checker would take each for its value. */
function declaringMembers({ fields, definition }: OwnClass): Edit[] {
  const members = fields.filter(({ name, value }) => value && !/^_.*_$|^__/.test(name))
  const annotations = members.flatMap(({ annotation, value }) =>
    annotation ? [] : insert(value?.parent?.get('left')?.end ?? 0, `: ${imported('typing', 'Any')}`),
  )
  const names = members.map(({ name }) => `'${name}'`).join(', ')
  return members.length === 0
    ? []
    : [insert(definition.start, `@${helper('with_members')}(${names})\n${definition.margin}`), ...annotations]
}

/** A class cannot be indexed or looped over on Monty. */
function reachingMembers({ definition, methods }: OwnClass, outline: Outline): Edit[] {
  const inside = methods.flatMap(({ parameters: [first] }) => (first?.name === 'cls' ? outline.reads(first.node) : []))
  return [...outline.reads(definition.get('name')), ...inside].flatMap((read) => {
    const { parent, field } = read
    if (parent?.type === 'subscript' && field === 'value') return wrap(read, '', '.__members__')
    const isSearched =
      parent?.type === 'comparison_operator' && /\bin\s+$/.test(read.source.slice(parent.start, read.start))
    if (isSearched) return wrap(read, '', '.members_and_values')
    const isLoopedOver =
      (field === 'right' && parent?.type.startsWith('for_')) ||
      parent?.type === 'list_splat' ||
      TAKES_ITEMS.test(outline.dotted(callTaking(read)?.get('function')) ?? '')
    const isMapped = callTaking(read)?.get('function')?.text === 'map' && parent?.children[0] === read
    return isLoopedOver && !isMapped ? wrap(read, '', '.members') : []
  })
}
