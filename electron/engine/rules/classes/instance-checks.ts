// A rewritten class is no real subclass of its builtin base, so `isinstance` and `issubclass` ask a helper that knows
// what it stands for.
//
//   isinstance(error, ValueError)      →      is_instance(error, ValueError)
import { type Edit, replace } from '../../python/edits'
import { typesOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import { type Node, unparenthesized } from '../../python/syntax'
import { withAncestors } from '../exceptions/builtin-exceptions'
import { helper } from '../helpers/library'
import { callsHelper, isInHelper, outsideHelpers } from '../helpers/section'
import { type Rule, sharing } from '../rule'

export const instanceChecks: Rule = {
  id: 'instance-check',
  topic: 'classes-builtin-subclass',
  kind: 'differs',
  message: 'This may be asked about an object that only stands in for one of a builtin type.',
  help: 'Name the class itself too.',
  looksAt: { members: ['_stands_for_'] },
  check(_, { outline }) {
    const kinds = builtinsStoodFor(outline)
    const mentions = outsideHelpers(outline.mentionsOf('isinstance', 'issubclass'), outline).filter((mention) => {
      const [value, classes] = argumentsOf(callOf(mention) ?? mention).positional
      const isBuiltin =
        outline.dotted(mention) === 'isinstance' && typesOf(value, outline)?.every(({ kind }) => kind === 'builtin')
      return !isBuiltin && mayName(classes, (name) => kinds.has(name), outline)
    })
    return sharing(mentions, () => ({ title: 'Ask what it stands for', edits: askingAHelper(mentions, outline) }))
  },
}

/** The builtin types that the program's classes and exceptions would have been instances of. */
export function builtinsStoodFor(outline: Outline): Set<string> {
  const hierarchy = hierarchyOf(outline)
  const used = hierarchy
    .defining('_stands_for_')
    .filter((own) => hierarchy.familyOf([own]).some(({ definition }) => !isInHelper(definition, outline)))
  const declared = used.flatMap((own) => hierarchy.memberOf(own, '_stands_for_')?.value?.children ?? [])
  const made = outline
    .of('call')
    .flatMap((call) => (callsHelper(call, outline, 'builtin_error') ? argumentsOf(call).positional.slice(0, 1) : []))
  return withAncestors([...declared, ...made].map((node) => (outline.valuesOf(node)[0] ?? node).text))
}

/** Whether an expression that gives a class, or several, may give a builtin that is wanted. */
export function mayName(classes: Node | undefined, isWanted: (name: string) => boolean, outline: Outline): boolean {
  const node = classes && unparenthesized(classes)
  if (node?.type === 'tuple' || node?.operator === '|')
    return node.children.some((each) => mayName(each, isWanted, outline))
  const name = outline.dotted(node)
  return name ? isWanted(name) : node?.type !== 'none' && !hierarchyOf(outline).classOf(node)
}

export function askingAHelper(mentions: Node[], outline: Outline): Edit[] {
  return mentions.map((mention) =>
    replace(mention, helper(outline.dotted(mention) === 'isinstance' ? 'is_instance' : 'is_subclass')),
  )
}
