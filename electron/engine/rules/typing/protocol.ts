// Monty cannot subclass `Protocol`. One that only annotations use is declared for the checker alone. Any other becomes
// a plain class, and `isinstance` asks for its members.
//
//   class Speaks(Protocol):      →      if TYPE_CHECKING:
//       …                                   class Speaks(Protocol): …
import { replace } from '../../python/edits'
import { decoratorsOf, hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { itemOf, quoted, removeItems } from '../editing/expressions'
import { helper } from '../helpers/library'
import { attempt, type Rewrite, type Rule } from '../rule'
import { recognisingBy } from './abstract-types'
import { forTheCheckerOnly } from './for-the-checker'

export const protocol: Rule = {
  id: 'protocol',
  kind: 'fails',
  probe: 'from typing import Protocol\nclass C(Protocol): pass',
  message: 'A snippet cannot define a `Protocol`.',
  help: 'Declare it under `if TYPE_CHECKING:`, where only the checker reads it.',
  looksAt: { names: ['typing.Protocol', 'typing_extensions.Protocol'] },
  check: (mentions, { outline }) =>
    hierarchyOf(outline).classes.flatMap((own) => {
      const node = own.bases.find((base) => mentions.includes(base) && !isForTheChecker(base))
      return node ? { node, ...attempt(() => rewriteOf(own, node, outline)) } : []
    }),
}

function rewriteOf(own: OwnClass, base: Node, outline: Outline): Rewrite {
  const hierarchy = hierarchyOf(outline)
  const reads = outline.reads(own.definition.get('name')).filter((read) => !isForTheChecker(read))
  // Monty's parser reads it even there, and refuses a decorator on a method, which the other rules see to.
  if (reads.length === 0)
    return { title: 'Declare it for the checker', edits: forTheCheckerOnly(own.statement, outline) }
  const checkable = decoratorsOf(own.definition).find((each) => outline.dotted(each)?.endsWith('.runtime_checkable'))
  const members = hierarchy.lineageOf(own).flatMap(({ scope }) => [...scope.variables.keys()])
  const recognising = checkable && [
    replace(checkable, `${helper('recognising')}(lambda value: ${helper('has_members')}(value, ${quoted(members)}))`),
    ...recognisingBy(
      reads.filter((read) => itemOf(read).parent?.field !== 'superclasses'),
      outline,
    ),
  ]
  return { title: 'Make it a plain class', edits: [...removeItems([itemOf(base)]), ...(recognising ?? [])] }
}
