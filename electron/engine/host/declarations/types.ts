// What an annotation in the stubs means for values: the one reading that generated values, contracts and traps share.
// A type resolves one level at a time, so that recursive ones stay finite.

import { pairsOf, type Value } from '../../monty/values'
import { type Annotation, parseAnnotation } from '../../python/annotations'
import type { AliasDeclaration, VariableDeclaration } from '../../python/declarations'
import { type Literal, literalOf } from '../../python/literals'
import { readValue } from '../../python/read-value'
import { wordsOf } from '../../python/statements'
import { type Catalog, type Declared, isKind, type Member, type Scope } from './catalog'
import {
  BUILTIN_EXCEPTIONS,
  builtinBase,
  type ClassInfo,
  classInfo,
  type DeclaredClass,
  fieldsOf,
  initParameters,
} from './class-info'
import { COLLECTIONS, MAPPINGS, SCALARS, UNCROSSABLE, WRAPPERS } from './known-types'

export interface Type {
  text: string
  shape(): Shape
}

export interface FieldType {
  name: string
  type: Type
  required: boolean
}

/** JSON Schema's keywords, from a dict in `Annotated`. */
export type Limits = ReadonlyMap<Value, Value>

/** `metadata` is the text of all else in `Annotated`, such as pydantic's `Field(le=50)`. */
export type Shape = BareShape & { limits?: Limits; metadata?: string[] }

type BareShape =
  /** `unknown` is a name that the stubs never define; `any` is declared so. */
  | { kind: 'any' | 'unknown' | 'never' }
  | { kind: 'variable'; name: string }
  /** `name` is as `typeName` gives it. */
  | { kind: 'scalar'; name: string }
  | { kind: 'literal'; value: Literal }
  | { kind: 'union'; options: Type[]; enumName?: string }
  /** `accepts` names the value types that qualify; the first is the one to generate. */
  | { kind: 'collection'; accepts: string[]; item: Type }
  | { kind: 'tuple'; items: Type[] }
  | { kind: 'mapping'; key: Type; value: Type }
  /** `initArguments`: what `__init__` needs besides the fields. */
  | { kind: 'record'; info: ClassInfo; fields: FieldType[]; initArguments: FieldType[] }
  | { kind: 'exception'; name: string }
  /** `asData` is what a framework turns it into. */
  | { kind: 'uncrossable'; name: string; advice: string; asData?: Shape }

export interface TypeContext {
  catalog: Catalog
  scope: Scope
  /** Type variables in force. */
  bindings: ReadonlyMap<string, Type>
}

const MAX_ALIAS_HOPS = 50
const ANY: Type = fixed('Any', { kind: 'any' })

export function typeOf(annotation: string | null, context: TypeContext): Type {
  return annotation === null ? ANY : lazy(parseAnnotation(annotation), context, 0)
}

/** Where a function's or class's annotations are read: its type parameters stand for themselves. */
export function contextOf(catalog: Catalog, scope: Scope, typeParameters: string[], self?: DeclaredClass): TypeContext {
  const names = [...typeParameters, ...(self?.declaration.typeParameters ?? [])]
  const bindings = new Map(names.map((name) => [name, fixed(name, { kind: 'variable', name })]))
  const context = { catalog, scope, bindings }
  if (self) bindings.set('Self', classType(catalog, self))
  return context
}

export function classType(catalog: Catalog, declared: DeclaredClass): Type {
  return { text: declared.declaration.name, shape: () => classShape(catalog, declared, []) }
}

function fixed(text: string, shape: Shape): Type {
  return { text, shape: () => shape }
}

function lazy(annotation: Annotation, context: TypeContext, hops: number): Type {
  let shape: Shape | undefined
  const bound = annotation.kind === 'name' ? context.bindings.get(annotation.name) : undefined
  const resolveOnce = () => {
    shape ??= resolve(annotation, context, hops)
    return shape
  }
  return bound ?? { text: annotation.text, shape: resolveOnce }
}

/** `hops` counts aliases and unions passed without reaching a value, which bounds `A = A | B`. */
function resolve(annotation: Annotation, context: TypeContext, hops: number): Shape {
  if (hops > MAX_ALIAS_HOPS) return { kind: 'unknown' }
  if (annotation.kind === 'union') return union(annotation.options, context, hops)
  if (annotation.kind === 'constant') {
    if (typeof annotation.value !== 'string') return { kind: 'literal', value: annotation.value }
    return lazy(parseAnnotation(annotation.value), context, hops + 1).shape()
  }
  if (annotation.kind !== 'name') return { kind: 'unknown' }
  const found = context.catalog.resolve(context.scope, annotation.name)
  if (typeof found === 'string')
    return outsideShape(found.slice(found.lastIndexOf('.') + 1), annotation.args, context, hops)
  const args = annotation.args.map((arg) => lazy(arg, context, 0))
  return memberShape(context.catalog, found.at(-1), args, hops)
}

function union(options: Annotation[], context: TypeContext, hops: number): Shape {
  // Each level can double the options, so a union costs more hops than an alias.
  return { kind: 'union', options: options.flatMap(flatten).map((option) => lazy(option, context, hops + 5)) }
}

function flatten(annotation: Annotation): Annotation[] {
  return annotation.kind === 'union' ? annotation.options.flatMap(flatten) : [annotation]
}

function memberShape(catalog: Catalog, member: Member | undefined, args: Type[], hops: number): Shape {
  if (isKind(member, 'class')) return classShape(catalog, member, args)
  const isAlias = isKind(member, 'alias') || (isKind(member, 'variable') && member.declaration.mayBeAlias)
  if (!isAlias) return { kind: 'unknown' }
  const { declaration, scope } = member as Declared<AliasDeclaration | VariableDeclaration>
  if (declaration.value === null) return { kind: 'variable', name: declaration.name }
  const own = declaration.kind === 'alias' ? declaration.typeParameters : []
  const bindings = bind(own, declaration.value, scope, args)
  return lazy(parseAnnotation(declaration.value), { catalog, scope, bindings }, hops + 1).shape()
}

/** Pairs arguments with the declared type parameters or else with the `TypeVar`s that `text` mentions. */
function bind(declared: string[], text: string, scope: Scope, args: Type[]): Map<string, Type> {
  const isTypeVar = (word: string) => {
    const member = scope.names.get(word)?.at(-1)
    return isKind(member, 'alias') && member.declaration.value === null
  }
  const names = declared.length > 0 ? declared : [...wordsOf(text)].filter(isTypeVar)
  return new Map(names.map((name, at) => [name, args[at] ?? fixed(name, { kind: 'variable', name })]))
}

function classShape(catalog: Catalog, declared: DeclaredClass, args: Type[]): Shape {
  const info = classInfo(catalog, declared)
  if (info.style === 'exception') return { kind: 'exception', name: builtinBase(info) }
  if (info.style === 'enum') return enumShape(info)

  const contexts = new Map<DeclaredClass, TypeContext>()
  const enter = (owner: DeclaredClass, ownArgs: Type[]) => {
    const { declaration, scope } = owner
    const context = {
      catalog,
      scope,
      bindings: bind(declaration.typeParameters, declaration.bases.join(), scope, ownArgs),
    }
    contexts.set(owner, context)
    for (const base of declaration.bases.map(parseAnnotation)) {
      const parent = info.lineage.find(
        (other) => base.kind === 'name' && base.name.split('.').at(-1) === other.declaration.name,
      )
      if (parent && base.kind === 'name' && !contexts.has(parent))
        enter(
          parent,
          base.args.map((arg) => lazy(arg, context, 0)),
        )
    }
  }
  enter(declared, args)
  const fields = fieldsOf(info).map(({ field, owner }): FieldType => {
    const marker = /\b(Not)?Required\[/.exec(field.annotation ?? '')
    const type = typeOf(field.annotation, contexts.get(owner) ?? contextOf(catalog, owner.scope, []))
    return { name: field.name, type, required: marker ? !marker[1] : owner.declaration.options.total !== 'False' }
  })
  const initArguments = (initParameters(info) ?? [])
    .filter(({ name }) => !fields.some((field) => field.name === name))
    .map(({ name, annotation, scope }) => ({
      name,
      type: typeOf(annotation, contextOf(catalog, scope, [])),
      required: true,
    }))
  return { kind: 'record', info, fields, initArguments }
}

/** A member of a `str` or `int` enum crosses as its value; any other cannot cross. */
function enumShape({ declared: { declaration }, outsideBases }: ClassInfo): Shape {
  const isText = outsideBases.some((base) => /^str/i.test(base))
  const options = declaration.fields.map(({ name, value }, at) => {
    const automatic = isText ? name.toLowerCase() : BigInt(at + 1)
    return fixed(name, { kind: 'literal', value: literalOf(value ?? undefined) ?? automatic })
  })
  const asData: Shape = { kind: 'union', options, enumName: declaration.name }
  return outsideBases.some((base) => /^(str|int|StrEnum|IntEnum|IntFlag)$/.test(base))
    ? asData
    : { kind: 'uncrossable', name: declaration.name, advice: 'use a Literal of its values', asData }
}

function outsideShape(name: string, args: Annotation[], context: TypeContext, hops: number): Shape {
  const arg = (index: number) => (args[index] ? lazy(args[index], context, 0) : ANY)
  const [scalar, accepts, advice] = [SCALARS.get(name), COLLECTIONS.get(name), UNCROSSABLE.get(name)]
  if (scalar) return { kind: 'scalar', name: scalar }
  if (accepts) return { kind: 'collection', accepts, item: arg(0) }
  if (advice) return { kind: 'uncrossable', name, advice }
  if (MAPPINGS.has(name))
    return { kind: 'mapping', key: arg(0), value: name === 'Counter' ? typeOf('int', context) : arg(1) }
  if (WRAPPERS.has(name)) {
    const shape: Shape = args[0] ? lazy(args[0], context, hops + 1).shape() : { kind: 'unknown' }
    const limits = args[1]?.text.startsWith('{') ? pairsOf(readValue(args[1].text)) : []
    if (limits.length > 0) return { ...shape, limits: new Map(limits) }
    const metadata = [...(shape.metadata ?? []), ...args.slice(1).map(({ text }) => text)]
    return metadata.length > 0 ? { ...shape, metadata } : shape
  }
  if (BUILTIN_EXCEPTIONS.has(name)) return { kind: 'exception', name }
  switch (name) {
    case 'Any':
    case 'object':
      return { kind: 'any' }
    case 'Never':
    case 'NoReturn':
      return { kind: 'never' }
    case 'Union':
      return union(args, context, hops)
    case 'Optional':
      return union([...args, parseAnnotation('None')], context, hops)
    case 'Literal': {
      const option = (value: Annotation) =>
        value.kind === 'constant'
          ? fixed(value.text, { kind: 'literal', value: value.value })
          : lazy(value, context, hops + 5)
      return { kind: 'union', options: args.map(option) }
    }
    case 'tuple':
    case 'Tuple':
      if (args.length === 0 || args[1]?.kind === 'ellipsis')
        return { kind: 'collection', accepts: ['tuple'], item: arg(0) }
      return { kind: 'tuple', items: args[0]?.kind === 'emptyTuple' ? [] : args.map((_, index) => arg(index)) }
    default:
      return { kind: 'unknown' }
  }
}

/** A JSON array with a type for each place is declared as a tuple, so that the checker knows them, and is a list. */
export function kindOfTuple({ limits }: Shape): 'tuple' | 'list' {
  return limits?.get('type') === 'array' ? 'list' : 'tuple'
}
