// Monty never evaluates annotations, so most of what `typing` does need only reach the checker.
import type { Edit } from '../../python/edits'
import type { Import } from '../../python/imports'
import { isForTheChecker, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { nestUnder, startsItsLine } from '../editing/lines'
import { insertBelow, removeImports, usesOfImport } from '../editing/statements'
import { imported } from '../helpers/library'
import { cannot } from '../rule'

const IF_CHECKING = `if ${imported('typing', 'TYPE_CHECKING')}:`

/** Puts a statement where only the checker reads it. */
export function forTheCheckerOnly(statement: Node, outline: Outline, otherwise = ''): Edit[] {
  if (outline.scopes.scopeOf(statement).kind === 'class') cannot('It is in a class body, where Monty allows no `if`.')
  return nestUnder(IF_CHECKING, [statement], otherwise && `else:\n    ${otherwise}`)
}

export function isOnlyAnnotated(each: Import, outline: Outline): boolean {
  const uses = usesOfImport(each, outline)
  return uses.length > 0 && uses.every(isForTheChecker) && !isForTheChecker(each.node)
}

/** These names, which are all of one statement, go below the rest of their import. */
export function importedForTheChecker(moved: Import[], outline: Outline): Edit[] {
  const statement = moved[0]?.node.parent
  if (!statement) return []
  if (moved.length === statement.all('name').length) return forTheCheckerOnly(statement, outline)
  if (!startsItsLine(statement)) cannot('Give the import a line of its own.')
  const from = moved[0]?.member ? `from ${moved[0].module} ` : ''
  return [
    ...removeImports(moved),
    insertBelow(statement, `${IF_CHECKING}\n    ${from}import ${moved.map(({ node }) => node.text).join(', ')}`),
  ]
}
