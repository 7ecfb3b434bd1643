// What ty is told in Code Mode: the stubs' types, and one overload of `call_tool` for each tool.
import { indent } from '@shared/text'
import { type DeclaredStubs, declaredChunk, declaredStubs } from '../../host/declarations/declared-text'
import { docstring } from '../../host/schemas/python-text'
import { reprString } from '../../monty/repr'
import type { Declaration } from '../../python/declarations'
import { CALL_TOOL, keyOf, type Tool, type ToolTable } from '../tool-table'

const TYPING = 'import typing as _t'

export function declareBridge({ catalog, tools }: ToolTable): DeclaredStubs {
  const isValue = (each: Declaration) => each.kind === 'function' || (each.kind === 'variable' && !each.mayBeAlias)
  const types = catalog.scopes.get(null)?.chunks.filter(({ declarations }) => !declarations.some(isValue)) ?? []
  // A tool's annotations are read in the file that declares it, so its TypedDicts go there.
  const typesIn = (module: string | null) =>
    [TYPING, ...[...tools.values()].filter(({ declared }) => declared.scope.module === module).map(toolTypes)].join(
      '\n',
    )
  const overloads = [...tools.values()].flatMap((tool) => {
    const { name, typeName, declared } = tool
    const imports = declared.scope.module
      ? [`from ${declared.scope.module} import ${typeName}Arguments, ${typeName}Reply`]
      : []
    const about = declared.declaration.docstring
    const header = `async def ${CALL_TOOL}(name: _t.Literal[${reprString(name)}], arguments: ${typeName}Arguments = ...) -> ${typeName}Reply:`
    return [
      ...imports,
      '@_t.overload',
      about ? `${header}\n${indent(docstring(about.replace(/\n +/g, '\n')))}` : `${header} ...`,
    ]
  })
  // With this last overload ty accepts any call, and validation objects in words that name the tool and the argument.
  const anyTool = `async def ${CALL_TOOL}(name: str, arguments: _t.Any = ...) -> _ToolReply: ...`
  return {
    globals: [
      types.map(declaredChunk).join(''),
      typesIn(null),
      replyType('_Tool', '_t.Any'),
      ...overloads,
      ...(tools.size > 0 ? ['@_t.overload'] : []),
      anyTool,
      '',
    ].join('\n'),
    modules: new Map(
      [...declaredStubs(catalog).modules].map(([module, text]) => [module, `${text}\n${typesIn(module)}\n`]),
    ),
  }
}

function toolTypes(tool: Tool): string {
  const { typeName, target, declared } = tool
  const { parameters, returns, typeParameters } = declared.declaration
  const isOverloaded = target.signatures.length > 1
  const typed = (annotation: string | null) =>
    annotation === null || isOverloaded || typeParameters.length > 0 ? '_t.Any' : `(${annotation})`
  const fields = parameters.map(
    ({ name, annotation, default: fallback }) =>
      `${reprString(keyOf(tool, name))}: ${fallback === null ? typed(annotation) : `_t.NotRequired[${typed(annotation)}]`}`,
  )
  const isOpen = isOverloaded || parameters.some(({ kind }) => kind === 'args' || kind === 'kwargs')
  const argumentsType = isOpen ? 'dict[str, _t.Any]' : `_t.TypedDict('${typeName}Arguments', {${fields.join(', ')}})`
  return `${typeName}Arguments = ${argumentsType}\n${replyType(typeName, typed(returns))}`
}

function replyType(typeName: string, output: string): string {
  return `class ${typeName}Reply(_t.TypedDict):\n${indent(`ok: bool\noutput: ${output}\nerror: str | None\ntruncated: bool`)}`
}
