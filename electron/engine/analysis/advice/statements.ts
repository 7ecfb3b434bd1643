// Statements and imports that Monty or its checker lacks.
import { offsetAt } from '@shared/positions'
import { replace } from '../../python/edits'
import { SCOPES } from '../../python/statements'
import { importsOf, removeImports } from './editing'
import type { Rule } from './rule'

export const STATEMENT_RULES: Rule[] = [
  {
    id: 'future-import',
    kind: 'explains',
    message: "Monty's checker has no `__future__` module.",
    help: 'Monty never evaluates annotations, so the import can go.',
    find: ({ outline }) =>
      importsOf(outline, '__future__', 'annotations').map((each) => ({
        node: each.node.parent ?? each.node,
        rewrite: { title: 'Remove the import', edits: removeImports([each]) },
      })),
  },
  {
    id: 'unused-ignore',
    kind: 'explains',
    message: 'The checker has no objection here to ignore.',
    help: 'A host that type-checks refuses a snippet even for this. Remove the comment.',
    find: ({ outline: { source }, findings }) =>
      findings
        .filter(({ code }) => /^unused-.*ignore-comment$/.test(code))
        .map((found) => {
          const [start, end] = [
            offsetAt(source, found),
            offsetAt(source, { line: found.endLine, column: found.endColumn }),
          ]
          const isAlone = /^[ \t]*(\n|$)/.test(source.slice(end))
          const comment = { start: isAlone ? source.slice(0, start).replace(/[ \t]+$/, '').length : start + 1, end }
          return { node: { start, end }, rewrite: { title: 'Remove the comment', edits: [replace(comment, '')] } }
        }),
  },
  {
    id: 'top-level-return',
    kind: 'explains',
    message: '`return` is outside any function.',
    help: "A snippet's value is its last expression. To leave early, put the code in a function and call that.",
    find: ({ outline }) =>
      outline
        .of('return_statement')
        .filter((node) => !node.ancestor(...SCOPES))
        .map((node) => ({
          node,
          rewrite:
            node === outline.root.children.at(-1)
              ? { title: 'End with the expression', edits: [replace(node, node.children[0]?.text ?? 'None')] }
              : null,
        })),
  },
]
