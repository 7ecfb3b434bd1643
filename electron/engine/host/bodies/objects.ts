// Carries objects between the snippet's worker and the host's. Each knows only its own instances, so one from the
// other side is presented as a host object with the same id.
import { createHash } from 'node:crypto'
import { weakMemo } from '../../memo'
import { type Instance, mapValue, type TypeValue, type Value } from '../../monty/values'
import type { FunctionDeclaration } from '../../python/functions'
import { isChangingMethod } from '../../python/names'
import type { Node } from '../../python/syntax'
import { type Catalog, isKind, isPrivate, qualifiedName } from '../declarations/catalog'
import { classInfo, type DeclaredClass } from '../declarations/class-info'

/** The value has a part that Monty cannot take in. */
export class CannotCross extends Error {}

/** The same name always has the same id, so a class stays itself across edits and replays. */
export function idOf(name: string): string {
  return createHash('md5').update(name).digest('hex')
}

export function classValue(catalog: Catalog, declared: DeclaredClass): TypeValue {
  const isDataclass = classInfo(catalog, declared).style === 'dataclass'
  const id = idOf(qualifiedName(declared))
  return { kind: 'type', name: declared.declaration.name, origin: 'host', id, isDataclass, attrs: [] }
}

/** Ids are never reused, so one table serves a session through every rewind and branch. */
export class HostObjects {
  private readonly known = new Map<string, { original: TypeValue; className: string }>()

  /** The object as the host worker knows it, and its class's qualified name. */
  find(id: string): { instance: Instance; className: string } | null {
    const known = this.known.get(id)
    return known
      ? { instance: { kind: 'instance', id, type: known.original, attrs: [] }, className: known.className }
      : null
  }

  toHost(value: Value): Value {
    return mapValue(value, (part) => {
      // What a real host receives for a function, a class or a cycle.
      if (part.kind === 'repr' || part.kind === 'cycle') return part.text
      if (part.kind === 'module' || part.kind === 'function') return `<${part.kind} '${part.name}'>`
      if (part.kind === 'type' && part.origin !== 'builtin') return `<class '${part.name}'>`
      const isBlueprint = part.kind === 'instance' && !part.id
      if (part.kind !== 'instance' || isBlueprint) return part
      return this.find(part.id)?.instance ?? { ...part, type: { ...part.type, origin: 'host' } }
    })
  }

  /** @returns the value, and the instances in it that the host must now keep alive */
  toSnippet(value: Value, catalog: Catalog, module: string | null): { value: Value; fresh: Instance[] } {
    const fresh: Instance[] = []
    const crossed = mapValue(value, (part) => {
      if (part.kind !== 'instance') return part
      if (part.type.origin === 'host') return { ...part, type: { ...part.type, origin: 'sandbox' } }
      const declared = classNamed(catalog, part.type.name, module)
      if (!this.known.has(part.id)) {
        this.known.set(part.id, { original: part.type, className: declared ? qualifiedName(declared) : '' })
      }
      fresh.push({ ...part, attrs: [] })
      const type = declared ? classValue(catalog, declared) : { ...part.type, origin: 'host' as const }
      const attrs = part.attrs.filter(([name]) => !isPrivate(String(name)))
      return { ...part, type, attrs: declared && !sendsAttributes(catalog, declared) ? [] : attrs }
    })
    mapValue(crossed, (part) => {
      if (part.kind === 'cycle') throw new CannotCross('Cannot convert a value that contains itself to a Monty value')
      if (part.kind === 'repr') throw new CannotCross(`Cannot convert ${part.text} to a Monty value`)
      return part
    })
    return { value: crossed, fresh }
  }
}

/** Attributes sent with an object go stale, so all but a dataclass that its methods leave alone serve them on demand. */
export function sendsAttributes(catalog: Catalog, declared: DeclaredClass): boolean {
  const { style, lineage } = classInfo(catalog, declared)
  const canChange = lineage.some(({ declaration }) => declaration.methods.some(mayChangeSelf))
  return style === 'dataclass' && (declared.declaration.options.frozen === 'True' || !canChange)
}

const mayChangeSelf = weakMemo(({ name, definition }: FunctionDeclaration) => {
  if (name === '__init__' || name === '__post_init__') return false
  const isStore = (node: Node) =>
    node.field === 'left' && node.type !== 'identifier' && node.parent?.type.endsWith('assignment')
  const isMutatorCall = (node: Node) =>
    node.field === 'function' && (node.text === 'setattr' || isChangingMethod(node.get('attribute')?.text ?? ''))
  return [...definition.walk()].some((node) => isStore(node) || isMutatorCall(node))
})

export function classNamed(catalog: Catalog, name: string, nearest: string | null): DeclaredClass | undefined {
  const candidates = [nearest, ...catalog.scopes.keys()].map((module) => catalog.members(module, name).at(-1))
  return candidates.find((member) => isKind(member, 'class'))
}
