// A snippet's own classes, and how they descend from each other.
import { weakMemo } from '../memo'
import { type ClassDeclaration, readClass } from './classes'
import type { Outline } from './outline'
import type { Node } from './syntax'

export interface OwnClass extends Omit<ClassDeclaration, 'bases'> {
  /** `node` has the decorators too. */
  definition: Node
  body: Node
  /** Without subscripts: `Base` for `Base[int]`. */
  bases: Node[]
}

class Hierarchy {
  readonly classes: OwnClass[]

  constructor(outline: Outline) {
    this.classes = outline.of('class_definition').map((definition) => ({
      ...readClass(definition.field === 'definition' ? (definition.parent ?? definition) : definition),
      definition,
      body: definition.get('body') ?? definition,
      bases: (definition.get('superclasses')?.children ?? [])
        .filter(({ type }) => type !== 'keyword_argument')
        .map((base) => (base.type === 'subscript' && base.get('value')) || base),
    }))
  }

  named(name: string | null | undefined): OwnClass | undefined {
    return this.classes.findLast((each) => each.name === name)
  }

  /** The class whose body holds the node, also inside a method. */
  around(node: Node): OwnClass | undefined {
    const definition = node.ancestor('class_definition')
    return this.classes.find((each) => each.definition === definition)
  }

  parentsOf(own: OwnClass): OwnClass[] {
    const earlier = this.classes.slice(0, this.classes.indexOf(own))
    return own.bases.flatMap(({ text }) => earlier.findLast(({ name }) => name === text) ?? [])
  }

  /** The class, then its ancestors, depth first. One that is reached in two ways is there twice. */
  lineageOf(own: OwnClass): OwnClass[] {
    return [own, ...this.parentsOf(own).flatMap((parent) => this.lineageOf(parent))]
  }

  /** These classes and all that descend from them. */
  familyOf(ancestors: OwnClass[]): OwnClass[] {
    const family = new Set(ancestors)
    for (const own of this.classes) if (this.parentsOf(own).some((parent) => family.has(parent))) family.add(own)
    return [...family]
  }

  defining(...names: string[]): OwnClass[] {
    return this.classes.filter(({ methods }) => methods.some(({ name }) => names.includes(name)))
  }

  /** Whether it or an ancestor defines the method. */
  hasMethod(own: OwnClass, name: string): boolean {
    return this.lineageOf(own).some(({ methods }) => methods.some((method) => method.name === name))
  }
}

export const hierarchyOf = weakMemo((outline: Outline) => new Hierarchy(outline))

/** The method that holds the node, at any depth. */
export function methodAround(node: Node): Node | undefined {
  let definition = node.ancestor('function_definition')
  while (definition && !isMethod(definition)) definition = definition.ancestor('function_definition')
  return definition
}

export function isMethod(definition: Node): boolean {
  const statement = definition.field === 'definition' ? definition.parent : definition
  return definition.type === 'function_definition' && statement?.parent?.parent?.type === 'class_definition'
}

/** The whole of a base, with its subscript. */
export function itemOf(base: Node): Node {
  return base.field === 'value' ? (base.parent ?? base) : base
}
