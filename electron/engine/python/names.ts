import type { Node } from './syntax'

const NAMING_FIELDS = ['name', 'attribute', 'alias']
const NAMING_PARENTS = [
  'dotted_name',
  'parameters',
  'lambda_parameters',
  'typed_parameter',
  'global_statement',
  'nonlocal_statement',
  'keyword_pattern',
  'as_pattern_target',
  'pattern_list',
  'tuple_pattern',
  'list_pattern',
  'list_splat_pattern',
  'dictionary_splat_pattern',
  'splat_pattern',
]

/** Whether the node is an identifier whose value is read when the code runs. Monty never evaluates annotations. */
export function isNameRead(node: Node): boolean {
  if (node.type !== 'identifier' || NAMING_FIELDS.includes(node.field ?? '')) return false
  const parent = node.parent?.type ?? ''
  const isTarget = node.field === 'left' && ['assignment', 'for_statement', 'for_in_clause'].includes(parent)
  return !isTarget && !NAMING_PARENTS.includes(parent) && !node.ancestor('type', 'case_pattern')
}

export function isNameInAnnotation(node: Node): boolean {
  return node.type === 'identifier' && node.field !== 'attribute' && node.ancestor('type') !== undefined
}

const TARGET_LISTS = [
  'pattern_list',
  'tuple_pattern',
  'list_pattern',
  'list_splat',
  'list_splat_pattern',
  'tuple',
  'list',
  'expression_list',
  'as_pattern_target',
]

/** Whether the expression is assigned to, or deleted. */
export function isTarget(node: Node): boolean {
  let target = node
  while (target.parent && TARGET_LISTS.includes(target.parent.type)) target = target.parent
  const isLeft = target.field === 'left' && /assignment$|^for_/.test(target.parent?.type ?? '')
  return isLeft || target.type === 'as_pattern_target' || target.parent?.type === 'delete_statement'
}

/** Whether the node is the `{x=}` of an f-string, which prints the expression's own text. */
export function isEchoed({ type, source, children: [expression] }: Node): boolean {
  return type === 'interpolation' && /^\s*=/.test(source.slice(expression?.end, (expression?.end ?? 0) + 20))
}

/** Whether a builtin collection's method of this name changes it. */
export function isChangingMethod(name: string): boolean {
  return /^(pop\w*|append\w*|extend\w*|insert|remove|add|discard|clear|update|setdefault|sort|reverse|rotate)$/.test(
    name,
  )
}
