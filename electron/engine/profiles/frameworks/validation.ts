// Validates a tool's arguments as pydantic does: it converts what it can, and words each error in its own way.
import { readTime } from '@shared/clock'
import { counted } from '@shared/text'
import { qualifiedName } from '../../host/declarations/catalog'
import type { Signature } from '../../host/declarations/signature'
import type { FieldType, Shape, Type } from '../../host/declarations/types'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, type Pair, pairsOf, typeName, type Value } from '../../monty/values'
import { hostRepr } from './json-text'

export interface Invalid {
  path: string[]
  /** pydantic's name for the kind of error. */
  type: string
  message: string
  input: Value
}

/** Gives the converted value, or the kind of error and the end of "Input should be …". */
type Converter = (value: Value) => { value: Value } | [type: string, expected: string]

/** The release that the tests judge by. It is in the address that ends each error. */
const PYDANTIC_VERSION = '2.14'
const MAX_DEPTH = 200
const TRUTHS = new Map<Value, boolean>([
  ...[1n, 1, '1', 'on', 't', 'true', 'y', 'yes'].map((each): [Value, boolean] => [each, true]),
  ...[0n, 0, '0', 'off', 'f', 'false', 'n', 'no'].map((each): [Value, boolean] => [each, false]),
])
const NUMBER = /^\s*[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i

const SCALARS: Record<string, Converter> = {
  str(value) {
    if (value instanceof Uint8Array) return { value: Buffer.from(value).toString() }
    return typeof value === 'string' ? { value } : ['string_type', 'a valid string']
  },
  bytes: (value) =>
    typeof value === 'string' || value instanceof Uint8Array
      ? { value: Buffer.from(value) }
      : ['bytes_type', 'a valid bytes'],
  int(value) {
    if (typeof value === 'bigint' || typeof value === 'boolean' || Number.isInteger(value))
      return { value: BigInt(value as bigint) }
    if (typeof value === 'number') return ['int_from_float', 'a valid integer, got a number with a fractional part']
    if (typeof value !== 'string') return ['int_type', 'a valid integer']
    const digits = /^\s*([+-]?\d[\d_]*)(\.0+)?\s*$/.exec(value)?.[1]
    return digits
      ? { value: BigInt(digits.replaceAll('_', '')) }
      : ['int_parsing', 'a valid integer, unable to parse string as an integer']
  },
  float(value) {
    if (typeof value === 'string')
      return NUMBER.test(value)
        ? { value: Number(value.replaceAll('_', '')) }
        : ['float_parsing', 'a valid number, unable to parse string as a number']
    if (isCompound(value) && value.kind === 'decimal') return { value: Number(value.text) }
    return ['number', 'bigint', 'boolean'].includes(typeof value)
      ? { value: Number(value) }
      : ['float_type', 'a valid number']
  },
  bool(value) {
    const truth =
      typeof value === 'boolean' ? value : TRUTHS.get(typeof value === 'string' ? value.toLowerCase() : value)
    if (truth !== undefined) return { value: truth }
    const isReadable = typeof value === 'string' || typeof value === 'bigint'
    return isReadable
      ? ['bool_parsing', 'a valid boolean, unable to interpret input']
      : ['bool_type', 'a valid boolean']
  },
  Decimal(value) {
    const text =
      typeof value === 'string' ? value : typeof value === 'number' || typeof value === 'bigint' ? String(value) : null
    if (text === null) return ['decimal_type', '']
    return NUMBER.test(text)
      ? { value: { kind: 'decimal', text: text.trim() } }
      : ['decimal_parsing', 'a valid decimal']
  },
  Path: (value) =>
    typeof value === 'string' ? { value: { kind: 'path', text: value } } : ['path_type', 'a valid path'],
  date: (value) => temporal('date', value, ['date_from_datetime_parsing', 'a valid date or datetime']),
  datetime: (value) => temporal('datetime', value, ['datetime_from_date_parsing', 'a valid datetime or date']),
}

export class Validator {
  readonly errors: Invalid[] = []

  /** @param words the kind of error and its message, for an argument that is missing and for one that is unknown */
  arguments(
    { parameters }: Signature,
    given: [string, Value][],
    words: Record<'missing' | 'extra', [string, string]>,
  ): [string, Value][] {
    const named = parameters.filter(({ kind }) => kind !== 'args' && kind !== 'kwargs')
    const rest = parameters.find(({ kind }) => kind === 'kwargs')
    const converted = this.fields(named, dict(given), [], words.missing)
    for (const [name, value] of given.filter(([key]) => !named.some((each) => each.name === key))) {
      if (rest) converted.push([name, this.check(value, rest.type, [name])])
      else this.errors.push({ path: [name], type: words.extra[0], message: words.extra[1], input: value })
    }
    return converted
  }

  private fields(
    fields: FieldType[],
    given: Value,
    path: string[],
    [type, message]: [string, string],
  ): [string, Value][] {
    const values = new Map(pairsOf(given))
    return fields.flatMap((field): [string, Value][] => {
      const [value, place] = [values.get(field.name), [...path, field.name]]
      if (value !== undefined) return [[field.name, this.check(value, field.type, place)]]
      if (field.required) this.errors.push({ path: place, type, message, input: given })
      return []
    })
  }

  private check(value: Value, type: Type, path: string[]): Value {
    const shape: Shape = path.length > MAX_DEPTH ? { kind: 'any' } : type.shape()
    const fail = (kind: string, expected: string) => {
      const message =
        kind === 'decimal_type'
          ? 'Decimal input should be an integer, float, string or Decimal object'
          : `Input should be ${expected}`
      this.errors.push({ path, type: kind, message, input: value })
      return value
    }
    const isSequence = isCompound(value) && 'items' in value
    switch (shape.kind) {
      case 'scalar': {
        const outcome = typeName(value) === shape.name ? { value } : (SCALARS[shape.name]?.(value) ?? { value })
        return 'value' in outcome ? outcome.value : fail(...outcome)
      }
      case 'literal':
        if (value === shape.value) return value
        return shape.value === null ? fail('none_required', 'None') : fail('literal_error', repr(shape.value, Infinity))
      case 'union':
        return this.union(value, shape.options, path, fail)
      case 'collection': {
        const [kind = 'list'] = shape.accepts as ('list' | 'tuple' | 'set' | 'frozenset')[]
        if (!isSequence) return fail(`${kind.replace('frozen', 'frozen_')}_type`, `a valid ${kind}`)
        return { kind, items: itemsOf(value).map((item, at) => this.check(item, shape.item, [...path, String(at)])) }
      }
      case 'tuple':
        if (!isSequence) return fail('tuple_type', 'a valid tuple')
        return {
          kind: 'tuple',
          items: itemsOf(value).map((item, at) =>
            shape.items[at] ? this.check(item, shape.items[at], [...path, String(at)]) : item,
          ),
        }
      case 'mapping': {
        if (typeName(value) !== 'dict') return fail('dict_type', 'a valid dictionary')
        const pair = ([key, item]: Pair): Pair => [
          this.check(key, shape.key, [...path, String(key), '[key]']),
          this.check(item, shape.value, [...path, String(key)]),
        ]
        return dict(pairsOf(value).map(pair))
      }
      case 'record':
        return this.record(value, shape, path, fail)
      default:
        return value
    }
  }

  private union(value: Value, all: Type[], path: string[], fail: (kind: string, expected: string) => Value): Value {
    const flat = (type: Type, depth = 0): Type[] => {
      const shape = type.shape()
      return shape.kind === 'union' && depth < 5 ? shape.options.flatMap((each) => flat(each, depth + 1)) : [type]
    }
    const options = all.flatMap((each) => flat(each))
    const constants = options
      .map((each) => each.shape())
      .flatMap((shape) => (shape.kind === 'literal' ? [shape.value] : []))
    const others = options.filter((each) => each.shape().kind !== 'literal')
    if (constants.some((constant) => constant === value)) return value
    const choices = constants.filter((constant) => constant !== null).map((constant) => repr(constant, Infinity))
    if (others.length === 0)
      return fail('literal_error', [choices.slice(0, -1).join(', '), choices.at(-1)].filter(Boolean).join(' or '))
    if (others.length === 1 && others[0]) return this.check(value, others[0], path)
    const attempts = others.map((option) => {
      const validator = new Validator()
      return {
        option,
        converted: validator.check(value, option, [...path, option.text.replace(/\s/g, '')]),
        errors: validator.errors,
      }
    })
    const valid = attempts.filter(({ errors }) => errors.length === 0)
    const chosen = valid.find(({ converted }) => typeName(converted) === typeName(value)) ?? valid[0]
    if (!chosen) this.errors.push(...attempts.flatMap(({ errors }) => errors))
    return chosen ? chosen.converted : value
  }

  private record(
    value: Value,
    { info, fields }: Extract<Shape, { kind: 'record' }>,
    path: string[],
    fail: (kind: string, expected: string) => Value,
  ): Value {
    const { declared, style, lineage, outsideBases } = info
    const { name } = declared.declaration
    if (style !== 'typeddict' && style !== 'dataclass') return value
    if (typeName(value) !== 'dict') {
      if (style === 'typeddict') return fail('dict_type', 'a valid dictionary')
      if (outsideBases.includes('BaseModel')) return fail('model_type', `a valid dictionary or instance of ${name}`)
      return fail('dataclass_type', `a dictionary or an instance of ${name}`)
    }
    const defaulted = lineage.flatMap(({ declaration }) => declaration.fields).filter((field) => field.value)
    const wanted = fields.map((field) => ({
      ...field,
      required: field.required && !defaulted.some((each) => each.name === field.name),
    }))
    const attrs = this.fields(wanted, value, path, ['missing', 'Field required'])
    if (style === 'typeddict') return dict(attrs)
    // A blueprint, which the host worker makes into an object.
    return {
      kind: 'instance',
      id: '',
      type: { kind: 'type', name, id: qualifiedName(declared), origin: 'host', isDataclass: true, attrs: [] },
      attrs,
    }
  }
}

/** The text of pydantic's `ValidationError`. */
export function describeErrors(title: string, errors: Invalid[]): string {
  const lines = errors.flatMap(({ path, type, message, input }) => {
    const shown = hostRepr(input)
    const cut = shown.length > 50 ? `${shown.slice(0, 25)}...${shown.slice(-24)}` : shown
    const inputType = input === null ? 'NoneType' : typeName(input)
    return [
      path.join('.'),
      `  ${message} [type=${type}, input_value=${cut}, input_type=${inputType}]`,
      `    For further information visit https://errors.pydantic.dev/${PYDANTIC_VERSION}/v/${type}`,
    ]
  })
  return [`${counted(errors.length, 'validation error')} for ${title}`, ...lines].join('\n')
}

function temporal(kind: 'date' | 'datetime', value: Value, [type, expected]: [string, string]): ReturnType<Converter> {
  if (typeof value !== 'string') return [`${kind}_type`, `a valid ${kind}`]
  const time = readTime(value)
  if (!time) return [type, `${expected}, ${value.length < 10 ? 'input is too short' : 'invalid character in year'}`]
  const wall = new Date((time.unixSeconds + time.offsetSeconds) * 1000)
  const day = { year: wall.getUTCFullYear(), month: wall.getUTCMonth() + 1, day: wall.getUTCDate() }
  const clock = {
    hour: wall.getUTCHours(),
    minute: wall.getUTCMinutes(),
    second: wall.getUTCSeconds(),
    microsecond: time.microsecond,
  }
  const zone = /:.*(Z|[+-]\d\d:?\d\d)$/i.test(value) && { offsetSeconds: time.offsetSeconds }
  return { value: { kind, parts: kind === 'date' ? day : { ...day, ...clock, ...zone } } }
}
