// Values as pydantic writes them in JSON, which is how both frameworks hand a tool's result to the sandbox, and the
// program's value to the model.
import { isUtf8 } from 'node:buffer'
import { repr, reprString } from '../../monty/repr'
import { type Compound, dict, isCompound, list, mapValue, type Pair, type Value } from '../../monty/values'

/** What a framework makes of the parts that JSON has no form for. */
export interface JsonRules {
  bytes(value: Buffer): Value
  foreign(value: Compound): Value
}

const MAX_CHARS = 10_000_000

/** A tool's result. Its objects are the host's own models and dataclasses. */
export function asJsonData(value: Value, keepsBytes: boolean): Value {
  return jsonData(value, {
    bytes: (bytes) => (keepsBytes ? bytes : textOrBase64(bytes)),
    foreign: (part) =>
      part.kind === 'instance' ? dict(part.attrs) : part.kind === 'path' ? part.text : hostRepr(part),
  })
}

export function textOrBase64(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'base64')
}

/** Only lists, dicts with text for keys, and scalars are left. */
export function jsonData(root: Value, rules: JsonRules): Value {
  const done = new Map<Value, Value>()
  const keyOf = (key: Value): string => {
    const plain = visit(key)
    if (isCompound(plain) && 'items' in plain) return plain.items.map(keyOf).join(',')
    return typeof plain === 'string' ? plain : plain === null ? 'None' : jsonText(plain)
  }
  function convert(value: Compound): Value {
    if ('items' in value) return list(value.items.map(visit))
    if ('pairs' in value) return dict([...new Map(value.pairs.map(([key, item]): Pair => [keyOf(key), visit(item)]))])
    if ('parts' in value && value.kind !== 'timezone') return isoText(value.kind, value.parts)
    if (value.kind === 'complex') return `${value.real || ''}${value.real && value.imag >= 0 ? '+' : ''}${value.imag}j`
    return value.kind === 'decimal' || value.kind === 'repr' || value.kind === 'cycle'
      ? value.text
      : visit(rules.foreign(value))
  }
  function visit(value: Value): Value {
    if (value instanceof Uint8Array) return rules.bytes(Buffer.from(value))
    if (!isCompound(value)) return value
    if (!done.has(value)) done.set(value, convert(value))
    return done.get(value) ?? null
  }
  return visit(root)
}

/** With no spaces. A value that is shared many times over is cut. @param value as `jsonData` gives it */
export function jsonText(root: Value): string {
  let room = MAX_CHARS
  function write(value: Value): string {
    if (room < 0) return '…'
    if (!isCompound(value)) {
      const text = scalarText(value)
      room -= text.length + 1
      return text
    }
    room -= 2
    if ('pairs' in value) return `{${value.pairs.map(([key, item]) => `${write(key)}:${write(item)}`).join(',')}}`
    return 'items' in value ? `[${value.items.map(write).join(',')}]` : 'null'
  }
  return write(root)
}

/** As the official client's own object for the value shows itself. */
export function hostRepr(value: Value): string {
  const shown = mapValue(value, (part): Value => {
    const text = (formatted: string): Value => ({ kind: 'repr', text: formatted })
    if (part.kind === 'path') return text(`PurePosixPath(${reprString(part.text)})`)
    if (part.kind === 'repr') return part.text
    if (part.kind === 'builtin') return text(`MontyStdTypeProxy(kind='function', name=${reprString(part.text)})`)
    if (part.kind !== 'instance') return part
    return text(`MontyClassProxy(name=${reprString(part.type.name)}, attributes=${repr(dict(part.attrs), MAX_CHARS)})`)
  })
  return repr(shown, MAX_CHARS)
}

function scalarText(value: Exclude<Value, Compound>): string {
  if (typeof value === 'bigint') return String(value)
  if (typeof value !== 'number') return JSON.stringify(value)
  const size = Math.abs(value)
  if (size !== 0 && (size < 1e-5 || size >= 1e16)) return value.toExponential()
  return Number.isInteger(value) ? repr(value, Infinity) : String(value)
}

export function isoText(kind: string, parts: Record<string, number | string>): string {
  const number = (name: string) => Number(parts[name] ?? 0)
  const padded = (amount: number, width = 2) => String(amount).padStart(width, '0')
  if (kind === 'timedelta')
    return isoDuration(
      (BigInt(number('days')) * 86_400n + BigInt(number('seconds'))) * 1_000_000n + BigInt(number('microseconds')),
    )
  const day = `${padded(number('year'), 4)}-${padded(number('month'))}-${padded(number('day'))}`
  const offset = Math.abs(number('offsetSeconds')) / 60
  const sign = number('offsetSeconds') < 0 ? '-' : '+'
  const zone =
    parts.offsetSeconds === undefined
      ? ''
      : offset
        ? `${sign}${padded(Math.floor(offset / 60))}:${padded(Math.floor(offset % 60))}`
        : 'Z'
  const fraction = number('microsecond') ? `.${padded(number('microsecond'), 6)}` : ''
  const time = `${['hour', 'minute', 'second'].map((name) => padded(number(name))).join(':')}${fraction}${zone}`
  return kind === 'date' ? day : kind === 'time' ? time : `${day}T${time}`
}

function isoDuration(micros: bigint): string {
  const size = micros < 0n ? -micros : micros
  const total = Number(size / 1_000_000n)
  const days = Math.floor(total / 86_400)
  const fraction = String(size % 1_000_000n)
    .padStart(6, '0')
    .replace(/0+$/, '')
  const part = (amount: number, unit: string) => (amount ? `${amount}${unit}` : '')
  const seconds = fraction ? `${total % 60}.${fraction}S` : part(total % 60, 'S')
  const time = part(Math.floor((total % 86_400) / 3600), 'H') + part(Math.floor((total % 3600) / 60), 'M') + seconds
  return size === 0n
    ? 'PT0S'
    : `${micros < 0n ? '-' : ''}P${part(Math.floor(days / 365), 'Y')}${part(days % 365, 'D')}${time && `T${time}`}`
}
