// Monty's parser refuses the `type` statement, and it cannot work out every type while a program runs. An alias that
// only annotations use is assigned where only the checker reads it.
//
//   type Table = dict[str, int]      →      if TYPE_CHECKING:
//                                               Table = dict[str, int]
import { replace } from '../../python/edits'
import { hierarchyOf } from '../../python/hierarchy'
import { formatImport } from '../../python/imports'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { imported } from '../helpers/library'
import { attempt, cannot, type Rule } from '../rule'
import { forTheCheckerOnly } from './for-the-checker'

const TITLE = 'Assign it for the checker'
const HELP = 'Assign the alias under `if TYPE_CHECKING:`, where only the checker reads it.'

export const typeAlias: Rule = {
  id: 'type-alias',
  kind: 'fails',
  isSyntax: true,
  probe: 'type Number = int',
  message: 'Monty has no `type` statement.',
  help: HELP,
  looksAt: { nodes: ['type_alias_statement'] },
  check: (statements, { outline }) =>
    statements.map((node) => {
      const [left = node, name = node] = [node.get('left'), node.find('identifier')[0]]
      const rewrite = () => {
        if (!outline.reads(name).every(isForTheChecker)) cannot('Running code uses it.')
        // With no `TypeVar`, an assignment cannot have parameters.
        const assigning =
          left.end > name.end
            ? replace(node, `${name.text} = ${imported('typing', 'Any')}`)
            : replace({ start: node.start, end: name.start }, '')
        return {
          title: TITLE,
          edits: [
            ...forTheCheckerOnly(node, outline).filter((edit) => left.end === name.end || edit.end <= node.start),
            assigning,
          ],
        }
      }
      return { node, ...attempt(rewrite) }
    }),
}

export const typeExpression: Rule = {
  id: 'type-expression',
  kind: 'fails',
  message: 'Monty cannot work this type out while the program runs.',
  help: HELP,
  looksAt: { nodes: ['subscript', 'binary_operator'] },
  check: (values, { outline }) =>
    values.flatMap((value) => {
      const statement = value.field === 'right' && value.parent?.type === 'assignment' ? value.parent.parent : null
      const variable = statement?.parent?.type === 'module' ? outline.variableOf(value.parent?.get('left')) : undefined
      if (!statement || !variable?.annotations.length || !variable.reads.every(isForTheChecker)) return []
      return {
        node: value,
        about: { probe: probeFor(value, outline) },
        ...attempt(() => ({ title: TITLE, edits: forTheCheckerOnly(statement, outline) })),
      }
    }),
}

/** The expression with its own imports, an empty class for each class, and `int` for each other name. */
function probeFor(value: Node, outline: Outline): string {
  const lines = value.find('identifier').flatMap((name) => {
    const meaning = outline.variableOf(name) ? outline.meaningOf(name) : null
    if (meaning !== 'bound') return meaning ? formatImport(meaning) : []
    return hierarchyOf(outline).classOf(name) ? `class ${name.text}: pass` : `${name.text} = int`
  })
  return [...new Set(lines), `(${value.text})`].join('\n')
}
