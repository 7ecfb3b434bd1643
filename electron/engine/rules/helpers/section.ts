// The helpers that a snippet already has. They stand between two comments, and are known by their names.
import { weakMemo } from '../../memo'
import type { Outline } from '../../python/outline'
import type { Variable } from '../../python/scopes'
import { type Node, parse, type Span } from '../../python/syntax'
import { type Helper, helperNamed, nameBoundBy } from './library'

export const FIRST_LINE = '# Helpers that stand in for what Monty lacks.'
export const LAST_LINE = '# End of the helpers.'
/** `builtin_len = len`, at the top, keeps a builtin within reach of helpers where the program rebinds it. */
export const BUILTIN_PREFIX = 'builtin_'

export interface Definition {
  helper: Helper
  /** The helper's own, with a number after it if that was taken. */
  name: string
  statement: Node
}

/** From its first comment to the end of its last. */
export interface Section extends Span {
  definitions: Definition[]
}

/** A source has several only if it is several snippets. */
export function sectionsOf({ root }: Pick<Outline, 'root'>): Section[] {
  return sectionsIn(root)
}

const sectionsIn = weakMemo(({ source, children }: Node): Section[] => {
  const comments = source.includes(FIRST_LINE) ? parse(source).comments : []
  const saying = (text: string) => comments.filter(({ start, end }) => source.slice(start, end) === text)
  const lastLines = saying(LAST_LINE)
  return saying(FIRST_LINE).flatMap(({ start }) => {
    const end = lastLines.find((each) => each.start > start)?.end
    if (end === undefined) return []
    const definitions = children.flatMap((statement) => {
      const name = start < statement.start && statement.start < end && nameBoundBy(statement)?.text
      const helper = name && (helperNamed(name) ?? helperNamed(withoutNumber(name)))
      return helper ? { helper, name, statement } : []
    })
    return { start, end, definitions }
  })
})

function withoutNumber(name: string): string {
  return name.slice(0, [...name].findLastIndex((character) => !'0123456789'.includes(character)) + 1)
}

/** The builtin that the statement gives another name, if that is what it does. */
export function aliasedBuiltin(statement: Node | undefined): string | undefined {
  const value = statement?.children[0]?.get('right')
  const name = statement && nameBoundBy(statement)?.text
  return value?.type === 'identifier' && name && withoutNumber(name) === BUILTIN_PREFIX + value.text
    ? value.text
    : undefined
}

function definitionAt(span: Span, outline: Pick<Outline, 'root'>): Definition | undefined {
  const section = sectionsOf(outline).find(({ start, end }) => start <= span.start && span.start < end)
  return section?.definitions.find(({ statement }) => statement.contains(span))
}

/** Whether it is in a helper that rules must leave as it is. */
export function isInHelper(span: Span & { parent?: Node | null }, outline: Outline): boolean {
  const isAlias = span.parent?.type === 'assignment' && aliasedBuiltin(span.parent.parent ?? undefined) !== undefined
  return isAlias || definitionAt(span, outline)?.helper.isStandIn === false
}

export function isInStandIn(span: Span, outline: Outline): boolean {
  return definitionAt(span, outline)?.helper.isStandIn === true
}

/** Whether the user wrote it. */
export function isUsers(span: Span, outline: Outline): boolean {
  return definitionAt(span, outline) === undefined
}

/** Those of the nodes that a rule may rewrite. */
export function outsideHelpers(nodes: Node[], outline: Outline): Node[] {
  return nodes.filter((node) => !isInHelper(node, outline))
}

/** Which helper an identifier refers to, here or in an earlier snippet. */
export function helperOf(name: Node | undefined, outline: Outline): string | undefined {
  const variable = outline.variableOf(name)
  if (variable?.scope.kind !== 'module') return undefined
  if (variable.bindings.length > 0) return definitionOf(variable)?.helper.name
  return earlierDefinitionOf(variable.name, outline)?.helper.name
}

/** Whether the node is a call of one of these helpers. */
export function callsHelper(node: Node | null | undefined, outline: Outline, ...names: string[]): boolean {
  return names.includes(helperOf(node?.get('function'), outline) ?? '')
}

/** The helper that the earlier snippets have left under this name. */
export function earlierDefinitionOf(name: string, { earlier }: Outline): Definition | undefined {
  const named = earlier.meaningOf(name) === 'bound' ? earlier.variablesNamed(name) : []
  const last = named.findLast(({ variable }) => variable.bindings.length > 0)
  return last && definitionOf(last.variable)
}

function definitionOf({ bindings, scope }: Variable): Definition | undefined {
  const last = bindings.findLast(({ kind }) => kind !== 'import')
  return last && definitionAt(last.node, { root: scope.node })
}
