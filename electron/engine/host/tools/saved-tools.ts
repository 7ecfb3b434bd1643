// A session that has called real tools is saved with their stubs and with `answers = "recorded"`, so that it runs again
// without them.
import { stubSource, withStubFile } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import type { SessionDocument } from '../../files/document'
import { repr } from '../../monty/repr'
import { dict, itemsOf, pairsOf, tuple } from '../../monty/values'
import type { FunctionDeclaration } from '../../python/functions'
import { stringOf } from '../../python/literals'
import { readValue } from '../../python/read-value'
import { Catalog } from '../declarations/catalog'
import { type GrantedTool, toolStubsAfter } from './toolbox'

/** Code Mode calls a tool by its own name and keys, so the stub's docstring keeps those that are not Python's. */
const SPELLING = "The tool's own name, and its own keys by parameter: "

export function withSavedTools<D extends SessionDocument>(document: D, tools: Iterable<GrantedTool>): D {
  const { stubs, settings, format } = document
  const granted = [...tools]
  if (format === 1 || granted.length === 0) return document
  const declared = new Set(Catalog.of(stubs).scopes.get(null)?.names.keys())
  const lacking = granted.filter((tool) => !declared.has(tool.functionName))
  const source = [stubSource(stubs, null), toolStubsAfter(stubs, lacking.map(withSpelling))].filter(Boolean).join('\n')
  return {
    ...document,
    settings: { ...settings, answers: settings.answers ?? 'recorded' },
    stubs: lacking.length > 0 ? withStubFile(stubs, null, source) : stubs,
  }
}

/** The checker needs the stub of a tool that a snippet names, even if no run got to the call. */
export function isNamedIn(cells: readonly Cell[], { name, functionName }: GrantedTool): boolean {
  const isIn = (text: string) => text.includes(name) || text.includes(functionName)
  return cells.some(
    ({ source, recorded }) => isIn(source) || recorded?.calls?.some((line) => line.startsWith(`${functionName}(`)),
  )
}

export function savedSpelling({ definition }: FunctionDeclaration): Pick<GrantedTool, 'name' | 'keys'> | undefined {
  const docstring = stringOf(definition.get('body')?.children[0]?.children[0])
  const spelled = docstring?.split(SPELLING)[1]?.split('\n')[0]
  const [name, keys] = itemsOf(spelled && readValue(spelled))
  if (typeof name !== 'string') return undefined
  return { name, keys: new Map(pairsOf(keys).map(([parameter, key]) => [String(parameter), String(key)])) }
}

/** The line of a docstring that `savedSpelling` reads. */
export function spellingLine(name: string, keys: [parameter: string, key: string][] = []): string {
  return SPELLING + repr(tuple(name, dict(keys)), Infinity)
}

function withSpelling(tool: GrantedTool): GrantedTool {
  const keys = [...tool.keys].filter(([parameter, key]) => parameter !== key)
  if (keys.length === 0 && tool.name === tool.functionName) return tool
  return { ...tool, description: `${tool.description}\n\n${spellingLine(tool.name, keys)}` }
}
