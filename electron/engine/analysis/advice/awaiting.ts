import { isKind } from '../../host/declarations/catalog'
import { insert, replace } from '../../python/edits'
import { argumentsOf, callTaking, type Outline } from '../../python/outline'
import { SCOPES } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { helper } from './helpers/library'
import type { Hit, Rewrite, Rule, Subject } from './rule'

/** Here a value is used as it is, so it cannot be on its way to an `await`. */
const USES_THE_VALUE = [
  'expression_statement',
  'interpolation',
  'binary_operator',
  'comparison_operator',
  'not_operator',
  'if_statement',
]
const TAKES_NO_AWAITABLE = [
  'print',
  'len',
  'str',
  'repr',
  'int',
  'float',
  'sum',
  'sorted',
  'list',
  'json.dumps',
  'json.loads',
]

export const AWAITING_RULES: Rule[] = [
  {
    id: 'missing-await',
    kind: 'differs',
    message: 'This call is never awaited, so it gives an awaitable and not its result.',
    help: '`await` works at the top level of a snippet, and in an `async def`.',
    find: (subject) =>
      subject.outline
        .of('call')
        .flatMap((call) =>
          !call.parent?.isAsync && isAsyncCall(call, subject) && isNeverAwaited(call, subject.outline)
            ? [awaitHit(call)]
            : [],
        ),
    afterFailure: [/'(coroutine|external_future|Future)\w*' object/],
  },
  {
    id: 'gather-return-exceptions',
    kind: 'fails',
    probe: 'import asyncio\nasync def f(): pass\nawait asyncio.gather(f(), return_exceptions=True)',
    message: "Monty's `gather` has no `return_exceptions`.",
    help: 'Wrap each awaitable in a coroutine that catches its exception and returns it.',
    find: ({ outline }) =>
      outline.callsTo('asyncio.gather').flatMap((call) => {
        const flag = argumentsOf(call).keywords.get('return_exceptions')
        return flag ? [{ node: flag.parent ?? flag, rewrite: withoutFlag(call, flag) }] : []
      }),
  },
]

function awaitHit(call: Node): Hit {
  const scope = call.ancestor(...SCOPES, 'generator_expression')
  const needsBrackets = ['attribute', 'subscript'].includes(call.parent?.type ?? '') && call.field !== 'subscript'
  const edits = needsBrackets ? [insert(call.start, '(await '), insert(call.end, ')')] : [insert(call.start, 'await ')]
  return { node: call, rewrite: !scope || scope.isAsync ? { title: 'Add await', edits } : null }
}

function isAsyncCall(call: Node, { outline, catalog }: Subject): boolean {
  const callee = call.get('function')
  const dotted = outline.dotted(callee)
  const stub = catalog.membersNamed(dotted ?? '').at(-1)
  if (isKind(stub, 'function')) return stub.declaration.isAsync
  const own = outline.named('function_definition', callee?.text ?? '', 'name')
  return (
    ['asyncio.sleep', 'asyncio.gather'].includes(dotted ?? '') ||
    (own.length > 0 && own.every((node) => node.isAsync && node.parent?.type !== 'decorated_definition'))
  )
}

function isNeverAwaited(call: Node, outline: Outline): boolean {
  const isConsumed = (node: Node) =>
    USES_THE_VALUE.includes(node.parent?.type ?? '') ||
    (['attribute', 'subscript'].includes(node.parent?.type ?? '') && !node.ancestor('await')) ||
    (node.field === 'right' && node.parent?.type.startsWith('for_') === true) ||
    TAKES_NO_AWAITABLE.includes(outline.dotted(callTaking(node)?.get('function')) ?? '')
  const target = call.field === 'right' && call.parent?.type === 'assignment' ? call.parent.get('left') : undefined
  return target?.type === 'identifier' ? outline.reads(target).every(isConsumed) : isConsumed(call)
}

function withoutFlag(call: Node, flag: Node): Rewrite | null {
  if (flag.type !== 'false') return flag.type === 'true' ? settlingEach(call) : null
  const kept = argumentsOf(call).positional.map(({ text }) => text)
  return { title: 'Leave it out', edits: [replace(call.get('arguments') ?? call, `(${kept.join(', ')})`)] }
}

function settlingEach(call: Node): Rewrite {
  const settle = helper('settled')
  const wrapped = argumentsOf(call).positional.map(({ type, text }) =>
    type === 'list_splat' ? `*[${settle}(each) for each in ${text.slice(1)}]` : `${settle}(${text})`,
  )
  return {
    title: 'Catch in each coroutine',
    edits: [replace(call.get('arguments') ?? call, `(${wrapped.join(', ')})`)],
  }
}
