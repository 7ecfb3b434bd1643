// A function with a body, rewritten for Monty without moving any of its lines.
import { applyEdits, type Edit, insert, lineEndsOf, replace } from '../../python/edits'
import { decoratorName, decoratorsOf, type FunctionDeclaration } from '../../python/functions'
import { formatImport, IMPORT_STATEMENTS, readImports } from '../../python/imports'
import type { Node } from '../../python/syntax'
import { type Catalog, type Declared, placeOf } from '../declarations/catalog'
import { foreignDecorators } from '../declarations/foreign-decorators'
import { attributeEdits } from './program-attributes'
import { linkCode } from './program-imports'

export interface MethodSetting {
  /** What `super()` stands for. */
  base: string | null
}

/** Decorators that only inform a type checker, or that the class's own rewrite stands in for. */
const DROPPED_DECORATORS = new Set(
  'overload override final deprecated abstractmethod staticmethod classmethod property cached_property setter'.split(
    ' ',
  ),
)

export function functionCode(catalog: Catalog, declared: Declared<FunctionDeclaration>, method?: MethodSetting) {
  const { node, definition, parameters } = declared.declaration
  const foreign = foreignDecorators(catalog, declared.scope, node)
  const edits: Edit[] = decoratorsOf(node)
    .filter((decorator) => DROPPED_DECORATORS.has(decoratorName(decorator)) || foreign.includes(decorator))
    .map((decorator) => replace(decorator, lineEndsOf(decorator.text)))
  const typeParameters = definition.get('type_parameters')
  if (typeParameters && !typeParameters.text.includes('\n')) edits.push(replace(typeParameters, ''))
  for (const inner of definition.walk()) {
    edits.push(
      ...exceptionEdits(inner),
      ...attributeEdits(catalog, inner),
      ...importEdits(catalog, declared.scope.module, inner),
    )
    if (method) edits.push(...superEdits(inner, parameters[0]?.name ?? 'self', method))
  }
  const text = applyEdits(node.source, edits, node.start, node.end)
  return standalone(node, text, placeOf(declared).line, method ? 'class __holder__:' : undefined)
}

/** Indented code keeps its indentation, under a heading of our own. */
export function standalone(node: Node, text: string, line: number, heading = 'if True:') {
  if (!node.margin && heading === 'if True:') return { code: text, firstLine: line }
  return { code: `${heading}\n${node.margin || ' '}${text}`, firstLine: line - 1 }
}

function exceptionEdits(node: Node): Edit[] {
  const wrap = (helper: string, inner: Node | undefined) =>
    inner ? [insert(inner.start, `${helper}(`), insert(inner.end, ')')] : []
  if (node.type === 'raise_statement') return wrap('__raised__', node.children[0])
  if (node.field === 'function' && node.text === 'isinstance') return [replace(node, '__isinstance__')]
  const kinds = node.type === 'except_clause' ? node.get('value') : undefined
  if (kinds?.type !== 'as_pattern') return wrap('__caught__', kinds)
  // The name holds the builtin that was raised. What only the stub's own class can answer is asked of that.
  const uses = node.find('identifier').filter(({ text }) => text === kinds.children[1]?.text)
  const useEdits = uses.flatMap((use) => {
    const callee = use.parent?.children[0] === use ? use.parent.parent?.get('function') : undefined
    const isAsked = use.field === 'object' || ['type', 'repr', 'getattr', 'hasattr'].includes(callee?.text ?? '')
    return isAsked ? wrap('__original__', use) : []
  })
  return [...wrap('__caught__', kinds.children[0]), ...useEdits]
}

function importEdits(catalog: Catalog, importer: string | null, node: Node): Edit[] {
  const imports = IMPORT_STATEMENTS.includes(node.type) ? readImports(node) : []
  const links = imports.map((each) => linkCode(catalog, importer, each))
  if (links.every((link) => link === null)) return []
  const code = imports.map((each, at) => links[at] ?? formatImport(each)).join('; ')
  return [replace(node, code + lineEndsOf(node.text))]
}

function superEdits(node: Node, self: string, { base }: MethodSetting): Edit[] {
  const object = node.type === 'attribute' ? node.get('object') : undefined
  const callArguments = node.field === 'function' ? node.parent?.get('arguments') : undefined
  if (object?.text !== 'super()' || !callArguments) return []
  if (!base) return [replace(node, '(lambda *args, **kwargs: None)')]
  return [replace(object, base), insert(callArguments.start + 1, `${self}, `)]
}
