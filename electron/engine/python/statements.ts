// What a snippet does at module level, as far as its text tells.
import { chunksOf } from './chunks'
import { applyEdits, replace } from './edits'
import { formatImport, IMPORT_STATEMENTS, readImports } from './imports'
import { type Node, parse } from './syntax'

export const SCOPES = ['function_definition', 'class_definition', 'lambda']
const NOT_VALUES = ['assignment', 'augmented_assignment', 'named_expression', 'yield']
const PATTERNS = ['pattern_list', 'tuple_pattern', 'list_pattern', 'list_splat_pattern', 'as_pattern_target', 'tuple']

const MAX_PARSED_WHOLE_CHARS = 1_000

export const isOutsideScopes = (node: Node): boolean => !SCOPES.includes(node.type)

/** Whether the statement is an expression whose value a REPL would show. */
export function isValueStatement(statement: Node | undefined): statement is Node {
  return statement?.type === 'expression_statement' && !NOT_VALUES.includes(statement.children[0]?.type ?? '')
}

export function lastExpression(source: string): { start: number; end: number } | null {
  // A short source has just been parsed for its check. Of a long or a broken one, only the last statement is read.
  const isWhole = source.length < MAX_PARSED_WHOLE_CHARS && !parse(source).hasError
  const { text, start } = (!isWhole && chunksOf(source).at(-1)) || { text: source, start: 0 }
  const { root, hasError } = parse(text)
  const last = root.children.at(-1)
  return !hasError && isValueStatement(last) ? { start: start + last.start, end: start + last.end } : null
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
