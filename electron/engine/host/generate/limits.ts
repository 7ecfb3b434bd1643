// Brings a generated value within the JSON Schema keywords that its type is annotated with, as in
// `Annotated[int, {'minimum': 1}]`.
import type { Value } from '../../monty/values'
import type { Limits } from '../declarations/types'
import { plausibleScalar, type SeededChoices } from './plausible'

/** For each format, a name that gets such text, or the text itself. */
const NAMES_BY_FORMAT: Record<string, string> = {
  'date-time': 'timestamp',
  date: 'date',
  email: 'email',
  'idn-email': 'email',
  uri: 'url',
  url: 'url',
  iri: 'url',
  'uri-reference': 'url',
  uuid: 'uuid',
  uuid4: 'uuid',
  hostname: 'host',
  ipv4: 'ip',
}
const TEXTS_BY_FORMAT: Record<string, string> = {
  time: '09:30:00Z',
  duration: 'PT45M',
  ipv6: '2001:db8::1',
  byte: 'aGk=',
  decimal: '12.50',
  digits: '1042',
}
const MAX_PADDED_CHARS = 10_000

export function numberIn(limits: Limits, key: string): number | undefined {
  const limit = limits.get(key)
  return typeof limit === 'bigint' || typeof limit === 'number' ? Number(limit) : undefined
}

export function withinLimits(value: Value, limits: Limits, choices: SeededChoices): Value {
  if (typeof value === 'string') return textWithin(value, limits, choices)
  if (typeof value === 'bigint') return BigInt(Math.round(numberWithin(Number(value), limits, true, choices)))
  return typeof value === 'number' ? numberWithin(value, limits, false, choices) : value
}

function textWithin(plain: string, limits: Limits, choices: SeededChoices): string {
  const [example, format] = [limits.get('example'), String(limits.get('format'))]
  if (typeof example === 'string') return example
  const name = Object.hasOwn(NAMES_BY_FORMAT, format) ? NAMES_BY_FORMAT[format] : undefined
  const text = name
    ? String(plausibleScalar('str', name, choices))
    : Object.hasOwn(TEXTS_BY_FORMAT, format)
      ? (TEXTS_BY_FORMAT[format] ?? '')
      : plain
  return text
    .padEnd(Math.min(numberIn(limits, 'minLength') ?? 0, MAX_PADDED_CHARS), 'x')
    .slice(0, numberIn(limits, 'maxLength'))
}

function numberWithin(plain: number, limits: Limits, isWhole: boolean, choices: SeededChoices): number {
  const limit = (key: string) => numberIn(limits, key)
  const multipleOf = limit('multipleOf')
  // Before draft 6 an exclusive bound is a flag beside the other.
  const above =
    limit('exclusiveMinimum') ?? (limits.get('exclusiveMinimum') === true ? limit('minimum') : undefined) ?? -Infinity
  const below =
    limit('exclusiveMaximum') ?? (limits.get('exclusiveMaximum') === true ? limit('maximum') : undefined) ?? Infinity
  const [low, high] = [Math.max(limit('minimum') ?? -Infinity, above), Math.min(limit('maximum') ?? Infinity, below)]
  const fits = (number: number) => number >= low && number <= high && number > above && number < below
  const step = isWhole && !Number.isInteger(multipleOf) ? 1 : multipleOf
  const isBounded = Number.isFinite(high - low)
  const inside = isBounded
    ? low + ((high - low) * choices.between(1, 9)) / 10
    : low > -Infinity
      ? low + Math.abs(plain) + 1
      : high - Math.abs(plain) - 1
  const wanted = fits(plain) ? plain : inside
  const nearest = step
    ? [Math.floor, Math.ceil].map((round) => round(wanted / step) * step)
    : [Number(wanted.toFixed(2)), wanted]
  return nearest.find(fits) ?? wanted
}
