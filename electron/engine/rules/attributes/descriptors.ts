// Monty has no descriptors: an object with `__get__` or `__set__` in a class is just an attribute. The attributes that
// may hold one are read and set through helpers that call those methods.
//
//   class Order:                 @naming_descriptors('price')
//       price = Positive()   →   class Order: …
//   order.price = 3              set_attribute(order, 'price', 3)
import type { Edit } from '../../python/edits'
import { storesOf, typesOf } from '../../python/evident-types'
import { decoratorsOf, hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { stringOf } from '../../python/literals'
import { argumentsOf, attributeName, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'
import { quoted } from '../editing/expressions'
import { addDecorator } from '../editing/statements'
import { helper } from '../helpers/library'
import { callsHelper, isUsers } from '../helpers/section'
import { cannot } from '../rule'
import { ignoredMethod } from '../special-methods/ignored'
import { isSpecial, requireNoHiddenReads, routed } from './routing'

export const descriptors = ignoredMethod({
  methods: {
    __get__: 'def __get__(self, o, t): return 1\nclass D:\n    x = C()\nassert D().x == 1',
    __set__: 'def __set__(self, o, v): pass\nclass D:\n    x = C()\nd = D()\nd.x = 1\nassert d.x != 1',
    __set_name__: 'def __set_name__(self, o, n): self.n = n\nclass D:\n    x = C()\nD.x.n',
  },
  help: 'Monty has no descriptors: the attribute is the object itself, and an assignment stores the value directly. Use methods.',
  title: 'Call the descriptor through a helper',
  edits({ family }, outline) {
    const hierarchy = hierarchyOf(outline)
    const isOne = (value: Node | undefined, otherwise: boolean) =>
      typesOf(value, outline)?.some((type) => type.kind === 'instance' && family.includes(type.own)) ?? otherwise
    const holders = hierarchy.classes.flatMap((own) => {
      const isHeld = ({ value }: { value?: Node }) =>
        value?.type !== 'function_definition' &&
        isOne(value, isUsers(own.definition, outline) && value?.type === 'call' && !isPlainDecoration(value, outline))
      const names = [...own.scope.variables.values()]
        .filter(({ bindings }) => bindings.some(isHeld))
        .map(({ name }) => name)
      return names.length > 0 ? { own, names } : []
    })
    const stored = outline
      .of('attribute')
      .filter(
        (node) => storesOf(outline)(attributeName(node)).includes(node) && isOne(node.parent?.get('right'), false),
      )
    const names = [...new Set([...holders.flatMap((each) => each.names), ...stored.map(attributeName)])]
    const naming = hierarchy.defining('__set_name__').some((own) => isUsers(own.definition, outline))
    const named = holders.filter(
      ({ own }) =>
        naming && !decoratorsOf(own.definition).some((each) => callsHelper(each, outline, 'naming_descriptors')),
    )
    const isSetByName = outline.mentionsOf('setattr').some((mention) => {
      const [, name, value] = argumentsOf(callOf(mention) ?? mention).positional
      return (
        isUsers(mention, outline) &&
        (stringOf(name) === undefined || !names.includes(stringOf(name) ?? '')) &&
        isOne(value, value?.type === 'call')
      )
    })
    const owners = stored.length > 0 || isSetByName ? null : holders.map(({ own }) => own)
    return [
      ...named.map(({ own, names }) =>
        addDecorator(own.definition, `${helper('naming_descriptors')}(${quoted(names)})`),
      ),
      ...throughDescriptors(isSetByName ? null : names, owners, outline),
    ]
  },
})

/** `area = abstractmethod(area)` and the like give a function. */
function isPlainDecoration(call: Node, outline: Outline): boolean {
  return callsHelper(call, outline, 'abstractmethod', 'auto') || outline.dotted(call.get('function')) !== null
}

/**
 * The edits that let attributes of these names be descriptors.
 * @param owners the classes that have them, or null if any may
 */
export function throughDescriptors(names: string[] | null, owners: OwnClass[] | null, outline: Outline): Edit[] {
  const hierarchy = hierarchyOf(outline)
  const family = owners && hierarchy.familyOf(owners)
  const special = names?.find((name) => isSpecial(name) && name !== '__class_getitem__')
  if (special) cannot(`Monty would call \`${special}\` itself, and not through the descriptor.`)
  for (const own of family ?? []) {
    const field = names?.find((name) =>
      hierarchy
        .lineageOf(own)
        .some((each) => each.scope.variables.get(name)?.bindings.some(({ node }) => node.parent?.get('type'))),
    )
    if (field && hierarchy.dataclassDecoratorOf(own))
      cannot(`\`${field}\` is also a field of the dataclass \`${own.name}\`, whose \`__init__\` sets it directly.`)
  }
  requireNoHiddenReads((name) => names?.includes(name) ?? true, outline)
  const mayBe = (owner: Node) =>
    typesOf(owner, outline)?.some((type) => 'own' in type && (family?.includes(type.own) ?? true)) ?? true
  return routed({ names, reads: true, writes: true, mayBe }, outline)
}
