// What a function's `return` statements show of its result.
import { hierarchyOf, type OwnClass, ownNodesOf } from './hierarchy'
import { attributeName, type Outline } from './outline'
import type { Node } from './syntax'

export function returnsOnly(definition: Node, isWanted: (value: Node) => boolean): boolean {
  const returned = ownNodesOf(definition, 'return_statement').flatMap(({ children }) => children)
  return returned.length > 0 && returned.every(isWanted)
}

/** Whether calling the class gives an instance of that very class. */
export function makesItsOwn(own: OwnClass, outline: Outline): boolean {
  const hierarchy = hierarchyOf(outline)
  const hasAMetaclass = ({ definition }: OwnClass) =>
    definition.get('superclasses')?.children.some((each) => each.get('name')?.text === 'metaclass')
  if (hierarchy.lineageOf(own).some(hasAMetaclass)) return false
  const maker = hierarchy.memberOf(own, '__new__')?.value
  const isMade = (value: Node) => attributeName(value.get('function')) === '__new__'
  const holdsWhatIsMade = (value: Node) => outline.valuesOf(value).length > 0 && outline.valuesOf(value).every(isMade)
  return !maker || returnsOnly(maker, (value) => isMade(value) || holdsWhatIsMade(value))
}
