// One snippet's syntax, indexed for the questions that probes and rewrites ask.
import { type Range, rangeAt } from '@shared/positions'
import { groupBy } from '../group-by'
import { IMPORT_STATEMENTS, type Import, readImports } from './imports'
import { roleOf } from './names'
import { bindingsReaching } from './reaching'
import { COMPREHENSIONS, type Scopes, scopesOf, type Variable } from './scopes'
import { type Meaning, meaningOfBindings, SessionNames } from './session-names'
import { SCOPES } from './statements'
import { type Node, parse } from './syntax'

const CONDITIONAL = [
  ...SCOPES,
  ...COMPREHENSIONS,
  ...['block', 'elif_clause', 'except_clause', 'case_clause', 'assert_statement'],
  ...['conditional_expression', 'boolean_operator', 'comparison_operator'],
]

export class Outline {
  readonly root: Node
  readonly hasError: boolean
  readonly imports: Import[]
  readonly scopes: Scopes
  private readonly byType: Map<string, Node[]>
  private readonly indexes = new Map<string, Map<string | undefined, Node[]>>()
  private mentions: Map<string | null, Node[]> | undefined
  /** The offset of the first `return` at the top level. */
  private firstReturn: number | undefined

  constructor(
    readonly source: string,
    readonly earlier = SessionNames.NONE,
  ) {
    const tree = parse(source)
    this.root = tree.root
    this.hasError = tree.hasError
    this.scopes = scopesOf(tree.root)
    this.byType = groupBy(tree.root.walk(), ({ type }) => type)
    this.imports = this.of(...IMPORT_STATEMENTS).flatMap(readImports)
  }

  of(...types: string[]): Node[] {
    return types.flatMap((type) => this.byType.get(type) ?? [])
  }

  /** The nodes of a type whose `field`, or else whose own text, is `text`. */
  named(type: string, text: string, field?: string): Node[] {
    const index =
      this.indexes.get(`${type} ${field}`) ?? groupBy(this.of(type), (node) => (field ? node.get(field) : node)?.text)
    this.indexes.set(`${type} ${field}`, index)
    return index.get(text) ?? []
  }

  /** What a name is bound to, in this snippet or before it: a read of it, or else the global of that name. */
  meaningOf(name: Node | string): Meaning {
    const variable = this.variableOf(name)
    const { bindings, mayBeUnbound } =
      typeof name === 'string'
        ? { bindings: variable?.bindings ?? [], mayBeUnbound: true }
        : bindingsReaching(name, this.scopes)
    if (variable && variable.scope.kind !== 'module') return meaningOfBindings(bindings) ?? 'bound'
    return (
      meaningOfBindings(bindings) ??
      (mayBeUnbound ? this.earlier.meaningOf(typeof name === 'string' ? name : name.text) : null)
    )
  }

  /** The variable that an identifier names, or else the global of that name. */
  variableOf(name: Node | string | undefined): Variable | undefined {
    return typeof name === 'string' ? this.scopes.module.variables.get(name) : this.scopes.variableOf(name)
  }

  /** Where running code reads the variable. */
  reads(name: Node | string | undefined): Node[] {
    return this.variableOf(name)?.reads ?? []
  }

  /** The expressions and definitions that a read may get its value from, as far as they can be told. */
  valuesOf(read: Node): Node[] {
    return bindingsReaching(read, this.scopes).bindings.flatMap(({ value }) => value ?? [])
  }

  /** The full name of what an expression stands for: `datetime.datetime.now`, or `sorted` for a builtin. */
  dotted(node: Node | undefined): string | null {
    const attributes: string[] = []
    let first = node
    for (; first?.type === 'attribute'; first = first.get('object'))
      attributes.unshift(first.get('attribute')?.text ?? '')
    const meaning = first && this.variableOf(first) ? this.meaningOf(first) : 'bound'
    if (!first || meaning === 'bound') return null
    const start = meaning?.member ? `${meaning.module}.${meaning.member}` : meaning?.alias ? meaning.module : first.text
    return [start, ...attributes].join('.')
  }

  /** The names and attributes that stand for one of these full names, also in annotations. */
  mentionsOf(...names: string[]): Node[] {
    this.mentions ??= groupBy(this.of('identifier', 'attribute'), (node) =>
      node.type === 'attribute' || roleOf(node) === 'read' ? this.dotted(node) : null,
    )
    return names.flatMap((name) => this.mentions?.get(name) ?? [])
  }

  callsTo(...names: string[]): Node[] {
    const calls = this.mentionsOf(...names).flatMap(({ field, parent }) => (field === 'function' && parent) || [])
    return calls.sort((a, b) => a.start - b.start)
  }

  /** A name like `wanted` that no scope and no earlier snippet has a use for. */
  freeName(wanted: string): string {
    let name = wanted
    for (let suffix = 2; !this.scopes.isFree(name) || this.earlier.meaningOf(name); suffix++)
      name = `${wanted}${suffix}`
    return name
  }

  rangeOf({ start, end }: { start: number; end: number }): Range {
    return rangeAt(this.source, start, end)
  }

  /** Calls of a method with one of these names, on anything. */
  methodCalls(...names: string[]): Node[] {
    const attributes = names.flatMap((name) => this.named('attribute', name, 'attribute'))
    return attributes.flatMap(({ field, parent }) => (field === 'function' && parent) || [])
  }

  /** The innermost node that covers these offsets. */
  nodeAt(start: number, end: number): Node {
    const covers = (node: Node) => node.start <= start && end <= node.end
    return [...this.root.walk(covers)].findLast(covers) ?? this.root
  }

  /** Whether every run that gets as far as the node's statement evaluates it, and does not survive its failure. */
  isUnconditional(node: Node): boolean {
    this.firstReturn ??= this.of('return_statement').find((other) => !other.ancestor(...SCOPES))?.start ?? Infinity
    const mayReturnFirst = this.firstReturn < node.start
    const isBase = node.parent?.field === 'superclasses' && !node.ancestor('block')
    return !mayReturnFirst && (isBase || !node.ancestor(...CONDITIONAL))
  }
}

/**
 * Whether the code takes care that the node may not work here: it never runs, or its failure is caught.
 * @param catches the exceptions whose handlers count. A bare `except` is taken for `BaseException`.
 */
export function isGuarded(node: Node, catches: RegExp | null): boolean {
  for (let inner = node; inner.parent; inner = inner.parent) {
    const { parent, field } = inner
    const condition = field === 'consequence' ? (parent.get('condition')?.text ?? '') : ''
    if (/^(\w+\.)?TYPE_CHECKING$|^False$|^(hasattr\(|sys\.(version_info|platform|implementation))/.test(condition))
      return true
    const handlers =
      parent.type === 'try_statement' && field === 'body'
        ? parent.children.filter(({ type }) => type === 'except_clause')
        : []
    if (
      handlers.some(({ children: [caught] }) =>
        catches?.test(caught?.type === 'block' ? 'BaseException' : (caught?.text ?? '')),
      )
    )
      return true
  }
  return false
}

/** Whether only the type checker reads it. */
export function isForTheChecker(node: Node): boolean {
  return node.ancestor('type') !== undefined || isGuarded(node, null)
}

/** The statement that holds the node. */
export function statementOf(node: Node): Node {
  let statement = node
  while (statement.parent && !['block', 'module'].includes(statement.parent.type)) statement = statement.parent
  return statement
}

export function argumentsOf(call: Node): { positional: Node[]; keywords: Map<string, Node> } {
  const list = call.get('arguments')
  const all = list?.type === 'generator_expression' ? [list] : (list?.children ?? [])
  const keywords = all.filter(({ type }) => type === 'keyword_argument')
  return {
    positional: all.filter((node) => !keywords.includes(node)),
    keywords: new Map(keywords.map((node) => [node.get('name')?.text ?? '', node.get('value') ?? node])),
  }
}

/** The call of which the node is an argument. */
export function callTaking(node: Node): Node | undefined {
  const list = node.field === 'arguments' ? node : node.parent
  return list?.field === 'arguments' ? (list.parent ?? undefined) : undefined
}
