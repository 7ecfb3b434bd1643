// Reads a value from its Python source without running anything: literals, and the calls that `repr` writes.
import type { CallArguments } from '../monty/events'
import { dict, itemsOf, type Pair, type TemporalKind, type Value } from '../monty/values'
import { literalOf } from './literals'
import { type Node, parseExpression, unparenthesized } from './syntax'

/** Gives the value of a call that is not one of Python's own, such as `Order(id=1)`, or undefined if it has none. */
export type Construct = (name: string, given: CallArguments) => Value | undefined

class NotAValue extends Error {}

const MAX_DEPTH = 300
const CONSTANTS = new Map<string, Value>([
  ['nan', Number.NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['...', { kind: 'ellipsis' }],
  ['Ellipsis', { kind: 'ellipsis' }],
  ['NotImplemented', { kind: 'notImplemented' }],
  ['datetime.timezone.utc', { kind: 'timezone', parts: { offsetSeconds: 0 } }],
  ['timezone.utc', { kind: 'timezone', parts: { offsetSeconds: 0 } }],
])
const DAY = ['year', 'month', 'day']
const TIME_OF_DAY = ['hour', 'minute', 'second', 'microsecond']
const TEMPORAL_FIELDS: Record<Exclude<TemporalKind, 'timezone'>, string[]> = {
  date: DAY,
  time: [...TIME_OF_DAY, 'tzinfo'],
  datetime: [...DAY, ...TIME_OF_DAY, 'tzinfo'],
  timedelta: ['days', 'seconds', 'microseconds'],
}

/** undefined if the text is not such a value. */
export function readValue(text: string, construct: Construct = () => undefined): Value | undefined {
  return attempt(() => new ValueReader(construct).read(parseExpression(text), 0))
}

/** @param text what stands between a call's parentheses */
export function readArguments(text: string, construct: Construct): CallArguments | undefined {
  return attempt(() => new ValueReader(construct).arguments(parseExpression(`call(${text})`), 0))
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof NotAValue) return undefined
    throw error
  }
}

function giveUp(): never {
  throw new NotAValue()
}

class ValueReader {
  constructor(private readonly construct: Construct) {}

  read(outer: Node | undefined, depth: number): Value {
    const node = outer && depth < MAX_DEPTH ? unparenthesized(outer) : giveUp()
    const inner = (child: Node | undefined) => this.read(child, depth + 1)
    switch (node.type) {
      case 'list':
      case 'tuple':
      case 'set':
        return { kind: node.type, items: node.children.map(inner) }
      case 'dictionary':
        return dict(node.children.map((pair): Pair => [inner(pair.get('key')), inner(pair.get('value'))]))
      case 'call':
        return this.call(node, depth + 1)
      default: {
        const literal = literalOf(node)
        return literal === undefined ? (CONSTANTS.get(node.text) ?? giveUp()) : literal
      }
    }
  }

  arguments(call: Node | undefined, depth: number): CallArguments {
    const list = call?.get('arguments')
    const given: CallArguments = { args: [], kwargs: [] }
    for (const each of list?.type === 'argument_list' ? list.children : giveUp()) {
      if (each.type !== 'keyword_argument') given.args.push(this.read(each, depth))
      else given.kwargs.push([each.get('name')?.text ?? '', this.read(each.get('value'), depth)])
    }
    return given
  }

  private call(node: Node, depth: number): Value {
    const callee = node.get('function') ?? giveUp()
    const given = this.arguments(node, depth)
    if (callee.get('function')?.text === 'namedtuple') {
      const [name, fields] = this.arguments(callee, depth).args
      if (itemsOf(fields).length !== given.args.length) giveUp()
      return { kind: 'namedtuple', name: String(name), fields: itemsOf(fields).map(String), items: given.args }
    }
    if (!/^[\p{ID_Continue}.]+$/u.test(callee.text)) giveUp()
    const name = callee.text.replace(/^(datetime|decimal|pathlib)\./, '')
    return builtinValue(name, given) ?? this.construct(callee.text, given) ?? giveUp()
  }
}

function builtinValue(name: string, given: CallArguments): Value | undefined {
  const [first, second] = given.args
  const isOneString = typeof first === 'string' && given.args.length + given.kwargs.length === 1
  switch (name) {
    case 'set':
    case 'frozenset':
      return first === undefined || itemsOf(first).length > 0 ? { kind: name, items: itemsOf(first) } : undefined
    case 'Decimal':
      return isOneString ? { kind: 'decimal', text: first } : undefined
    case 'Path':
    case 'PosixPath':
      return isOneString ? { kind: 'path', text: first } : undefined
    case 'complex':
      return typeof first === 'number' && typeof second === 'number'
        ? { kind: 'complex', real: first, imag: second }
        : undefined
    case 'timezone': {
      const { days = 0, seconds = 0 } = partsOf(first, 'timedelta')
      const offsetSeconds = Number(days) * 86_400 + Number(seconds)
      return { kind: name, parts: { offsetSeconds, ...(typeof second === 'string' && { zoneName: second }) } }
    }
    case 'date':
    case 'time':
    case 'datetime':
    case 'timedelta':
      return { kind: name, parts: temporalParts(TEMPORAL_FIELDS[name], given) }
    default:
      return undefined
  }
}

function temporalParts(fields: string[], { args, kwargs }: CallArguments): Record<string, number | string> {
  const parts: Record<string, number | string> = {}
  for (const field of fields) if (field !== 'tzinfo') parts[field] = 0
  for (const [field, value] of [...args.map((value, at) => [fields[at] ?? '', value] as const), ...kwargs]) {
    if (!fields.includes(field)) giveUp()
    if (field === 'tzinfo') Object.assign(parts, partsOf(value, 'timezone'))
    else parts[field] = typeof value === 'bigint' ? Number(value) : giveUp()
  }
  return parts
}

function partsOf(value: Value | undefined, kind: TemporalKind): Record<string, number | string> {
  return value && typeof value === 'object' && 'parts' in value && value.kind === kind ? value.parts : giveUp()
}
