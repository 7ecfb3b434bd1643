// The stubs that pydantic-ai gives the checker. ty quotes them to the model, so they are laid out as it lays them out.
import { NO_STUBS, stubSource, withStubFile } from '@shared/stubs'
import { indent } from '@shared/text'
import { Catalog } from '../../host/declarations/catalog'
import { type DeclaredStubs, declaredStubs } from '../../host/declarations/declared-text'
import { withoutAnnotated } from '../../host/schemas/limits-text'
import { withoutOriginalNames } from '../../host/tools/saved-tools'
import { Toolbox } from '../../host/tools/toolbox'
import { repr } from '../../monty/repr'
import type { Value } from '../../monty/values'
import { applyEdits, replace } from '../../python/edits'
import { readValue } from '../../python/read-value'
import { constraintsOf } from '../frameworks/constraints'
import { asJsonData } from '../frameworks/json-text'
import { frameworkDocstring, JsonTypes } from '../frameworks/json-types'
import { parametersOf, type Slot, slotsOf } from '../frameworks/validation'
import { type Tool, ToolTable } from '../tool-table'
import { loneModelOf, sandboxNameOf } from './tools'

/** How they start. */
export const PYDANTIC_AI_IMPORTS = 'import asyncio\nfrom typing import Any, TypedDict, NotRequired, Literal'
const BODY = 'raise NotImplementedError()'

export function declare(catalog: Catalog, toolbox: Toolbox): DeclaredStubs {
  const toolsIn = (where: Catalog) =>
    [...new ToolTable(where, toolbox).tools.values()].filter(({ declared }) => !declared.scope.module)
  const tools = toolsIn(catalog)
  // A session that was saved with real tools has their stubs, which are in the way once the tools are back.
  const isAllReal = tools.length > 0 && tools.every(({ target }) => toolbox.tools.has(target.name))
  const inForce = isAllReal ? Catalog.of(toolbox.addedTo(NO_STUBS)) : catalog
  const globals = asRendered(inForce, isAllReal ? toolsIn(inForce) : tools) ?? rendered(tools)
  return { globals, modules: declaredStubs(catalog).modules }
}

/** Stubs that pydantic-ai itself has rendered stay as they are. null for any others. */
function asRendered(catalog: Catalog, tools: Tool[]): string | null {
  const source = stubSource(catalog.stubs, null)
  const declarations = catalog.scopes.get(null)?.chunks.flatMap((chunk) => chunk.declarations) ?? []
  const isItsOwn = (each: (typeof declarations)[number]) =>
    each.kind === 'import'
      ? each.imports.every(({ module }) => module === 'asyncio' || module === 'typing')
      : each.kind === 'class'
        ? each.bases.join() === 'TypedDict'
        : each.kind === 'function' && !each.hasBody && each.parameters.every(({ kind }) => kind === 'keyword')
  const functions = declarations.filter(({ kind }) => kind === 'function')
  if (
    !source.trimStart().startsWith(PYDANTIC_AI_IMPORTS) ||
    !declarations.every(isItsOwn) ||
    functions.length !== tools.length
  )
    return null
  const edits = tools.flatMap((tool) => {
    const { declaration, chunk } = tool.declared
    const [name, [body]] = [declaration.definition.get('name'), declaration.statements]
    return [name && replace(name, sandboxNameOf(tool)), body && replace(body, BODY)].flatMap((edit) =>
      edit ? { ...edit, start: chunk.start + edit.start, end: chunk.start + edit.end } : [],
    )
  })
  return withoutOriginalNames(withoutAnnotated(applyEdits(source, edits))).trim()
}

/** As stubs that a session can hold, with what generated values need. */
export function frameworkStubs(source: string): string {
  const { tools } = new ToolTable(Catalog.of(withStubFile(NO_STUBS, null, source)), Toolbox.EMPTY)
  const text = rendered([...tools.values()], new JsonTypes(true))
  return `${text.includes('Annotated[') ? text.replace(PYDANTIC_AI_IMPORTS, '$&\nfrom typing import Annotated') : text}\n`
}

function rendered(tools: Tool[], types = new JsonTypes()): string {
  const functions = tools.map((tool) => declareTool(tool, types))
  return [PYDANTIC_AI_IMPORTS, ...types.definitions, ...functions].join('\n\n')
}

function declareTool(tool: Tool, types: JsonTypes): string {
  const { isAsync, docstring } = tool.declared.declaration
  const signature = tool.target.signatures.at(-1)
  const lone = loneModelOf(tool)
  const slots = (lone ? slotsOf(lone.shape) : parametersOf(tool)).toSorted(
    (a, b) => Number(b.required) - Number(a.required),
  )
  const rest = signature?.parameters.filter(({ kind }) => kind === 'kwargs') ?? []
  const list = [
    ...(slots.length > 0 ? ['*'] : []),
    ...slots.map((slot) => declareParameter(slot, types)),
    ...rest.map(({ name, type }) => `**${name}: ${types.annotation(type, 'argument')}`),
  ]
  const returns = signature ? types.annotation(signature.returns, 'result') : 'Any'
  const notes = slots.flatMap(({ name, type }) => {
    const description = constraintsOf(type.shape()).get('description')
    return typeof description === 'string' ? `${name}: ${description}` : []
  })
  const about = frameworkDocstring(docstring ?? '', notes.length > 0 ? `Args:\n${indent(notes.join('\n'))}` : '')
  const body = [about, BODY].filter(Boolean).join('\n')
  return `${isAsync ? 'async ' : ''}def ${sandboxNameOf(tool)}(${list.join(', ')}) -> ${returns}:\n${indent(body)}`
}

function declareParameter({ name, type, required, fallback }: Slot, types: JsonTypes): string {
  const annotation = types.annotation(type, 'argument')
  if (required) return `${name}: ${annotation}`
  // What has no default in the schema may be left out, and is shown as optional.
  if (!fallback || /^(\w+\.)?field\(/.test(fallback))
    return `${name}: ${annotation}${/\bNone$/.test(annotation) ? '' : ' | None'} = None`
  const value = fallback === '...' ? undefined : (readValue(fallback) ?? memberNamed(fallback, type))
  return `${name}: ${annotation} = ${value === undefined ? (fallback === 'None' ? fallback : '...') : repr(asJsonData(value, false), Infinity)}`
}

/** The value of `Color.RED`. */
function memberNamed(text: string, type: Slot['type']): Value | undefined {
  const declared = type.shape()
  const shape = (declared.kind === 'uncrossable' && declared.asData) || declared
  if (shape.kind !== 'union') return undefined
  const member = shape.options.find((each) => `${shape.enumName}.${each.text}` === text)?.shape()
  return member?.kind === 'literal' ? member.value : undefined
}
