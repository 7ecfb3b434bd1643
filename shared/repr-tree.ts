// Reads the brackets and commas of a value's repr, which is all that a recorded result or a sandbox that has gone leaves.

export interface Group {
  /** With the class's name, as in `Point(`. */
  opening: string
  closing: string
  items: Item[]
  text: string
}

export type Repr = Group | string

interface Item {
  /** A dict's key, or a field's name. */
  label: Repr | null
  sign: ': ' | '=' | ''
  value: Repr
}

const MAX_DEPTH = 100
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }
const OPENING = /[\w.]*[([{]/y
const ATOM = /b?'[^'\\]*(?:\\.[^'\\]*)*'|b?"[^"\\]*(?:\\.[^"\\]*)*"|<[^<>]*(?:<[^<>]*>[^<>]*)*>|[^\s,:=()[\]{}'"]+/y

function textOf(repr: Repr): string {
  return typeof repr === 'string' ? repr : repr.text
}

/** Text that has no such shape, as a `__repr__` of the user's may give, comes back as it is. */
export function parseRepr(text: string): Repr {
  let at = 0
  const match = (pattern: RegExp) => {
    pattern.lastIndex = at
    return pattern.test(text) ? text.slice(at, pattern.lastIndex) : null
  }
  const take = (wanted: string | null) => {
    const isThere = wanted !== null && text.startsWith(wanted, at)
    if (isThere) at += wanted.length
    return isThere ? wanted : null
  }
  const readValue = (depth: number): Repr | null => {
    const start = at
    const opening = take(match(OPENING))
    if (opening === null) return take(match(ATOM))
    if (depth > MAX_DEPTH) return null
    const closing = CLOSERS[opening.slice(-1)] ?? ''
    const items: Item[] = []
    while (!take(closing)) {
      const item = readItem(depth + 1)
      if (!item || !(take(', ') || take(',') || text[at] === closing)) return null
      items.push(item)
    }
    return { opening, closing, items, text: text.slice(start, at) }
  }
  const readItem = (depth: number): Item | null => {
    const first = readValue(depth)
    const sign = take(': ') ? ': ' : take('=') ? '=' : ''
    const value = sign ? readValue(depth) : first
    return first === null || value === null ? null : { label: sign ? first : null, sign, value }
  }
  const repr = readValue(0)
  return repr !== null && at === text.length ? repr : text
}

const INDENT = '  '

/** What has parts inside parts, and does not fit on a line, gets a line for each. */
export function layOut(repr: Repr, width: number, margin = '', used = 0): string {
  if (typeof repr === 'string' || margin.length + used + repr.text.length <= width) return textOf(repr)
  const { opening, closing, items, text } = repr
  if (items.every(({ label, value }) => label === null && typeof value === 'string')) return text
  const inner = margin + INDENT
  const lines = items.map(({ label, sign, value }) => {
    const start = textOf(label ?? '') + sign
    return `${inner}${start}${layOut(value, width, inner, start.length + 1)},\n`
  })
  return `${opening}\n${lines.join('')}${margin}${closing}`
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** A string without its quotes and escapes. Anything else as it is written. */
export function plainText(repr: Repr): string {
  const text = textOf(repr)
  if (!/^['"]/.test(text)) return text
  return text
    .slice(1, -1)
    .replace(/\\(x\w\w|u\w{4}|U00(?:0\w|10)\w{4}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16) || 0) : (ESCAPES[code] ?? code),
    )
}
