// What the rules about functions that are passed as values have in common.
import { parametersOf } from '../../python/hierarchy'
import { COMMON_BUILTINS } from '../../python/names'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { localName, operand } from '../editing/expressions'

export const TYPES_WITH_METHODS = ['str', 'bytes', 'list', 'dict', 'set', 'int', 'float']

/** The name of a method that is named on its builtin type, as in `str.lower`, and that takes a value of it. */
export function unboundMethod(node: Node, outline: Outline): string | null {
  const [type = '', method = '', more] = outline.dotted(node)?.split('.') ?? []
  const isOnTheType = ['__', 'from', 'maketrans', 'mro'].some((start) => method.startsWith(start))
  return TYPES_WITH_METHODS.includes(type) && method && !more && !isOnTheType ? method : null
}

/**
 * For a comprehension over `items`: a variable's name, and an expression in it that does what calling the function on
 * it would. null if the function must stay one.
 */
export function applied(
  callback: Node,
  items: Node,
  outline: Outline,
): { name: string; body: (string | Node)[] } | null {
  // A comprehension sees no names of a class, shares one variable between its closures, and forbids some `:=`.
  const hasBindings = [callback, items].some((node) => node.find('named_expression', 'yield').length > 0)
  if (hasBindings || outline.scopes.scopeOf(callback).kind === 'class') return null
  if (callback.type === 'lambda') {
    const [[only, another], body] = [parametersOf(callback), callback.get('body')]
    const isSimple = only?.parent?.type === 'lambda_parameters' && !another && !COMMON_BUILTINS.has(only.text)
    return isSimple && body?.find('lambda', 'generator_expression').length === 0
      ? { name: only.text, body: operand(body) }
      : null
  }
  const [name, method] = [localName('item', callback), unboundMethod(callback, outline)]
  if (method) return { name, body: [`${name}.${method}()`] }
  // It is looked up again for each item, which only a name is sure to bear.
  const isFixed = outline.dotted(callback) || outline.variableOf(callback)?.declarations.length === 0
  return isFixed ? { name, body: [callback, `(${name})`] } : null
}
