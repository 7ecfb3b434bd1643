// Exception classes. Monty can raise only builtin ones, so each of the program's own travels in one of those.
import { type Edit, replace, wrap } from '../../../python/edits'
import { evidentClass } from '../../../python/evident-types'
import { hierarchyOf, type OwnClass } from '../../../python/hierarchy'
import { argumentsOf, callTaking, type Outline } from '../../../python/outline'
import { wordsOf } from '../../../python/statements'
import type { Node } from '../../../python/syntax'
import { addToBlock, passTo } from '../editing'
import { helper, isHelper, isInHelper } from '../helpers/library'
import type { Rewrite, Rule } from '../rule'

const EXCEPTION = /^\w*(Error|Exception)$|^StopIteration$/
const OWN_HELPERS = ['OwnError', 'as_builtin', 'as_raised', 'catching', 'is_error']

export const EXCEPTION_RULES: Rule[] = [
  {
    id: 'custom-exception',
    kind: 'fails',
    probe: 'class E(Exception): pass',
    message: 'Monty cannot define an exception class.',
    help: "Raise a builtin one with a message that tells the cases apart, as in `ValueError('quota: …')`, or return a result that says what went wrong.",
    find({ outline }) {
      const bases = hierarchyOf(outline).classes.flatMap((own) => builtinBasesOf(own, outline))
      const rewrite = bases.length > 0 ? carriedByBuiltins(outline) : null
      return bases.map((node) => ({ node, rewrite }))
    },
    afterFailure: [/does not support subclassing '\w*(Error|Exception)'/],
  },
  {
    id: 'exception-arguments',
    kind: 'fails',
    probe: 'ValueError(1)',
    message: 'On Monty an exception takes one string or nothing, and any other argument ends the run.',
    help: 'Make one string of it, as with an f-string.',
    find: ({ outline }) =>
      outline.of('call').flatMap((call) => {
        const [first, second] = isBuiltinException(call.get('function'), outline) ? argumentsOf(call).positional : []
        const type = evidentClass(first, outline)
        const isWrong = second || (type && !['str', 'builtin', 'None'].includes(type))
        return isWrong ? { node: call, rewrite: withOneString(call, outline) } : []
      }),
    afterFailure: [
      /exceptions can only be called with zero or one string/,
      (node, { outline }) => {
        const call = node.find('call').find((each) => isBuiltinException(each.get('function'), outline))
        return call ? withOneString(call, outline) : null
      },
    ],
  },
]

function isBuiltinException(node: Node | undefined, outline: Outline): boolean {
  return EXCEPTION.test(outline.dotted(node) ?? '')
}

function builtinBasesOf({ bases }: OwnClass, outline: Outline): Node[] {
  return bases.filter((base) => isBuiltinException(base, outline))
}

function withOneString(call: Node, outline: Outline): Rewrite | null {
  const { positional } = argumentsOf(call)
  const [first, last] = [positional[0], positional.at(-1)]
  if (!first || !last || (first !== last && outline.dotted(call.get('function')) === 'OSError')) return null
  return {
    title: 'Make its arguments one string',
    edits: first === last ? passTo('str', first) : wrap({ start: first.start, end: last.end }, 'str((', '))'),
    caveat: 'Its `args` then holds that string, and a `KeyError` quotes it.',
  }
}

function carriedByBuiltins(outline: Outline): Rewrite | null {
  const hierarchy = hierarchyOf(outline)
  const roots = hierarchy.classes.filter((own) => builtinBasesOf(own, outline).length > 0)
  if (roots.some((own) => builtinBasesOf(own, outline).length > 1)) return null
  const names = new Set(hierarchy.familyOf(roots).map(({ name }) => name))
  const isOutsideHelpers = (node: Node) => !isInHelper(node, outline, ...OWN_HELPERS)
  const upwards = outline
    .methodCalls('__init__', '__str__')
    .flatMap((call) => call.get('function')?.get('object') ?? [])
    .filter((owner) => isBuiltinException(owner, outline))
  return {
    title: 'Carry it in a builtin exception',
    edits: [
      ...roots.flatMap((own) => declared(own, outline)),
      ...outline
        .callsTo('isinstance')
        .filter((call) => isOutsideHelpers(call) && asksForAnException(call, names))
        .map((call) => replace(call.get('function') ?? call, helper('is_error'))),
      ...upwards.map((owner) => replace(owner, helper('OwnError'))),
      ...outline
        .of('raise_statement')
        .filter(isOutsideHelpers)
        .flatMap((statement) => raising(statement, names, outline)),
      ...outline
        .of('except_clause')
        .filter(isOutsideHelpers)
        .flatMap((clause) => catching(clause, outline)),
    ],
    caveat: 'If nothing catches it, the traceback names the builtin exception. So does what `__exit__` is given.',
  }
}

function asksForAnException(call: Node, names: Set<string>): boolean {
  return [...wordsOf(argumentsOf(call).positional[1]?.text ?? '')].some(
    (word) => names.has(word) || EXCEPTION.test(word),
  )
}

function declared(own: OwnClass, outline: Outline): Edit[] {
  return builtinBasesOf(own, outline).flatMap((base) => [
    replace(base, helper('OwnError')),
    ...(base.text === 'Exception' ? [] : addToBlock(own.body, `raised_as = ${base.text}`, 'start')),
  ])
}

function raising({ children }: Node, names: Set<string>, outline: Outline): Edit[] {
  return children.flatMap((raised) => {
    const callee = raised.get('function') ?? raised
    const isOther =
      raised.type === 'none' ||
      isHelper(callee, outline, 'as_builtin') ||
      (outline.dotted(callee) && !names.has(callee.text))
    return isOther ? [] : passTo(helper('as_builtin'), raised)
  })
}

function catching(clause: Node, outline: Outline): Edit[] {
  const [header, body] = [clause.children[0], clause.children.at(-1)]
  const caught = header?.type === 'as_pattern' ? header.children[0] : header
  if (!caught || !body || caught === body || isHelper(caught.get('function'), outline, 'catching')) return []
  const isOwn = caught
    .find('identifier')
    .some((name) => outline.variableOf(name) && outline.meaningOf(name) === 'bound')
  const alias = header?.get('alias')?.text
  // The builtin exception has the same text.
  const isOnlyPrinted = (read: Node) =>
    /^(print|str)$/.test(callTaking(read)?.get('function')?.text ?? '') || read.parent?.text === `{${alias}}`
  const isInspected = outline
    .reads(header?.get('alias')?.children[0])
    .some((read) => body.start <= read.start && read.end <= body.end && !isOnlyPrinted(read))
  const isRestored = isHelper(body.children[0]?.children[0]?.get('right')?.get('function'), outline, 'as_raised')
  const several = clause.all('value')
  const span = { start: caught.start, end: (several.length > 1 ? several.at(-1)?.end : undefined) ?? caught.end }
  return [
    ...(isOwn
      ? wrap(span, `${helper('catching')}${caught.type === 'tuple' ? '' : '('}`, caught.type === 'tuple' ? '' : ')')
      : []),
    ...(isInspected && !isRestored ? addToBlock(body, `${alias} = ${helper('as_raised')}(${alias})`, 'start') : []),
  ]
}
