// What a snippet does at module level, as far as its text tells.
import { countNewlines } from '@shared/text'
import { chunksOf } from './chunks'
import { applyEdits, replace } from './edits'
import { boundName, formatImport, IMPORT_STATEMENTS, readImports } from './imports'
import { type Node, parse } from './syntax'

export interface Binding {
  name: string
  /** Where its top-level statement ends. */
  line: number
  /** Not under an `if`, a loop or a `try`. */
  isCertain: boolean
}

export const SCOPES = ['function_definition', 'class_definition', 'lambda']
const NOT_VALUES = ['assignment', 'augmented_assignment', 'named_expression', 'yield']
const PATTERNS = ['pattern_list', 'tuple_pattern', 'list_pattern', 'list_splat_pattern', 'as_pattern_target', 'tuple']
const UNCERTAIN = ['block', 'for_statement', 'conditional_expression', 'boolean_operator']

export const isOutsideScopes = (node: Node): boolean => !SCOPES.includes(node.type)

/** Whether the statement is an expression whose value a REPL would show. */
export function isValueStatement(statement: Node | undefined): statement is Node {
  return statement?.type === 'expression_statement' && !NOT_VALUES.includes(statement.children[0]?.type ?? '')
}

export function lastExpression(source: string): { start: number; end: number } | null {
  const chunk = chunksOf(source).at(-1)
  if (!chunk) return null
  const { root, hasError } = parse(chunk.text)
  const last = root.children.at(-1)
  return !hasError && isValueStatement(last) ? { start: chunk.start + last.start, end: chunk.start + last.end } : null
}

/** The imports that Monty's checker retains from a snippet, one name a line. */
export function retainedImports(source: string): string[] {
  if (!source.includes('import')) return []
  return chunksOf(source)
    .flatMap(({ text }) => (text.includes('import') ? [...parse(text).root.walk(isOutsideScopes)] : []))
    .filter((node) => IMPORT_STATEMENTS.includes(node.type))
    .flatMap(readImports)
    .filter(({ module }) => module !== '__future__' && !module.startsWith('.'))
    .map(formatImport)
}

export function bindingsOf(source: string): Binding[] {
  return chunksOf(source).flatMap(({ text, line }) =>
    [...parse(text).root.walk(isOutsideScopes)].flatMap((node) =>
      namesBoundBy(node).map((name) => ({
        name,
        line: line + countNewlines(text.trimEnd()),
        isCertain: node.type !== 'for_statement' && !node.ancestor(...UNCERTAIN),
      })),
    ),
  )
}

/** The names that this very node binds in its scope. */
export function namesBoundBy(node: Node): string[] {
  if (IMPORT_STATEMENTS.includes(node.type))
    return readImports(node)
      .map(boundName)
      .filter((name) => name !== '*')
  switch (node.type) {
    case 'function_definition':
    case 'class_definition':
    case 'named_expression':
      return targetNames(node.get('name'))
    case 'assignment':
    case 'augmented_assignment':
    case 'for_statement':
      return targetNames(node.get('left'))
    case 'as_pattern':
      return targetNames(node.children[1])
    case 'splat_pattern':
      return targetNames(node.children[0])
    case 'dotted_name':
      return node.parent?.type.endsWith('pattern') && node.parent.type !== 'class_pattern' && node.children.length === 1
        ? [node.text]
        : []
    default:
      return []
  }
}

export function targetNames(target: Node | undefined): string[] {
  if (!target) return []
  const parts = [...target.walk((node) => PATTERNS.includes(node.type))]
  const isPlain = target.type === 'identifier' || PATTERNS.includes(target.type)
  return isPlain ? parts.filter((node) => node.type === 'identifier').map((node) => node.text) : []
}

/** ty panics when its context rebinds a name that a function declares `global`. */
export function withoutGlobalStatements(source: string): string {
  const fix = (text: string) => {
    const statements = text.includes('global') ? parse(text).root.find('global_statement') : []
    return applyEdits(
      text,
      statements.map((statement) => replace(statement, 'pass')),
    )
  }
  return chunksOf(source)
    .map(({ text }) => fix(text))
    .join('')
}

/** Every word that could be a name, strings and comments included. */
export function wordsOf(source: string): Set<string> {
  return new Set(source.match(/[\p{ID_Start}_]\p{ID_Continue}*/gu))
}

export const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
)

export function isIdentifier(text: string): boolean {
  return /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(text) && !KEYWORDS.has(text)
}
