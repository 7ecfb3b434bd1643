// Statements and imports that Monty or its checker lacks.
import { replace } from '../../python/edits'
import { boundName, readImports } from '../../python/imports'
import type { Outline } from '../../python/outline'
import { SCOPES } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { atom, importsOf, makersOf, type Rewrite, type Rule, removeImports } from './rule'

/** Those that `typing` has too. */
const IN_TYPING = ['Callable', 'Generator', 'Iterable', 'Iterator', 'Mapping', 'Sequence']

export const STATEMENT_RULES: Rule[] = [
  {
    id: 'del',
    kind: 'fails',
    probe: 'x = [1]\ndel x[0]',
    message: 'Monty has no `del` statement.',
    help: 'Remove a key or an item with `pop`, and a slice by assigning `[]` to it. A name cannot be unbound: set it to `None`.',
    find: ({ outline }) => outline.of('delete_statement').map((node) => ({ node, rewrite: withoutDel(node, outline) })),
  },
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
    id: 'collections-abc',
    kind: 'fails',
    probe: 'import collections.abc',
    message: 'Monty has no `collections.abc`, although its checker does.',
    help: 'For annotations, import the names from `typing` or under `if TYPE_CHECKING:`. In `isinstance`, name the concrete types.',
    find: ({ outline }) =>
      [
        ...new Set(outline.imports.flatMap(({ module, node }) => (module === 'collections.abc' && node.parent) || [])),
      ].map((node) => ({
        node,
        rewrite: forAnnotationsOnly(node, outline),
      })),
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

function withoutDel(statement: Node, outline: Outline): Rewrite | null {
  const [first] = statement.children
  const removals = (first?.type === 'expression_list' ? first.children : statement.children).map((target) =>
    removal(target, outline),
  )
  if (removals.includes(null)) return null
  // As the last statement, what `pop` gives would become the snippet's value.
  const isLast = statement === outline.root.children.at(-1) && removals.at(-1)?.endsWith(')')
  const text = removals.join('; ')
  return {
    title: text.length <= 40 ? `Use ${text}` : 'Use pop',
    edits: [replace(statement, isLast ? `${text}; None` : text)],
  }
}

function removal(target: Node, outline: Outline): string | null {
  const [holder, keys] = [target.get('value'), target.all('subscript')]
  const [key] = keys
  if (target.type !== 'subscript' || !holder || !key) return null
  const makers = [...makersOf(holder, outline), ...makersOf(key, outline)]
  if (outline.binds('__delitem__') || makers.includes('collections.deque') || makers.includes('slice')) return null
  // A Counter does not mind a missing key.
  const fallback = makers.includes('collections.Counter') ? ', None' : ''
  const inside = target.text.slice(key.start - target.start, -1).trim()
  if (key.type !== 'slice')
    return `${atom(holder)}.pop(${keys.length > 1 || inside.endsWith(',') ? `(${inside})` : key.text}${fallback})`
  return keys.length === 1 && key.text.split(':').length === 2 ? `${target.text} = []` : null
}

function forAnnotationsOnly(statement: Node, outline: Outline): Rewrite | null {
  const names = readImports(statement)
  const from = statement.get('module_name')
  if (!from || names.some((each) => each.member === '*' || outline.reads(boundName(each)).length > 0)) return null
  if (names.every(({ member }) => IN_TYPING.includes(member ?? '')))
    return { title: 'Import from typing', edits: [replace(from, 'typing')] }
  if (statement.parent?.type !== 'module') return null
  const guarded = `from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    ${statement.text}`
  return { title: 'Import for the checker only', edits: [replace(statement, guarded)] }
}
