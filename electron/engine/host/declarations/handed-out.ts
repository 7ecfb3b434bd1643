// Monty keeps what it once got from the host: a looked-up name stays a global, and a module keeps its attributes.
// This remembers what the stubs said at the time, to tell when an edit has left the session behind.
import { wordsOf } from '../../python/statements'
import { type Catalog, isKind, isPrivate, type Member } from './catalog'

export class HandedOut {
  constructor(
    private names: ReadonlyMap<string, string> = new Map(),
    private modules: ReadonlyMap<string, string> = new Map(),
    /** The stubs against which every name was last found to be current. */
    private currentFor: Catalog | null = null,
  ) {}

  copy(): HandedOut {
    return new HandedOut(this.names, this.modules, this.currentFor)
  }

  has(name: string): boolean {
    return this.names.has(name)
  }

  noteName(name: string, catalog: Catalog): void {
    this.names = new Map(this.names).set(name, fingerprint(catalog.members(null, name).at(-1)))
  }

  noteModule(module: string, catalog: Catalog): void {
    this.modules = new Map(this.modules).set(module, moduleFingerprint(module, catalog))
  }

  staleNames(catalog: Catalog): string[] {
    if (catalog === this.currentFor) return []
    const isStale = ([name, print]: [string, string]) => fingerprint(catalog.members(null, name).at(-1)) !== print
    const stale = [...this.names].filter(isStale).map(([name]) => name)
    this.currentFor = stale.length === 0 ? catalog : null
    return stale
  }

  staleModules(catalog: Catalog): string[] {
    return [...this.modules].filter(([name, print]) => moduleFingerprint(name, catalog) !== print).map(([name]) => name)
  }
}

/** Calls go by name, so editing a function changes nothing that the session holds. */
function fingerprint(member: Member | undefined, seen = new Set<Member>()): string {
  if (!isKind(member, 'variable')) return isKind(member, 'class') ? 'class' : member ? 'function' : ''
  if (seen.has(member)) return ''
  seen.add(member)
  const { value, node } = member.declaration
  const mentioned = [...wordsOf(value ?? '')].map((word) => member.scope.names.get(word)?.at(-1))
  return [node.text, ...mentioned.map((other) => fingerprint(other, seen))].join('\n')
}

function moduleFingerprint(module: string, catalog: Catalog): string {
  const isInside = (name: string | null) => `${name}.`.startsWith(`${module}.`)
  const members = [...catalog.all()].filter(
    ({ scope, declaration }) => isInside(scope.module) && !isPrivate(declaration.name),
  )
  const attributes = members.map((member) => `${member.scope.module}.${member.declaration.name} ${fingerprint(member)}`)
  return [...catalog.moduleNames.filter(isInside), ...attributes].sort().join('\n')
}
