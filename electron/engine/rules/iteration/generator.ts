// Monty's parser refuses `yield`. A generator whose every caller takes all of its items at once builds a list. Any
// other stays lazy: resumable.ts has how.
//
//   def evens(n):                      def evens(n):
//       for i in range(0, n, 2):   →       items = []
//           yield i                        for i in range(0, n, 2):
//   list(evens(7))                             items.append(i)
//                                          return iter(items)
//
// It is unsafe where the generator cleans up in a `finally` or a `with`, and a caller may drop it before its end.
// CPython then runs the clean-up when the generator is collected, and Monty never does.
import { groupBy } from '../../group-by'
import { type Edit, replace } from '../../python/edits'
import { callsOf, decoratorsOf, hierarchyOf, ownNodesOf, readsByAnyName } from '../../python/hierarchy'
import { callOf, handlersAround, type Outline } from '../../python/outline'
import { SCOPES } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { around, calleeTaking, localName } from '../editing/expressions'
import { startsItsLine } from '../editing/lines'
import { addToBlock, insertBelow } from '../editing/statements'
import { builtin, helper, imported } from '../helpers/library'
import { helperOf } from '../helpers/section'
import { attempt, cannot, type Rewrite, type Rule } from '../rule'
import { isCollected, isExhausted, loopOver } from './consumers'
import { changesIn, definitionsOf } from './effects'
import { asResumable, isYieldFrom } from './resumable'

export const generator: Rule = {
  id: 'generator',
  kind: 'fails',
  isSyntax: true,
  probe: 'def f():\n    yield 1',
  message: 'Monty has no generators: `yield` is refused.',
  help: 'Collect the items in a list and return that. For an endless or lazy sequence, write a class with `__iter__` and `__next__`.',
  looksAt: { nodes: ['yield'] },
  check: (yields, { outline }) =>
    [...groupBy(yields, (node) => node.ancestor(...SCOPES))].flatMap(([definition, own]) => {
      const shared = attempt(() =>
        definition?.type === 'function_definition' ? rewriteOf(definition, outline) : cannot('It is not in a `def`.'),
      )
      return own.map((node) => ({ node, ...shared }))
    }),
}

function rewriteOf(definition: Node, outline: Outline): Rewrite {
  if (
    ownNodesOf(definition, 'call').some((call) =>
      ['locals', 'eval', 'exec', 'super'].includes(outline.dotted(call.get('function')) ?? ''),
    )
  )
    cannot('It looks at its own variables, which would be in another function.')
  if (canBuildAList(definition, outline))
    return { title: 'Build a list instead', edits: [...buildingAList(definition), ...asIterator(definition)] }
  return {
    title: 'Keep it lazy, without yield',
    edits: [...asResumable(definition, outline), ...asIterator(definition), ...readingResults(outline)],
    ...(mayMissItsCleanUp(definition, outline) && {
      caveat: 'Its `finally` or `with` does not finish if the caller stops before the end.',
    }),
  }
}

function canBuildAList(definition: Node, outline: Outline): boolean {
  const calls = callsOf(definition, outline) ?? []
  const isPlain = ownNodesOf(definition, 'yield', 'return_statement').every((node) =>
    node.type === 'yield'
      ? node.parent?.type === 'expression_statement' && node.parent.children.length === 1
      : node.children.length === 0,
  )
  // `sum` and its kin look at each item as it comes, so the generator must not change it afterwards.
  const changesNothing =
    changesIn(definition, outline).length +
      ownNodesOf(definition, 'augmented_assignment').filter(({ operator }) => operator === '|=').length ===
      0 &&
    hierarchyOf(outline).classes.length === 0 &&
    ownNodesOf(definition, 'call').every(
      (call) => calls.includes(call) || definitionsOf(call.get('function'), outline).length === 0,
    )
  const isTakenAtOnce = (call: Node) =>
    isCollected(call, outline) ||
    (changesNothing && isExhausted(call, outline)) ||
    (call.ancestor(...SCOPES) === definition && call.parent?.type === 'yield' && isYieldFrom(call.parent))
  const first = definition.get('body')?.children[0]
  const raisesStop = ownNodesOf(definition, 'identifier').some(
    ({ text }) => text === 'next' || text === 'StopIteration',
  )
  return (
    !definition.isAsync &&
    isPlain &&
    !raisesStop &&
    first !== undefined &&
    startsItsLine(first) &&
    calls.some((call) => !definition.contains(call)) &&
    calls.every(isTakenAtOnce)
  )
}

function buildingAList(definition: Node): Edit[] {
  const body = definition.get('body') ?? definition
  const items = localName('items', definition)
  const ending = `return ${builtin('iter')}(${items})`
  const adding = ownNodesOf(definition, 'yield').flatMap((node) => {
    const [value] = node.children
    const method = `${items}.${isYieldFrom(node) ? 'extend' : 'append'}`
    return value
      ? [replace({ start: node.start, end: value.start }, `${method}(`), ...around(value, '', ')')]
      : replace(node, `${method}(None)`)
  })
  const last = body.children.at(-1) ?? body
  const returning = insertBelow(last, ending)
  return [
    ...addToBlock(body, `${items} = []`, 'start'),
    ...adding,
    ...ownNodesOf(definition, 'return_statement').map((node) => replace(node, ending)),
    returning,
  ]
}

/** `-> Generator[int, None, None]` becomes `-> Iterator[int]`, or `Any` where its methods or its being async matter. */
function asIterator(definition: Node): Edit[] {
  const annotation = definition.get('return_type')
  const [kind, parameters] = annotation?.children[0]?.children ?? []
  if (!annotation || !(kind ?? annotation).text.endsWith('Generator')) return []
  const item = parameters?.type === 'type_parameter' && !definition.isAsync ? parameters.children[0] : undefined
  return [replace(annotation, item ? `${imported('typing', 'Iterator')}[${item.text}]` : imported('typing', 'Any'))]
}

/** A Monty StopIteration has no `value`, so what a generator has returned is kept for the handler. */
function readingResults(outline: Outline): Edit[] {
  return outline.attributes('value').flatMap((use) => {
    const binding = outline
      .variableOf(use.get('object'))
      ?.bindings.find(({ kind, node }) => kind === 'except' && node.ancestor('except_clause')?.contains(use))
    const caught = binding?.node.ancestor('as_pattern')?.find('identifier') ?? []
    return caught.some((name) => outline.dotted(name) === 'StopIteration')
      ? replace(use, `${helper('last_returned')}[0]`)
      : []
  })
}

function mayMissItsCleanUp(definition: Node, outline: Outline): boolean {
  const cleansUp = (node: Node) =>
    node.type === 'with_statement'
      ? node.children[0]?.children.some((item) => outline.dotted(item.find('call')[0]?.get('function')) !== 'open')
      : node.children.some(
          (clause) =>
            clause.type === 'finally_clause' ||
            clause.children[0]?.find('identifier').some(({ text }) => text === 'GeneratorExit'),
        )
  if (
    !ownNodesOf(definition, 'with_statement', 'try_statement').some(
      (node) => cleansUp(node) && node.find('yield').length > 0,
    )
  )
    return false
  const name = definition.get('name')
  const wrappers = [...decoratorsOf(definition), ...outline.reads(name).map(calleeTaking)]
  if (wrappers.some((each) => helperOf(each, outline)?.endsWith('contextmanager'))) return false
  const uses = [...readsByAnyName(name, outline), ...outline.attributes(name?.text ?? '')]
  const runsToItsEnd = (use: Node) => {
    const loop = loopOver(use)
    const isLeftEarly = loop
      ?.get('body')
      ?.find('break_statement', 'return_statement', 'raise_statement', 'yield').length
    return (
      isExhausted(use, outline) ||
      (loop && !isLeftEarly && handlersAround(loop).length === 0) ||
      use.parent?.get('attribute')?.text === 'close'
    )
  }
  // One that is advanced by hand is taken to be finished if it is closed or looped over too.
  return uses.length === 0 || !uses.every((use) => flowOf([callOf(use) ?? use], outline).ends.some(runsToItsEnd))
}
