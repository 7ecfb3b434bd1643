// Scopes and bindings: which variable each name in a tree refers to, by Python's rules. `scopesOf(root)` is the way in.
// session-names.ts carries the module's scope from one snippet to the next.
import { weakMemo } from '../memo'
import { formatImport, type Import, readImports } from './imports'
import { type BindingKind, roleOf } from './names'
import { wordsOf } from './statements'
import type { Node } from './syntax'

/** One place that gives a variable a value, or takes it away. */
export interface Binding {
  kind: BindingKind
  /** The identifier. */
  node: Node
  /** The expression or the definition that it is given, unless it gets only a part of one. */
  value?: Node
  import?: Import
}

/** A name in one scope. A builtin, or a name from an earlier snippet, is a variable of the module with no bindings. */
export class Variable {
  /** All of these are in source order. */
  readonly bindings: Binding[] = []
  /** Where running code reads it. */
  readonly reads: Node[] = []
  /** Where an annotation names it: an identifier, or the content of a string. Monty evaluates neither. */
  readonly annotations: Node[] = []
  /** Its `global` and `nonlocal` statements. */
  readonly declarations: Node[] = []

  constructor(
    readonly name: string,
    readonly scope: Scope,
  ) {}

  /** Importing the same thing again changes nothing. */
  get isRebound(): boolean {
    const [first, ...others] = this.bindings.map((each) => each.import && formatImport(each.import))
    return others.some((each) => !each || each !== first)
  }

  /** Every place that names it, which is what a rename must change. */
  get uses(): Node[] {
    const all = [...this.bindings.map(({ node }) => node), ...this.reads, ...this.annotations, ...this.declarations]
    return [...new Set(all)].sort((a, b) => a.start - b.start)
  }
}

export class Scope {
  readonly variables = new Map<string, Variable>()
  /** The names that a `global` or `nonlocal` statement sends elsewhere. */
  readonly declared = new Map<string, 'global' | 'nonlocal'>()
  /** The class whose `__private` names it uses. */
  readonly className: string

  constructor(
    readonly kind: 'module' | 'function' | 'class' | 'comprehension' | 'type parameters',
    readonly node: Node,
    readonly parent: Scope | null,
  ) {
    this.className = kind === 'class' ? (node.get('name')?.text ?? '') : (parent?.className ?? '')
  }

  /** As CPython stores it: in `class Box`, `__size` is `_Box__size`. */
  mangled(name: string): string {
    const owner = name.startsWith('__') && !name.endsWith('__') ? this.className.replace(/^_+/, '') : ''
    return owner ? `_${owner}${name}` : name
  }
}

export const COMPREHENSIONS = [
  'list_comprehension',
  'set_comprehension',
  'dictionary_comprehension',
  'generator_expression',
]

export const scopesOf = weakMemo((root: Node) => new Scopes(root))

export class Scopes {
  readonly module: Scope
  readonly all: Scope[] = []
  /** The nodes at which the scope changes. */
  private readonly entrances = new Map<Node, Scope>()
  private readonly variables = new Map<Node, Variable>()
  private readonly names = new Set<string>()

  constructor(root: Node) {
    this.module = this.open('module', root, null, [root])
    const found: { node: Node; scope: Scope; role: NonNullable<ReturnType<typeof roleOf>>; isInType: boolean }[] = []
    const stack = [{ node: root, scope: this.module, isInType: false }]
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { node } = top
      const [scope, isInType] = [this.entrances.get(node) ?? top.scope, top.isInType || node.type === 'type']
      const isQuoted = isInType && node.type === 'string_content' && !isInLiteralType(node)
      const role = node.type === 'identifier' ? roleOf(node) : isQuoted ? 'read' : null
      if (role) found.push({ node, scope, role, isInType })
      this.openScopesOf(node, scope)
      for (const child of node.children.toReversed()) stack.push({ node: child, scope, isInType })
    }
    // A binding anywhere in a scope makes the name local to all of it, so reads can only be resolved afterwards.
    for (const { node, scope, role } of found) {
      const name = scope.mangled(node.text)
      if (role === 'declaration')
        scope.declared.set(name, node.parent?.type.startsWith('global') ? 'global' : 'nonlocal')
      const owner = ownerOf(node, scope)
      if (role !== 'read' && !owner.declared.has(name)) this.variableIn(owner, name)
    }
    for (const { node, scope, role, isInType } of found) {
      const variables = node.type === 'identifier' ? [node.text] : [...wordsOf(node.text)]
      for (const name of variables) this.note(node, name, role, ownerOf(node, scope), isInType)
    }
  }

  /** undefined unless the node is an identifier that names a variable. */
  variableOf(node: Node | undefined): Variable | undefined {
    return node && this.variables.get(node)
  }

  /** The scope in which the node is evaluated. That of a default or a decorator is the one around the definition. */
  scopeOf(node: Node): Scope {
    let outer: Node | null = node
    while (outer && !this.entrances.has(outer)) outer = outer.parent
    return (outer && this.entrances.get(outer)) ?? this.module
  }

  /** What a name would refer to if it were written at this node. undefined for a global that the tree never names. */
  lookUp(name: string, at: Node): Variable | undefined {
    const scope = this.scopeOf(at)
    return this.resolve(scope.mangled(name), scope)
  }

  /** Whether no scope has a variable of this name, so that it can be bound or read anywhere. */
  isFree(name: string): boolean {
    return !this.names.has(name)
  }

  private resolve(name: string, from: Scope): Variable | undefined {
    // The functions in a class cannot see its names.
    const nearest = from.kind === 'type parameters' ? from.parent : from
    for (let scope: Scope | null = from; scope; scope = scope.parent) {
      if (scope.kind === 'class' && scope !== nearest) continue
      if (scope.declared.get(name) === 'global') break
      if (scope.variables.has(name)) return scope.variables.get(name)
    }
    return this.module.variables.get(name)
  }

  private note(node: Node, text: string, role: BindingKind | 'read' | 'declaration', scope: Scope, isInType: boolean) {
    const name = scope.mangled(text)
    let variable = this.resolve(name, scope)
    // Until a class body has bound a name, as in `limit = limit`, it reads the global.
    const isGlobalYet = (own: Variable) => own.bindings.every((each) => !isBoundBefore(each, node))
    if (role === 'read' && !isInType && variable?.scope.kind === 'class' && isGlobalYet(variable)) variable = undefined
    variable ??= this.variableIn(this.module, name)
    if (node.type === 'identifier') this.variables.set(node, variable)
    if (role === 'declaration') variable.declarations.push(node)
    else if (role !== 'read') variable.bindings.push(bindingAt(node, role))
    if (role === 'read' || role === 'update') (isInType ? variable.annotations : variable.reads).push(node)
  }

  private variableIn(scope: Scope, name: string): Variable {
    const variable = scope.variables.get(name) ?? new Variable(name, scope)
    scope.variables.set(name, variable)
    this.names.add(name)
    return variable
  }

  private open(kind: Scope['kind'], node: Node, parent: Scope | null, entrances: (Node | undefined)[]): Scope {
    const scope = new Scope(kind, node, parent)
    this.all.push(scope)
    for (const entrance of entrances) if (entrance) this.entrances.set(entrance, scope)
    return scope
  }

  private openScopesOf(node: Node, around: Scope): void {
    if (COMPREHENSIONS.includes(node.type)) {
      this.open('comprehension', node, around, node.children)
      for (const items of node.children[1]?.all('right') ?? []) this.entrances.set(items, around)
    } else if (node.type === 'type_alias_statement') {
      this.open('type parameters', node, around, [node.get('left')?.find('type_parameter')[0], node.get('right')])
    } else if (node.type === 'function_definition' || node.type === 'lambda' || node.type === 'class_definition') {
      const parameters = node.get('parameters')?.children ?? []
      const heading = ['type_parameters', 'superclasses', 'return_type'].map((field) => node.get(field))
      const annotations = parameters.map((parameter) => parameter.get('type'))
      const outer = heading[0] ? this.open('type parameters', node, around, [...heading, ...annotations]) : around
      const names = parameters.map((parameter) => parameter.children[0] ?? parameter)
      this.open(node.type === 'class_definition' ? 'class' : 'function', node, outer, [node.get('body'), ...names])
    }
  }
}

/** A `:=` in a comprehension binds in the scope around it. */
function ownerOf({ parent, field }: Node, scope: Scope): Scope {
  let owner = scope
  while (owner.kind === 'comprehension' && owner.parent && field === 'name' && parent?.type === 'named_expression')
    owner = owner.parent
  return owner
}

function isInLiteralType(content: Node): boolean {
  return content.ancestor('generic_type', 'subscript')?.children[0]?.text.endsWith('Literal') ?? false
}

function bindingAt(node: Node, kind: BindingKind): Binding {
  const parent = node.parent ?? node
  if (kind === 'function' || kind === 'class') return { kind, node, value: parent }
  if (kind === 'import')
    return { kind, node, import: readImports(parent.parent ?? parent).find((each) => each.node === parent) }
  let value = kind === 'assignment' ? (parent.get('right') ?? parent.get('value') ?? pairedWith(node)) : undefined
  while (value?.type === 'assignment') value = value.get('right')
  return { kind, node, value }
}

/** The `2` for the `b` of `a, b = 1, 2`. */
function pairedWith(target: Node): Node | undefined {
  const { children = [], field, parent } = target.parent ?? {}
  const right = field === 'left' ? parent?.get('right') : undefined
  const values = right?.type === 'expression_list' ? right.children : []
  const isOneToOne =
    values.length === children.length && ![...values, ...children].some(({ type }) => type.includes('splat'))
  return isOneToOne ? values[children.indexOf(target)] : undefined
}

/** Whether the binding has been made by the time that code at the node runs, going by the order of the source. */
export function isBoundBefore({ kind, node }: Binding, at: Node): boolean {
  const maker = node.ancestor('assignment', 'augmented_assignment', 'named_expression', 'for_statement')
  if (kind === 'assignment' || kind === 'update') return (maker ?? node).end <= at.start
  if (kind === 'loop') return (maker?.get('right') ?? node).end <= at.start
  return (
    kind !== 'annotation' && (kind === 'function' || kind === 'class' ? (node.parent ?? node) : node).end <= at.start
  )
}
