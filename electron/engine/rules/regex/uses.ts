// The places where a program uses `re`: `re.name(pattern, …)`, or `compiled.name(…)`.
import { builtinTypeOf } from '../../python/evident-types'
import { onlyValueOf } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { argumentAt } from '../editing/expressions'
import { isUsers } from '../helpers/section'
import type { Rule } from '../rule'

export interface Use {
  call: Node
  name: string
  /** The literal, if it can be told. */
  pattern: Node | undefined
  /** The call that has the flags. */
  maker: Node | undefined
  /** The argument at this place after the pattern. */
  argument(index: number, name: string): Node | undefined
}

/** What a rule about these functions of `re`, and the methods of the same names, looks at. */
export function usesNamed(...names: string[]): Rule['looksAt'] {
  return { names: names.map((name) => `re.${name}`), attributes: names }
}

export function usesAmong(callees: Node[], outline: Outline): Use[] {
  const resolved = (node: Node | undefined) => onlyValueOf(node, outline) ?? node
  return callees.flatMap((callee): Use[] => {
    const [call, dotted, owner] = [callOf(callee), outline.dotted(callee), callee.get('object')]
    const isDirect = dotted?.startsWith('re.') ?? false
    if (!call || !isUsers(call, outline) || !(isDirect || builtinTypeOf(owner, outline) === 're.Pattern')) return []
    const maker = isDirect
      ? call
      : outline.dotted(resolved(owner)?.get('function')) === 're.compile'
        ? resolved(owner)
        : undefined
    const pattern = maker && resolved(argumentAt(maker, 0, 'pattern'))
    const argument = (index: number, name: string) => argumentAt(call, index + Number(isDirect), name)
    return [
      {
        call,
        name: isDirect ? (dotted?.slice(3) ?? '') : attributeName(callee),
        pattern: stringOf(pattern) === undefined ? undefined : pattern,
        maker,
        argument,
      },
    ]
  })
}
