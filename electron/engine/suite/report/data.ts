// A part of what a tool returned, known from a recorded answer or, where there is none, from the declared type.

import { fieldsIn, optionsOf } from '../../authoring/shapes'
import type { Type } from '../../host/declarations/types'
import { isCompound, itemsOf, typeName, type Value } from '../../monty/values'

export interface Origin {
  tool: string
  /** The last field on the way to it. null for the result itself, and for the items of that. */
  field: string | null
}

export interface Datum extends Origin {
  /** `dict`, `list`, `object`, `None`, the name of a scalar type, or `key` for what a loop over a dict gives. */
  kind: string
  text?: string
  /** Of a dict or an object, unless any key may be there. */
  keys?: string[]
  /** Those of `keys` that its type allows it to lack. */
  optional?: string[]
  /** Of a recorded list. */
  length?: number
  at(key: string): Datum[]
  items(): Datum[]
}

/** Enough to meet what varies among the rows of an answer. */
const MAX_ITEMS = 200

export function plainDatum({ tool, field }: Origin, kind: string, more: Partial<Datum> = {}): Datum {
  return { tool, field, kind, at: () => [], items: () => [], ...more }
}

export function datumOfValue(value: Value, origin: Origin): Datum {
  const fields = fieldsIn(value)
  if (fields && isCompound(value) && value.kind !== 'namedtuple') {
    const at = (key: string) =>
      fields.has(key) ? [datumOfValue(fields.get(key) ?? null, { ...origin, field: key })] : []
    const keys = [...fields.keys()].map(String)
    return plainDatum(origin, value.kind === 'dict' ? 'dict' : 'object', {
      keys,
      at,
      items: () => [plainDatum(origin, 'key')],
    })
  }
  if (!isCompound(value) || !('items' in value))
    return plainDatum(origin, typeName(value), typeof value === 'string' ? { text: value } : {})
  const items = () =>
    itemsOf(value)
      .slice(0, MAX_ITEMS)
      .map((item) => datumOfValue(item, origin))
  return plainDatum(origin, 'list', { length: value.items.length, items })
}

export function dataOfType(type: Type, origin: Origin): Datum[] {
  return optionsOf(type).flatMap((option) => {
    const shape = option.shape()
    const items = () => [plainDatum(origin, 'key')]
    if (shape.kind === 'record') {
      const at = (key: string) =>
        shape.fields.flatMap(({ name, type }) => (name === key ? dataOfType(type, { ...origin, field: key }) : []))
      const keys = shape.fields.map(({ name }) => name)
      const optional = shape.fields.flatMap(({ name, required }) => (required ? [] : name))
      return plainDatum(origin, shape.info.style === 'typeddict' ? 'dict' : 'object', { keys, optional, at, items })
    }
    if (shape.kind === 'mapping')
      return plainDatum(origin, 'dict', { at: (field) => dataOfType(shape.value, { ...origin, field }), items })
    if (shape.kind === 'collection') return plainDatum(origin, 'list', { items: () => dataOfType(shape.item, origin) })
    if (shape.kind === 'literal') return plainDatum(origin, typeName(shape.value))
    return shape.kind === 'scalar' ? plainDatum(origin, shape.name) : []
  })
}
