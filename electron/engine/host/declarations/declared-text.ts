// The stubs as a real host would declare them: bodies blanked and private state left out, with every line in place.
import { scan } from '@shared/line-scanner'
import { weakMemo } from '../../memo'
import type { Declaration, NamedDeclaration, StubChunk } from '../../python/declarations'
import { applyEdits, type Edit, lineEndsOf, replace } from '../../python/edits'
import type { FunctionDeclaration } from '../../python/functions'
import { type Catalog, isPrivate, type Scope } from './catalog'

export interface DeclaredStubs {
  globals: string
  modules: ReadonlyMap<string, string>
}

/** The module in which Monty's checker finds the global stubs. */
export const STUBS_MODULE = 'repl_type_stubs'

export const declaredStubs = weakMemo((catalog: Catalog): DeclaredStubs => {
  const texts = [...catalog.scopes.values()].map((scope) => {
    const declared = (chunk: StubChunk) => (isReplaced(chunk, scope) ? lineEndsOf(chunk.text) : declaredChunk(chunk))
    return [scope.module, scope.chunks.map(declared).join('')] as const
  })
  return {
    globals: texts.find(([module]) => module === null)?.[1] ?? '',
    modules: new Map(texts.flatMap(([module, text]) => (module === null ? [] : [[module, text]]))),
  }
})

/** A type that is declared again, as by a real tool. The host takes the last one, where ty would take both as a union. */
function isReplaced(chunk: StubChunk, { names }: Scope): boolean {
  const [only, another] = chunk.declarations
  if (!only || another || !isType(only) || only.node.ancestor('if_statement')) return false
  const last = names.get(only.name)?.at(-1)
  if (!last || last.chunk === chunk || !isType(last.declaration)) return false
  return last.declaration.kind !== 'class' || !last.declaration.bases.includes(only.name)
}

function isType(declaration: Declaration): declaration is NamedDeclaration {
  const { kind } = declaration
  return kind === 'class' || kind === 'alias' || (kind === 'variable' && declaration.mayBeAlias)
}

export function declaredChunk({ text, declarations, hasError }: StubChunk): string {
  if (!hasError) return applyEdits(text, declarations.flatMap(blankingEdits))
  // History is appended to the stubs, and a string or bracket left open would swallow it.
  const { quote, closers } = scan(text)
  const code = text.trimEnd()
  return code + (quote ? ` ${quote}` : '') + closers.toReversed().join('') + text.slice(code.length)
}

function blankingEdits(declaration: Declaration): Edit[] {
  const { node } = declaration
  const dropped = [replace(node, (node.start > 0 ? 'pass' : '') + lineEndsOf(node.text))]
  switch (declaration.kind) {
    case 'function':
      return isPrivate(declaration.name) ? dropped : blankBody(declaration)
    case 'class':
      // What `__init__` assigns declares the attributes.
      return declaration.methods.filter(({ name }) => name !== '__init__').flatMap(blankBody)
    case 'variable':
      return isPrivate(declaration.name) && !declaration.mayBeAlias && declaration.name !== '__all__' ? dropped : []
    case 'import':
      // Private state is left out of the module that it is imported from too.
      return declaration.imports.every(({ member }) => member && /^_[a-z]/.test(member)) ? dropped : []
    case 'statement':
      return node.type === 'expression_statement' && node.children[0]?.type !== 'assignment' ? dropped : []
    default:
      return []
  }
}

function blankBody({ hasBody, statements, node }: FunctionDeclaration): Edit[] {
  const [start, end] = [statements[0]?.start, statements.at(-1)?.end]
  if (!hasBody || start === undefined || end === undefined) return []
  return [replace({ start, end }, `...${lineEndsOf(node.source.slice(start, end))}`)]
}
