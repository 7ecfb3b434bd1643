// Python values on our side of the wire. `int` is a bigint and `float` a number, so neither is mistaken for the
// other. A value that Python holds twice is one object here too: never walk one without a bound or a memo.

export type Value = null | boolean | bigint | number | string | Uint8Array | Compound

export type Pair = [key: Value, value: Value]
export const TEMPORAL_KINDS = ['date', 'time', 'datetime', 'timedelta', 'timezone'] as const
export type TemporalKind = (typeof TEMPORAL_KINDS)[number]
type TextKind = 'builtin' | 'path' | 'decimal' | 'repr' | 'cycle'

/** In the protocol's order. */
export const TYPE_ORIGINS = ['builtin', 'sandbox', 'host'] as const

export interface Sequence {
  kind: 'list' | 'tuple' | 'set' | 'frozenset'
  items: Value[]
}

export interface TypeValue {
  kind: 'type'
  name: string
  origin: (typeof TYPE_ORIGINS)[number]
  /** A UUID in hex; '' for a builtin. */
  id: string
  isDataclass: boolean
  attrs: Pair[]
}

export interface Instance {
  kind: 'instance'
  type: TypeValue
  id: string
  attrs: Pair[]
}

export type Compound =
  | Sequence
  | TypeValue
  | Instance
  | { kind: 'dict'; pairs: Pair[] }
  | { kind: 'namedtuple'; name: string; fields: string[]; items: Value[] }
  | { kind: TemporalKind; parts: Record<string, number | string> }
  | { kind: TextKind; text: string }
  | { kind: 'ellipsis' | 'notImplemented' }
  | { kind: 'complex'; real: number; imag: number }
  | { kind: 'exception'; type: string; message: string | null }
  | { kind: 'function'; name: string }
  | { kind: 'file'; path: string; mode: string; position: number }
  | { kind: 'module'; name: string; id: string; attrs: Pair[] }

export const list = (items: Value[]): Value => ({ kind: 'list', items })
export const tuple = (...items: Value[]): Value => ({ kind: 'tuple', items })
export const dict = (pairs: Pair[]): Value => ({ kind: 'dict', pairs })

/** A builtin as an input: it is the real one even where the program has shadowed its name. */
export const builtin = (name: string): Value => ({ kind: 'builtin', text: name })

export function isCompound(value: Value | undefined): value is Compound {
  return typeof value === 'object' && value !== null && !(value instanceof Uint8Array)
}

export function itemsOf(value: Value | undefined): Value[] {
  return isCompound(value) && 'items' in value ? value.items : []
}

export function pairsOf(value: Value | undefined): Pair[] {
  return isCompound(value) && value.kind === 'dict' ? value.pairs : []
}

/** Python's name for the value's type. */
export function typeName(value: Value): string {
  if (value === null) return 'None'
  if (value instanceof Uint8Array) return 'bytes'
  if (typeof value === 'boolean') return 'bool'
  if (typeof value === 'bigint') return 'int'
  if (typeof value === 'number') return 'float'
  if (typeof value === 'string') return 'str'
  if (value.kind === 'instance') return value.type.name
  if (value.kind === 'namedtuple') return value.name
  if (value.kind === 'exception') return value.type
  return { path: 'Path', decimal: 'Decimal', builtin: 'function', repr: 'object' }[value.kind as string] ?? value.kind
}

/** Rebuilds a value from its leaves up, visiting a shared part once. */
export function mapValue(root: Value, change: (value: Compound) => Value): Value {
  const done = new Map<Compound, Value>()
  const pairs = (from: Pair[]) => from.map(([key, value]): Pair => [visit(key), visit(value)])
  const withChildren = (value: Compound): Compound => {
    if ('items' in value) return { ...value, items: value.items.map(visit) }
    if ('pairs' in value) return { ...value, pairs: pairs(value.pairs) }
    return value.kind === 'instance' ? { ...value, attrs: pairs(value.attrs) } : value
  }
  function visit(value: Value): Value {
    if (!isCompound(value)) return value
    if (!done.has(value)) done.set(value, change(withChildren(value)))
    return done.get(value) ?? null
  }
  return visit(root)
}
