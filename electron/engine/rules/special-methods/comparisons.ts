// Turns some links of a comparison into calls. Each operand is still evaluated once, and no sooner than it was.
//
//   a < b() <= c      →      (is_less(a, (middle := b())) and is_at_most(middle, c))
import { type Edit, replace, wrap } from '../../python/edits'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { around, between, isPlain } from '../editing/expressions'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'
import { outsideHelpers } from '../helpers/section'
import { cannot } from '../rule'

/** @param helperFor the helper that is to make a link, if one is */
export function comparingWith(
  helperFor: (operator: string, left: Node, right: Node) => string | undefined,
  outline: Outline,
): Edit[] {
  return outsideHelpers(outline.of('comparison_operator'), outline).flatMap((node) => {
    const links = node.children.slice(1).map((right, at) => {
      const left = node.children[at] ?? right
      const operator =
        node.tokens
          ?.filter(({ start }) => left.end <= start && start < right.start)
          .map(({ type }) => type)
          .join(' ') ?? ''
      const name = helperFor(operator, left, right)
      return {
        left,
        right,
        opening: name ? `${helper(name)}(` : '',
        middle: name ? ', ' : ` ${operator} `,
        closing: name ? ')' : '',
      }
    })
    if (links.every(({ opening }) => !opening)) return []
    const [before, after] = links.length > 1 ? ['(', ')'] : ['', '']
    return [
      ...around(node, before + links[0]?.opening, links.at(-1)?.closing + after),
      ...links.flatMap(({ left, right, opening, middle }, at) => {
        if (at === 0) return replace(between(left, right), middle)
        const name = isPlain(left) ? left.text : nameForOperand(left, outline)
        const link = replace(between(left, right), `${links[at - 1]?.closing} and ${opening}${name}${middle}`)
        return isPlain(left) ? link : [...wrap(left, `(${name} := `, ')'), link]
      }),
    ]
  })
}

function nameForOperand(operand: Node, outline: Outline): string {
  const isInAClass = operand.ancestor('class_definition', 'function_definition', 'lambda')?.type === 'class_definition'
  if (isInAClass || operand.ancestor('for_in_clause'))
    cannot(`Line ${outline.rangeOf(operand).line} has a chain of comparisons that cannot be split there.`)
  return temporaryName('middle', outline)
}
