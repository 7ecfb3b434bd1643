// Rewrites the stubs as small pieces of code that Monty can run. A piece is run again only when its text changes, which
// is how an edit keeps the host's other state; so each method is a piece of its own, and live objects get the new one.
import { qualify } from '@shared/stubs'
import { reprString } from '../../monty/repr'
import type { Declaration } from '../../python/declarations'
import { formatImport, type Import } from '../../python/imports'
import { wordsOf } from '../../python/statements'
import { type Catalog, type Declared, isKind, isPrivate, placeOf, qualifiedName } from '../declarations/catalog'
import { fake, type Piece, type PieceDraft } from './piece'
import { classPieces } from './program-classes'
import { functionCode, standalone } from './program-functions'
import { linkCode } from './program-imports'

const programs = new WeakMap<Catalog, Piece[]>()

/** Submodules first and the global stubs last, the order in which they usually depend on each other. */
export function programOf(catalog: Catalog): Piece[] {
  const known = programs.get(catalog)
  if (known) return known
  const depth = (module: string | null) => module?.split('.').length ?? 0
  const scopes = [...catalog.scopes.values()].sort((a, b) => depth(b.module) - depth(a.module))
  const all = scopes.flatMap((scope) =>
    scope.chunks.flatMap((chunk) => chunk.declarations.map((declaration) => ({ declaration, scope, chunk }))),
  )
  const isFake = ({ declaration }: Declared<Declaration>) => declaration.kind === 'function' && !declaration.hasBody
  const mentioned = wordsOf(all.map((each) => (isFake(each) ? '' : each.declaration.node.text)).join('\n'))
  const seen = new Map<string, number>()
  const program = all.flatMap((declared) => {
    // The worker needs a generated function only if a body calls it.
    if (isFake(declared) && 'name' in declared.declaration && !mentioned.has(declared.declaration.name)) return []
    const place = placeOf(declared)
    return piecesOf(catalog, declared).map((draft): Piece => {
      const base = `${place.module ?? ''}:${draft.name || draft.code}`
      seen.set(base, (seen.get(base) ?? 0) + 1)
      return { place, firstLine: place.line, ...draft, key: `${base}#${seen.get(base)}` }
    })
  })
  programs.set(catalog, program)
  return program
}

function piecesOf(catalog: Catalog, declared: Declared<Declaration>): PieceDraft[] {
  const { declaration, scope } = declared
  const asWritten = () => standalone(declaration.node, declaration.node.text, placeOf(declared).line)
  if (declaration.kind === 'import') return declaration.imports.map((name) => importPiece(catalog, scope.module, name))
  if (declaration.kind === 'statement') return [{ name: '', role: 'state', ...asWritten() }]
  const { name } = declaration
  const member = scope.names.get(name)?.find((other) => other.declaration === declaration)
  if (isKind(member, 'class')) return classPieces(catalog, member)
  switch (declaration.kind) {
    case 'function':
      if (!member || member !== scope.names.get(name)?.at(-1)) return []
      if (declaration.hasBody) return [{ name, role: 'code', ...functionCode(catalog, { ...declared, declaration }) }]
      return [{ name, role: 'code', code: `${name} = ${fake(qualifiedName(member), declaration.isAsync, 0)}` }]
    case 'variable': {
      if (declaration.isBoundByStatement) return []
      const role = isPrivate(name) ? 'state' : 'value'
      if (declaration.value !== null) return [{ name, role, mayFail: declaration.mayBeAlias, ...asWritten() }]
      // The annotation is in the code so that editing it makes a new value.
      const type = reprString(declaration.annotation ?? '')
      return [{ name, role, code: `${name}: ${type} = ${fake(qualify(scope.module, name), false, 0)}()` }]
    }
    case 'alias':
      return [{ name, role: 'code', code: `${name} = lambda value: value` }]
    default:
      return []
  }
}

function importPiece(catalog: Catalog, importer: string | null, imported: Import): PieceDraft {
  const link = linkCode(catalog, importer, imported)
  return { name: '', role: link === null ? 'code' : 'link', mayFail: true, code: link ?? formatImport(imported) }
}
