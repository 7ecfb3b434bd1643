// Where a function, a type, a parameter or a field of the stubs is named in one piece of Python.
import { type Catalog, isKind, type Member } from '../../host/declarations/catalog'
import { classInfo, type DeclaredClass } from '../../host/declarations/class-info'
import type { Type } from '../../host/declarations/types'
import type { Node } from '../../python/syntax'
import { optionsOf } from '../shapes'
import { contentOf, labelOf, type PythonText } from './texts'
import { expectedAt, fieldOf, itemOf, type Known, typeAt } from './value-types'

/** What can be renamed. `member` is the stub itself, or the function or class that has the parameter or field. */
export interface StubName {
  kind: 'name' | 'parameter' | 'field'
  name: string
  member: Member
}

export interface Use {
  start: number
  end: number
  /** It reads a key of that name from a value whose type is not known. */
  isUnsure?: boolean
}

const READS_A_KEY = ['get', 'pop', 'setdefault']

/** @param whole the type of the one expression that the text is, if it is an answer */
export function usesIn(text: PythonText, wanted: StubName, whole?: Type): Use[] {
  const { outline } = text
  const { kind, name, member } = wanted
  if (!outline.source.includes(name)) return []
  const named = [...outline.named('identifier', name), ...outline.named('string_content', name)]
  if (kind === 'field') return named.flatMap((node) => fieldUse(text, wanted, node, whole) ?? [])
  const isUse = kind === 'name' ? namesStub : namesParameter
  // As in `list['Order']`, or `'Order | None'`.
  const quoted =
    kind === 'name' && text.catalog.members(text.scope?.module ?? null, name).at(-1) === member
      ? (outline.variableOf(name)?.annotations ?? [])
      : []
  const inQuotes = quoted.flatMap(({ type, text: content, start }) =>
    type === 'identifier'
      ? []
      : [...content.matchAll(new RegExp(`(?<![\\w.])${name}\\b`, 'g'))].map(({ index }) => ({
          start: start + index,
          end: start + index + name.length,
        })),
  )
  return [
    ...named
      .filter((node) => !quoted.includes(node) || node.type === 'identifier')
      .filter((node) => isUse(text, wanted, node)),
    ...inQuotes,
  ]
}

/** Everything that the name at this node could be, the likeliest first. */
export function namesAt(text: PythonText, node: Node): StubName[] {
  const name = node.text
  const members = [...text.catalog.all()]
  const candidates: StubName[] = [
    ...members.flatMap((member) => (member.declaration.name === name ? { kind: 'name' as const, name, member } : [])),
    ...members.flatMap((member) => (hasParameter(member, name) ? { kind: 'parameter' as const, name, member } : [])),
    ...members.flatMap((member) => (declaresField(member, name) ? { kind: 'field' as const, name, member } : [])),
  ]
  const found = candidates.map((wanted) => ({
    wanted,
    use: usesIn(text, wanted).find(({ start, end }) => start <= node.start && node.end <= end),
  }))
  return found.flatMap(({ wanted, use }) => (use && (!use.isUnsure || isOnlyOwner(text.catalog, wanted)) ? wanted : []))
}

/** Whether no other class has a field of that name. */
export function isOnlyOwner(catalog: Catalog, { name, member }: StubName): boolean {
  return [...catalog.all()].every((other) => other === member || !declaresField(other, name))
}

export function declaresField(member: Member, name: string): boolean {
  return (
    isKind(member, 'class') &&
    [...member.declaration.fields, ...member.declaration.methods].some((each) => each.name === name)
  )
}

function hasParameter(member: Member, name: string): boolean {
  return isKind(member, 'function') && member.declaration.parameters.some((each) => each.name === name)
}

function namesStub(text: PythonText, { member }: StubName, node: Node): boolean {
  const { parent } = node
  if (node.type === 'string_content') {
    // As in `call_tool('name', …)` and `Name = TypedDict('Name', …)`.
    const call = parent?.parent?.parent
    const isOwnName =
      call?.parent?.type === 'assignment' &&
      text.memberAt(call.parent.get('left')) === member &&
      parent?.parent?.children[0] === parent
    return (
      call?.type === 'call' &&
      (isOwnName || (text.callee(call)?.toolName === parent && text.callee(call)?.member === member))
    )
  }
  const imported = text.outline.imports.find(
    (each) => each.member === node.text && (each.node.get('name') ?? each.node).contains(node),
  )
  if (imported)
    return (
      text.catalog
        .members(imported.module.replace(/^\.+/, `${text.scope?.module?.replace(/\.\w+$/, '')}.`), node.text)
        .at(-1) === member
    )
  return text.memberAt(node.field === 'attribute' ? (parent ?? node) : node) === member
}

function namesParameter(text: PythonText, { member }: StubName, node: Node): boolean {
  const owner = text.outline.variableOf(node)?.scope.node
  if (owner?.type === 'function_definition')
    return text.scope === member.scope && text.memberAt(owner.get('name')) === member
  const item = node.ancestor('keyword_argument', 'pair')
  const call = item && labelOf(item)?.node === node ? item.ancestor('call') : undefined
  const callee = call && text.callee(call)
  return Boolean(item) && callee?.member === member && callee.given.some((each) => each === item)
}

function fieldUse(text: PythonText, { member }: StubName, node: Node, whole: Type | undefined): Use | undefined {
  if (!isKind(member, 'class')) return undefined
  const { start, end } = node
  const item = node.type === 'string_content' ? (node.parent ?? node) : node
  const { parent, field } = item
  if (!parent || (node.type === 'string_content' && contentOf(item) !== node)) return undefined
  const isOurs = (other: Member | undefined) =>
    isKind(other, 'class') && classInfo(text.catalog, other).lineage.includes(member)
  const of = (holder: Known): Use | undefined => {
    if (holder === 'own') return undefined
    const shapes = holder ? optionsOf(holder).map((option) => option.shape()) : []
    if (shapes.some((shape) => shape.kind === 'record' && isOurs(shape.info.declared))) return { start, end }
    const isUnknown =
      shapes.length === 0 ||
      shapes.some((shape) => shape.kind === 'any' || (shape.kind === 'mapping' && shape.value.shape().kind === 'any'))
    return isUnknown ? { start, end, isUnsure: true } : undefined
  }
  const enclosing = (at: Node): DeclaredClass | undefined => {
    const found = text.scope && text.memberAt(at.ancestor('class_definition')?.get('name'))
    return isKind(found, 'class') ? found : undefined
  }
  if (text.outline.variableOf(node)?.scope.kind === 'class') return isOurs(enclosing(node)) ? { start, end } : undefined
  if (field === 'attribute') {
    const object = parent.get('object')
    if (object?.text === 'self') return isOurs(enclosing(node)) ? { start, end } : undefined
    return text.outline.dotted(parent)?.includes('.') && !typeAt(text, object) ? undefined : of(typeAt(text, object))
  }
  if (field === 'name' && parent.type === 'keyword_argument')
    return isOurs(text.memberAt(parent.ancestor('call')?.get('function'))) ? { start, end } : undefined
  if (node.type === 'identifier') return undefined
  if (field === 'subscript') return of(typeAt(text, parent.get('value')))
  if (
    parent.type === 'comparison_operator' &&
    parent.children[0] === item &&
    /\bin\b/.test(parent.source.slice(item.end, parent.children[1]?.start))
  )
    return of(typeAt(text, parent.children[1]))
  const method =
    parent.type === 'argument_list' && parent.children[0] === item ? parent.parent?.get('function') : undefined
  if (READS_A_KEY.includes(method?.get('attribute')?.text ?? '')) return of(typeAt(text, method?.get('object')))
  if (field !== 'key' || !parent.parent) return undefined
  // As in `Name = TypedDict('Name', {'field': int})`.
  const assignment = parent.parent.parent?.parent?.parent
  if (text.scope && assignment?.type === 'assignment' && text.memberAt(assignment.get('left')) === member)
    return { start, end }
  const expected = expectedAt(text, parent.parent) ?? withinAnswer(parent.parent, whole)
  return expected ? of(expected) : undefined
}

/** The type of a dict that is somewhere inside an answer. */
function withinAnswer(node: Node, whole: Type | undefined): Known {
  const { parent } = node
  if (!whole || !parent || parent.type === 'expression_statement') return whole
  if (parent.type !== 'pair') return itemOf(withinAnswer(parent, whole))
  const holder = parent.parent ? withinAnswer(parent.parent, whole) : undefined
  return fieldOf(holder, labelOf(parent)?.name) ?? itemOf(holder)
}
