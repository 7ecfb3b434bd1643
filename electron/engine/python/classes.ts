import { decoratorName, decoratorsOf, type FunctionDeclaration, readFunction, readTypeParameters } from './functions'
import { stringOf } from './literals'
import type { Node } from './syntax'

export interface Field {
  name: string
  annotation: string | null
  value: Node | null
}

export interface ClassDeclaration {
  kind: 'class'
  name: string
  bases: string[]
  /** `total=False` in the bases and `frozen=True` in `@dataclass(...)` alike. */
  options: Record<string, string>
  isDataclass: boolean
  typeParameters: string[]
  fields: Field[]
  methods: FunctionDeclaration[]
  node: Node
}

export function readClass(node: Node): ClassDeclaration {
  const definition = node.get('definition') ?? node
  const heading = definition.get('superclasses')?.children ?? []
  const dataclass = decoratorsOf(node).find((decorator) => decoratorName(decorator) === 'dataclass')
  const body = definition.get('body')?.children ?? []
  return {
    kind: 'class',
    name: definition.get('name')?.text ?? '',
    bases: heading.filter((base) => base.type !== 'keyword_argument').map((base) => base.text),
    options: keywordsOf([...heading, ...(dataclass?.find('keyword_argument') ?? [])]),
    isDataclass: dataclass !== undefined,
    typeParameters: readTypeParameters(definition.get('type_parameters')),
    fields: body.flatMap(readField),
    methods: body
      .filter((member) => (member.get('definition') ?? member).type === 'function_definition')
      .map(readFunction),
    node,
  }
}

/** `TypedDict('Name', {...})` or `NamedTuple('Name', [(...), ...])`. */
export function readClassCall(name: string, base: string, callArguments: Node[], node: Node): ClassDeclaration {
  const fields = (callArguments[1]?.children ?? []).flatMap(({ children: [key, type] }): Field[] => {
    const fieldName = stringOf(key)
    return fieldName === undefined ? [] : [{ name: fieldName, annotation: type?.text ?? null, value: null }]
  })
  const options = keywordsOf(callArguments)
  return {
    kind: 'class',
    name,
    bases: [base],
    options,
    isDataclass: false,
    typeParameters: [],
    fields,
    methods: [],
    node,
  }
}

export function keywordsOf(nodes: Node[]): Record<string, string> {
  const keywords = nodes.filter((node) => node.type === 'keyword_argument')
  return Object.fromEntries(keywords.map((node) => [node.get('name')?.text, node.get('value')?.text]))
}

function readField(statement: Node): Field[] {
  const [assignment] = statement.children
  const left = assignment?.type === 'assignment' ? assignment.get('left') : undefined
  if (!assignment || left?.type !== 'identifier') return []
  return [{ name: left.text, annotation: assignment.get('type')?.text ?? null, value: assignment.get('right') ?? null }]
}
