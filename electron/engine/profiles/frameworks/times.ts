// How pydantic converts a value to a date, a time or a duration, and what it says of text that is none.
import { isCompound, type Value } from '../../monty/values'
import { type Converted, shouldBe } from './validation-errors'

type Parts = Record<string, number | string>

const DAY_SECS = 86_400
/** A larger timestamp is taken for milliseconds. */
const MAX_TIMESTAMP_SECS = 2e10
const MIDNIGHT = { hour: 0, minute: 0, second: 0, microsecond: 0 }
const SECONDS_IN = { Y: 365 * DAY_SECS, M: 30 * DAY_SECS, W: 7 * DAY_SECS, D: DAY_SECS }
const TOO_SHORT = 'input is too short'
const EXTRA = 'unexpected extra characters at the end of the input'

function partsOf(value: Value, kind: string): Parts | null {
  return isCompound(value) && 'parts' in value && value.kind === kind ? value.parts : null
}

function textOf(value: Value): string | null {
  return value instanceof Uint8Array ? Buffer.from(value).toString() : typeof value === 'string' ? value : null
}

function secondsOf(value: Value): number | null {
  if (isCompound(value)) return value.kind === 'decimal' ? Number(value.text) : null
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : null
}

export function toDate(value: Value): Converted {
  if (partsOf(value, 'date')) return { value }
  const parts = momentOf(value)
  if (parts === null) return shouldBe('date_type', 'a valid date')
  if (typeof parts === 'string') return shouldBe('date_from_datetime_parsing', `a valid date or datetime, ${parts}`)
  if (Object.keys(MIDNIGHT).some((name) => parts[name]))
    return ['date_from_datetime_inexact', 'Datetimes provided to dates should have zero time - e.g. be exact dates']
  const { year = 0, month = 0, day = 0 } = parts
  return { value: { kind: 'date', parts: { year, month, day } } }
}

export function toDatetime(value: Value): Converted {
  const parts = momentOf(value)
  if (parts === null) return shouldBe('datetime_type', 'a valid datetime')
  if (typeof parts !== 'string') return { value: { kind: 'datetime', parts } }
  const text = textOf(value)
  if (text === null) return shouldBe('datetime_parsing', `a valid datetime, ${parts}`)
  // It is tried again as a date, and that attempt's error is the one that is told.
  const day = readDay(text)
  return shouldBe('datetime_from_date_parsing', `a valid datetime or date, ${typeof day === 'string' ? day : EXTRA}`)
}

export function toTime(value: Value): Converted {
  if (partsOf(value, 'time')) return { value }
  const [text, seconds] = [textOf(value), secondsOf(value)]
  const parts = text !== null ? readClock(text) : seconds !== null ? clockAt(seconds) : null
  if (parts === null) return shouldBe('time_type', 'a valid time')
  return typeof parts === 'string'
    ? shouldBe('time_parsing', `in a valid time format, ${parts}`)
    : { value: { kind: 'time', parts } }
}

export function toDuration(value: Value): Converted {
  if (partsOf(value, 'timedelta')) return { value }
  const text = textOf(value)
  const total = text !== null ? readDuration(text) : typeof value === 'boolean' ? Number(value) : secondsOf(value)
  if (total === null) return shouldBe('time_delta_type', 'a valid timedelta')
  if (typeof total === 'string' || !Number.isFinite(total))
    return shouldBe(
      'time_delta_parsing',
      `a valid timedelta, ${typeof total === 'string' ? total : 'NaN values not permitted'}`,
    )
  const [days, whole] = [Math.floor(total / DAY_SECS), Math.floor(total)]
  const parts = { days, seconds: whole - days * DAY_SECS, microseconds: Math.round((total - whole) * 1e6) }
  return { value: { kind: 'timedelta', parts } }
}

/** A text is why it is no moment. null is for a value of another type. */
function momentOf(value: Value): Parts | string | null {
  const given = partsOf(value, 'datetime') ?? partsOf(value, 'date')
  if (given) return { ...MIDNIGHT, ...given }
  const text = textOf(value)
  if (text === null || /^[+-]?\d+(\.\d*)?$/.test(text)) {
    const seconds = text === null ? secondsOf(value) : Number(text)
    return seconds === null ? null : momentAt(seconds)
  }
  const day = readDay(text)
  if (typeof day === 'string') return day
  if (text.length === 10) return { ...day, ...MIDNIGHT }
  if (!/[Tt_ ]/.test(text.charAt(10))) return 'invalid datetime separator, expected `T`, `t`, `_` or space'
  const clock = readClock(text.slice(11))
  return typeof clock === 'string' ? clock : { ...day, ...clock }
}

function momentAt(timestamp: number): Parts | string {
  if (Number.isNaN(timestamp)) return 'NaN values not permitted'
  const seconds = Math.abs(timestamp) > MAX_TIMESTAMP_SECS ? timestamp / 1000 : timestamp
  const time = new Date(Math.floor(seconds) * 1000)
  if (!(time.getUTCFullYear() <= 9999)) return 'dates after 9999 are not supported as unix timestamps'
  const day = { year: time.getUTCFullYear(), month: time.getUTCMonth() + 1, day: time.getUTCDate() }
  const clock = clockAt(((seconds % DAY_SECS) + DAY_SECS) % DAY_SECS)
  return typeof clock === 'string' ? clock : { ...day, ...clock }
}

function clockAt(seconds: number): Parts | string {
  if (Number.isNaN(seconds)) return 'NaN values not permitted'
  if (seconds < 0) return 'time in seconds should be positive'
  if (seconds >= DAY_SECS) return 'numeric times may not exceed 86,399 seconds'
  const [hour, minute, second] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60]
  return { hour, minute, second, microsecond: Math.round((seconds % 1) * 1e6), offsetSeconds: 0 }
}

/** Of the first ten characters. */
function readDay(text: string): Parts | string {
  if (Buffer.byteLength(text) < 10) return TOO_SHORT
  const steps = [
    [/^\d{4}/, 'invalid character in year'],
    [/^.{4}-/, 'invalid date separator, expected `-`'],
    [/^.{5}\d\d/, 'invalid character in month'],
    [/^.{7}-/, 'invalid date separator, expected `-`'],
    [/^.{8}\d\d/, 'invalid character in day'],
  ] as const
  const problem = steps.find(([form]) => !form.test(text))?.[1]
  if (problem) return problem
  const [year = 0, month = 0, day = 0] = text.slice(0, 10).split('-').map(Number)
  if (month < 1 || month > 12) return 'month value is outside expected range of 1-12'
  const lastDay = new Date(Date.UTC(2000 + (year % 400), month, 0)).getUTCDate()
  return day < 1 || day > lastDay ? 'day value is outside expected range' : { year, month, day }
}

function readClock(text: string): Parts | string {
  if (Buffer.byteLength(text) < 5) return TOO_SHORT
  if (!/^\d\d/.test(text)) return 'invalid character in hour'
  if (text[2] !== ':') return 'invalid time separator, expected `:`'
  const found = /^(\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(.*)$/s.exec(text)
  if (!found) return 'invalid character in minute'
  const [hour = 0, minute = 0, second = 0] = found.slice(1, 4).map((digits) => Number(digits ?? 0))
  const [fraction = '', zone = ''] = found.slice(4)
  if (hour > 23) return 'hour value is outside expected range of 0-23'
  if (minute > 59) return 'minute value is outside expected range of 0-59'
  if (second > 59) return 'second value is outside expected range of 0-59'
  const clock = { hour, minute, second, microsecond: Number(fraction.padEnd(6, '0').slice(0, 6)) }
  if (!zone) return clock
  const [isZone, sign, hours = 0, minutes = 0] = /^(?:z|([+-])(\d\d):?(\d\d))$/i.exec(zone) ?? []
  if (!isZone) return /^[z+-]/i.test(zone) ? EXTRA : 'invalid timezone sign'
  return { ...clock, offsetSeconds: (Number(hours) * 3600 + Number(minutes) * 60) * (sign === '-' ? -1 : 1) }
}

/** In seconds. It is ISO 8601's `P1DT2H`, or days and a time as Python prints them. */
function readDuration(given: string): number | string {
  const [sign, text] = [given.startsWith('-') ? -1 : 1, given.replace(/^[+-]/, '')]
  if (!text) return TOO_SHORT
  if (text.startsWith('P')) {
    if (!/^P(\d+(\.\d+)?[YMWD])*(T(\d+(\.\d+)?[HMS])+)?$/.test(text)) return 'invalid digit in duration'
    const [days = '', clock = ''] = text.split('T')
    const sum = (part: string, units: Record<string, number>) =>
      [...part.matchAll(/([\d.]+)(\w)/g)].reduce(
        (all, [, size, unit = '']) => all + Number(size) * (units[unit] ?? 0),
        0,
      )
    return sign * (sum(days, SECONDS_IN) + sum(clock, { H: 3600, M: 60, S: 1 }))
  }
  const [isWhole, days = 0, hours = 0, minutes = 0, seconds = 0] =
    /^(?:(\d+) ?d(?:ays?)?,? ?)?(?:(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?)?$/i.exec(text) ?? []
  if (isWhole) return sign * (Number(days) * DAY_SECS + Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
  if (text.indexOf(':') > 10) return 'durations may not exceed 999,999,999 hours'
  if (!/d/i.test(text) && Buffer.byteLength(text) >= 5) return 'invalid character in hour'
  return /^\d/.test(text) ? '"day" identifier in duration not correctly formatted' : 'invalid digit in duration'
}
