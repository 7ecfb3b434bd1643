// On Monty a class takes type arguments only in an annotation.
//
//   box = Box[int](1)      →      box = Box(1)
import { replace } from '../../python/edits'
import { hierarchyOf } from '../../python/hierarchy'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isUsers } from '../helpers/section'
import type { Rule } from '../rule'

export const typeArguments: Rule = {
  id: 'type-arguments',
  topic: 'typing.TypeVar',
  kind: 'fails',
  probe: 'class C[T]: pass\nC[int]',
  message: 'On Monty a class takes type arguments only in an annotation.',
  help: 'Leave them out, or put them in an annotation of the variable.',
  looksAt: { nodes: ['class_definition'] },
  check: (_, { outline }) =>
    typeArgumentsIn(outline).map((node) => ({
      node,
      rewrite: {
        title: 'Leave the type arguments out',
        edits: [replace({ start: node.children[0]?.end ?? 0, end: node.end }, '')],
      },
    })),
}

/** The outermost subscripts of generic classes, where running code has them. */
export function typeArgumentsIn(outline: Outline): Node[] {
  const hierarchy = hierarchyOf(outline)
  const isGeneric = (node: Node) => {
    const own = hierarchy.classOf(node.get('value'))
    const takesThem =
      own &&
      hierarchy
        .lineageOf(own)
        .some(
          ({ definition, bases }) =>
            definition.get('type_parameters') ||
            bases.some(({ field }) => field === 'value') ||
            (!isUsers(definition, outline) && node.parent?.field === 'superclasses'),
        )
    return takesThem && !hierarchy.memberOf(own, '__class_getitem__')
  }
  const all = outline.of('subscript').filter((node) => isGeneric(node) && !isForTheChecker(node))
  const isRemovedAnyway = (node: Node) => node.ancestor('subscript')?.parent?.field === 'superclasses'
  return all.filter((node) => !isRemovedAnyway(node) && !all.some((other) => other !== node && other.contains(node)))
}
