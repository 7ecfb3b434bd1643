// Checks a value against a declared type, and says where inside it they part.
import { repr } from '../../monty/repr'
import { isCompound, itemsOf, type Pair, pairsOf, typeName, type Value } from '../../monty/values'
import { type FieldType, kindOfTuple, type Shape, type Type } from './types'

export interface Breach {
  /** From the value's root: `[2]['since']`. */
  path: string
  problem: string
}

/** Past this many parts a value is taken on trust, so that a check never stalls a call. */
/** Far more than can cross to the host. Only a value that shares its parts many times over is not checked whole. */
const MAX_CHECKED_PARTS = 5_000_000
const MAX_DEPTH = 200
const PROMOTIONS: Record<string, string[]> = {
  int: ['bool'],
  float: ['int', 'bool'],
  complex: ['float', 'int', 'bool'],
  date: ['datetime'],
}

export class Contract {
  /** The first value seen for each type variable. */
  readonly samples = new Map<string, Value>()
  private budget = MAX_CHECKED_PARTS

  /** @param isSubclass whether the class that an instance names is, or inherits from, the declared one */
  constructor(private readonly isSubclass: (actual: string, declared: string) => boolean) {}

  check(value: Value, type: Type, depth = 0): Breach | null {
    if (this.budget-- <= 0 || depth > MAX_DEPTH) return null
    const shape = type.shape()
    const inner = this.checkShape(value, shape, depth + 1)
    if (inner !== false) return inner
    const isAboutValue = (option: Shape) => option.kind === 'literal' && typeName(option.value) === typeName(value)
    const showsValue = (shape.kind === 'union' ? shape.options.map((option) => option.shape()) : [shape]).some(
      isAboutValue,
    )
    return { path: '', problem: `declared ${type.text}, got ${showsValue ? repr(value, 60) : typeName(value)}` }
  }

  /** false: the value itself is of another type. */
  private checkShape(value: Value, shape: Shape, depth: number): Breach | null | false {
    const actual = isCompound(value) && value.kind === 'namedtuple' ? 'tuple' : typeName(value)
    switch (shape.kind) {
      case 'any':
      case 'unknown':
      case 'uncrossable':
        return null
      case 'variable':
        if (!this.samples.has(shape.name)) this.samples.set(shape.name, value)
        return null
      case 'never':
        return false
      case 'scalar':
        return (actual === shape.name || (PROMOTIONS[shape.name] ?? []).includes(actual)) && null
      case 'literal':
        return (value === shape.value || (actual === 'bytes' && repr(value, 1e4) === repr(shape.value, 1e4))) && null
      case 'exception':
        return isCompound(value) && value.kind === 'exception' && null
      case 'union':
        return this.checkUnion(value, shape.options, depth)
      case 'collection':
        return shape.accepts.includes(actual) && this.checkItems(itemsOf(value), () => shape.item, depth)
      case 'tuple':
        if (actual !== kindOfTuple(shape)) return false
        // Its schema may allow more items, or fewer.
        if (actual === 'list') return this.checkItems(itemsOf(value), (at) => shape.items[at], depth)
        if (itemsOf(value).length === shape.items.length)
          return this.checkItems(itemsOf(value), (at) => shape.items[at], depth)
        return { path: '', problem: `declared ${shape.items.length} items, got ${itemsOf(value).length}` }
      case 'mapping':
        return actual === 'dict' && this.checkPairs(pairsOf(value), shape, depth)
      case 'record':
        return this.checkRecord(value, shape, depth)
    }
  }

  private checkUnion(value: Value, options: Type[], depth: number): Breach | null | false {
    const nearMisses: Breach[] = []
    for (const option of options) {
      const breach = this.budget-- > 0 ? this.checkShape(value, option.shape(), depth + 1) : null
      if (breach === null) return null
      if (breach) nearMisses.push(breach)
    }
    return nearMisses.toSorted((a, b) => b.path.length - a.path.length)[0] ?? false
  }

  private checkItems(items: Value[], typeAt: (index: number) => Type | undefined, depth: number): Breach | null {
    for (const [index, item] of items.entries()) {
      const type = typeAt(index)
      const breach = type && this.check(item, type, depth)
      if (breach) return within(`[${index}]`, breach)
    }
    return null
  }

  private checkPairs(pairs: Pair[], shape: { key: Type; value: Type }, depth: number): Breach | null {
    for (const [key, value] of pairs) {
      const keyBreach = this.check(key, shape.key, depth)
      if (keyBreach) return { path: '', problem: `key ${repr(key, 40)}: ${keyBreach.problem}` }
      const breach = this.check(value, shape.value, depth)
      if (breach) return within(`[${repr(key, 40)}]`, breach)
    }
    return null
  }

  private checkRecord(value: Value, { info, fields }: Extract<Shape, { kind: 'record' }>, depth: number) {
    if (info.style === 'protocol') return null
    if (!isCompound(value)) return false
    if (info.style === 'typeddict') {
      return value.kind === 'dict' && this.checkFields(value.pairs, fields, (name) => `[${repr(name, 40)}]`, depth)
    }
    const attribute = (name: string) => `.${name}`
    if (info.style === 'namedtuple') {
      if (value.kind !== 'namedtuple') return false
      return this.checkFields(
        value.fields.map((name, at) => [name, value.items[at] ?? null]),
        fields,
        attribute,
        depth,
      )
    }
    if (value.kind !== 'instance' || !this.isSubclass(value.type.name, info.declared.declaration.name)) return false
    // An object may serve its attributes on demand, so only those that came with it can be checked.
    return this.checkFields(
      value.attrs,
      fields.map((field) => ({ ...field, required: false })),
      attribute,
      depth,
    )
  }

  private checkFields(
    pairs: Pair[],
    fields: FieldType[],
    step: (name: string) => string,
    depth: number,
  ): Breach | null {
    const present = new Map(pairs)
    for (const { name, type, required } of fields) {
      const value = present.get(name)
      if (value === undefined && required)
        return { path: step(name), problem: `declared ${type.text}, but it is missing` }
      const breach = value === undefined ? null : this.check(value, type, depth)
      if (breach) return within(step(name), breach)
    }
    return null
  }
}

function within(step: string, { path, problem }: Breach): Breach {
  return { path: step + path, problem }
}
