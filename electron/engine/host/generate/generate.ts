// Makes a value of a declared type for a stub that has no body. An instance comes out as a blueprint with no id,
// which the host worker turns into a real object.
import { repr } from '../../monty/repr'
import { dict, type Pair, type Sequence, type Value } from '../../monty/values'
import { qualifiedName } from '../declarations/catalog'
import type { Contract } from '../declarations/contract'
import { type FieldType, kindOfTuple, type Limits, type Shape, type Type } from '../declarations/types'
import { numberIn, withinLimits } from './limits'
import { nameHas, plausibleScalar, SeededChoices } from './plausible'

/** No value of this type can be made. The message says why. */
export class CannotGenerate extends Error {}

export interface CallFacts {
  /** The same text gives the same value. */
  seed: string
  /** The call's arguments. A field with an argument's name repeats it, as real replies do. */
  given: ReadonlyMap<string, Value>
  contract: Contract
  /** The host turns the result into JSON data, so a UUID or an enum can cross. */
  isData?: boolean
}

const USUAL_LENGTH = 3
const MAX_ASKED_LENGTH = 50
/** Beyond either, collections are left empty and optional parts out. */
const GENEROUS_DEPTH = 5
const GENEROUS_PARTS = 400
const MAX_DEPTH = 40
const MAX_PARTS = 20_000
/** At drawing items that differ. */
const MAX_TRIES = 50

export function generate(type: Type, name: string, call: CallFacts): Value {
  return new Generator(call).make(type, name, 0)
}

class Generator {
  private readonly choices: SeededChoices
  private parts = 0
  /** The records being made, outermost first. */
  private readonly open: unknown[] = []

  constructor(private readonly call: CallFacts) {
    this.choices = new SeededChoices(call.seed)
  }

  make(type: Type, name: string, depth: number): Value {
    if (depth > MAX_DEPTH || this.parts++ > MAX_PARTS) throw new CannotGenerate(`${type.text} has no finite value`)
    const shape = type.shape()
    const part = (partType: Type) => this.make(partType, name, depth + 1)
    switch (shape.kind) {
      case 'variable':
        return this.call.contract.samples.get(shape.name) ?? plausibleScalar('str', name, this.choices)
      case 'any':
      case 'unknown':
        return plausibleScalar('str', name, this.choices)
      case 'scalar': {
        const value = plausibleScalar(shape.name, name, this.choices)
        return shape.limits ? withinLimits(value, shape.limits, this.choices) : value
      }
      case 'literal':
        return shape.value
      case 'exception':
        return { kind: 'exception', type: shape.name, message: 'something went wrong' }
      case 'never':
        throw new CannotGenerate(`${type.text} has no value`)
      case 'uncrossable':
        if (this.call.isData && shape.asData?.kind === 'union')
          return this.makeOption(shape.asData.options, name, depth)
        if (this.call.isData && shape.name === 'UUID') return plausibleScalar('str', 'uuid', this.choices)
        throw new CannotGenerate(`${shape.name} cannot cross into Monty: ${shape.advice}`)
      case 'union':
        return this.makeOption(shape.options, name, depth)
      case 'tuple':
        return { kind: kindOfTuple(shape), items: shape.items.map(part) }
      case 'collection': {
        const kind = shape.accepts[0] as Sequence['kind']
        if (isNever(shape.item)) return { kind, items: [] }
        if (shape.limits) return { kind, items: this.severalWithin(shape.limits, depth, () => part(shape.item)) }
        const items = this.several(depth, () => part(shape.item))
        return { kind, items: kind.endsWith('set') ? distinct(items) : items }
      }
      case 'mapping': {
        if (isNever(shape.key) || isNever(shape.value)) return dict([])
        const keys = distinct(this.several(depth, () => this.make(shape.key, 'tag', depth + 1)))
        return dict(keys.map((key) => [key, part(shape.value)]))
      }
      case 'record':
        return this.makeRecord(shape, depth)
    }
  }

  private isFrugal(depth: number): boolean {
    const isRecursing = this.open.length - new Set(this.open).size > 1
    return isRecursing || depth > GENEROUS_DEPTH || this.parts > GENEROUS_PARTS
  }

  private several(depth: number, make: () => Value): Value[] {
    const length = this.isFrugal(depth) ? 0 : depth <= 1 && this.open.length <= 1 ? this.askedLength() : 2
    return Array.from({ length }, make)
  }

  private severalWithin(limits: Limits, depth: number, make: () => Value): Value[] {
    const fewest = Math.min(numberIn(limits, 'minItems') ?? 0, MAX_PARTS)
    const kept = (items: Value[]) => (limits.get('uniqueItems') === true ? distinct(items) : items)
    let items = kept(this.several(depth, make))
    for (let tries = 0; items.length < fewest && tries < MAX_TRIES; tries++)
      items = kept([...items, ...Array.from({ length: fewest - items.length }, make)])
    return items.slice(0, numberIn(limits, 'maxItems'))
  }

  private askedLength(): number {
    for (const [name, value] of this.call.given) {
      if (typeof value !== 'bigint' || value < 0n) continue
      if (nameHas(name, 'limit max top size')) return Math.min(Number(value), USUAL_LENGTH)
      if (nameHas(name, 'n k count num days')) return Math.min(Number(value), MAX_ASKED_LENGTH)
    }
    return USUAL_LENGTH
  }

  private makeOption(options: Type[], name: string, depth: number): Value {
    const first = this.choices.between(0, Math.max(options.length - 1, 0))
    const wantsNone = this.isFrugal(depth) || nameHas(name, 'error err cursor next')
    const reluctance = (shape: Shape) => {
      if (shape.kind === 'literal' && shape.value === null) return wantsNone ? -1 : 2
      return this.isFrugal(depth) && shape.kind !== 'scalar' && shape.kind !== 'literal' ? 1 : 0
    }
    const rotated = [...options.slice(first), ...options.slice(0, first)]
    let failure: unknown = new CannotGenerate('an empty union has no value')
    for (const option of rotated.toSorted((a, b) => reluctance(a.shape()) - reluctance(b.shape()))) {
      try {
        return this.make(option, name, option.shape().kind === 'union' ? depth + 1 : depth)
      } catch (error) {
        failure = error
      }
    }
    throw failure
  }

  private makeRecord({ info, fields, initArguments }: Extract<Shape, { kind: 'record' }>, depth: number): Value {
    const className = info.declared.declaration.name
    const wanted = fields.filter((field) => field.required || !(this.isFrugal(depth) || isNever(field.type)))
    const echoes = !this.open.includes(info)
    this.open.push(info)
    let pairs: Pair[]
    try {
      pairs = wanted.map(({ name, type }) => {
        const echo = echoes ? this.echo(name, className, type) : undefined
        return [name, echo ?? this.make(type, name, depth + 1)]
      })
      pairs.push(
        ...initArguments.map((argument): Pair => [argument.name, this.makeArgument(argument, className, depth)]),
      )
    } finally {
      this.open.pop()
    }
    if (info.style === 'typeddict') return dict(pairs)
    if (info.style === 'namedtuple') {
      return {
        kind: 'namedtuple',
        name: className,
        fields: wanted.map(({ name }) => name),
        items: pairs.map(([, v]) => v),
      }
    }
    const type = { name: className, id: qualifiedName(info.declared), isDataclass: false, attrs: [] }
    return { kind: 'instance', id: '', type: { kind: 'type', origin: 'sandbox', ...type }, attrs: pairs }
  }

  /** `__init__` runs in the host, so it may take a type that cannot be made. */
  private makeArgument({ name, type }: FieldType, className: string, depth: number): Value {
    try {
      return this.isFrugal(depth) ? null : (this.echo(name, className, type) ?? this.make(type, name, depth + 1))
    } catch (error) {
      if (error instanceof CannotGenerate) return null
      throw error
    }
  }

  private echo(field: string, className: string, type: Type): Value | undefined {
    const { given, contract } = this.call
    const value = given.get(field) ?? given.get(`${className.toLowerCase()}_${field}`)
    return value !== undefined && !type.shape().limits && contract.check(value, type) === null ? value : undefined
  }
}

function isNever(type: Type): boolean {
  return type.shape().kind === 'never'
}

/** Python treats `1`, `1.0` and `True` as one key. */
function distinct(values: Value[]): Value[] {
  const key = (value: Value) => (typeof value === 'boolean' || typeof value === 'bigint' ? Number(value) : value)
  return [...new Map(values.map((value) => [repr(key(value), 1_000), value])).values()]
}
