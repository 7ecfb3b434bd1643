// One snippet's syntax, indexed for the questions that probes and rewrites ask.
import { type Range, rangeAt } from '@shared/positions'
import { readParameters, readTypeParameters } from './functions'
import { boundName, IMPORT_STATEMENTS, type Import, readImports } from './imports'
import { isNameInAnnotation, isNameRead } from './names'
import { namesBoundBy, SCOPES, targetNames, wordsOf } from './statements'
import { type Node, parse } from './syntax'

/** What a name means before the snippet runs: an import, something else, or nothing. */
export type Meaning = Omit<Import, 'node'> | 'bound' | null

const CONDITIONAL = [
  ...SCOPES,
  ...[
    'block',
    'elif_clause',
    'except_clause',
    'case_clause',
    'conditional_expression',
    'boolean_operator',
    'assert_statement',
  ],
  ...[
    'list_comprehension',
    'set_comprehension',
    'dictionary_comprehension',
    'generator_expression',
    'comparison_operator',
  ],
]

export class Outline {
  readonly root: Node
  readonly hasError: boolean
  readonly imports: Import[]
  private readonly byType = new Map<string, Node[]>()
  private readonly indexes = new Map<string, Map<string | undefined, Node[]>>()
  private readonly bound = new Set<string>()
  private readonly meanings = new Map<string, Meaning>()
  private callees: [call: Node, dotted: string][] | undefined
  /** The offset of the first `return` at the top level. */
  private firstReturn: number | undefined

  constructor(
    readonly source: string,
    readonly earlier: (name: string) => Meaning = () => null,
  ) {
    const tree = parse(source)
    this.root = tree.root
    this.hasError = tree.hasError
    for (const node of this.root.walk()) {
      const same = this.byType.get(node.type) ?? []
      same.push(node)
      this.byType.set(node.type, same)
      if (!IMPORT_STATEMENTS.includes(node.type)) for (const name of namesBoundInAnyScope(node)) this.bound.add(name)
    }
    this.imports = this.of(...IMPORT_STATEMENTS).flatMap(readImports)
  }

  of(...types: string[]): Node[] {
    return types.flatMap((type) => this.byType.get(type) ?? [])
  }

  /** The nodes of a type whose `field`, or else whose own text, is `text`. */
  named(type: string, text: string, field?: string): Node[] {
    const index = this.indexes.get(`${type} ${field}`) ?? new Map<string | undefined, Node[]>()
    if (index.size === 0) {
      for (const node of this.of(type)) {
        const key = (field ? node.get(field) : node)?.text
        if (!index.get(key)?.push(node)) index.set(key, [node])
      }
      this.indexes.set(`${type} ${field}`, index)
    }
    return index.get(text) ?? []
  }

  /** Whether the snippet itself binds it, other than by an import. */
  binds(name: string): boolean {
    return this.bound.has(name)
  }

  /** Scopes are not told apart: a name that is bound anywhere is taken to be the program's own. */
  meaningOf(name: string): Meaning {
    if (!this.meanings.has(name)) {
      const own = this.bound.has(name) ? 'bound' : this.imports.findLast((each) => boundName(each) === name)
      this.meanings.set(name, own ?? this.earlier(name))
    }
    return this.meanings.get(name) ?? null
  }

  /** The full name of what an expression stands for: `datetime.datetime.now`, or `sorted` for a builtin. */
  dotted(node: Node | undefined): string | null {
    const attributes: string[] = []
    let first = node
    for (; first?.type === 'attribute'; first = first.get('object'))
      attributes.unshift(first.get('attribute')?.text ?? '')
    const meaning = first?.type === 'identifier' ? this.meaningOf(first.text) : 'bound'
    if (!first || meaning === 'bound') return null
    const start = meaning?.member ? `${meaning.module}.${meaning.member}` : meaning?.alias ? meaning.module : first.text
    return [start, ...attributes].join('.')
  }

  callsTo(...names: string[]): Node[] {
    this.callees ??= this.of('call').map((call) => [call, this.dotted(call.get('function')) ?? ''])
    return this.callees.filter(([, callee]) => names.includes(callee)).map(([call]) => call)
  }

  reads(name: string): Node[] {
    return this.named('identifier', name).filter(isNameRead)
  }

  valuesAssignedTo(target: string): Node[] {
    return this.named('assignment', target, 'left').flatMap((node) => node.get('right') ?? [])
  }

  /** A name like `wanted` that nothing uses. */
  freshName(wanted: string): string {
    const words = wordsOf(this.source)
    let name = wanted
    for (let suffix = 2; words.has(name) || this.earlier(name); suffix++) name = `${wanted}${suffix}`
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

  /** The names and attributes that stand for one of these full names, also in annotations. */
  mentionsOf(...names: string[]): Node[] {
    const local = this.imports.filter(({ module, member }) => names.includes(`${module}.${member}`)).map(boundName)
    const last = names.map((name) => name.slice(name.lastIndexOf('.') + 1))
    return [...new Set([...local, ...last])]
      .flatMap((name) => [...this.named('identifier', name), ...this.named('attribute', name, 'attribute')])
      .filter((node) => node.type === 'attribute' || isNameRead(node) || isNameInAnnotation(node))
      .filter((node) => names.includes(this.dotted(node) ?? ''))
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

function namesBoundInAnyScope(node: Node): string[] {
  if (node.type === 'parameters' || node.type === 'lambda_parameters')
    return readParameters(node).map(({ name }) => name)
  if (node.type === 'type_parameter' && node.field === 'type_parameters') return readTypeParameters(node)
  if (node.type === 'except_clause') return targetNames(node.get('alias'))
  return node.type === 'for_in_clause' ? targetNames(node.get('left')) : namesBoundBy(node)
}
