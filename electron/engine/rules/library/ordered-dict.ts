// Monty has no `OrderedDict`, but a `dict` keeps its order. It is used where the value is never printed, compared or
// subclassed. Elsewhere a stand-in is.
//
//   cache = OrderedDict()          →      cache = dict()
//   cache.move_to_end(key)                move_to_end(cache, key)
import { replace } from '../../python/edits'
import { builtinTypeOf } from '../../python/evident-types'
import { attributeName, callOf, isForTheChecker, type Outline } from '../../python/outline'
import { wordsOf } from '../../python/statements'
import type { Node } from '../../python/syntax'
import { flowOf } from '../../python/value-flow'
import { methodAsFunction } from '../editing/expressions'
import { importsOf, removeImports } from '../editing/statements'
import { builtin, helper } from '../helpers/library'
import { consumerOf, isLoopedOver, isSearched } from '../iteration/consumers'
import { type Rewrite, type Rule, sharing } from '../rule'

const ALIKE = wordsOf('get pop setdefault update clear')
const VIEWS = wordsOf('keys values items')
const HELPERS: Record<string, string> = { move_to_end: 'move_to_end', popitem: 'pop_item' }

export const orderedDict: Rule = {
  id: 'ordered-dict',
  topic: 'collections.OrderedDict',
  kind: 'fails',
  probe: 'from collections import OrderedDict',
  message: 'Monty has no `OrderedDict`.',
  help: 'A plain `dict` keeps its order.',
  looksAt: { names: ['collections.OrderedDict'] },
  check(mentions, { outline }) {
    const imports = importsOf(outline, 'collections', 'OrderedDict').map(({ node }) => node)
    const rewrite = asPlainDicts(mentions, outline)
    return rewrite ? sharing(imports.length > 0 ? imports : mentions, () => rewrite) : []
  },
}

function asPlainDicts(mentions: Node[], outline: Outline): Rewrite | null {
  const running = mentions.filter((mention) => !isForTheChecker(mention))
  const calls = running.flatMap(
    (mention) =>
      callOf(attributeName(mention.parent) === 'fromkeys' && mention.parent ? mention.parent : mention) ?? [],
  )
  const { ends } = flowOf(calls, outline)
  const isOrdering = (end: Node) => end.field === 'object' && attributeName(end.parent) in HELPERS
  const isAlike = (end: Node) => {
    const [method, call] = end.field === 'object' && end.parent ? [attributeName(end.parent), callOf(end.parent)] : ['']
    if (method)
      return (
        call &&
        (ALIKE.has(method) ||
          (VIEWS.has(method) && isLoopedOver(call, outline)) ||
          (isOrdering(end) && builtinTypeOf(end, outline) === 'collections.OrderedDict'))
      )
    const isTested = end.field === 'condition' || end.parent?.type === 'not_operator'
    return (
      isTested ||
      end.parent?.type === 'subscript' ||
      isLoopedOver(end, outline) ||
      isSearched(end) ||
      consumerOf(end, outline) === 'json.dumps'
    )
  }
  // With no use in sight, it is there for later snippets.
  if (calls.length < running.length || (calls.length > 0 && ends.length === 0) || !ends.every(isAlike)) return null
  return {
    title: 'Use a dict',
    edits: [
      ...removeImports(importsOf(outline, 'collections', 'OrderedDict')),
      ...mentions.map((mention) => replace(mention, builtin('dict'))),
      ...ends
        .filter(isOrdering)
        .flatMap(({ parent }) =>
          methodAsFunction(parent?.parent ?? outline.root, helper(HELPERS[attributeName(parent)] ?? '')),
        ),
    ],
  }
}
