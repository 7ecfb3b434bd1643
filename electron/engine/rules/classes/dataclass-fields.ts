// The fields of a dataclass, as CPython sees them.
import { hierarchyOf, type OwnClass } from '../../python/hierarchy'
import { argumentsOf, callOf, type Outline } from '../../python/outline'
import type { Node } from '../../python/syntax'

export interface Field {
  name: string
  /** The class that declares it, and its `name: type = value`. */
  owner: OwnClass
  line: Node
  /** An `InitVar` is only an argument, and `_: KW_ONLY` only makes those after it keyword-only. */
  kind: 'field' | 'InitVar' | 'KW_ONLY'
  /** The keywords of its `field(…)`. */
  options: Map<string, Node>
  hasDefault: boolean
}

export function classOptionsOf(own: OwnClass, outline: Outline): Map<string, Node> {
  const decorator = hierarchyOf(outline).dataclassDecoratorOf(own)
  const call = decorator && callOf(decorator)
  return call ? argumentsOf(call).keywords : new Map()
}

export function ownFieldsOf(owner: OwnClass, outline: Outline): Field[] {
  return owner.body.children.flatMap(({ children: [line] }): Field[] => {
    const [left, type, value] =
      line?.type === 'assignment' ? ['left', 'type', 'right'].map((field) => line.get(field)) : []
    const head = type?.find('attribute', 'identifier').map((each) => outline.dotted(each))[0]
    if (!line || !left || !type || head === 'typing.ClassVar' || type.text.startsWith("'ClassVar")) return []
    const isCall = value && outline.dotted(value.get('function')) === 'dataclasses.field'
    const options = isCall ? argumentsOf(value).keywords : new Map<string, Node>()
    const kind = head === 'dataclasses.InitVar' ? 'InitVar' : head === 'dataclasses.KW_ONLY' ? 'KW_ONLY' : 'field'
    return [
      {
        name: left.text,
        owner,
        line,
        kind,
        options,
        hasDefault: isCall ? options.has('default') || options.has('default_factory') : value !== undefined,
      },
    ]
  })
}

/** For each class of the lineage that is a dataclass, oldest first. */
export function declaredFieldsOf(own: OwnClass, outline: Outline): Field[] {
  const hierarchy = hierarchyOf(outline)
  return hierarchy
    .lineageOf(own)
    .filter((each) => hierarchy.dataclassDecoratorOf(each))
    .toReversed()
    .flatMap((each) => ownFieldsOf(each, outline))
}

/** A field that is declared again keeps its first place. */
export function allFieldsOf(own: OwnClass, outline: Outline): Field[] {
  return [...new Map(declaredFieldsOf(own, outline).map((field) => [field.name, field])).values()]
}
