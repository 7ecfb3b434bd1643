// An index of everything that the stubs declare, and what each name in them refers to.
import { qualify, type StubPlace, type StubSummary, type Stubs } from '@shared/stubs'
import {
  type Declaration,
  lineOf,
  type NamedDeclaration,
  readStubChunks,
  type StubChunk,
} from '../../python/declarations'
import type { FunctionDeclaration } from '../../python/functions'
import { boundName, type Import } from '../../python/imports'

export interface Declared<D = NamedDeclaration> {
  declaration: D
  scope: Scope
  chunk: StubChunk
}

/** One stub file. */
export interface Scope {
  module: string | null
  chunks: StubChunk[]
  /** Several for an overloaded function. */
  names: Map<string, Declared<NamedDeclaration | Extract<Declaration, { kind: 'broken' }>>[]>
  imports: Map<string, Import>
  starImports: string[]
}

export type Member = NonNullable<ReturnType<Scope['names']['get']>>[number]

const MAX_IMPORT_HOPS = 20
const catalogs = new WeakMap<Stubs, Catalog>()

export class Catalog {
  readonly scopes = new Map<string | null, Scope>()

  static of(stubs: Stubs): Catalog {
    const catalog = catalogs.get(stubs) ?? new Catalog(stubs)
    catalogs.set(stubs, catalog)
    return catalog
  }

  private constructor(readonly stubs: Stubs) {
    for (const { module, source } of stubs) this.scopes.set(module, readScope(module, source))
  }

  /** Modules with stubs, and the packages above them. */
  get moduleNames(): string[] {
    const declared = this.stubs.flatMap(({ module }) => (module ? [module.split('.')] : []))
    return [...new Set(declared.flatMap((parts) => parts.map((_, at) => parts.slice(0, at + 1).join('.'))))]
  }

  /** What `name` means in a stub file, through imports and aliases. The last one is the one in force. */
  members(module: string | null, name: string, hops = 0): Member[] {
    const scope = this.scopes.get(module)
    const found = scope ? this.resolve(scope, name) : ''
    if (typeof found === 'string') return []
    const last = found.at(-1)
    if (!isKind(last, 'variable') || !last.declaration.mayBeAlias || hops > MAX_IMPORT_HOPS) return found
    const aliased = this.members(last.scope.module, last.declaration.value ?? '', hops + 1)
    return isKind(aliased.at(-1), 'function') || isKind(aliased.at(-1), 'class') ? aliased : found
  }

  /** By the name that calls arrive under: `send` or `tools.mail.send`. */
  membersNamed(qualified: string): Member[] {
    const dot = qualified.lastIndexOf('.')
    return dot < 0 ? this.members(null, qualified) : this.members(qualified.slice(0, dot), qualified.slice(dot + 1))
  }

  /** The stubs' own declarations, or else the name's full dotted name outside them. */
  resolve(scope: Scope, dotted: string, hops = 0): Member[] | string {
    const [first = '', ...rest] = dotted.split('.')
    const own = scope.names.get(first)
    if (own) return rest.length === 0 ? own : dotted
    if (hops > MAX_IMPORT_HOPS) return dotted
    const imported = scope.imports.get(first)
    if (!imported) {
      const starred = scope.starImports.flatMap((module) => this.scopes.get(module) ?? [])
      return starred.find((other) => other.names.has(dotted))?.names.get(dotted) ?? dotted
    }
    const start = imported.member ? [imported.module, imported.member] : [imported.alias ? imported.module : first]
    const full = [...start, ...rest].join('.')
    const dot = full.lastIndexOf('.')
    const target = this.scopes.get(full.slice(0, dot))
    return target ? this.resolve(target, full.slice(dot + 1), hops + 1) : full
  }

  /** The declarations in force, file by file. */
  *all(): Generator<Member> {
    for (const scope of this.scopes.values()) for (const members of scope.names.values()) yield* members.slice(-1)
  }

  summaries(): StubSummary[] {
    const summary = (name: string, owner: Member, declaration: FunctionDeclaration): StubSummary => ({
      name: qualify(owner.scope.module, name),
      ...placeOf({ ...owner, declaration }),
      answeredBy: declaration.hasBody ? 'body' : 'generated',
    })
    return [...this.all()].flatMap((member) => {
      const { declaration } = member
      if (isPrivate(declaration.name)) return []
      if (declaration.kind === 'function') return [summary(declaration.name, member, declaration)]
      const methods = declaration.kind === 'class' ? declaration.methods.filter(({ name }) => !isPrivate(name)) : []
      return methods.map((method) => summary(`${declaration.name}.${method.name}`, member, method))
    })
  }
}

export function isPrivate(name: string): boolean {
  return name.startsWith('_')
}

export function isKind<K extends Member['declaration']['kind']>(
  member: Member | undefined,
  kind: K,
): member is Declared<Extract<Member['declaration'], { kind: K }>> {
  return member?.declaration.kind === kind
}

export function qualifiedName({ scope, declaration }: Member): string {
  return qualify(scope.module, declaration.name)
}

export function placeOf({ scope, chunk, declaration }: Declared<Declaration>): StubPlace {
  return { module: scope.module, line: lineOf(chunk, declaration.node) }
}

function readScope(module: string | null, source: string): Scope {
  const scope: Scope = { module, chunks: readStubChunks(source), names: new Map(), imports: new Map(), starImports: [] }
  for (const chunk of scope.chunks) {
    for (const declaration of chunk.declarations) {
      if (declaration.kind === 'import') for (const name of declaration.imports) addImport(scope, name)
      else if (declaration.kind !== 'statement' && declaration.name) {
        const earlier = scope.names.get(declaration.name) ?? []
        const overloads = earlier.filter((other) => isKind(other, 'function') && isOverload(other.declaration))
        scope.names.set(declaration.name, [...overloads, { declaration, scope, chunk }])
      }
    }
  }
  return scope
}

export function isOverload(declaration: FunctionDeclaration): boolean {
  return declaration.decorators.includes('overload')
}

function addImport(scope: Scope, imported: Import): void {
  const module = absoluteModule(scope.module, imported.module)
  if (imported.member === '*') scope.starImports.push(module)
  else scope.imports.set(boundName(imported), { ...imported, module })
}

/** Resolves `.mail` and `..`. A top-level module is taken to be a package, a nested one a file in its parent. */
export function absoluteModule(importer: string | null, module: string): string {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0
  if (dots === 0 || !importer) return module
  const parts = importer.split('.')
  return [...parts.slice(0, Math.max(parts.length - dots, 1)), module.slice(dots)].filter(Boolean).join('.')
}

/** The first declaration that does not parse. */
export function syntaxErrorInStubs(stubs: Stubs): StubPlace | undefined {
  return [...Catalog.of(stubs).scopes.values()].flatMap(({ module, chunks }) =>
    chunks.flatMap(({ hasError, line }) => (hasError ? { module, line } : [])),
  )[0]
}
