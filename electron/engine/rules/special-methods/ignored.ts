// The form of every rule about a special method that a class may define and Monty never calls.
import type { Edit } from '../../python/edits'
import { hierarchyOf } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isInHelper, isUsers } from '../helpers/section'
import { attempt, type Rule } from '../rule'
import { Instances } from './instances'

interface IgnoredMethod {
  /** For each, a probe: its first line is in the body of a class `C`, and the rest raise if the method is not called. */
  methods: Record<string, string>
  help: string
  title?: string
  /** Calls the method by name wherever CPython might have. Without this there is only the warning. */
  edits?(instances: Instances, outline: Outline): Edit[]
  /** Whether a method that cannot be called by name makes a difference to this program. */
  matters?(outline: Outline): boolean
  /** The definitions that another rule sees to. */
  skips?(member: Node, outline: Outline): boolean
}

export function ignoredMethod({ methods, help, title, edits, matters, skips }: IgnoredMethod): Rule {
  const [first = ''] = Object.keys(methods)
  const about = (name: string) => ({
    id: `ignored-${name.slice(2, -2).replaceAll('_', '-')}`,
    probe: `class C:\n    ${methods[name]}`,
    message: `Monty ignores \`${name}\`.`,
  })
  return {
    ...about(first),
    kind: 'differs',
    help,
    looksAt: { members: Object.keys(methods) },
    check(given, { outline }) {
      const hierarchy = hierarchyOf(outline)
      const members = given.filter((member) => !skips?.(member, outline))
      const instances = new Instances(
        members.flatMap((member) => hierarchy.around(member) ?? []),
        outline,
      )
      if (members.length === 0) return []
      const { rewrite, obstacle } = attempt(() => {
        const made = edits?.(instances, outline) ?? []
        return made.length > 0 ? { title: title ?? `Call ${first} by name`, edits: made } : null
      })
      if (edits && !rewrite && !obstacle && instances.areMade) return []
      const isLatent = !rewrite && (!instances.areMade || matters?.(outline) === false)
      // One hit for each class. If only helpers have the method, it is at the first of the program's classes that gets it.
      const own = members.filter(
        (member, at) =>
          !isInHelper(member, outline) &&
          hierarchy.around(member) !== hierarchy.around(members[at - 1] ?? outline.root),
      )
      const heir = instances.family.find(({ definition }) => isUsers(definition, outline))?.definition.get('name')
      const places = own.length > 0 ? own : rewrite || obstacle ? members.slice(0, 1) : []
      return places.map((member) => ({
        node: own.length > 0 ? member : (heir ?? member),
        rewrite,
        obstacle,
        isLatent,
        about: about(member.text),
      }))
    },
  }
}
