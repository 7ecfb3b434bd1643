// Generators, which Monty lacks, and generator expressions, which it turns into lists.
import { insert, replace } from '../../python/edits'
import { argumentsOf, callTaking, type Outline, statementOf } from '../../python/outline'
import { SCOPES } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { asListBuilder, ENDLESS } from './list-builder'
import type { Rewrite, Rule } from './rule'

export const ITERATION_RULES: Rule[] = [
  {
    id: 'generator',
    kind: 'fails',
    probe: 'def f():\n    yield 1',
    message: 'Monty has no generators: `yield` is refused.',
    help: 'Collect the items in a list and return that. For an endless or lazy sequence, write a class with `__iter__` and `__next__`.',
    find: (subject) =>
      subject.outline.of('yield').map((node) => {
        const owner = node.ancestor(...SCOPES)
        return { node, rewrite: owner?.type === 'function_definition' ? asListBuilder(owner, subject) : null }
      }),
  },
  {
    id: 'next-on-generator-expression',
    kind: 'fails',
    probe: 'next(x for x in [1])',
    message: 'A generator expression is a list in Monty, so `next` refuses it.',
    help: 'Wrap it in `iter`. Every item is still computed first; if later ones are costly or may raise, use a loop with `break`.',
    find: ({ outline }) =>
      outline.callsTo('next').flatMap((call) => {
        const [first] = argumentsOf(call).positional
        const expression = first?.type === 'identifier' ? generatorNamed(first.text, outline) : first
        if (expression?.type !== 'generator_expression') return []
        return [{ node: call, rewrite: takingFirst(call, expression, outline) }]
      }),
  },
  {
    id: 'reused-generator-expression',
    kind: 'differs',
    probe: 'g = (x for x in [1])\nlist(g)\nassert not list(g)',
    message:
      'This generator expression is used again. CPython finds it empty the second time; Monty gives every item again.',
    help: 'Monty builds a list at once. Write a list comprehension to reuse it, or wrap it in `iter` to use it up.',
    find: ({ outline }) =>
      outline.of('generator_expression').flatMap((expression) => {
        const name = expression.field === 'right' ? (expression.parent?.get('left')?.text ?? '') : ''
        const uses = generatorNamed(name, outline) ? outline.reads(name) : []
        const [, again] = uses.filter((use) => outline.dotted(callTaking(use)?.get('function')) !== 'next')
        return again
          ? [
              {
                node: again,
                rewrite: {
                  title: 'Use it up, as CPython does',
                  edits: [replace(expression, `iter${expression.text}`)],
                },
              },
            ]
          : []
      }),
  },
]

/** The generator expression that is the only thing ever assigned to the name. */
function generatorNamed(name: string, outline: Outline): Node | undefined {
  const values = outline.valuesAssignedTo(name)
  return values.length === 1 && values[0]?.type === 'generator_expression' ? values[0] : undefined
}

function takingFirst(call: Node, expression: Node, outline: Outline): Rewrite | null {
  const [item, firstLoop, ...clauses] = expression.children
  const perItem = [item, ...clauses].flatMap(
    (part) => part?.find('call', 'subscript', 'await', 'binary_operator') ?? [],
  )
  if (perItem.length === 0 && outline.callsTo(...ENDLESS).length === 0) {
    const text = expression.field === 'arguments' ? `(iter${expression.text})` : `iter${expression.text}`
    return { title: 'Wrap it in iter()', edits: [replace(expression, text)] }
  }
  // Later items may raise or have effects, so they must not be computed.
  const statement = statementOf(call)
  const { source, start, margin } = statement
  const scope = call.ancestor(
    ...SCOPES,
    'list_comprehension',
    'set_comprehension',
    'dictionary_comprehension',
    'generator_expression',
  )
  const isMovable =
    callTaking(expression) === call &&
    (!scope || scope.type === 'function_definition') &&
    expression.find('await', 'named_expression', 'comment').length === 0 &&
    expression.children.every(({ text }) => !text.includes('\n')) &&
    /(^|\n)$/.test(source.slice(0, start - margin.length))
  if (!item || !firstLoop || !isMovable) return null
  const calls = outline.callsTo('next')
  const [, fallback] = argumentsOf(call).positional
  const [name, otherwise] = [
    outline.freshName(calls.length > 1 ? `first_match_${calls.indexOf(call) + 1}` : 'first_match'),
    outline.freshName('default'),
  ]
  const nested = [...[firstLoop, ...clauses].map(({ text }) => `${text}:`), `return ${item.text}`]
  const lines = [
    `def ${name}(${fallback ? otherwise : ''}):`,
    ...nested.map((line, depth) => '    '.repeat(depth + 1) + line),
    fallback ? `    return ${otherwise}` : '    raise StopIteration',
  ]
  const edits = [insert(start, [...lines, ''].join(`\n${margin}`)), replace(call, `${name}(${fallback?.text ?? ''})`)]
  return { title: 'Stop at the first, with a loop', edits }
}
