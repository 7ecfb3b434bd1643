// The one model of a Python value: a bounded graph. Text, tree, table, chart and diagram are all views of it.

/** How a value holds its parts. A `record` has declared fields, and an `object` has whatever was set on it. */
export type ContainerKind = 'sequence' | 'mapping' | 'record' | 'object'

export interface ValueNode {
  /** Two nodes with one id are the very same object. A value that is known only from its repr has none. */
  id?: string
  type: string
  /** Its repr, cut to a bound. Empty if only its parts were asked for. */
  text: string
  /** What it sorts and is drawn by: a number's value, a date's milliseconds since 1970, or a duration's seconds. */
  number?: number
  /** Absent for a value with no parts. */
  shape?: ContainerKind
  /** How many parts it has, if that is known. */
  size?: number
  /** Those that have been read. */
  parts?: Part[]
  /** What stands before and after its parts in `text`. */
  brackets?: [opening: string, closing: string]
}

export interface Part extends ValueNode {
  /** An index, a field's name, or the repr of a key. */
  label: string
}

const NUMBER_IN_TEXT: Record<string, (text: string) => number> = {
  int: Number,
  float: (text) => Number(text.replace('inf', 'Infinity')),
  Decimal: (text) => Number(text.split("'")[1]),
  date: timeOf,
  datetime: (text) => timeOf(text) - offsetSecsOf(text) * 1000,
  timedelta: secondsOf,
}

/** A value with no parts. */
export function leaf(type: string, text: string): ValueNode {
  const number = Object.hasOwn(NUMBER_IN_TEXT, type) ? NUMBER_IN_TEXT[type]?.(text) : undefined
  return number === undefined || Number.isNaN(number) ? { type, text } : { type, text, number }
}

export function isDate({ type }: ValueNode): boolean {
  return type === 'date' || type === 'datetime'
}

export function canOpen({ shape, size }: ValueNode): boolean {
  return shape !== undefined && size !== 0
}

/** The time that the clock shows, whatever its zone. */
export function timeOf(text: string): number {
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0, microsecond = 0] =
    /\(([\d, ]*)/.exec(text)?.[1]?.match(/\d+/g)?.map(Number) ?? []
  return new Date(Date.UTC(2000, 0, 1, hour, minute, second)).setUTCFullYear(year, month - 1, day) + microsecond / 1000
}

/** Of a datetime's zone. */
export function offsetSecsOf(text: string): number {
  return secondsOf(/tzinfo=.*/.exec(text)?.[0] ?? '')
}

function secondsOf(timedelta: string): number {
  const amount = (unit: string) => Number(new RegExp(`\\b${unit}=(-?\\d+)`).exec(timedelta)?.[1] ?? 0)
  return amount('days') * 86_400 + amount('seconds') + amount('microseconds') / 1e6
}
