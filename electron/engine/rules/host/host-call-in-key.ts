// Monty cannot suspend inside `sorted`, `min` or `max`, so a key that calls the host is worked out beforehand.
//
//   sorted(words, key=score)      →      [pair[1] for pair in sorted([(score(item), item) for item in words], key=…)]
import { isKind } from '../../host/declarations/catalog'
import { compose } from '../../python/edits'
import { argumentsOf, callOf } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { isPlain, isSplat, operand } from '../editing/expressions'
import { applied } from '../functions/callbacks'
import { builtin } from '../helpers/library'
import { attempt, cannot, type Rewrite, type Rule, type Subject } from '../rule'

export const hostCallInKey: Rule = {
  id: 'host-call-in-key',
  kind: 'fails',
  probe: 'try:\n    sorted([1], key=lambda x: from_the_host(x))\nexcept NameError:\n    pass',
  message: 'A `key` function cannot call the host.',
  help: 'Monty cannot suspend inside `sorted`, `min`, `max` or `map`. Compute the keys first, in a comprehension.',
  looksAt: { names: ['sorted', 'min', 'max'], attributes: ['sort'] },
  check: (callees, subject) =>
    callees.flatMap((callee) => {
      const call = callOf(callee)
      const key = call && argumentsOf(call).keywords.get('key')
      return call && key && callsHost(key, subject, new Set())
        ? { node: key, ...attempt(() => withKeysFirst(call, key, subject)) }
        : []
    }),
  afterFailure: { explains: ({ kind }) => kind === 'cannot-suspend' },
}

/** Directly, or through the snippet's own functions. */
function callsHost(callee: Node, subject: Subject, seen: Set<Node>): boolean {
  const { outline, catalog } = subject
  if (isKind(catalog.membersNamed(outline.dotted(callee) ?? '').at(-1), 'function')) return true
  const functions = [callee, ...outline.valuesOf(callee)].filter(
    (each) => ['lambda', 'function_definition'].includes(each.type) && !seen.has(each),
  )
  for (const each of functions) seen.add(each)
  return functions.some((each) =>
    each.find('call').some((call) => callsHost(call.get('function') ?? call, subject, seen)),
  )
}

function withKeysFirst(call: Node, key: Node, { outline }: Subject): Rewrite {
  const { positional, keywords } = argumentsOf(call)
  const callee = call.get('function') ?? call
  const sorted = callee.get('object')
  const items = sorted ?? (positional.length === 1 ? positional[0] : undefined)
  const reverse = keywords.get('reverse')
  const isInPlace = sorted && call.parent?.type === 'expression_statement' && isPlain(sorted)
  if (!items || isSplat(items) || keywords.has('default') || (sorted && !isInPlace) || (reverse && !isPlain(reverse)))
    cannot('Give it one sequence, in a variable, and no `default`.')
  const { name, body } = applied(key, items, outline) ?? cannot('Give the key function a name of its own first.')
  const byKey = [
    '([(',
    ...body,
    `, ${name}) for ${name} in `,
    ...operand(items),
    '], key=lambda pair: pair[0]',
    ...(reverse ? [', reverse=', reverse] : []),
    ')',
  ]
  const parts = sorted
    ? [sorted, `[:] = [pair[1] for pair in ${builtin('sorted')}`, ...byKey, ']']
    : outline.dotted(callee) === 'sorted'
      ? ['[pair[1] for pair in sorted', ...byKey, ']']
      : [callee, ...byKey, '[1]']
  return { title: 'Compute the keys first', edits: compose(call, ...parts) }
}
