// The tools that `call_tool` can reach, and whether a call's arguments suit one.

import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { nearestWord } from '../files/typos'
import { Catalog, type Declared, isKind, isPrivate } from '../host/declarations/catalog'
import { matchCall, newContract } from '../host/declarations/signature'
import { type Target, targetOf } from '../host/declarations/targets'
import { className, Names } from '../host/schemas/python-text'
import { savedOriginalNames } from '../host/tools/saved-tools'
import type { GrantedTool, Toolbox } from '../host/tools/toolbox'
import { WORKSPACE_TOOLS } from '../host/tools/workspace-tools'
import { weakMemo } from '../memo'
import type { CallArguments } from '../monty/events'
import type { Value } from '../monty/values'
import type { FunctionDeclaration } from '../python/functions'

export const CALL_TOOL = 'call_tool'

export interface Tool {
  name: string
  declared: Declared<FunctionDeclaration>
  target: Target
  /** A real tool's own names, which need not be Python's. */
  real?: Pick<GrantedTool, 'name' | 'keys'> & Partial<GrantedTool>
  /** What its TypedDicts' names start with. */
  typeName: string
}

export interface ArgumentProblem {
  /** Null if it is about the arguments as a whole. */
  key: string | null
  message: string
}

const MAX_NAMED_TOOLS = 30

/** So that the checks which read the stubs know the name, and that it must be awaited. */
export function catalogWithBridge(stubs: Stubs): Catalog {
  const bridge = `async def ${CALL_TOOL}(name: str, arguments: dict) -> dict: return {}`
  return Catalog.of(withStubFile(stubs, null, `${stubSource(stubs, null)}\n${bridge}\n`))
}

export const toolsOf = weakMemo(
  ({ catalog, toolbox }: { catalog: Catalog; toolbox: Toolbox }) => new ToolTable(catalog, toolbox),
)

export class ToolTable {
  readonly tools = new Map<string, Tool>()

  constructor(
    readonly catalog: Catalog,
    private readonly toolbox: Toolbox,
  ) {
    const typeNames = new Names()
    for (const declared of catalog.all()) {
      const { scope, declaration } = declared
      if (!isKind(declared, 'function') || isPrivate(declaration.name) || declaration.name === CALL_TOOL) continue
      const target = targetOf(catalog, catalog.members(scope.module, declaration.name))
      if (!target) continue
      const real = toolbox.tools.get(target.name) ?? savedOriginalNames(declared.declaration)
      const name = real?.name ?? target.name
      this.tools.set(name, { name, declared, target, real, typeName: `_${typeNames.claim(className(name))}` })
    }
  }

  whyUnknown(name: string): string {
    if (this.toolbox.disabled.includes(name)) return `The tool '${name}' is disabled: the tools are read-only.`
    if (WORKSPACE_TOOLS.includes(name)) return `Unknown tool '${name}': no workspace folder has been granted.`
    const names = [...this.tools.keys()]
    const nearest = nearestWord(name, names)
    const listed = `${names.slice(0, MAX_NAMED_TOOLS).join(', ')}${names.length > MAX_NAMED_TOOLS ? ', …' : ''}`
    return `Unknown tool '${name}'. ${nearest ? `Did you mean '${nearest}'?` : names.length > 0 ? `The tools are: ${listed}.` : 'There are no tools.'}`
  }

  /** @param given undefined for a value that is not known yet @param isComplete whether these are all the keys */
  problems(tool: Tool, given: Map<string, Value | undefined>, isComplete: boolean): ArgumentProblem[] {
    const [signature, ...overloads] = tool.target.signatures
    const about = (key: string | null, problem: string) => ({ key, message: `Tool '${tool.name}': ${problem}.` })
    if (!signature || overloads.length > 0) {
      if (!isComplete || [...given.values()].includes(undefined)) return []
      const { misfit, breaches } = matchCall(this.catalog, tool.target.signatures, callArgumentsOf(tool, given))
      return [misfit ?? [], breaches].flat().map((problem) => about(null, problem))
    }
    const named = new Map(
      signature.parameters.filter(({ kind }) => kind !== 'kwargs').map((each) => [keyOf(tool, each.name), each]),
    )
    const extra = signature.parameters.find(({ kind }) => kind === 'kwargs')
    const wrong = [...given].flatMap(([key, value]) => {
      const parameter = named.get(key) ?? extra
      if (!parameter)
        return [
          about(
            key,
            `there is no argument '${key}'; it takes ${[...named.keys()].map((each) => `'${each}'`).join(', ') || 'none'}`,
          ),
        ]
      const breach =
        value === undefined || parameter.kind === 'args' ? null : newContract(this.catalog).check(value, parameter.type)
      return breach ? [about(key, `the argument '${key}'${breach.path} is ${breach.problem}`)] : []
    })
    const missing = [...named].filter(([key, { required }]) => isComplete && required && !given.has(key))
    return [...wrong, ...missing.map(([key]) => about(null, `the required argument '${key}' is missing`))]
  }
}

export function keyOf({ real }: Tool, parameter: string): string {
  return real?.keys.get(parameter) ?? parameter
}

/** `call_tool` names every argument, but a stub may take some by position only. */
export function callArgumentsOf(tool: Tool, given: Map<string, Value | undefined>): CallArguments {
  const { parameters } = tool.declared.declaration
  const byName = new Map(
    [...given].map(([key, value]) => [
      parameters.find(({ name }) => keyOf(tool, name) === key)?.name ?? key,
      value ?? null,
    ]),
  )
  const rest = parameters.find(({ kind, name }) => kind === 'args' && byName.has(name))
  const positional = parameters
    .filter(({ kind, name }) => (kind === 'positional' || (rest && kind === 'either')) && byName.has(name))
    .map(({ name }) => name)
  const spread = rest && byName.get(rest.name)
  const more =
    spread === undefined ? [] : spread && typeof spread === 'object' && 'items' in spread ? spread.items : [spread]
  return {
    args: [...positional.map((name) => byName.get(name) ?? null), ...more],
    kwargs: [...byName].filter(([name]) => !positional.includes(name) && name !== rest?.name),
  }
}
