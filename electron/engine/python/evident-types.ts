// The types that an expression can be shown to have, from literals, constructors and what variables are given. An
// annotation shows nothing, since Python does not enforce it. Rules ask on every keystroke, which is too often for ty.
import { groupBy } from '../group-by'
import { weakMemo } from '../memo'
import { mayBeSetByName } from './attributes-by-name'
import { resultOfBuiltin, resultOfMethod, resultOfOperation, typeOfLiteral } from './builtin-types'
import { decoratorsOf, hierarchyOf, isMethod, type OwnClass, ownNodesOf, parametersOf } from './hierarchy'
import { isTarget } from './names'
import { argumentsOf, attributeName, type Outline } from './outline'
import { bindingsReaching } from './reaching'
import { makesItsOwn, returnsOnly } from './returned-values'
import type { Binding } from './scopes'
import { type Node, unparenthesized } from './syntax'

export type Type =
  /** `name` is such as `list` or `collections.deque`, or `other` for some type that is not the snippet's own. */
  | { kind: 'builtin'; name: string }
  | { kind: 'instance' | 'class'; own: OwnClass }
  | { kind: 'function'; definition: Node }

/** It is one of these. null if it may be anything. */
export type Types = Type[] | null

export function typesOf(node: Node | undefined, outline: Outline): Types {
  const types = node ? solverOf(outline).solve(node) : null
  return types?.length ? types : null
}

/** The name of its builtin type, if it can have only one. None is not counted beside another. */
export function builtinTypeOf(node: Node | undefined, outline: Outline): string | null {
  const types = typesOf(node, outline) ?? []
  const [only, another] = types.length > 1 ? types.filter((type) => !isNone(type)) : types
  return only?.kind === 'builtin' && !another ? only.name : null
}

export function isNone(type: Type): boolean {
  return type.kind === 'builtin' && type.name === 'None'
}

/** Beyond this depth an expression waits its turn, so that a long chain does not overflow the stack. */
const MAX_DEPTH = 200

const solverOf = weakMemo((outline: Outline) => new Solver(outline))

/** An expression's types start as none and only grow. When they do, whatever has used them is worked out again. */
class Solver {
  private readonly known = new Map<Node, Types>()
  private readonly users = new Map<Node, Set<Node>>()
  private readonly stale = new Set<Node>()
  private readonly working: Node[] = []
  private readonly interned = new Map<unknown, Map<string, Type>>()
  private readonly hierarchy

  constructor(private readonly outline: Outline) {
    this.hierarchy = hierarchyOf(outline)
  }

  solve(node: Node): Types {
    this.of(node)
    for (const each of this.stale) this.update(each)
    return this.known.get(node) ?? null
  }

  private of(node: Node | undefined): Types {
    if (!node) return null
    if (!this.known.has(node)) {
      this.known.set(node, [])
      if (this.working.length < MAX_DEPTH) this.update(node)
      else this.stale.add(node)
    }
    const user = this.working.at(-1)
    if (user) this.users.set(node, (this.users.get(node) ?? new Set<Node>()).add(user))
    return this.known.get(node) ?? null
  }

  private update(node: Node): void {
    this.stale.delete(node)
    const before = this.known.get(node)
    if (!before) return
    this.working.push(node)
    const after = union([before, this.read(unparenthesized(node))])
    this.working.pop()
    this.known.set(node, after)
    if (after?.length !== before.length) for (const user of this.users.get(node) ?? []) this.stale.add(user)
  }

  /** The same type is always the same object. */
  private one(type: Type): Type[] {
    const key = 'own' in type ? type.own : 'definition' in type ? type.definition : type.name
    const kinds = this.interned.get(key) ?? new Map<string, Type>()
    this.interned.set(key, kinds.set(type.kind, kinds.get(type.kind) ?? type))
    return [kinds.get(type.kind) ?? type]
  }

  private builtin(name: string | undefined): Types {
    return name ? this.one({ kind: 'builtin', name }) : null
  }

  private each(node: Node | undefined, typesFor: (type: Type) => Types): Types {
    const types = this.of(node)
    return types && union(types.map(typesFor))
  }

  private read(node: Node): Types {
    const [first, second, third] = node.children
    switch (node.type) {
      case 'identifier':
        return this.ofName(node)
      case 'attribute':
        return this.outline.dotted(node) ? this.builtin('other') : this.ofAttribute(node)
      case 'call':
        return this.ofCall(node)
      case 'lambda':
      case 'function_definition':
        return decoratorsOf(node).length > 0 ? null : this.one({ kind: 'function', definition: node })
      case 'class_definition': {
        const own = this.hierarchy.classOf(node)
        return own && decoratorsOf(node).every((each) => this.keepsTheClass(each))
          ? this.one({ kind: 'class', own })
          : null
      }
      case 'subscript':
        return this.each(first, (type) => {
          const isKept =
            type.kind === 'builtin' && (type.name === 'str' || (second?.type === 'slice' && type.name !== 'other'))
          return isKept ? [type] : null
        })
      case 'binary_operator':
      case 'unary_operator':
      case 'augmented_assignment':
        return this.ofOperation(node.operator, first, node.type === 'unary_operator' ? first : second)
      case 'boolean_operator':
        return union([this.of(first), this.of(second)])
      case 'conditional_expression':
        return union([this.of(first), this.of(third)])
      case 'named_expression':
      case 'assignment':
        return this.of(node.children.at(-1))
      default:
        return this.builtin(typeOfLiteral(node))
    }
  }

  private ofOperation(operator: string, left: Node | undefined, right: Node | undefined): Types {
    return this.each(left, (one) => {
      if (one.kind !== 'builtin') return null
      if (one.name === 'str' && operator === '%') return [one]
      return this.each(right, (other) =>
        other.kind === 'builtin' ? this.builtin(resultOfOperation(operator, one.name, other.name)) : null,
      )
    })
  }

  private ofName(name: Node): Types {
    const variable = this.outline.variableOf(name)
    const { bindings, mayBeUnbound } = bindingsReaching(name, this.outline.scopes)
    const mayBeEarlier = variable?.scope.kind === 'module' && this.outline.earlier.meaningOf(name.text) === 'bound'
    if (bindings.length === 0 || (mayBeEarlier && (mayBeUnbound || bindings.length === variable.bindings.length)))
      return null
    return union(bindings.map((binding) => this.ofBinding(binding)))
  }

  private ofBinding({ kind, node, value }: Binding): Types {
    if (value) return this.of(value)
    if (kind === 'import') return this.builtin('other')
    if (kind === 'deletion' || kind === 'annotation') return []
    if (kind === 'update') return this.of(node.parent ?? undefined)
    if (kind === 'loop' && node.field === 'left')
      return this.each(node.parent?.get('right'), (type) => {
        const name = type.kind === 'builtin' ? type.name : ''
        return name === 'str' ? [type] : this.builtin(name === 'range' || name === 'bytes' ? 'int' : undefined)
      })
    if (kind !== 'parameter') return null
    if (node.parent?.type.endsWith('splat_pattern'))
      return this.builtin(node.parent.type.startsWith('list') ? 'tuple' : 'dict')
    // Once its decorator has been rewritten away, only the name tells a method's object from another first argument.
    const method = node.ancestor('function_definition', 'lambda')
    const own = method && isMethod(method) && parametersOf(method)[0] === node && this.hierarchy.around(method)
    if (!own || (node.text !== 'self' && node.text !== 'cls')) return null
    const isOnTheClass =
      method.get('name')?.text === '__new__' ||
      decoratorsOf(method).some((each) => this.outline.dotted(each) === 'classmethod')
    const family = this.hierarchy.familyOf([own])
    if (own.bases.some((base) => this.outline.dotted(base) === 'type')) return null
    return family.flatMap((each) =>
      this.one({ kind: isOnTheClass || node.text === 'cls' ? 'class' : 'instance', own: each }),
    )
  }

  /** Objects of one family are not told apart: it is whatever the snippet stores under that name in any of them. */
  private ofAttribute(node: Node): Types {
    const { outline, hierarchy } = this
    const name = attributeName(node)
    return this.each(node.get('object'), (type) => {
      if (isNone(type)) return []
      if (!('own' in type)) return null
      if (name === '__class__') return type.kind === 'instance' ? this.one({ kind: 'class', own: type.own }) : null
      const lineage = hierarchy.lineageOf(type.own)
      const member = hierarchy.memberOf(type.own, name)
      const isMethod = member?.kind === 'function'
      const isField = lineage.some((each) => hierarchy.dataclassDecoratorOf(each) && each.scope.variables.has(name))
      const isHooked = ['__getattribute__', ...(isMethod ? [] : ['__getattr__', '__setattr__'])].some((hook) =>
        hierarchy.memberOf(type.own, hook),
      )
      if (
        (!isMethod && (isField || mayBeSetByName(name, outline))) ||
        isHooked ||
        !hierarchy.isKnownThroughout(type.own)
      )
        return null
      const stores = storesOf(outline)(name).filter((store) => this.mayReach(store.get('object'), lineage))
      const stored = stores.map(({ field, parent }) =>
        field === 'left' && parent?.type.endsWith('assignment') ? this.of(parent) : null,
      )
      const shared = member ? this.ofBinding(member) : []
      const isDescriptor = shared?.some((each) => each.kind === 'instance' && hierarchy.memberOf(each.own, '__get__'))
      return (member || stores.length > 0) && !isDescriptor ? union([shared, ...stored]) : null
    })
  }

  private mayReach(owner: Node | undefined, lineage: OwnClass[]): boolean {
    return this.of(owner)?.some((type) => 'own' in type && lineage.includes(type.own)) ?? true
  }

  private ofCall(call: Node): Types {
    const { outline, hierarchy } = this
    const [callee, [first, second]] = [call.get('function'), argumentsOf(call).positional]
    const dotted = outline.dotted(callee)
    if (dotted === 'type' && !second)
      return this.each(first, (type) =>
        type.kind === 'instance' ? this.one({ kind: 'class', own: type.own }) : this.builtin('other'),
      )
    if (dotted) return this.builtin(resultOfBuiltin(dotted))
    const method = attributeName(callee)
    const mayBeOwn = hierarchy.defining(method, '__getattr__').length + storesOf(outline)(method).length > 0
    if (method && !mayBeOwn) return this.builtin(resultOfMethod(method))
    return this.each(callee, (type) => {
      if (type.kind === 'function') return this.ofResult(type.definition)
      return type.kind === 'class' && makesItsOwn(type.own, outline)
        ? this.one({ kind: 'instance', own: type.own })
        : null
    })
  }

  private ofResult(definition: Node): Types {
    if (ownNodesOf(definition, 'yield').length > 0) return this.builtin('generator')
    if (definition.isAsync) return this.builtin('other')
    if (definition.type === 'lambda') return this.of(definition.get('body'))
    const returned = ownNodesOf(definition, 'return_statement').flatMap(({ children }) => children)
    return union([this.builtin('None'), ...returned.map((value) => this.of(value))])
  }

  /** Whether a decorator gives back the class that it is given. */
  private keepsTheClass(decorator: Node): boolean {
    const callee = decorator.get('function')
    if (this.outline.dotted(callee ?? decorator)) return true
    const returnsItsArgument = (definition: Node) =>
      returnsOnly(
        definition,
        (value) =>
          this.outline.reads(parametersOf(definition)[0]).includes(value) && !this.outline.variableOf(value)?.isRebound,
      )
    const types = this.of(decorator)
    return (
      types?.every((type) => isNone(type) || (type.kind === 'function' && returnsItsArgument(type.definition))) ?? false
    )
  }
}

function union(all: Types[]): Types {
  return all.includes(null) ? null : [...new Set(all.flatMap((types) => types ?? []))]
}

/** The places that assign to an attribute of this name, on anything. */
export const storesOf = weakMemo((outline: Outline) => {
  const stores = groupBy(outline.of('attribute').filter(isTarget), attributeName)
  return (name: string): Node[] => stores.get(name) ?? []
})
