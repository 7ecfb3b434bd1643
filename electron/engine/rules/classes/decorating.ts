// Applies a method's decorators by hand, in a line below it.
import { type Edit, replace } from '../../python/edits'
import { decoratorsOf, withDecorators } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { verbatim } from '../editing/lines'
import { insertBelow, removeStatement } from '../editing/statements'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'

/** The builtin descriptors, each with the helper that stands in for it. */
export const DESCRIPTORS: Record<string, string> = {
  property: 'Property',
  classmethod: 'ClassMethod',
  staticmethod: 'StaticMethod',
  'functools.cached_property': 'CachedProperty',
}

/**
 * Removes all of the method's decorators, and calls these.
 * @param name what the method is to be called, if not what it is
 */
export function decoratedByHand(
  method: Node,
  kept: Node[],
  outline: Outline,
  name = method.get('name')?.text ?? '',
): Edit[] {
  const identifier = method.get('name') ?? method
  // `@size.setter` needs the old `size`, which a new `def size` would replace.
  const readsItself = kept.some((each) =>
    each.find('identifier').some((read) => outline.variableOf(read) === outline.variableOf(identifier)),
  )
  const own = readsItself ? temporaryName(`${name}_${kept[0]?.get('attribute')?.text ?? 'next'}`, outline) : name
  const value = kept.reduceRight((inner, each) => {
    const standIn = DESCRIPTORS[outline.dotted(each) ?? '']
    return `${standIn ? helper(standIn) : verbatim(['identifier', 'attribute', 'call'].includes(each.type) ? each.text : `(${each.text})`)}(${inner})`
  }, own)
  return [
    ...decoratorsOf(method).map((each) => removeStatement(each.parent ?? each)),
    ...(own === identifier.text ? [] : [replace(identifier, own)]),
    ...(kept.length > 0 ? [insertBelow(withDecorators(method), `${name} = ${value}`)] : []),
  ]
}
