// Values as pydantic writes them in JSON, which is how both frameworks hand a tool's result to the sandbox, and the
// program's value to the model.
import { isUtf8 } from 'node:buffer'
import { hostRepr } from '../../host/schemas/client-objects'
import { type JsonRules, jsonData, jsonText } from '../../host/schemas/write-json'
import { type Compound, dict, isCompound, type Value } from '../../monty/values'

/** Where the frameworks differ from each other. */
interface FrameworkRules {
  bytes(value: Buffer): Value
  /** For what pydantic has no form for. */
  foreign(value: Compound): Value
}

/** A tool's result. Its objects are the host's own models and dataclasses. */
export function asJsonData(value: Value, keepsBytes: boolean): Value {
  return pydanticData(value, {
    bytes: (bytes) => (keepsBytes ? bytes : textOrBase64(bytes)),
    foreign: (part) =>
      part.kind === 'instance' ? dict(part.attrs) : part.kind === 'path' ? part.text : hostRepr(part),
  })
}

export function textOrBase64(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'base64')
}

export function pydanticData(value: Value, { bytes, foreign }: FrameworkRules): Value {
  const rules: JsonRules = {
    standIn(part) {
      if (!isCompound(part)) return part instanceof Uint8Array ? bytes(Buffer.from(part)) : part
      if ('parts' in part && part.kind !== 'timezone') return isoText(part.kind, part.parts)
      if (part.kind === 'complex') return `${part.real || ''}${part.real && part.imag >= 0 ? '+' : ''}${part.imag}j`
      return part.kind === 'decimal' || part.kind === 'repr' || part.kind === 'cycle' ? part.text : foreign(part)
    },
    key(key) {
      const plain = jsonData(key, rules)
      if (isCompound(plain) && 'items' in plain) return plain.items.map(rules.key).join(',')
      return typeof plain === 'string' ? plain : plain === null ? 'None' : jsonText(plain)
    },
  }
  return jsonData(value, rules)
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
