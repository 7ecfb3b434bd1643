// One snippet's syntax and names, indexed for the questions that probes and rules ask.
import { type Range, rangeAt } from '@shared/positions'
import { groupBy } from '../group-by'
import { IMPORT_STATEMENTS, type Import, readImports } from './imports'
import { COMMON_BUILTINS, roleOf } from './names'
import { bindingsReaching } from './reaching'
import { COMPREHENSIONS, type Scopes, scopesOf, type Variable } from './scopes'
import { type Meaning, meaningOfBindings, SessionNames } from './session-names'
import { SCOPES } from './statements'
import { type Node, parse, type Span, unparenthesized } from './syntax'

const CONDITIONAL = [
  ...SCOPES,
  ...COMPREHENSIONS,
  ...['block', 'elif_clause', 'except_clause', 'case_clause', 'assert_statement'],
  ...['conditional_expression', 'boolean_operator', 'comparison_operator'],
]

const TESTS_THE_INTERPRETER = ['hasattr', 'sys.version_info', 'sys.platform', 'sys.implementation']

export class Outline {
  readonly root: Node
  readonly hasError: boolean
  readonly imports: Import[]
  readonly scopes: Scopes
  readonly comments: Span[]
  private readonly byType: Map<string, Node[]>
  private readonly indexes = new Map<string, Map<string | undefined, Node[]>>()
  private knownMentions: Map<string | null, Node[]> | undefined
  /** The offset of the first `return` at the top level. */
  private firstReturn: number | undefined

  constructor(
    readonly source: string,
    readonly earlier = SessionNames.NONE,
  ) {
    const tree = parse(source)
    this.root = tree.root
    this.hasError = tree.hasError
    this.comments = tree.comments
    this.scopes = scopesOf(tree.root)
    this.byType = groupBy(tree.root.walk(), ({ type }) => type)
    this.imports = this.of(...IMPORT_STATEMENTS).flatMap(readImports)
  }

  get nodeTypes(): Iterable<string> {
    return this.byType.keys()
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
    const isLocal = variable !== undefined && variable.scope.kind !== 'module'
    if (isLocal && !variable.bindings.some((each) => each.import)) return 'bound'
    const { bindings, mayBeUnbound } =
      typeof name === 'string'
        ? { bindings: variable?.bindings ?? [], mayBeUnbound: true }
        : bindingsReaching(name, this.scopes)
    if (isLocal) return meaningOfBindings(bindings) ?? 'bound'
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

  /** The expressions and definitions that a read may get its value from, through any other names for them. */
  valuesOf(read: Node, seen = new Set<Node>()): Node[] {
    if (seen.has(read)) return []
    seen.add(read)
    return bindingsReaching(read, this.scopes).bindings.flatMap(({ value }) => {
      const earlier = value?.type === 'identifier' ? this.valuesOf(value, seen) : []
      return earlier.length > 0 ? earlier : (value ?? [])
    })
  }

  /** The full name of what an expression stands for: `datetime.datetime.now`, or `sorted` for a builtin. */
  dotted(node: Node | undefined): string | null {
    const attributes: string[] = []
    let first = node
    for (; first?.type === 'attribute'; first = first.get('object'))
      attributes.unshift(first.get('attribute')?.text ?? '')
    const meaning = first && this.variableOf(first) ? this.meaningOf(first) : 'bound'
    const builtin = first && meaning === 'bound' && this.builtinUnder(first)
    if (builtin) return [builtin, ...attributes].join('.')
    if (!first || meaning === 'bound') return null
    const start = meaning?.member ? `${meaning.module}.${meaning.member}` : meaning?.alias ? meaning.module : first.text
    return [start, ...attributes].join('.')
  }

  /** `len`, after `size = len`. */
  private builtinUnder(name: Node): string | undefined {
    const [only, another] = this.variableOf(name)?.bindings ?? []
    const value = another || only?.node === name || only?.kind !== 'assignment' ? undefined : only.value
    const isBuiltin = value?.type === 'identifier' && COMMON_BUILTINS.has(value.text) && !this.meaningOf(value)
    return isBuiltin ? value.text : undefined
  }

  /** The names and attributes that stand for one of these full names, also in annotations. */
  mentionsOf(...names: string[]): Node[] {
    return names.flatMap((name) => this.mentions.get(name) ?? [])
  }

  /** Those for which `mentionsOf` finds something. */
  get mentionedNames(): Iterable<string | null> {
    return this.mentions.keys()
  }

  private get mentions(): Map<string | null, Node[]> {
    this.knownMentions ??= groupBy(this.of('identifier', 'attribute'), (node) =>
      node.type === 'attribute' || roleOf(node) === 'read' ? this.dotted(node) : null,
    )
    return this.knownMentions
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

  rangeOf({ start, end }: Span): Range {
    return rangeAt(this.source, start, end)
  }

  /** `.name`, on anything. */
  attributes(...names: string[]): Node[] {
    return names.flatMap((name) => this.named('attribute', name, 'attribute'))
  }

  /** Calls of a method with one of these names, on anything. */
  methodCalls(...names: string[]): Node[] {
    return this.attributes(...names).flatMap(({ field, parent }) => (field === 'function' && parent) || [])
  }

  /** The innermost node that covers these offsets. */
  nodeAt(start: number, end: number): Node {
    let node = this.root
    for (
      let inner: Node | undefined = node;
      inner;
      inner = node.children.findLast((each) => each.contains({ start, end }))
    )
      node = inner
    return node
  }

  /** Whether every run that gets as far as the node's statement evaluates it, and does not survive its failure. */
  isUnconditional(node: Node): boolean {
    this.firstReturn ??= this.of('return_statement').find((other) => !other.ancestor(...SCOPES))?.start ?? Infinity
    const mayReturnFirst = this.firstReturn < node.start
    const isBase = node.parent?.field === 'superclasses' && !node.ancestor('block')
    return !mayReturnFirst && (isBase || !node.ancestor(...CONDITIONAL))
  }
}

/** The `except` clauses that an exception raised at the node would meet, short of its callers'. */
export function handlersAround(node: Node): Node[] {
  const handlers: Node[] = []
  for (let inner = node; inner.parent; inner = inner.parent)
    if (inner.field === 'body' && inner.parent.type === 'try_statement')
      handlers.push(...inner.parent.children.filter(({ type }) => type === 'except_clause'))
  return handlers
}

/** The classes that an `except` clause names, and the name that it binds. A bare one has no classes. */
export function readHandler(clause: Node): { classes: Node[]; alias: Node | undefined; body: Node } {
  const values = clause.all('value')
  const alias = values[0]?.get('alias')?.children[0]
  const named = (alias ? values[0]?.children.slice(0, 1) : values)?.map(unparenthesized) ?? []
  const classes = named.flatMap((each) => (each.type === 'tuple' ? each.children : each))
  return { classes, alias, body: clause.children.at(-1) ?? clause }
}

/** Whether the node is in a branch that tests for something before it uses it, or that never runs. */
export function isGuarded(node: Node, outline: Outline): boolean {
  return conditionsOf(node).some((condition) => {
    let first = condition
    while (!['identifier', 'attribute'].includes(first.type) && first.children[0]) first = first.children[0]
    return isNeverTrue(condition) || TESTS_THE_INTERPRETER.some((name) => outline.dotted(first)?.startsWith(name))
  })
}

/** Whether only the type checker reads it. */
export function isForTheChecker(node: Node): boolean {
  return node.ancestor('type') !== undefined || conditionsOf(node).some(isNeverTrue)
}

function conditionsOf(node: Node): Node[] {
  const conditions: Node[] = []
  for (let inner = node; inner.parent; inner = inner.parent)
    if (inner.field === 'consequence') conditions.push(...inner.parent.all('condition'))
  return conditions
}

function isNeverTrue(condition: Node): boolean {
  return condition.type === 'false' || (condition.get('attribute') ?? condition).text.startsWith('TYPE_CHECKING')
}

/** The name after the dot. */
export function attributeName(node: Node | null | undefined): string {
  return node?.get('attribute')?.text ?? ''
}

/** The call of which the node is the function. */
export function callOf(callee: Node): Node | undefined {
  return (callee.field === 'function' && callee.parent) || undefined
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
