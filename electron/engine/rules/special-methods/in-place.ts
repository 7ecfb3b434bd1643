// On Monty `+=` uses `__add__` and makes a new object, even where a class has `__iadd__`. So do its kin.
//
//   cart += item             →      cart = in_place('__iadd__', cart, item)
//   carts[pick()] += item    →      key = pick(); carts[key] = in_place('__iadd__', carts[key], item)
import { compose, type Edit } from '../../python/edits'
import { builtinTypeOf } from '../../python/evident-types'
import { hierarchyOf } from '../../python/hierarchy'
import type { Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { around, isPlain } from '../editing/expressions'
import { temporaryName } from '../editing/temporaries'
import { helper } from '../helpers/library'
import { isUsers, outsideHelpers } from '../helpers/section'
import { cannot } from '../rule'
import { ignoredMethod } from './ignored'
import { Instances } from './instances'

const NAMES = 'add sub mul truediv floordiv mod pow and or xor lshift rshift'.split(' ')
const METHODS = new Map('+ - * / // % ** & | ^ << >>'.split(' ').map((sign, at) => [`${sign}=`, `__i${NAMES[at]}__`]))

export const inPlace = ignoredMethod({
  methods: Object.fromEntries(
    [...METHODS].map(([operator, name]) => [name, `def ${name}(self, o): return self\nc = C()\nc ${operator} 1`]),
  ),
  help: '`+=` uses `__add__`, and makes a new object. Call a named method.',
  edits: (_, outline) =>
    [...METHODS].flatMap(([operator, method]) => {
      const owners = hierarchyOf(outline).defining(method)
      const instances = new Instances(owners, outline)
      // No collection takes a number in this way, so counting needs no rewrite on their account.
      const takesNumbers = operator === '*=' || owners.some(({ definition }) => isUsers(definition, outline))
      return outsideHelpers(owners.length > 0 ? outline.of('augmented_assignment') : [], outline).flatMap((node) => {
        const [left = node, right = node] = node.children
        const isCounting = !takesNumbers && ['int', 'float'].includes(builtinTypeOf(right, outline) ?? '')
        return node.operator === operator && !isCounting && instances.includes(left) !== false
          ? byName(method, left, right, outline)
          : []
      })
    }),
})

/** What the target is made of is worked out once, before the value. */
function byName(method: string, left: Node, right: Node, outline: Outline): Edit[] {
  const before: (string | Node)[] = []
  const held = (part: Node, wanted: string) => {
    if (isPlain(part)) return part.text
    if (part.type === 'slice' || left.children.length > 2) cannot(`Line ${outline.rangeOf(left).line} updates a slice.`)
    const name = temporaryName(wanted, outline)
    before.push(`${name} = `, part, '; ')
    return name
  }
  const [holder, key] = left.children
  const target =
    !holder || !key
      ? left.text
      : left.type === 'attribute'
        ? `${held(holder, 'holder')}.${key.text}`
        : `${held(holder, 'holder')}[${held(key, 'key')}]`
  return [
    ...compose({ start: left.start, end: right.start }, ...before, `${target} = `),
    ...around(right, `${helper('in_place')}('${method}', ${target}, `, ')'),
  ]
}
