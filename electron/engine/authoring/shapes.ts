// Questions about declared types that fakes, edge cases and comparing stubs all ask.
import type { Shape, Type } from '../host/declarations/types'
import { typeName, type Value } from '../monty/values'
import type { Literal } from '../python/literals'

export type RecordShape = Extract<Shape, { kind: 'record' }>

const MAX_DEPTH = 6

/** The members of a union, however it is nested, or else the type itself. */
export function optionsOf(type: Type): Type[] {
  const shape = type.shape()
  return shape.kind === 'union' ? shape.options.flatMap(optionsOf) : [type]
}

export function isNone(type: Type): boolean {
  const shape = type.shape()
  return shape.kind === 'literal' && shape.value === null
}

export function allowsNone(type: Type): boolean {
  return optionsOf(type).some(isNone)
}

export function withoutNone(type: Type): Type {
  if (!allowsNone(type) || isNone(type)) return type
  const options = optionsOf(type).filter((option) => !isNone(option))
  const [only] = options
  const text = options.map((option) => option.text).join(' | ')
  return only && options.length === 1 ? only : { text, shape: () => ({ kind: 'union', options }) }
}

/** Its values, `None` aside, if they can all be listed. */
export function literalsOf(type: Type): Literal[] {
  const shapes = optionsOf(withoutNone(type)).map((option) => option.shape())
  const values = shapes.flatMap((shape) => (shape.kind === 'literal' && shape.value !== null ? [shape.value] : []))
  return values.length === shapes.length ? values : []
}

/** `str` for text and for a `Literal` of texts, and so on. `None` aside. '' if it is no one scalar type. */
export function scalarOf(type: Type): string {
  const names = optionsOf(withoutNone(type)).map((option) => {
    const shape = option.shape()
    return shape.kind === 'scalar' ? shape.name : shape.kind === 'literal' ? typeName(shape.value) : ''
  })
  return names.every((name) => name === names[0]) ? (names[0] ?? '') : ''
}

/** `None` aside. */
export function itemOf(type: Type): Type | undefined {
  const shape = withoutNone(type).shape()
  return shape.kind === 'collection' && shape.accepts.includes('list') ? shape.item : undefined
}

/** `None` aside. */
export function recordOf(type: Type): RecordShape | undefined {
  const shape = withoutNone(type).shape()
  return shape.kind === 'record' ? shape : undefined
}

export function classNameOf({ info }: RecordShape): string {
  return info.declared.declaration.name
}

/** The fields of a dict, an object or a named tuple. */
export function fieldsIn(value: Value | undefined): Map<Value, Value> | undefined {
  if (typeof value !== 'object' || !value || !('kind' in value)) return undefined
  if (value.kind === 'namedtuple') return new Map(value.fields.map((name, at) => [name, value.items[at] ?? null]))
  return value.kind === 'dict' ? new Map(value.pairs) : value.kind === 'instance' ? new Map(value.attrs) : undefined
}

/** Whether every value of one type is a value of the other. It errs towards no. */
export function isAssignable(from: Type, to: Type, depth = 0): boolean {
  const fits = (a: Type, b: Type) => depth < MAX_DEPTH && isAssignable(a, b, depth + 1)
  const fitsOption = (given: Shape, wanted: Shape): boolean => {
    if (wanted.kind === 'any') return true
    if (given.kind === 'literal' && wanted.kind === 'literal') return given.value === wanted.value
    if (wanted.kind === 'scalar') {
      const name = given.kind === 'literal' ? typeName(given.value) : given.kind === 'scalar' && given.name
      return name === wanted.name || (name === 'int' && wanted.name === 'float')
    }
    if (given.kind === 'collection' && wanted.kind === 'collection')
      return given.accepts.every((kind) => wanted.accepts.includes(kind)) && fits(given.item, wanted.item)
    if (given.kind === 'mapping' && wanted.kind === 'mapping')
      return fits(given.key, wanted.key) && fits(given.value, wanted.value)
    if (given.kind === 'tuple' && wanted.kind === 'tuple')
      return (
        given.items.length === wanted.items.length &&
        given.items.every((item, at) => fits(item, wanted.items[at] ?? item))
      )
    return given.kind === 'record' && wanted.kind === 'record' && given.info === wanted.info
  }
  const wanted = optionsOf(to).map((option) => option.shape())
  return optionsOf(from).every((option) => wanted.some((shape) => fitsOption(option.shape(), shape)))
}
