// An explanation, and perhaps a rewrite, for one thing that people write and Monty treats differently.
import type { Finding } from '@shared/findings'
import type { Catalog } from '../../host/declarations/catalog'
import { type Edit, insert, replace } from '../../python/edits'
import { type Import, readImports } from '../../python/imports'
import { callTaking, type Outline, topStatementOf } from '../../python/outline'
import type { Node } from '../../python/syntax'

export interface Subject {
  outline: Outline
  catalog: Catalog
  /** ty's and the parser's. */
  findings: Finding[]
}

export interface Rewrite {
  title: string
  edits: Edit[]
}

export interface Hit {
  node: Pick<Node, 'start' | 'end'>
  /** Only where the meaning is kept. */
  rewrite?: Rewrite | null
}

export interface Rule {
  /** The finding's code, and its row in the reference. */
  id: string
  /** Its row, if it has none of its own. */
  topic?: string
  /** `fails`: it raises if it is reached. `differs`: it runs, with a surprise. `explains`: it only adds to ty's finding. */
  kind: 'fails' | 'differs' | 'explains'
  /** A program that raises on a worker to which the rule applies, so that advice goes when Monty catches up. */
  probe?: string
  message: string
  help: string
  find(subject: Subject): Hit[]
}

const EXHAUSTING = ['list', 'tuple', 'set', 'frozenset', 'dict', 'sorted', 'sum', 'min', 'max']
const ATOMS = [
  'identifier',
  'attribute',
  'subscript',
  'call',
  'string',
  'list',
  'dictionary',
  'parenthesized_expression',
]

/** The expression's text, fit to be followed by `.`, `(` or `[`. */
export function atom(node: Node): string {
  return ATOMS.includes(node.type) ? node.text : `(${node.text})`
}

/** The expression's text, fit to be one argument or to follow `in`. */
export function operand(node: Node): string {
  const isLoose = ['expression_list', 'conditional_expression', 'lambda', 'named_expression'].includes(node.type)
  return isLoose ? `(${node.text})` : node.text
}

/** Whether the node is handed to a call that takes every item, at once and in order. */
export function isExhausted(node: Node, outline: Outline): boolean {
  const taker = callTaking(node)?.get('function')
  return EXHAUSTING.includes(outline.dotted(taker) ?? '') || taker?.get('attribute')?.text === 'join'
}

/** Puts lines above the top-level statement that holds the node. */
export function insertAbove(node: Node, lines: string): Edit {
  const { start, source } = topStatementOf(node)
  return insert(start === 0 ? 0 : source.lastIndexOf('\n', start - 1) + 1, `${lines}\n`)
}

export function removeStatement(statement: Node): Edit {
  const { source, start, end, margin, parent } = statement
  const rest = /^[ \t]*(\n+|$)/.exec(source.slice(end))?.[0]
  const hasOwnLine = rest !== undefined && (start === margin.length || source[start - margin.length - 1] === '\n')
  const isNeeded = parent?.type === 'block' && parent.children.length === 1
  return hasOwnLine && !isNeeded
    ? { start: start - margin.length, end: end + rest.length, text: '' }
    : replace(statement, 'pass')
}

/** Takes names out of the import statements that hold them. */
export function removeImports(removed: Import[]): Edit[] {
  const statements = new Set(removed.flatMap(({ node }) => node.parent ?? []))
  return [...statements].map((statement) => {
    const kept = readImports(statement).filter(({ node }) => !removed.some((each) => each.node === node))
    const from = kept[0]?.member ? `from ${kept[0].module} ` : ''
    return kept.length === 0
      ? removeStatement(statement)
      : replace(statement, `${from}import ${kept.map(({ node }) => node.text).join(', ')}`)
  })
}

/** What the snippet calls to make the value of `target`, by full name; '' for something of its own. */
export function makersOf(target: Node, outline: Outline): string[] {
  return [target, ...outline.valuesAssignedTo(target.text)].flatMap((node) =>
    node.type === 'call' ? (outline.dotted(node.get('function')) ?? '') : [],
  )
}

export function importsOf({ imports }: Outline, module: string, ...members: string[]): Import[] {
  return imports.filter((each) => each.module === module && members.includes(each.member ?? ''))
}
