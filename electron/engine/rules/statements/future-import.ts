// Monty runs `from __future__ import annotations`, but its checker has no such module. Annotations are never evaluated
// there, so the import can go. So can the other features, which Python 3 has anyway.
import { readImports } from '../../python/imports'
import { removeStatement } from '../editing/statements'
import type { Rule } from '../rule'

export const futureImport: Rule = {
  id: 'future-import',
  kind: 'explains',
  message: "Monty's checker has no `__future__` module.",
  help: 'Monty never evaluates annotations, so the import can go.',
  looksAt: { nodes: ['future_import_statement'] },
  check: (statements) =>
    statements
      .filter((node) => readImports(node).every(({ member }) => member !== 'barry_as_FLUFL'))
      .map((node) => ({ node, rewrite: { title: 'Remove the import', edits: [removeStatement(node)] } })),
}
