// A snippet's own classes: which one an expression names, and how they descend from each other.
import { groupBy } from '../group-by'
import { weakMemo } from '../memo'
import { mayBeReadByName } from './attributes-by-name'
import { callOf, type Outline } from './outline'
import { bindingsReaching } from './reaching'
import type { Binding, Scope } from './scopes'
import { type Node, unparenthesized } from './syntax'

export interface OwnClass {
  name: string
  definition: Node
  /** The definition with its decorators. */
  statement: Node
  body: Node
  /** Its variables are the class's members. */
  scope: Scope
  /** Without subscripts: `Base` for `Base[int]`. */
  bases: Node[]
}

const MAX_ALIASES = 20

export const hierarchyOf = weakMemo((outline: Outline) => new Hierarchy(outline))

class Hierarchy {
  readonly classes: OwnClass[]
  private readonly byDefinition: Map<Node | undefined, OwnClass>
  private readonly byMember: Map<string, { own: OwnClass }[]>
  private readonly parents = new Map<OwnClass, OwnClass[]>()
  private readonly lineages = new Map<OwnClass, OwnClass[]>()
  private readonly families = new Map<OwnClass, OwnClass[]>()
  /** Those that have a base which is worked out while the program runs, and so may descend from any class. */
  private readonly open: OwnClass[] = []

  constructor(private readonly outline: Outline) {
    this.classes = outline.of('class_definition').map((definition) => ({
      name: definition.get('name')?.text ?? '',
      definition,
      statement: withDecorators(definition),
      body: definition.get('body') ?? definition,
      scope: outline.scopes.scopeOf(definition.get('body') ?? definition),
      bases: (definition.get('superclasses')?.children ?? [])
        .filter(({ type }) => type !== 'keyword_argument')
        .map((base) => (base.type === 'subscript' && base.get('value')) || base),
    }))
    this.byDefinition = new Map(this.classes.map((own) => [own.definition, own]))
    const members = this.classes.flatMap((own) => [...own.scope.variables.keys()].map((name) => ({ name, own })))
    this.byMember = groupBy(members, ({ name }) => name)
    for (const own of this.classes) {
      this.parents.set(
        own,
        own.bases.flatMap((base) => this.classOf(base) ?? []).filter((parent) => parent !== own),
      )
      if (own.bases.some((base) => !this.classOf(base) && !this.outsideNameOf(base))) this.open.push(own)
    }
    for (const own of this.classes) {
      const ancestors = this.open.some((each) => this.lineageOf(own).includes(each))
        ? this.classes
        : this.lineageOf(own)
      for (const ancestor of ancestors) this.families.set(ancestor, [...(this.families.get(ancestor) ?? []), own])
    }
  }

  /** The class that the expression is sure to be: a definition, its name, an alias of that, or `Outer.Inner`. */
  classOf(expression: Node | undefined, depth = 0): OwnClass | undefined {
    if (!expression || depth > MAX_ALIASES) return undefined
    const node = unparenthesized(expression)
    if (node.type !== 'attribute')
      return this.byDefinition.get(node) ?? this.classOf(onlyValueOf(node, this.outline), depth + 1)
    const outer = this.classOf(node.get('object'), depth + 1)
    const [only, another] = outer?.scope.variables.get(node.get('attribute')?.text ?? '')?.bindings ?? []
    return another ? undefined : this.classOf(only?.value, depth + 1)
  }

  /** For a base that is not the snippet's own: its full name, or that of the function that makes it. */
  outsideNameOf(base: Node): string | null {
    const value = onlyValueOf(base, this.outline) ?? base
    return this.outline.dotted(base) ?? this.outline.dotted(value.get('function') ?? value)
  }

  /** The class whose body holds the node, also inside a method. */
  around(node: Node): OwnClass | undefined {
    let scope: Scope | null = this.outline.scopes.scopeOf(node)
    while (scope && scope.kind !== 'class') scope = scope.parent
    return this.byDefinition.get(scope?.node)
  }

  /** The class and those of its ancestors that are the snippet's own, in the order that Python searches them. */
  lineageOf(own: OwnClass): OwnClass[] {
    const known = this.lineages.get(own)
    if (known) return known
    this.lineages.set(own, [own])
    const parents = this.parents.get(own) ?? []
    const lineage = [own, ...merged([...parents.map((parent) => this.lineageOf(parent)), parents])]
    this.lineages.set(own, lineage)
    return lineage
  }

  /** Whether the source shows every one of its ancestors, or at least their names. */
  isKnownThroughout(own: OwnClass): boolean {
    return !this.lineageOf(own).some((each) => this.open.includes(each))
  }

  /** These classes, and all that descend from them or may. */
  familyOf(ancestors: OwnClass[]): OwnClass[] {
    return [...new Set(ancestors.flatMap((own) => this.families.get(own) ?? []))]
  }

  /** The classes whose own bodies bind one of these names. */
  defining(...names: string[]): OwnClass[] {
    return [...new Set(names.flatMap((name) => this.byMember.get(name)?.map(({ own }) => own) ?? []))]
  }

  /** The last binding of the name in the first class of the lineage that gives it a value. */
  memberOf(own: OwnClass, name: string): Binding | undefined {
    return this.lineageOf(own)
      .map(({ scope }) => scope.variables.get(name)?.bindings.findLast(({ kind }) => kind !== 'annotation'))
      .find(Boolean)
  }

  /** The `dataclass` of its decorator, which may be being called with options. */
  dataclassDecoratorOf({ definition }: OwnClass): Node | undefined {
    return decoratorsOf(definition)
      .map((each) => each.get('function') ?? each)
      .find((each) => this.outline.dotted(each) === 'dataclasses.dataclass')
  }
}

/** Python's C3 merge. Classes that it would refuse are left out. */
function merged(lists: OwnClass[][]): OwnClass[] {
  const order: OwnClass[] = []
  for (let rest = lists; ; ) {
    const next = rest.map(([head]) => head).find((head) => head && rest.every((list) => list.indexOf(head) < 1))
    if (!next) return order
    order.push(next)
    rest = rest.map((list) => list.filter((each) => each !== next))
  }
}

/** The one expression or definition that a name is sure to have been given. */
export function onlyValueOf(name: Node | undefined, outline: Outline): Node | undefined {
  const [only, another] = name ? bindingsReaching(name, outline.scopes).bindings : []
  const value = another ? undefined : only?.value
  const isAnAlias = name && value?.type === 'identifier' && value.start < name.start
  return (isAnAlias && onlyValueOf(value, outline)) || value
}

export function withDecorators(definition: Node): Node {
  return (definition.field === 'definition' && definition.parent) || definition
}

/** Their expressions, outermost first. */
export function decoratorsOf(definition: Node): Node[] {
  const { children } = withDecorators(definition)
  return children.flatMap((child) => (child.type === 'decorator' && child.children[0]) || [])
}

/** The names of a function's parameters, as identifiers. */
export function parametersOf(definition: Node | undefined): Node[] {
  return (definition?.get('parameters')?.children ?? []).flatMap((each) => each.find('identifier').slice(0, 1))
}

/** The nodes of these types that belong to the function itself, and not to a function or class inside it. */
export function ownNodesOf(definition: Node, ...types: string[]): Node[] {
  return ownNodes(definition).filter(({ type }) => types.includes(type))
}

const ownNodes = weakMemo((definition: Node) => [
  ...(definition.get('body')?.walk(({ type }) => !type.endsWith('_definition') && type !== 'lambda') ?? []),
])

export function isMethod(definition: Node): boolean {
  return (
    definition.type === 'function_definition' &&
    definition.ancestor('class_definition', 'function_definition')?.type === 'class_definition'
  )
}

/** After `other = name`, which is the only binding of `other`, the reads of that stand in for this one. */
export function readsByAnyName(name: Node | undefined, outline: Outline): Node[] {
  return outline.reads(name).flatMap((read) => {
    const alias =
      read.field === 'right' && read.parent?.parent?.type === 'expression_statement' && read.parent.get('left')
    const variable = alias && name && alias.start > name.start ? outline.variableOf(alias) : undefined
    const isSure =
      variable?.bindings.length === 1 && variable.bindings[0]?.value === read && variable.scope.kind !== 'class'
    return alias && isSure ? readsByAnyName(alias, outline) : read
  })
}

/** Every call of a function or method. null if it may also be called where that cannot be seen. */
export function callsOf(definition: Node, outline: Outline): Node[] | null {
  const name = definition.get('name')
  if (!name || definition.field === 'definition' || name.text.startsWith('__')) return null
  if (isMethod(definition) && mayBeReadByName(name.text, outline)) return null
  const uses = isMethod(definition)
    ? [...outline.reads(name), ...outline.attributes(name.text)]
    : readsByAnyName(name, outline)
  const calls = uses.flatMap((use) => callOf(use) ?? [])
  return calls.length === uses.length ? calls : null
}
