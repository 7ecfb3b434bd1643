// A Monty function has no `__name__`, but its repr has the name.
//
//   print(function.__name__)      →      print(name_of(function))
//
// The helper gives any other value's own `__name__`, so it is safe on whatever may be a function.

import { replace } from '../../python/edits'
import { storesOf } from '../../python/evident-types'
import { stringOf } from '../../python/literals'
import { isTarget } from '../../python/names'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { attributeAsCall } from '../editing/expressions'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import type { Rewrite, Rule } from '../rule'
import { mayBeAFunction, seemsAFunction } from './function-attribute'

const BY_NAME: Record<string, string> = { getattr: 'get_attribute', hasattr: 'has_attribute' }
const TITLE = 'Read the name from repr'

export const functionName: Rule = {
  id: 'function-name',
  kind: 'fails',
  probe: 'def f(): pass\nf.__name__',
  message: 'A Monty function has no `__name__`.',
  help: 'Pass the name as a string, or read it from `repr`.',
  looksAt: { attributes: ['__name__'], names: Object.keys(BY_NAME) },
  check: (uses, { outline }) =>
    uses.flatMap((node) => {
      if (node.type === 'attribute')
        return !isTarget(node) && seemsAFunction(node.get('object'), outline) ? { node, rewrite: byRepr([node]) } : []
      const [owner, name] = argumentsOf(callOf(node) ?? node).positional
      const edits = [replace(node, helper(BY_NAME[outline.dotted(node) ?? ''] ?? ''))]
      return stringOf(name) === '__name__' && mayBeAFunction(owner, outline)
        ? { node, rewrite: { title: TITLE, edits }, about: { kind: 'differs' } }
        : []
    }),
  afterFailure: {
    explains: ({ kind, holder, name }) => kind === 'no-attribute' && name === '__name__' && HOLDERS.includes(holder),
    rewriteAt: (_, { outline }) => byRepr(namesOfFunctions(outline)),
  },
}

const HOLDERS = ['function', 'builtin_function_or_method', 'functools._lru_cache_wrapper']

function namesOfFunctions(outline: Outline): Node[] {
  const reads = outline.attributes('__name__').filter((use) => !storesOf(outline)('__name__').includes(use))
  return outsideHelpers(reads, outline).filter((use) => mayBeAFunction(use.get('object'), outline))
}

function byRepr(uses: Node[]): Rewrite {
  return { title: TITLE, edits: uses.flatMap((use) => attributeAsCall(use, helper('name_of'))) }
}
