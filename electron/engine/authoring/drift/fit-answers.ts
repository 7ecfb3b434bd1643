// Fits a recorded answer to the type that its tool now declares, where it is plain what the tool would now give.
import type { Catalog } from '../../host/declarations/catalog'
import { newContract } from '../../host/declarations/signature'
import type { Type } from '../../host/declarations/types'
import { CannotGenerate, generate } from '../../host/generate/generate'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, type Pair, pairsOf, type Value } from '../../monty/values'
import { classNameOf, fieldsIn, optionsOf, type RecordShape } from '../shapes'

const NUMBER = /^-?\d+(\.\d+)?$/

export class AnswerFitter {
  /** The fields, or whole answers, for which there was nothing to go by. */
  readonly madeUp = new Set<string>()

  constructor(private readonly catalog: Catalog) {}

  /** @param name of the tool or the field */
  fit(value: Value, type: Type, name: string): Value {
    const fitted = this.converted(value, type, name)
    return fitted === undefined ? (this.generated(type, name) ?? null) : fitted
  }

  private converted(value: Value, type: Type, name: string): Value | undefined {
    const isPlain = !isCompound(value) || !('items' in value || fieldsIn(value))
    if (isPlain && !newContract(this.catalog).check(value, type)) return value
    for (const option of optionsOf(type)) {
      const shape = option.shape()
      const text =
        typeof value === 'string'
          ? value
          : isCompound(value) && value.kind === 'decimal'
            ? value.text
            : repr(value, 100)
      if (shape.kind === 'any' || shape.kind === 'unknown') return value
      if (shape.kind === 'scalar' && NUMBER.test(text)) {
        if (shape.name === 'float') return Number(text)
        if (shape.name === 'int' && /^-?\d+(\.0+)?$/.test(text)) return BigInt(text.replace(/\..*/, ''))
        if (shape.name === 'Decimal') return { kind: 'decimal', text }
        if (shape.name === 'str') return text
      }
      if (shape.kind === 'collection' && isCompound(value) && 'items' in value)
        return {
          kind: value.kind === 'tuple' && shape.accepts.includes('tuple') ? 'tuple' : 'list',
          items: itemsOf(value).map((item) => this.fit(item, shape.item, name)),
        }
      if (shape.kind === 'mapping' && fieldsIn(value))
        return dict([...(fieldsIn(value) ?? [])].map(([key, item]) => [key, this.fit(item, shape.value, name)]))
      if (shape.kind === 'record' && fieldsIn(value)) return this.record(value, shape)
      if (shape.kind === 'tuple' && !newContract(this.catalog).check(value, option)) return value
    }
    // A list that is now the one list of a page, or the other way round.
    const page = optionsOf(type)
      .map((option) => option.shape())
      .find((shape) => shape.kind === 'record')
    const lists = page?.fields.filter((field) => field.type.shape().kind === 'collection') ?? []
    if (page && lists[0] && lists.length === 1 && itemsOf(value).length > 0)
      return this.record(dict([[lists[0].name, value]]), page)
    const [inner, other] = pairsOf(value).filter(([, item]) => isCompound(item) && item.kind === 'list')
    return inner && !other && type.shape().kind === 'collection' ? this.converted(inner[1], type, name) : undefined
  }

  private record(value: Value, shape: RecordShape): Value {
    const given = fieldsIn(value)
    const pairs = shape.fields.flatMap(({ name, type, required }): Pair[] => {
      const field = given?.get(name)
      if (field === undefined && !required) return []
      return [[name, field === undefined ? (this.generated(type, name) ?? null) : this.fit(field, type, name)]]
    })
    const type = { kind: 'type', name: classNameOf(shape), origin: 'host', id: '', isDataclass: true } as const
    return shape.info.style === 'typeddict'
      ? dict(pairs)
      : { kind: 'instance', id: '', type: { ...type, attrs: [] }, attrs: pairs }
  }

  private generated(type: Type, name: string): Value | undefined {
    this.madeUp.add(name)
    try {
      return generate(type, name, { seed: name, given: new Map(), contract: newContract(this.catalog) })
    } catch (error) {
      if (error instanceof CannotGenerate) return undefined
      throw error
    }
  }
}
