// Python source as a tree of plain objects. The grammar is tree-sitter's, which recovers from errors and accepts more
// than Python does: whether code is valid is for ty and Monty to say, never for this module.
import { createRequire } from 'node:module'
import { Language, Parser, type TreeCursor } from 'web-tree-sitter'
import { recentMemo } from '../memo'

export class Node {
  readonly children: Node[] = []
  isAsync = false
  /** Of a binary, unary, boolean or augmented operation. */
  operator = ''
  /** Kept for the root alone, which each rule searches again. */
  private allNodes: Node[] | undefined

  constructor(
    readonly source: string,
    readonly type: string,
    readonly field: string | null,
    /** UTF-16 offsets. */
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

  contains({ start, end }: { start: number; end: number }): boolean {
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
    const nodes = this.allNodes ?? [...this.walk()]
    if (!this.parent) this.allNodes = nodes
    return nodes.filter((node) => types.includes(node.type))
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
}

/** The grammar takes `match [a, b]:` for an annotated subscript, unless an operator stands in place of the space. */
const MATCH_ON_A_LIST = /^([ \t]*match) (?= *\[.*:[ \t]*(#.*)?$)/gm

/** It also takes `type(self).count = 0` for a `type` statement, unless the name is another. */
const TYPE_CALL = /\btype(?= *\()/g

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

export const parse = recentMemo(16, parseAfresh)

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
    } else if (type === 'async') parent.isAsync = true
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
  return { root, hasError }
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
