// Field numbers of the protocol's value nodes, shared by the reader and the writer.
import type { Sequence, TemporalKind, TextKind } from './values'

export const SEQUENCE_FIELDS: Record<Sequence['kind'], number> = { list: 11, tuple: 12, set: 15, frozenset: 16 }
export const TEXT_FIELDS: Record<TextKind, number> = { builtin: 26, path: 27, repr: 29, cycle: 30, decimal: 33 }
export const TEMPORAL_FIELDS: Record<TemporalKind, number> = {
  date: 17,
  time: 18,
  datetime: 19,
  timedelta: 20,
  timezone: 21,
}

const DAY = ['year', 'month', 'day']
const CLOCK = ['hour', 'minute', 'second', 'microsecond']
const ZONE = ['offsetSeconds', 'zoneName']

/** Each temporal message's fields, from number 1. All are integers but `zoneName`. */
export const TEMPORAL_PARTS: Record<TemporalKind, string[]> = {
  date: DAY,
  time: [...CLOCK, ...ZONE, 'fold'],
  datetime: [...DAY, ...CLOCK, ...ZONE],
  timedelta: ['days', 'seconds', 'microseconds'],
  timezone: ZONE,
}

/** From number 1. */
export const TYPE_ORIGINS = ['builtin', 'sandbox', 'host'] as const

export function kindsByField<K extends string>(fields: Record<K, number>): Map<number, K> {
  return new Map((Object.keys(fields) as K[]).map((kind) => [fields[kind], kind]))
}
