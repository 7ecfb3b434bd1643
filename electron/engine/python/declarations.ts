// The declarations in a stub file. Annotations and defaults stay text until someone needs them.
import { countNewlines } from '@shared/text'
import { recentMemo } from '../memo'
import { type Chunk, chunksOf } from './chunks'
import { type ClassDeclaration, readClass, readClassCall } from './classes'
import { type FunctionDeclaration, readFunction, readTypeParameters } from './functions'
import { IMPORT_STATEMENTS, type Import, readImports } from './imports'
import { targetNames } from './statements'
import { type Node, parse } from './syntax'

export interface VariableDeclaration {
  kind: 'variable'
  name: string
  annotation: string | null
  /** null if there is none, or it is `...`. */
  value: string | null
  /** `A = B[c]` is a type alias or a constant, depending on what `B` is. */
  mayBeAlias: boolean
  /** `node` is a statement that is also declared by itself, such as `A, B = 1, 2`, and `value` is all of it. */
  isBoundByStatement?: boolean
  node: Node
}

export interface AliasDeclaration {
  kind: 'alias'
  name: string
  typeParameters: string[]
  /** null for a type variable. */
  value: string | null
  node: Node
}

export type NamedDeclaration = FunctionDeclaration | ClassDeclaration | VariableDeclaration | AliasDeclaration

export type Declaration =
  | NamedDeclaration
  | { kind: 'import'; imports: Import[]; node: Node }
  | { kind: 'statement'; node: Node }
  | { kind: 'broken'; name: string; node: Node }

/** A chunk's nodes count their offsets from its own start. */
export interface StubChunk extends Chunk {
  declarations: Declaration[]
  hasError: boolean
}

const TYPE_VARIABLES = ['TypeVar', 'ParamSpec', 'TypeVarTuple']
const ALIAS_SHAPES = ['subscript', 'identifier', 'attribute']
const readKnownChunk = recentMemo(10_000, readChunk)

export function readStubChunks(source: string): StubChunk[] {
  return chunksOf(source).map((chunk) => ({ ...chunk, ...readKnownChunk(chunk.text) }))
}

export function lineOf(chunk: Chunk, node: Node): number {
  return chunk.line + countNewlines(chunk.text.slice(0, node.start))
}

function readChunk(text: string): Pick<StubChunk, 'declarations' | 'hasError'> {
  const { root, hasError } = parse(text)
  const declarations = root.children.flatMap(readStatement)
  const name = /^(?:def|class|async\s+def)\s+(\w+)/m.exec(text)?.[1] ?? ''
  // The grammar does not know type parameter defaults.
  const errors = root.find('ERROR')
  const isBroken =
    hasError && !(errors.length > 0 && errors.every((error) => error.parent?.field === 'type_parameters'))
  return { declarations: isBroken ? [{ kind: 'broken', name, node: root }] : declarations, hasError: isBroken }
}

function readStatement(node: Node): Declaration[] {
  const definition = node.get('definition') ?? node
  if (definition.type === 'function_definition') return [readFunction(node)]
  if (definition.type === 'class_definition') return [readClass(node)]
  if (IMPORT_STATEMENTS.includes(node.type)) return [{ kind: 'import', imports: readImports(node), node }]
  if (node.type === 'type_alias_statement') return [readTypeStatement(node)]
  if (node.type === 'if_statement' && /^(\w+\.)?TYPE_CHECKING$|^sys\./.test(node.get('condition')?.text ?? '')) {
    const isForOldPython = /^sys\.version_info\s*</.test(node.get('condition')?.text ?? '')
    const branch = isForOldPython ? node.all('alternative').at(-1)?.get('body') : node.get('consequence')
    return branch?.children.flatMap(readStatement) ?? []
  }
  const [first] = node.children
  if (node.type === 'pass_statement' || first?.type === 'string' || first?.type === 'ellipsis') return []
  const assigned = first?.type === 'assignment' && readAssignment(first)
  return assigned ? [assigned] : [{ kind: 'statement', node }, ...unpackedVariables(node)]
}

/** The targets of `A, B = 1, 2` and of `A = B = 3`. */
function unpackedVariables(node: Node): VariableDeclaration[] {
  const names: string[] = []
  for (let link = node.children[0]; link?.type === 'assignment'; link = link.get('right'))
    names.push(...targetNames(link.get('left')))
  const shared = { annotation: null, value: node.text, mayBeAlias: false, isBoundByStatement: true, node }
  return names.filter((name) => !name.startsWith('_')).map((name) => ({ kind: 'variable', name, ...shared }))
}

function readTypeStatement(node: Node): AliasDeclaration {
  const [name, parameters] = node.get('left')?.find('identifier', 'type_parameter') ?? []
  const value = node.get('right')?.text ?? null
  return { kind: 'alias', name: name?.text ?? '', typeParameters: readTypeParameters(parameters), value, node }
}

function readAssignment(node: Node): Declaration | undefined {
  const [left, right] = [node.get('left'), node.get('right')]
  if (left?.type !== 'identifier' || right?.type === 'assignment') return undefined
  const name = left.text
  const annotation = node.get('type')?.text ?? null
  const alias = (value: string | null): Declaration => ({ kind: 'alias', name, typeParameters: [], value, node })
  if (annotation?.endsWith('TypeAlias')) return alias(right?.text ?? null)

  const callee = right?.get('function')?.text.replace(/^\w+\./, '') ?? ''
  const callArguments = right?.get('arguments')?.children ?? []
  if (TYPE_VARIABLES.includes(callee)) return alias(null)
  if (callee === 'NewType') return alias(callArguments[1]?.text ?? null)
  if (callee === 'TypedDict' || callee === 'NamedTuple') return readClassCall(name, callee, callArguments, node)

  const value = right && right.type !== 'ellipsis' ? right.text : null
  const mayBeAlias = !annotation && (ALIAS_SHAPES.includes(right?.type ?? '') || right?.operator === '|')
  return { kind: 'variable', name, annotation, value, mayBeAlias, node }
}
