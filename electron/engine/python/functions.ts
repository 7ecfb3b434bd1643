import { stringOf } from './literals'
import type { Node } from './syntax'

export interface Parameter {
  name: string
  kind: 'positional' | 'either' | 'keyword' | 'args' | 'kwargs'
  annotation: string | null
  default: string | null
  node: Node
}

export interface FunctionDeclaration {
  kind: 'function'
  name: string
  /** Also for a plain `def` that returns an `Awaitable`, whose `returns` is then the awaited type. */
  isAsync: boolean
  /** Last components only: `overload` for `@typing.overload`. */
  decorators: string[]
  typeParameters: string[]
  parameters: Parameter[]
  returns: string | null
  docstring: string | null
  /** The statements after the docstring. */
  statements: Node[]
  /** False if the body is only `...`, `pass`, a docstring or `raise NotImplementedError`. */
  hasBody: boolean
  /** With the decorators. */
  node: Node
  definition: Node
}

const PLACEHOLDER = /^(\.\.\.|pass|raise\s+NotImplementedError(\s*\(.*\))?)$/s
const AWAITABLE = /^(?:\w+\.)*(?:Awaitable\[|Coroutine\[[^,]+,[^,]+,)\s*(.+)\]$/s

export function readFunction(node: Node): FunctionDeclaration {
  const definition = node.get('definition') ?? node
  const body = definition.get('body')?.children ?? []
  const docstring = body[0]?.type === 'expression_statement' ? (stringOf(body[0].children[0]) ?? null) : null
  const statements = docstring === null ? body : body.slice(1)
  const returns = definition.get('return_type')?.text ?? null
  const awaited = definition.isAsync ? undefined : AWAITABLE.exec(returns ?? '')?.[1]
  return {
    kind: 'function',
    name: definition.get('name')?.text ?? '',
    isAsync: definition.isAsync || awaited !== undefined,
    decorators: decoratorsOf(node).map(decoratorName),
    typeParameters: readTypeParameters(definition.get('type_parameters')),
    parameters: readParameters(definition.get('parameters')),
    returns: awaited ?? returns,
    docstring,
    statements,
    hasBody: statements.some((statement) => !PLACEHOLDER.test(statement.text)),
    node,
    definition,
  }
}

export function isRequired(parameter: Parameter): boolean {
  return parameter.default === null && parameter.kind !== 'args' && parameter.kind !== 'kwargs'
}

export function decoratorsOf(node: Node): Node[] {
  return node.children.filter((child) => child.type === 'decorator')
}

export function decoratorName(decorator: Node): string {
  return /([\w]+)\s*(?:\(|#|$)/.exec(decorator.text)?.[1] ?? ''
}

export function readTypeParameters(node: Node | undefined): string[] {
  const list = node?.text.slice(1, -1).replace(/\[[^\]]*\]|\([^)]*\)/g, '') ?? ''
  return list.split(',').flatMap((parameter) => /\w+/.exec(parameter)?.[0] ?? [])
}

export function readParameters(list: Node | undefined): Parameter[] {
  const parameters: Parameter[] = []
  let kind: Parameter['kind'] = 'either'
  for (const node of list?.children ?? []) {
    if (node.type === 'positional_separator') for (const earlier of parameters) earlier.kind = 'positional'
    else if (node.type === 'keyword_separator') kind = 'keyword'
    else {
      const [, stars, name = ''] = /^(\**)\s*(\p{ID_Continue}*)/u.exec(node.text) ?? []
      const own: Parameter['kind'] = stars === '*' ? 'args' : stars ? 'kwargs' : kind
      const annotation = node.get('type')?.text ?? null
      parameters.push({ name, kind: own, annotation, default: node.get('value')?.text ?? null, node })
      if (own === 'args') kind = 'keyword'
    }
  }
  return parameters
}
