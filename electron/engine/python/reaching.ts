// Which of a variable's bindings a read may get its value from. In `x = 1; x = 'a'; print(x)` only the second reaches.
import { weakMemo } from '../memo'
import { type Binding, isBoundBefore, type Scope, type Scopes } from './scopes'
import type { Node } from './syntax'

export interface Reaching {
  bindings: Binding[]
  /** The read may come before any of them. A global then has an earlier snippet's value, or the builtin's. */
  mayBeUnbound: boolean
}

const LOOPS = [
  'for_statement',
  'while_statement',
  'list_comprehension',
  'set_comprehension',
  'dictionary_comprehension',
]

/** It errs towards more: where the order of events cannot be told from the source, every binding reaches. */
export function bindingsReaching(read: Node, scopes: Scopes): Reaching {
  const variable = scopes.variableOf(read)
  const all = variable?.bindings.filter(({ kind }) => kind !== 'annotation') ?? []
  if (!variable || all.length === 0) return { bindings: [], mayBeUnbound: true }
  const isDeferred = runsLater(scopes.scopeOf(read), variable.scope)
  if (
    isDeferred ||
    variable.declarations.length > 0 ||
    variable.scope.kind === 'comprehension' ||
    read.ancestor('type')
  )
    return { bindings: all, mayBeUnbound: false }

  const certain = all.findLast((each) => isBoundBefore(each, read) && regionOf(each)?.contains(read))
  // A binding below the read gets to it by way of a loop, unless that makes the certain one again first.
  let loop: Node | undefined
  for (let each = read.ancestor(...LOOPS); each && variable.scope.node.contains(each); each = each.ancestor(...LOOPS))
    if (!certain || !each.contains(certain.node)) loop = each
  const between = all.slice(certain ? all.indexOf(certain) : 0)
  return {
    bindings: between.filter((each) => isBoundBefore(each, read) || loop?.contains(each.node)),
    mayBeUnbound: !certain,
  }
}

/** Whether code in the inner scope runs when it is called, and not where it stands in the outer one. */
function runsLater(inner: Scope, outer: Scope): boolean {
  for (let scope: Scope | null = inner; scope && scope !== outer; scope = scope.parent)
    if (scope.kind === 'function' || scope.node.type === 'generator_expression') return true
  return false
}

/** The code that can only be got to, below the binding, by making it. */
const regionOf = weakMemo(({ kind, node }: Binding): Node | undefined => {
  if (kind === 'loop') return node.ancestor('for_statement')?.get('body')
  if (kind === 'except') return node.ancestor('except_clause')
  if (kind === 'parameter') return node.ancestor('function_definition', 'lambda')
  if (kind === 'with') return node.ancestor('with_statement')
  return kind === 'pattern' || node.parent?.type === 'named_expression' ? undefined : node.ancestor('block', 'module')
})
