// Validates a stub's arguments as pydantic does: it converts what it can, and words each error in its own way. A real
// tool needs none of this, since the framework itself is behind it.
import { qualifiedName } from '../../host/declarations/catalog'
import { fieldsOf } from '../../host/declarations/class-info'
import type { FieldType, Shape, Type } from '../../host/declarations/types'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, type Pair, pairsOf, type Sequence, typeName, type Value } from '../../monty/values'
import type { Tool } from '../tool-table'
import { brokenConstraint, type Constraints, constraintsOf, fieldArguments, isConstrained } from './constraints'
import { SCALARS } from './scalars'
import { type Invalid, type Problem, shouldBe } from './validation-errors'

export type RecordShape = Extract<Shape, { kind: 'record' }>

/** A parameter or a field, with the text of its default. */
export interface Slot extends FieldType {
  fallback?: string | null
}

export interface Validated {
  /** By the names of the stub's parameters. */
  values: [string, Value][]
  errors: Invalid[]
  /** What the errors are said to be about, if not the tool. */
  title?: string
}

/** The errors for an argument that is missing, and for one that is unknown. */
export type Wording = Record<'missing' | 'extra', Problem>

export const AS_FIELDS: Wording = {
  missing: ['missing', 'Field required'],
  extra: ['extra_forbidden', 'Extra inputs are not permitted'],
}

const MAX_DEPTH = 200
const NO_CONSTRAINTS: Constraints = new Map()
/** The types that a framework's own stubs declare as text with a format. */
const TYPES_BY_FORMAT = new Map<Value | undefined, string>(
  Object.entries({
    date: 'date',
    'date-time': 'datetime',
    time: 'time',
    duration: 'timedelta',
    decimal: 'Decimal',
    uuid: 'UUID',
    path: 'Path',
    binary: 'bytes',
  }),
)

export function parametersOf({ target, declared }: Tool): Slot[] {
  const named = target.signatures.at(-1)?.parameters.filter(({ kind }) => kind !== 'args' && kind !== 'kwargs') ?? []
  return named.map((each) =>
    slotOf(each, declared.declaration.parameters.find(({ name }) => name === each.name)?.default),
  )
}

export function slotsOf({ info, fields }: RecordShape): Slot[] {
  return fields.map((each) =>
    slotOf(each, fieldsOf(info).find(({ field }) => field.name === each.name)?.field.value?.text),
  )
}

/** `= Field(le=50)` is no default. */
function slotOf({ name, type, required }: FieldType, fallback?: string | null): Slot {
  const field = fallback ? fieldArguments(fallback) : null
  if (!field) return { name, type, required: required && !fallback, fallback }
  const shape = () => ({ ...type.shape(), metadata: [...(type.shape().metadata ?? []), fallback ?? ''] })
  const literal = field.get('default')
  return {
    name,
    type: { text: type.text, shape },
    required: !field.has('default') && !field.has('default_factory'),
    fallback: literal === undefined ? null : repr(literal, Infinity),
  }
}

export function validateCall(tool: Tool, given: [string, Value][], wording: Wording): Validated {
  const validator = new Validator()
  const named = parametersOf(tool)
  const rest = tool.target.signatures.at(-1)?.parameters.find(({ kind }) => kind === 'kwargs')
  const values = validator.fields(named, dict(given), [], wording.missing)
  for (const [name, value] of given.filter(([key]) => !named.some((each) => each.name === key)))
    values.push([name, rest ? validator.check(value, rest.type, [name]) : validator.fail(value, [name], wording.extra)])
  return { values, errors: validator.errors }
}

export class Validator {
  readonly errors: Invalid[] = []
  /** Whether a value had to change its type. A union prefers the option for which none had to. */
  private hasConverted = false

  fail(input: Value, path: string[], [type, message]: Problem): Value {
    this.errors.push({ path, type, message, input })
    return input
  }

  fields(slots: Slot[], given: Value, path: string[], missing: Problem): [string, Value][] {
    const values = new Map(pairsOf(given))
    return slots.flatMap(({ name, type, required }): [string, Value][] => {
      const value = values.get(name)
      if (value !== undefined) return [[name, this.check(value, type, [...path, name])]]
      if (required) this.fail(given, [...path, name], missing)
      return []
    })
  }

  /** @param outer those of the optional type that this one is in */
  check(value: Value, type: Type, path: string[], outer = NO_CONSTRAINTS): Value {
    const declared: Shape = path.length > MAX_DEPTH ? { kind: 'any' } : type.shape()
    const shape = (declared.kind === 'uncrossable' && declared.asData) || declared
    const constraints = new Map([...constraintsOf(declared), ...outer])
    if (shape.kind === 'union') return this.union(value, shape, path, constraints)
    const before = this.errors.length
    // A collection that is too long is refused whatever its items are.
    const early =
      shape.kind === 'collection' && isCompound(value) && 'items' in value
        ? brokenConstraint({ kind: kindOf(shape), items: value.items }, constraints)
        : null
    if (early?.[0] === 'too_long') return this.fail(value, path, early)
    const converted = this.convert(value, shape, path, constraints)
    const broken = this.errors.length === before && brokenConstraint(converted, constraints)
    this.hasConverted ||= shape.kind !== 'record' && typeName(converted) !== typeName(value)
    return broken ? this.fail(value, path, broken) : converted
  }

  private convert(value: Value, shape: Shape, path: string[], constraints: Constraints): Value {
    const fail = (kind: string, expected: string) => this.fail(value, path, shouldBe(kind, expected))
    const isSequence = isCompound(value) && 'items' in value
    const item = (each: Value, type: Type, at: number) => this.check(each, type, [...path, String(at)])
    switch (shape.kind) {
      case 'scalar':
      case 'uncrossable': {
        const hidden = shape.name === 'str' ? TYPES_BY_FORMAT.get(constraints.get('format')) : undefined
        const outcome = SCALARS[hidden ?? shape.name]?.(value) ?? { value }
        return 'value' in outcome ? (hidden ? value : outcome.value) : this.fail(value, path, outcome)
      }
      case 'literal':
        return value === shape.value ? value : fail('none_required', 'None')
      case 'collection': {
        const kind = kindOf(shape)
        if (!isSequence) return fail(`${kind.replace('frozen', 'frozen_')}_type`, `a valid ${kind}`)
        return { kind, items: itemsOf(value).map((each, at) => item(each, shape.item, at)) }
      }
      case 'tuple': {
        if (!isSequence) return fail('tuple_type', 'a valid tuple')
        const items = itemsOf(value)
        const tooLong = brokenConstraint({ kind: 'tuple', items }, new Map([['max_length', shape.items.length]]))
        if (tooLong) return this.fail(value, path, tooLong)
        const checked = (type: Type, at: number) =>
          at < items.length
            ? item(items[at] ?? null, type, at)
            : this.fail(value, [...path, String(at)], AS_FIELDS.missing)
        return { kind: 'tuple', items: shape.items.map(checked) }
      }
      case 'mapping': {
        if (typeName(value) !== 'dict') return fail('dict_type', 'a valid dictionary')
        const pair = ([key, each]: Pair): Pair => {
          const place = [...path, typeof key === 'string' ? key : repr(key, Infinity)]
          return [this.check(key, shape.key, [...place, '[key]']), this.check(each, shape.value, place)]
        }
        return dict(pairsOf(value).map(pair))
      }
      case 'record':
        return this.record(value, shape, path)
      default:
        return value
    }
  }

  private union(
    value: Value,
    shape: Extract<Shape, { kind: 'union' }>,
    path: string[],
    constraints: Constraints,
  ): Value {
    const all = optionsOf(shape)
    const options = all.filter((each) => each.shape().kind !== 'literal')
    const choices = choicesOf(shape)
    if (choices) return this.choice(value, choices, path, shape.enumName)
    if (value === null && options.length < all.length) return null
    const isDecimal = (each: Type) => each.shape().limits?.get('format') === 'decimal'
    const only = options.length === 1 ? options[0] : options.length === 2 ? options.find(isDecimal) : undefined
    if (only) return this.check(value, only, path, constraints)
    const attempts = options.map((option) => {
      const validator = new Validator()
      return { converted: validator.check(value, option, [...path, labelOf(option)], constraints), validator }
    })
    const valid = attempts.filter(({ validator }) => validator.errors.length === 0)
    const fieldCount = ({ converted }: (typeof valid)[number]) =>
      isCompound(converted) && converted.kind === 'instance' ? converted.attrs.length : pairsOf(converted).length
    const rank = (each: (typeof valid)[number]) => fieldCount(each) * 2 + Number(!each.validator.hasConverted)
    const [chosen] = valid.toSorted((a, b) => rank(b) - rank(a))
    if (!chosen) this.errors.push(...attempts.flatMap(({ validator }) => validator.errors))
    return chosen ? chosen.converted : value
  }

  private choice(value: Value, choices: Value[], path: string[], enumName?: string): Value {
    // An enum converts to the type of its members first. A literal takes what equals it.
    const outcome = enumName ? SCALARS[typeName(choices[0] ?? null)]?.(value) : undefined
    const given = outcome && 'value' in outcome ? outcome.value : value
    const isNumeric = (each: Value) => ['bigint', 'number', 'boolean'].includes(typeof each)
    const found = choices.find(
      (each) => each === given || (isNumeric(each) && isNumeric(given) && Number(each) === Number(given)),
    )
    if (found !== undefined) return found
    const named = choices.map((each) => repr(each, Infinity))
    const expected = [named.slice(0, -1).join(', '), named.at(-1)].filter(Boolean).join(' or ')
    return this.fail(value, path, shouldBe(enumName ? 'enum' : 'literal_error', expected))
  }

  private record(value: Value, shape: RecordShape, path: string[]): Value {
    const { declared, style, outsideBases } = shape.info
    const { name } = declared.declaration
    if (style !== 'typeddict' && style !== 'dataclass') return value
    if (typeName(value) !== 'dict') {
      const problem =
        style === 'typeddict'
          ? shouldBe('dict_type', 'a valid dictionary')
          : outsideBases.includes('BaseModel')
            ? shouldBe('model_type', `a valid dictionary or instance of ${name}`)
            : shouldBe('dataclass_type', `a dictionary or an instance of ${name}`)
      return this.fail(value, path, problem)
    }
    const attrs = this.fields(slotsOf(shape), value, path, AS_FIELDS.missing)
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

function kindOf({ accepts }: Extract<Shape, { kind: 'collection' }>): Sequence['kind'] {
  return (['tuple', 'set', 'frozenset'] as const).find((kind) => kind === accepts[0]) ?? 'list'
}

/** The values of a `Literal` or an enum; null for any other union. */
function choicesOf({ options }: Extract<Shape, { kind: 'union' }>): Value[] | null {
  const values = options.map((each) => each.shape()).flatMap((shape) => (shape.kind === 'literal' ? [shape.value] : []))
  return values.length === options.length ? values : null
}

/** With those of an inner union, unless that is a `Literal` or has constraints. */
function optionsOf({ options }: Extract<Shape, { kind: 'union' }>, depth = 0): Type[] {
  return options.flatMap((option) => {
    const shape = option.shape()
    return shape.kind === 'union' && depth < 5 && !choicesOf(shape) && !shape.metadata
      ? optionsOf(shape, depth + 1)
      : option
  })
}

/** What an error's path calls one option of a union. */
function labelOf(type: Type, depth = 0): string {
  const shape: Shape = depth > 5 ? { kind: 'any' } : type.shape()
  const inner = (...types: Type[]) => types.map((each) => labelOf(each, depth + 1))
  switch (shape.kind) {
    case 'scalar':
      return `${isConstrained(constraintsOf(shape)) ? 'constrained-' : ''}${shape.name.toLowerCase()}`
    case 'collection':
      return `${kindOf(shape)}[${inner(shape.item)}${kindOf(shape) === 'tuple' ? ', ...' : ''}]`
    case 'tuple':
      return `tuple[${inner(...shape.items).join(', ')}]`
    case 'mapping':
      return `dict[${inner(shape.key, shape.value)}]`
    case 'record':
      return shape.info.declared.declaration.name
    case 'uncrossable':
      return shape.asData ? `enum[${shape.name}]` : shape.name.toLowerCase()
    case 'union': {
      const choices = choicesOf(shape)
      if (shape.enumName) return `${typeName(choices?.[0] ?? null)}-enum[${shape.enumName}]`
      if (choices) return `literal[${choices.map((each) => repr(each, Infinity))}]`
      const options = inner(...optionsOf(shape).filter((each) => each.shape().kind !== 'literal'))
      const label = options.length > 1 ? `union[${options}]` : String(options)
      return options.length < optionsOf(shape).length ? `nullable[${label}]` : label
    }
    default:
      return 'any'
  }
}
