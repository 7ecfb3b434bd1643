// `execute` in FastMCP's CodeMode: a fresh sandbox for each program, with `call_tool` and no type check.
import type { ModelReply } from '@shared/results'
import { PROFILE_DEFAULTS, type Settings } from '@shared/settings'
import { indent } from '@shared/text'
import type { DeclaredStubs } from '../../host/declarations/declared-text'
import { repr, reprString } from '../../monty/repr'
import { isCompound, itemsOf, type Value } from '../../monty/values'
import { frameworkDocstring, JsonTypes } from '../frameworks/json-types'
import type { Ending, Profile, RunMemory } from '../profile'
import { failureText } from '../replies'
import { CALL_TOOL, catalogWithBridge, keyOf, ToolTable, toolsOf } from '../tool-table'
import { FastMcpBridge } from './bridge'
import { asText, resultForm, toolData } from './results'

export const FASTMCP: Profile = {
  keepsState: PROFILE_DEFAULTS.fastmcp.keepsState,
  offer(own, toolbox) {
    const catalog = catalogWithBridge(toolbox.addedTo(own))
    return { catalog, toolbox, declared: declare(new ToolTable(catalog, toolbox)) }
  },
  bridge: (router, host) => new FastMcpBridge(toolsOf(host), router),
  reply,
}

/** What was printed never reaches the model, and an error has no position. */
function reply({ result, value }: Ending, _: RunMemory, settings: Settings): ModelReply {
  const { error } = result
  if (error && settings.mask_error_details) return { ok: false, text: "Error calling tool 'execute'" }
  if (result.status !== 'ok') {
    const lastLines = error?.montyText.slice(error.montyText.search(new RegExp(`^${error.type}(:|$)`, 'm')))
    return {
      ok: false,
      text: `Error calling tool 'execute': ${error?.type === 'SyntaxError' ? error.message : (lastLines ?? failureText(result))}`,
    }
  }
  if (value === undefined) return { ok: true, text: result.value ?? '' }
  const [path, number] = findNonFinite(toolData(value), '$') ?? []
  if (!path) return { ok: true, text: asText(value) }
  return {
    ok: false,
    text: `Tool result contains a non-finite float (${number}) at ${path}; JSON cannot represent NaN or Infinity`,
  }
}

function findNonFinite(
  value: Value,
  path: string,
  seen = new Set<Value>(),
): [path: string, number: string] | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return [path, repr(value, Infinity)]
  if (!isCompound(value) || seen.has(value)) return undefined
  seen.add(value)
  const parts =
    'pairs' in value
      ? value.pairs.map(([key, item]) => [`.${key}`, item] as const)
      : itemsOf(value).map((item, at) => [`[${at}]`, item] as const)
  for (const [step, item] of parts) {
    const found = findNonFinite(item, path + step, seen)
    if (found) return found
  }
  return undefined
}

/** FastMCP checks nothing. This is for completion, and for whoever turns the check on. */
function declare({ tools }: ToolTable): DeclaredStubs {
  const types = new JsonTypes()
  const overloads = [...tools.values()].map((tool) => {
    const { name, typeName, target, declared } = tool
    const { parameters = [], returns } = target.signatures.at(-1) ?? {}
    const fields = parameters
      .filter(({ kind }) => kind !== 'kwargs' && kind !== 'args')
      .map(({ name: key, type, required }) => {
        const annotation = types.annotation(type, 'argument')
        return `${reprString(keyOf(tool, key))}: ${required ? annotation : `NotRequired[${annotation}]`}`
      })
    const result = returns ? types.annotation(returns, 'result') : 'Any'
    const isOpen = parameters.some(({ kind }) => kind === 'kwargs')
    const { docstring } = declared.declaration
    return [
      `${typeName}Params = TypedDict('${typeName}Params', {${fields.join(', ')}}${isOpen ? ', extra_items=Any' : ''})`,
      `${typeName}Result = ${{ wrapped: `TypedDict('${typeName}Result', {'result': ${result}})`, object: result, untyped: 'Any' }[resultForm(returns)]}`,
      '@overload',
      `async def ${CALL_TOOL}(tool_name: Literal[${reprString(name)}], params: ${typeName}Params) -> ${typeName}Result:`,
      indent(frameworkDocstring(docstring ?? '') || '...'),
    ].join('\n')
  })
  const anyTool = `${tools.size > 0 ? '@overload\n' : ''}async def ${CALL_TOOL}(tool_name: str, params: dict[str, Any]) -> Any: ...\n`
  const imports = 'from typing import Any, Literal, NotRequired, TypedDict, overload'
  return { globals: [imports, ...types.definitions, ...overloads, anyTool].join('\n'), modules: new Map() }
}
