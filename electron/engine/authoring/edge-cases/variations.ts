// The small changes to an answer that its declared type allows, at any depth.

import type { Catalog } from '../../host/declarations/catalog'
import { newContract } from '../../host/declarations/signature'
import type { Shape, Type } from '../../host/declarations/types'
import { CannotGenerate, generate } from '../../host/generate/generate'
import { repr } from '../../monty/repr'
import { isCompound, itemsOf, pairsOf, type Value } from '../../monty/values'
import { fieldsIn, optionsOf } from '../shapes'
import { type Change, EVERY, LAST, type Step } from './changes'

const MAX_DEPTH = 12
const WHOLE_NUMBERS = [0n, -1n, 1n]
/** Nobody's code should have to expect an empty one of these. */
const NEVER_EMPTY = /(cursor|token|(^|_)id|Id)$/

export class Variations {
  constructor(private readonly catalog: Catalog) {}

  /** @param name of the field or the function that holds the value */
  *of(value: Value, type: Type, name: string, path: Step[] = []): Generator<Change> {
    if (path.length > MAX_DEPTH) return
    const options = optionsOf(type)
    const current = this.optionOf(value, options)
    for (const option of options.filter((each) => each !== current)) {
      const sample = this.sample(option, name)
      if (sample !== undefined) yield { path, kind: 'set', value: sample }
    }
    const shape = current?.shape()
    if (shape?.kind === 'scalar')
      for (const other of edgeValues(shape, name))
        if (repr(other, 50) !== repr(value, 50)) yield { path, kind: 'set', value: other }
    if (shape?.kind === 'collection') yield* this.ofCollection(itemsOf(value), shape.item, name, path, value)
    if (shape?.kind === 'mapping')
      yield* this.ofCollection(
        pairsOf(value).map(([, item]) => item),
        shape.value,
        name,
        path,
        value,
      )
    if (shape?.kind === 'tuple')
      for (const [at, item] of itemsOf(value).entries())
        if (shape.items[at]) yield* this.of(item, shape.items[at], name, [...path, { index: at }])
    if (shape?.kind === 'record') yield* this.ofRecord(value, shape, path)
  }

  /** What makes an answer smaller without making it stranger. */
  *shrinkings(value: Value, type: Type, path: Step[] = []): Generator<Change> {
    const shape = this.optionOf(value, optionsOf(type))?.shape()
    if (shape?.kind === 'collection' || shape?.kind === 'mapping') {
      const items = shape.kind === 'mapping' ? pairsOf(value).map(([, item]) => item) : itemsOf(value)
      const count = items.length
      const ranges = [
        [0, count],
        [1, count],
        [0, count - 1],
        [2, count],
        [0, count >> 1],
        [count >> 1, count],
        [1, count - 1],
        [0, 1],
        [count - 1, count],
      ] as const
      for (const [from, to] of ranges) if (from < to && from >= 0) yield { path, kind: 'cut', from, to }
      const item = shape.kind === 'mapping' ? shape.value : shape.item
      for (const [index, each] of items.slice(0, 3).entries()) yield* this.shrinkings(each, item, [...path, { index }])
    }
    for (const { name, type: inner, required } of shape?.kind === 'record' ? shape.fields : []) {
      const field = fieldsIn(value)?.get(name)
      if (field === undefined) continue
      if (!required) yield { path: [...path, { field: name }], kind: 'remove' }
      yield* this.shrinkings(field, inner, [...path, { field: name }])
    }
  }

  optionOf(value: Value, options: Type[]): Type | undefined {
    return options.find((option) => !newContract(this.catalog).check(value, option))
  }

  private *ofCollection(items: Value[], item: Type, name: string, path: Step[], whole: Value): Generator<Change> {
    const [first] = items
    const isSequence = isCompound(whole) && (whole.kind === 'list' || whole.kind === 'tuple')
    if (first === undefined) {
      const sample = isSequence ? this.sample(item, name) : undefined
      if (sample !== undefined && isSequence) yield { path, kind: 'set', value: { ...whole, items: [sample] } }
      return
    }
    yield { path, kind: 'cut', from: 0, to: items.length }
    if (items.length > 1) yield { path, kind: 'cut', from: 1, to: items.length }
    if (isSequence) yield { path, kind: 'repeat' }
    yield* this.of(first, item, name, [...path, { index: 0 }])
    if (items.length === 1) return
    // The same change to every item also makes them tie.
    yield* this.of(first, item, name, [...path, EVERY])
    for (const [field, value] of fieldsIn(first) ?? [])
      if (typeof field === 'string' && !NEVER_EMPTY.test(field))
        yield { path: [...path, EVERY, { field }], kind: 'set', value }
    yield* this.of(items.at(-1) ?? null, item, name, [...path, LAST])
  }

  private *ofRecord(
    value: Value,
    { fields, info }: Extract<Shape, { kind: 'record' }>,
    path: Step[],
  ): Generator<Change> {
    // Any other object has state in the host, which a copy of its fields would lack.
    if (!['typeddict', 'dataclass', 'namedtuple'].includes(info.style)) return
    for (const { name, type, required } of fields) {
      const [field, inner] = [fieldsIn(value)?.get(name), [...path, { field: name }]]
      const sample = field === undefined ? this.sample(type, name) : undefined
      if (sample !== undefined && info.style === 'typeddict') yield { path: inner, kind: 'set', value: sample }
      if (field === undefined) continue
      if (!required) yield { path: inner, kind: 'remove' }
      yield* this.of(field, type, name, inner)
    }
  }

  private sample(type: Type, name: string): Value | undefined {
    try {
      return generate(type, name, { seed: name, given: new Map(), contract: newContract(this.catalog) })
    } catch (error) {
      if (error instanceof CannotGenerate) return undefined
      throw error
    }
  }
}

function edgeValues({ name: type, limits }: Extract<Shape, { kind: 'scalar' }>, name: string): Value[] {
  const bounds = ['minimum', 'maximum']
    .map((key) => Number(limits?.get(key) ?? Number.NaN))
    .filter((bound) => Math.abs(bound) < 1e4)
  switch (type) {
    case 'bool':
      return [true, false]
    case 'int':
      return [...WHOLE_NUMBERS, ...bounds.map((bound) => BigInt(Math.round(bound)))]
    case 'float':
      return [0, -1, ...bounds]
    case 'Decimal':
      return ['0', '-1'].map((text) => ({ kind: 'decimal', text }))
    case 'timedelta':
      return [{ kind: 'timedelta', parts: { days: 0 } }]
    case 'bytes':
      return [new Uint8Array()]
    case 'str':
      return limits?.has('format') || limits?.has('pattern') ? [] : NEVER_EMPTY.test(name) ? ['word'] : ['', 'word']
    default:
      return []
  }
}
