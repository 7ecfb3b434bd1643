// The one writer of a value as Python: its repr for logs and, with rules for what a repr gets wrong there, source.
import { clip } from '@shared/text'
import type { CallArguments } from './events'
import { type Compound, isCompound, type Pair, type TemporalKind, type Value } from './values'

/** How to write a part of each kind, where its repr will not do. `write` gives what is inside it, by the same rules. */
export type SourceRules = {
  [Kind in Compound['kind']]?: (part: Compound & { kind: Kind }, write: (inner: Value) => string) => string
}

interface Style {
  rules: SourceRules
  maxChars: number
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' }
const BRACKETS = { list: ['[', ']'], tuple: ['(', ')'], set: ['{', '}'], frozenset: ['frozenset({', '})'] } as const
const MAX_DECIMAL_INT = 10n ** 4300n

export function repr(value: Value, maxChars: number): string {
  return toPythonSource(value, {}, maxChars)
}

/** Stops as soon as `maxChars` are written, however large or shared the value is. */
export function toPythonSource(value: Value, rules: SourceRules, maxChars = Infinity): string {
  return take(format(value, { rules, maxChars }), maxChars)
}

/** One rule for several kinds. */
export function forKinds(kinds: readonly Compound['kind'][], rule: (part: Compound) => string): SourceRules {
  return Object.fromEntries(kinds.map((kind) => [kind, rule]))
}

export function reprArguments({ args, kwargs }: CallArguments, maxChars: number, rules: SourceRules = {}): string {
  const named = [...args.map((value): Pair => [null, value]), ...kwargs]
  return take(formatNamed(named, { rules, maxChars }), maxChars)
}

export function reprString(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'"
  const body = text.replace(/[\\'"]|(?! )[\p{C}\p{Z}]/gu, (char) => {
    if (char === "'" || char === '"') return char === quote ? `\\${char}` : char
    return ESCAPES[char] ?? hexEscape(char)
  })
  return quote + body + quote
}

function reprFloat(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  if (Object.is(value, -0)) return '-0.0'
  const size = Math.abs(value)
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2')
  return Number.isInteger(value) ? `${value}.0` : String(value)
}

function hexEscape(char: string): string {
  const point = char.codePointAt(0) ?? 0
  const [letter, width] = point < 0x100 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8]
  return `\\${letter}${point.toString(16).padStart(width, '0')}`
}

function take(pieces: Iterable<string>, maxChars: number): string {
  let text = ''
  for (const piece of pieces) {
    text += piece
    if (text.length > maxChars) break
  }
  return clip(text, maxChars)
}

function* format(value: Value, style: Style): Generator<string> {
  const { maxChars } = style
  if (isCompound(value)) yield* formatCompound(value, style)
  else if (value === null) yield 'None'
  else if (typeof value === 'boolean') yield value ? 'True' : 'False'
  else if (typeof value === 'number') yield reprFloat(value)
  else if (typeof value === 'string') yield reprString(value.slice(0, maxChars))
  else if (typeof value === 'bigint')
    yield value < MAX_DECIMAL_INT && -value < MAX_DECIMAL_INT ? `${value}` : '<huge int>'
  else {
    const latin1 = Buffer.from(value.subarray(0, maxChars)).toString('latin1')
    yield `b${reprString(latin1).replace(/[\x80-\xff]/g, hexEscape)}`
  }
}

function ruledText<Kind extends Compound['kind']>(part: Compound & { kind: Kind }, { rules, maxChars }: Style) {
  const rule: SourceRules[Kind] = rules[part.kind]
  return rule?.(part, (inner) => toPythonSource(inner, rules, maxChars))
}

function* formatCompound(value: Compound, style: Style): Generator<string> {
  const ruled = ruledText(value, style)
  if (ruled !== undefined) yield ruled
  else if (value.kind === 'dict') {
    yield '{'
    for (const [index, [key, item]] of value.pairs.entries()) {
      if (index > 0) yield ', '
      yield* format(key, style)
      yield ': '
      yield* format(item, style)
    }
    yield '}'
  } else if (value.kind === 'instance' || value.kind === 'namedtuple') {
    const isInstance = value.kind === 'instance'
    yield `${isInstance ? value.type.name : value.name}(`
    yield* formatNamed(
      isInstance ? value.attrs : value.items.map((item, at) => [value.fields[at] ?? null, item]),
      style,
    )
    yield ')'
  } else if (!('items' in value)) yield formatLeaf(value)
  else if (value.items.length === 0 && value.kind.endsWith('set')) yield `${value.kind}()`
  else {
    yield BRACKETS[value.kind][0]
    for (const [index, item] of value.items.entries()) {
      if (index > 0) yield ', '
      yield* format(item, style)
    }
    yield (value.kind === 'tuple' && value.items.length === 1 ? ',' : '') + BRACKETS[value.kind][1]
  }
}

function* formatNamed(named: Pair[], style: Style): Generator<string> {
  for (const [index, [name, value]] of named.entries()) {
    yield (index > 0 ? ', ' : '') + (name === null ? '' : `${name}=`)
    yield* format(value, style)
  }
}

function formatLeaf(value: Exclude<Compound, { items: Value[] } | { kind: 'dict' | 'instance' }>): string {
  if ('parts' in value) return formatTemporal(value.kind, value.parts)
  switch (value.kind) {
    case 'ellipsis':
      return 'Ellipsis'
    case 'notImplemented':
      return 'NotImplemented'
    case 'complex':
      return `complex(${reprFloat(value.real)}, ${reprFloat(value.imag)})`
    case 'exception':
      return `${value.type}(${value.message === null ? '' : reprString(value.message)})`
    case 'type':
      return `<class '${value.name}'>`
    case 'function':
    case 'module':
      return `<${value.kind} '${value.name}'>`
    case 'file':
      return `<file ${reprString(value.path)} mode=${reprString(value.mode)}>`
    case 'builtin':
      return `<built-in function ${value.text}>`
    case 'path':
      return `PosixPath(${reprString(value.text)})`
    case 'decimal':
      return `Decimal('${value.text}')`
    default:
      return value.text
  }
}

function formatTemporal(kind: TemporalKind, parts: Record<string, number | string>): string {
  const { offsetSeconds, zoneName, year, month, day, hour = 0, minute = 0, second = 0, microsecond = 0 } = parts
  if (kind === 'timedelta') {
    const set = Object.entries(parts).filter(([, amount]) => amount !== 0)
    return `datetime.timedelta(${set.map(([unit, amount]) => `${unit}=${amount}`).join(', ') || 0})`
  }
  const name = zoneName === undefined ? '' : `, ${reprString(String(zoneName))}`
  const zone =
    offsetSeconds || name
      ? `datetime.timezone(datetime.timedelta(seconds=${offsetSeconds ?? 0})${name})`
      : 'datetime.timezone.utc'
  if (kind === 'timezone') return zone
  const clock = [hour, minute, ...(microsecond ? [second, microsecond] : second ? [second] : [])]
  const numbers = [...(kind === 'time' ? [] : [year, month, day]), ...(kind === 'date' ? [] : clock)]
  return `datetime.${kind}(${numbers.join(', ')}${offsetSeconds === undefined ? '' : `, tzinfo=${zone}`})`
}
