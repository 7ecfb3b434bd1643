// A call of an async function that is never awaited gives an awaitable, and not its result.
//
//   total = price('tea') + 1      →      total = await price('tea') + 1
//
// That is what was meant and not what was written, so the rewrite is no part of Fix all.
import { isKind } from '../../host/declarations/catalog'
import { wrap } from '../../python/edits'
import { ownNodesOf } from '../../python/hierarchy'
import { callTaking, type Outline } from '../../python/outline'
import { SCOPES, wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import type { Hit, Rule, Subject } from '../rule'

/** Here a value is used as it is, so it cannot be on its way to an `await`. */
const USES_THE_VALUE = wordsOf(
  'expression_statement interpolation binary_operator comparison_operator not_operator if_statement',
)
const TAKES_NO_AWAITABLE = [...wordsOf('print len str repr int float sum sorted list'), 'json.dumps', 'json.loads']

export const missingAwait: Rule = {
  id: 'missing-await',
  kind: 'differs',
  message: 'This call is never awaited, so it gives an awaitable and not its result.',
  help: '`await` works at the top level of a snippet, and in an `async def`.',
  looksAt: { nodes: ['call'] },
  check: (calls, subject) =>
    calls
      .filter((call) => !call.parent?.isAsync && isAsyncCall(call, subject) && isNeverAwaited(call, subject.outline))
      .map(hitAt),
  afterFailure: { explains: ({ kind }) => kind === 'unawaited' },
}

function hitAt(call: Node): Hit {
  const scope = call.ancestor(...SCOPES, 'generator_expression')
  const needsBrackets = ['attribute', 'subscript'].includes(call.parent?.type ?? '') && call.field !== 'subscript'
  const edits = needsBrackets ? wrap(call, '(await ', ')') : wrap(call, 'await ', '')
  const rewrite = { title: 'Add await', edits, caveat: 'The call then runs, which it did not before.' }
  return { node: call, rewrite: !scope || scope.isAsync ? rewrite : null }
}

function isAsyncCall(call: Node, { outline, catalog }: Subject): boolean {
  const callee = call.get('function') ?? call
  const dotted = outline.dotted(callee)
  const stub = dotted ? catalog.membersNamed(dotted).at(-1) : undefined
  if (isKind(stub, 'function')) return stub.declaration.isAsync
  if (dotted) return ['asyncio.sleep', 'asyncio.gather'].includes(dotted)
  const values = outline.variableOf(callee)?.bindings.map(({ value }) => value) ?? []
  return (
    values.length > 0 &&
    values.every((each) => each?.isAsync && each.field !== 'definition' && ownNodesOf(each, 'yield').length === 0)
  )
}

function isNeverAwaited(call: Node, outline: Outline): boolean {
  const isConsumed = (node: Node) =>
    USES_THE_VALUE.has(node.parent?.type ?? '') ||
    (['attribute', 'subscript'].includes(node.parent?.type ?? '') && !node.ancestor('await')) ||
    (node.field === 'right' && node.parent?.type.startsWith('for_') === true) ||
    TAKES_NO_AWAITABLE.includes(outline.dotted(callTaking(node)?.get('function')) ?? '')
  const target = call.field === 'right' && call.parent?.type === 'assignment' ? call.parent.get('left') : undefined
  return target?.type === 'identifier' ? outline.reads(target).every(isConsumed) : isConsumed(call)
}
