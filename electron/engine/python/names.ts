// What an identifier does where it stands: whether it is read, is given a value, or is no variable at all.
import { wordsOf } from './statements'
import type { Node } from './syntax'

/** `update` is `x += 1`, which also reads. `annotation` is a bare `x: int`, which gives no value. */
export type BindingKind =
  | ('assignment' | 'update' | 'annotation' | 'deletion' | 'loop' | 'with' | 'except' | 'pattern')
  | ('parameter' | 'function' | 'class' | 'import' | 'type')

/** The builtin functions and types that Monty has. */
export const COMMON_BUILTINS =
  wordsOf(`abs all any bin bool bytes chr complex dict divmod enumerate eval exec filter float
  format frozenset getattr hasattr hash hex id int isinstance issubclass iter len list locals map max min next object oct open ord pow
  print property range repr reversed round set setattr slice sorted str sum tuple type zip`)

/** The nodes that may stand between a target and the statement that assigns to it. */
const TARGET_LISTS = new Set([
  ...['pattern_list', 'tuple_pattern', 'list_pattern', 'list_splat_pattern', 'dictionary_splat_pattern'],
  ...['tuple', 'list', 'list_splat', 'expression_list', 'parenthesized_expression'],
])

/** By the parent's type, and the field unless the node has none. */
const BINDINGS: Record<string, BindingKind> = {
  'assignment left': 'assignment',
  'named_expression name': 'assignment',
  'augmented_assignment left': 'update',
  'for_statement left': 'loop',
  'for_in_clause left': 'loop',
  'function_definition name': 'function',
  'class_definition name': 'class',
  'default_parameter name': 'parameter',
  'typed_default_parameter name': 'parameter',
  'aliased_import alias': 'import',
  typed_parameter: 'parameter',
  parameters: 'parameter',
  lambda_parameters: 'parameter',
  delete_statement: 'deletion',
  splat_pattern: 'pattern',
}

/** @returns `declaration` in a `global` or `nonlocal` statement; null for an attribute, a keyword or a module's path */
export function roleOf(identifier: Node): BindingKind | 'read' | 'declaration' | null {
  const { parent, field } = identifier
  switch (parent?.type) {
    case 'attribute':
    case 'keyword_argument':
      return field === 'object' || field === 'value' ? 'read' : null
    case 'member_type':
    case 'keyword_pattern':
      return null
    case 'global_statement':
    case 'nonlocal_statement':
      return 'declaration'
    case 'dotted_name':
      return parent.children[0] === identifier ? roleOfDottedName(parent) : null
    case 'as_pattern':
      return parent.children[0] === identifier ? 'read' : 'pattern'
    default:
      return declaresAType(identifier) ? 'type' : (assignmentTo(identifier) ?? 'read')
  }
}

function roleOfDottedName({ parent, field, children }: Node): BindingKind | 'read' | null {
  if (parent?.type.includes('import')) return field === 'name' && parent.type !== 'aliased_import' ? 'import' : null
  return children.length === 1 && parent?.type !== 'class_pattern' ? 'pattern' : 'read'
}

/** The `Pair` and the `T` of `type Pair[T: int] = …`, and the `T` of `def first[T]`. */
function declaresAType(identifier: Node): boolean {
  let node = identifier
  while (node.parent?.type.endsWith('type') && node.parent.children[0] === node) node = node.parent
  const list = node.parent?.type === 'type_parameter' ? node.parent : null
  const declaration = list?.parent?.parent ?? node
  const isAlias = declaration.field === 'left' && declaration.parent?.type === 'type_alias_statement'
  return isAlias || list?.field === 'type_parameters'
}

function assignmentTo(node: Node): BindingKind | undefined {
  let target = node
  while (target.parent && TARGET_LISTS.has(target.parent.type)) target = target.parent
  const { parent, field } = target
  if (parent?.type === 'as_pattern_target') return parent.parent?.parent?.type === 'except_clause' ? 'except' : 'with'
  const kind = BINDINGS[field ? `${parent?.type} ${field}` : (parent?.type ?? '')]
  return parent?.type === 'assignment' && kind && !parent.get('right') ? 'annotation' : kind
}

/** Whether the expression is assigned to, or deleted. */
export function isTarget(node: Node): boolean {
  return assignmentTo(node) !== undefined
}

/** Whether the node is the `{x=}` of an f-string, which prints the expression's own text. */
export function isEchoed({ type, tokens }: Node): boolean {
  return type === 'interpolation' && (tokens?.some((token) => token.type === '=') ?? false)
}

/** Whether a builtin collection's method of this name changes it. */
export function isChangingMethod(name: string): boolean {
  return /^(pop\w*|append\w*|extend\w*|insert|remove|add|discard|clear|update|setdefault|sort|reverse|rotate)$/.test(
    name,
  )
}
