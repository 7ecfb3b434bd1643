// A session that has called real tools is saved with their stubs and with `answers = "recorded"`, so that it runs again
// without them.
import { NO_STUBS, stubSource, withStubFile } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import type { SessionDocument } from '../../files/document'
import { repr } from '../../monty/repr'
import { dict, itemsOf, pairsOf, tuple } from '../../monty/values'
import type { ClassDeclaration } from '../../python/classes'
import { readStubChunks } from '../../python/declarations'
import { applyEdits, replace } from '../../python/edits'
import { type FunctionDeclaration, isRequired } from '../../python/functions'
import { stringOf } from '../../python/literals'
import { readValue } from '../../python/read-value'
import { Catalog, isKind } from '../declarations/catalog'
import { withoutAnnotated } from '../schemas/limits-text'
import { type GrantedTool, toolStubsAfter, withModulesOf } from './toolbox'

/** Code Mode calls a tool by its own name and keys, so the stub's docstring keeps those that are not Python's. */
const ORIGINAL_NAMES = "The tool's own name, and its own keys by parameter: "

const ANY_TYPE = /^(Any|object|dict(\[str, Any\])?)$/

export function withSavedTools<D extends SessionDocument>(document: D, tools: Iterable<GrantedTool>): D {
  const all = [...tools]
  if (all.length === 0) return document
  const { settings } = document
  const stubs = withModulesOf(all, document.stubs)
  const granted = all.filter(({ module }) => !module)
  const catalog = Catalog.of(stubs)
  const own = stubSource(stubs, null)
  const current = Catalog.of(withStubFile(NO_STUBS, null, toolStubsAfter(NO_STUBS, granted)))
  const functionIn = (where: Catalog, { functionName }: GrantedTool) => {
    const member = where.scopes.get(null)?.names.get(functionName)?.at(-1)
    return isKind(member, 'function') ? member : undefined
  }
  const ownClasses = withoutAnnotated(own)
  const lacking = granted.filter((tool) => {
    const [stub, real] = [functionIn(catalog, tool)?.declaration, functionIn(current, tool)?.declaration]
    const hasOtherClasses = tool.declaration?.needs.some(
      (text) => /^class /m.test(text) && !ownClasses.includes(withoutAnnotated(text)),
    )
    if (!stub || (real && !standsFor(stub, real, Boolean(tool.validates)))) return true
    // A stub with a body stays in force, unless the tool's answers would not fit its classes.
    return hasOtherClasses && (!stub.hasBody || tool.declaration?.needs.some((text) => hasOtherFields(text, catalog)))
  })
  // One with a body is the user's work. It stays, and the tool's stub after it is the one in force.
  const outdated = lacking.flatMap((tool) => {
    const { declaration, chunk } = functionIn(catalog, tool) ?? {}
    if (!declaration || !chunk || declaration.hasBody || declaration.decorators.length > 0) return []
    return replace({ start: chunk.start + declaration.node.start, end: chunk.start + declaration.node.end }, '')
  })
  const rest = outdated.length > 0 ? `${applyEdits(own, outdated).trimEnd()}\n` : own
  const added = toolStubsAfter(withStubFile(stubs, null, rest), lacking.map(withOriginalNames))
  const source = [rest, added].filter(Boolean).join('\n')
  return {
    ...document,
    settings: { ...settings, answers: settings.answers ?? 'recorded' },
    stubs: lacking.length > 0 ? withStubFile(stubs, null, source) : stubs,
  }
}

/** Whether the text declares a class that the stubs have too, with other fields. */
function hasOtherFields(text: string, stubs: Catalog): boolean {
  const real = readStubChunks(text).find(({ declarations }) => declarations.length > 0)?.declarations[0]
  const own = real?.kind === 'class' ? stubs.members(null, real.name).at(-1) : undefined
  const fieldsOf = ({ fields }: ClassDeclaration) =>
    fields.map(({ name, annotation }) => `${name}:${withoutAnnotated(annotation ?? '').replace(/\s/g, '')}`).sort()
  return real?.kind === 'class' && isKind(own, 'class') && fieldsOf(own.declaration).join() !== fieldsOf(real).join()
}

/**
 * Whether the stub takes every call that the tool takes, and may answer as the tool does.
 * @param mustBeExact a framework refuses snippets and wraps results by the declared types, so `Any` will not do
 */
function standsFor(stub: FunctionDeclaration, real: FunctionDeclaration, mustBeExact: boolean): boolean {
  // A class is numbered where its name is taken.
  const bare = (type: string | null) => withoutAnnotated(type ?? 'Any').replace(/\s|(?<=[a-z])\d+\b/g, '')
  const covers = (declared: string | null, wanted: string | null) =>
    (!mustBeExact && ANY_TYPE.test(declared ?? 'Any')) || bare(declared) === bare(wanted)
  const takesAll = real.parameters.every(({ name, annotation }) => {
    const taker =
      stub.parameters.find((each) => each.name === name) ?? stub.parameters.find(({ kind }) => kind === 'kwargs')
    return taker && covers(taker.annotation, annotation)
  })
  const needsNoMore = stub.parameters
    .filter(isRequired)
    .every(({ name }) => real.parameters.some((each) => each.name === name && isRequired(each)))
  return stub.isAsync === real.isAsync && takesAll && needsNoMore && covers(stub.returns, real.returns)
}

/** The checker needs the stub of a tool that a snippet names, even if no run got to the call. */
export function isNamedIn(cells: readonly Cell[], { name, functionName }: GrantedTool): boolean {
  const isIn = (text: string) => text.includes(name) || text.includes(functionName)
  return cells.some(
    ({ source, recorded }) => isIn(source) || recorded?.calls?.some((line) => line.startsWith(`${functionName}(`)),
  )
}

export function savedOriginalNames({
  definition,
}: FunctionDeclaration): Pick<GrantedTool, 'name' | 'keys'> | undefined {
  const about = stringOf(definition.get('body')?.children[0]?.children[0])
  const formatted = `${definition.text.split('\n', 1)}\n${about}`.split(ORIGINAL_NAMES)[1]?.split('\n')[0]
  const [name, keys] = itemsOf(formatted && readValue(formatted))
  if (typeof name !== 'string') return undefined
  return { name, keys: new Map(pairsOf(keys).map(([parameter, key]) => [String(parameter), String(key)])) }
}

/** The line of a docstring that `savedOriginalNames` reads. */
export function originalNamesLine(name: string, keys: [parameter: string, key: string][] = []): string {
  return ORIGINAL_NAMES + repr(tuple(name, dict(keys)), Infinity)
}

function withOriginalNames(tool: GrantedTool): GrantedTool {
  const keys = [...tool.keys].filter(([parameter, key]) => parameter !== key)
  if (keys.length === 0 && tool.name === tool.functionName) return tool
  const line = originalNamesLine(tool.name, keys)
  if (!tool.declaration) return { ...tool, description: `${tool.description}\n\n${line}` }
  // In a comment on its first line, so that no line of a framework's own stubs moves.
  const code = tool.declaration.code.replace(/$/m, () => `  # ${line}`)
  return { ...tool, declaration: { ...tool.declaration, code } }
}

/** Without the comments that `withOriginalNames` adds. */
export function withoutOriginalNames(source: string): string {
  return source.replace(new RegExp(`  # ${ORIGINAL_NAMES}.*`, 'g'), '')
}
