// An import that Monty lacks, and that nothing uses, can go. A snippet that only imports does so for later ones.
//
//   import sqlite3      →
import { IMPORT_STATEMENTS } from '../../python/imports'
import { isForTheChecker } from '../../python/outline'
import { removeImports, usesOfImport } from '../editing/statements'
import { isUsers } from '../helpers/section'
import type { Rule } from '../rule'
import { hitAtImport } from './stand-in'

/** Importing these is the whole point. */
const WITH_EFFECTS = ['this', 'antigravity', '__hello__']

export const unusedImport: Rule = {
  id: 'unused-import',
  topic: 'import',
  kind: 'fails',
  message: 'Monty lacks this, and nothing uses it.',
  help: 'Remove the import.',
  looksAt: { nodes: ['import_statement', 'import_from_statement'] },
  check(_, { outline, catalog }) {
    if (
      outline.root.children.every(({ type }) => IMPORT_STATEMENTS.includes(type)) ||
      outline.mentionsOf('eval', 'exec').some((mention) => isUsers(mention, outline))
    )
      return []
    return outline.imports
      .filter(
        ({ module, member }) =>
          member !== '*' &&
          !module.startsWith('.') &&
          ![...WITH_EFFECTS, '__future__', ...catalog.moduleNames].includes(module),
      )
      .filter(
        (each) =>
          usesOfImport(each, outline).length === 0 &&
          !isForTheChecker(each.node) &&
          !each.node.ancestor('try_statement'),
      )
      .map((each) => ({
        ...hitAtImport(each),
        rewrite: { title: 'Remove the unused import', edits: removeImports([each]) },
      }))
  },
}
