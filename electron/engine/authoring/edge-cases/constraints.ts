// Whether a value keeps to its type and to the limits that the type is annotated with.
import type { Catalog } from '../../host/declarations/catalog'
import { newContract } from '../../host/declarations/signature'
import type { Limits, Type } from '../../host/declarations/types'
import { numberIn } from '../../host/generate/limits'
import { repr } from '../../monty/repr'
import { isCompound, itemsOf, pairsOf, type Value } from '../../monty/values'
import { fieldsIn } from '../shapes'

export function isAllowed(catalog: Catalog, whole: Value, declared: Type): boolean {
  const fits = (value: Value, type: Type) => !newContract(catalog).check(value, type)
  const keepsLimits = (value: Value, type: Type): boolean => {
    const shape = type.shape()
    if (shape.limits && value !== null && !isWithin(value, shape.limits)) return false
    switch (shape.kind) {
      case 'union':
        return shape.options.some((option) => fits(value, option) && keepsLimits(value, option))
      case 'collection':
        return itemsOf(value).every((item) => keepsLimits(item, shape.item))
      case 'tuple':
        return itemsOf(value).every((item, at) => !shape.items[at] || keepsLimits(item, shape.items[at]))
      case 'mapping':
        return pairsOf(value).every(([, item]) => keepsLimits(item, shape.value))
      case 'record': {
        const fields = fieldsIn(value)
        return shape.fields.every(
          ({ name, type: inner }) => !fields?.has(name) || keepsLimits(fields.get(name) ?? null, inner),
        )
      }
      default:
        return true
    }
  }
  return fits(whole, declared) && keepsLimits(whole, declared)
}

function isWithin(value: Value, limits: Limits): boolean {
  const isBetween = (amount: number, low: string, high: string) =>
    amount >= (numberIn(limits, low) ?? -Infinity) && amount <= (numberIn(limits, high) ?? Infinity)
  if (typeof value === 'string') return isBetween([...value].length, 'minLength', 'maxLength')
  const amount = Number(
    isCompound(value) && value.kind === 'decimal' ? value.text : typeof value === 'object' ? Number.NaN : value,
  )
  if (!Number.isNaN(amount)) {
    // Before draft 6 an exclusive bound is a flag beside the other.
    const open = (key: string, flagged: string) => numberIn(limits, limits.get(key) === true ? flagged : key)
    const step = numberIn(limits, 'multipleOf')
    return (
      isBetween(amount, 'minimum', 'maximum') &&
      amount > (open('exclusiveMinimum', 'minimum') ?? -Infinity) &&
      amount < (open('exclusiveMaximum', 'maximum') ?? Infinity) &&
      (!step || Math.abs(amount / step - Math.round(amount / step)) < 1e-9)
    )
  }
  const items = isCompound(value) && value.kind === 'dict' ? value.pairs.map(([key]) => key) : itemsOf(value)
  const isUnique =
    limits.get('uniqueItems') !== true || new Set(items.map((item) => repr(item, Infinity))).size === items.length
  return (
    isUnique &&
    [
      ['minItems', 'maxItems'],
      ['minProperties', 'maxProperties'],
      ['minLength', 'maxLength'],
    ].every(([low = '', high = '']) => isBetween(items.length, low, high))
  )
}
