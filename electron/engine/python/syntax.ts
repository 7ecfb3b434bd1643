// Python source as a tree of plain objects. The grammar is tree-sitter's, which recovers from errors and accepts more
// than Python does: whether code is valid is for ty and Monty to say, never for this module.
import { createRequire } from 'node:module'
import { Language, Parser, type TreeCursor } from 'web-tree-sitter'
import { recentMemo } from '../memo'

/** UTF-16 offsets. */
export interface Span {
  start: number
  end: number
}

export class Node {
  readonly children: Node[] = []
  isAsync = false
  /** Of a binary, unary, boolean or augmented operation. */
  operator = ''
  /** The signs and keywords between its children, for the few types whose meaning rests on them. */
  tokens: (Span & { type: string })[] | undefined

  constructor(
    readonly source: string,
    readonly type: string,
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
    readonly parent: Node | null,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end)
  }

  /** The white space that starts this node's first line. */
  get margin(): string {
    const lineStart = this.start === 0 ? 0 : this.source.lastIndexOf('\n', this.start - 1) + 1
    return /^[ \t]*/.exec(this.source.slice(lineStart, this.start))?.[0] ?? ''
  }

  contains({ start, end }: Span): boolean {
    return this.start <= start && end <= this.end
  }

  get(field: string): Node | undefined {
    return this.children.find((child) => child.field === field)
  }

  all(field: string): Node[] {
    return this.children.filter((child) => child.field === field)
  }

  /** This node and those below it, in source order, not looking inside nodes that `enter` declines. */
  *walk(enter: (node: Node) => boolean = () => true): Generator<Node> {
    const stack: Node[] = [this]
    for (let node = stack.pop(); node; node = stack.pop()) {
      yield node
      if (node === this || enter(node)) for (const child of node.children.toReversed()) stack.push(child)
    }
  }

  find(...types: string[]): Node[] {
    return [...this.walk()].filter((node) => types.includes(node.type))
  }

  ancestor(...types: string[]): Node | undefined {
    let node = this.parent
    while (node && !types.includes(node.type)) node = node.parent
    return node ?? undefined
  }
}

export interface Tree {
  root: Node
  hasError: boolean
  comments: Span[]
}

/** The grammar takes `match [a, b]:` for an annotated subscript, unless an operator stands in place of the space. */
const MATCH_ON_A_LIST = /^([ \t]*match) (?= *\[.*:[ \t]*(#.*)?$)/gm

/** It also takes `type(self).count = 0` and `type[0] = 1` for a `type` statement, unless the name is another. */
const TYPE_CALL = /\btype(?= *[([])/g

const WITH_TOKENS = new Set(['comparison_operator', 'slice', 'interpolation', 'yield', 'except_clause'])
const UNDER_A_STAR = ['attribute', 'subscript', 'call', 'binary_operator']

let parser: Parser | undefined
let loading: Promise<void> | undefined

/** Must have finished before anything is parsed. */
export function loadParser(): Promise<void> {
  loading ??= (async () => {
    await Parser.init()
    const grammar = createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm')
    parser = new Parser().setLanguage(await Language.load(grammar))
  })()
  return loading
}

export const parse = recentMemo(16, (source) => parseInParts(source) ?? parseAfresh(source))

/** A definition at the top level, after a blank line. If that is inside a string, the part before it has an error. */
const START_OF_A_PART = /(?<=\n\n)(?=(?:def|class|async) |@)/
const MIN_LENGTH_FOR_PARTS = 4_000
const parsePart = recentMemo(1_500, parseAfresh)

/** An edit leaves most of a long source as it was, and copying a part's tree is far quicker than parsing it again. */
function parseInParts(source: string): Tree | null {
  const parts = source.length < MIN_LENGTH_FOR_PARTS ? [] : source.split(START_OF_A_PART)
  if (parts.length < 2) return null
  const whole: Tree = { root: new Node(source, 'module', null, 0, source.length, null), hasError: false, comments: [] }
  let offset = 0
  for (const part of parts) {
    // A slice would keep the whole source in memory.
    const { root, hasError, comments } = parsePart(structuredClone(part))
    if (hasError) return null
    copyChildren(root, whole.root, offset)
    for (const comment of comments) whole.comments.push(shifted(comment, offset))
    offset += part.length
  }
  return whole
}

function copyChildren(from: Node, to: Node, offset: number): void {
  const waiting = [{ from, to }]
  for (let pair = waiting.pop(); pair; pair = waiting.pop())
    for (const child of pair.from.children) {
      const copy = new Node(to.source, child.type, child.field, child.start + offset, child.end + offset, pair.to)
      copy.isAsync = child.isAsync
      copy.operator = child.operator
      copy.tokens = child.tokens?.map((token) => shifted(token, offset))
      pair.to.children.push(copy)
      if (child.children.length > 0) waiting.push({ from: child, to: copy })
    }
}

function shifted<Place extends Span>(place: Place, offset: number): Place {
  return { ...place, start: place.start + offset, end: place.end + offset }
}

/** The expression that `text` is, without its parentheses. */
export function parseExpression(text: string): Node | undefined {
  const { root, hasError } = parseAfresh(`(${text}\n)`)
  const expression = root.children.length === 1 && !hasError ? root.children[0]?.children[0] : undefined
  return expression && unparenthesized(expression)
}

export function unparenthesized(node: Node): Node {
  let inner = node
  while (inner.type === 'parenthesized_expression' && inner.children[0]) inner = inner.children[0]
  return inner
}

/** The node with the parentheses around it. */
export function withParentheses(node: Node): Node {
  let outer = node
  while (outer.parent?.type === 'parenthesized_expression') outer = outer.parent
  return outer
}

const kinds: { type: string; isNamed: boolean }[] = []

/** Each question to the cursor is a call into WebAssembly, so what the node's kind settles is asked once. */
function kindAt(cursor: TreeCursor): { type: string; isNamed: boolean } {
  const id = cursor.nodeTypeId
  kinds[id] ??= { type: cursor.nodeType, isNamed: cursor.nodeIsNamed }
  return kinds[id]
}

function parseAfresh(source: string): Tree {
  const tree = parser?.parse(source.replace(MATCH_ON_A_LIST, '$1~').replace(TYPE_CALL, 'typ_'))
  if (!tree) throw new Error('The Python parser is used before loadParser() has finished')
  const cursor = tree.walk()
  const root = new Node(source, 'module', null, 0, source.length, null)
  const splats: Node[] = []
  const walruses: Node[] = []
  const comments: Span[] = []
  let parent: Node | null = cursor.gotoFirstChild() ? root : null
  while (parent) {
    const { type, isNamed } = kindAt(cursor)
    if (isNamed && type !== 'comment' && type !== 'line_continuation') {
      const node: Node = new Node(source, type, cursor.currentFieldName, cursor.startIndex, cursor.endIndex, parent)
      parent.children.push(node)
      if (type === 'list_splat') splats.push(node)
      if (type === 'named_expression') walruses.push(node)
      if (cursor.gotoFirstChild()) {
        parent = node
        continue
      }
    } else if (type === 'comment') comments.push({ start: cursor.startIndex, end: cursor.endIndex })
    else if (type === 'async') parent.isAsync = true
    else if (WITH_TOKENS.has(parent.type) && !isNamed)
      parent.tokens = [...(parent.tokens ?? []), { type, start: cursor.startIndex, end: cursor.endIndex }]
    else if (parent.type.endsWith('operator') || parent.type === 'augmented_assignment') parent.operator ||= type
    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent()
      parent = parent.parent
    }
  }
  const { hasError } = tree.rootNode
  cursor.delete()
  tree.delete()
  splats.forEach(liftSplat)
  walruses.forEach(liftWalrus)
  return { root, hasError, comments }
}

/** The grammar reads `[*a.pop()]` as `[(*a).pop()]`. This moves the star out, over the whole expression. */
function liftSplat(splat: Node): void {
  const [operand] = splat.children
  const chain: Node[] = []
  for (let node = splat.parent; node?.start === splat.start && UNDER_A_STAR.includes(node.type); node = node.parent)
    chain.push(node)
  const whole = chain.at(-1)
  if (!operand || !whole) return
  takePlaceOf(splat, operand)
  takePlaceOf(whole, splat)
  for (const node of chain) Object.assign(node, { start: operand.start })
  Object.assign(whole, { parent: splat, field: null })
  Object.assign(splat, { end: whole.end, children: [whole] })
}

/** The grammar reads `x := a if b else c` as `(x := a) if b else c`. */
function liftWalrus(walrus: Node): void {
  const [whole, value] = [walrus.parent, walrus.get('value')]
  if (!value || whole?.type !== 'conditional_expression' || whole.start !== walrus.start) return
  takePlaceOf(walrus, value)
  takePlaceOf(whole, walrus)
  Object.assign(whole, { parent: walrus, field: 'value', start: value.start })
  Object.assign(walrus, { end: whole.end, children: [walrus.children[0], whole] })
}

function takePlaceOf(old: Node, node: Node): void {
  const { parent, field } = old
  parent?.children.splice(parent.children.indexOf(old), 1, node)
  Object.assign(node, { parent, field })
}
