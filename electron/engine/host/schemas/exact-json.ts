// JSON as Python reads it. `JSON.parse` would turn 2.0 into 2, round large integers and sort keys such as "2026".
import { createScanner } from 'jsonc-parser'
import { dict, isCompound, list, type Pair, pairsOf, type Value } from '../../monty/values'

export class BadJson extends Error {}

const MAX_DEPTH = 300
const WORDS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', Number.NaN],
  ['Infinity', Infinity],
])

/** The values that follow one another in the text, as in JSON Lines. Throws `BadJson`. */
export function readJsonValues(text: string): Value[] {
  const scanner = createScanner(text, true)
  /** A token is known by its first character. */
  const next = () => text.charAt(scanner.getTokenOffset())
  const fail = (wanted: string): never => {
    const found = next() === '' ? 'the end of the text' : `column ${scanner.getTokenStartCharacter() + 1}`
    throw new BadJson(`expected ${wanted} at line ${scanner.getTokenStartLine() + 1}, ${found}`)
  }
  const take = (kind: string) => next() === kind && Boolean(scanner.scan())

  function items<T>(closer: string, read: () => T): T[] {
    const all: T[] = []
    while (!take(closer)) {
      all.push(read())
      if (!take(',') && next() !== closer) fail('a comma or a closing bracket')
    }
    return all
  }
  function pair(depth: number): Pair {
    const key = scanner.getTokenValue()
    if (!take('"') || !take(':')) fail('a key in quotes and a colon')
    return [key, value(depth)]
  }
  function value(depth: number): Value {
    if (depth > MAX_DEPTH) fail('less nesting')
    if (take('[')) return list(items(']', () => value(depth + 1)))
    if (take('{')) return dict(items('}', () => pair(depth + 1)))
    const [kind, token] = [next(), scanner.getTokenValue()]
    const isNumber = /^-?\d/.test(token) && kind !== '"'
    if (scanner.getTokenError()) fail('a whole string or number')
    if (!isNumber && kind !== '"' && !WORDS.has(token)) fail('a value')
    scanner.scan()
    if (isNumber) return /\D/.test(token.slice(1)) ? Number(token) : BigInt(token)
    return kind === '"' ? token : (WORDS.get(token) ?? null)
  }

  const values: Value[] = []
  for (scanner.scan(); next() !== ''; ) values.push(value(0))
  return values
}

/** What a text holds if it is one JSON value. Anything else is given back as it is. */
export function unpacked(value: Value | undefined): Value | undefined {
  if (typeof value !== 'string') return value
  try {
    const values = readJsonValues(value)
    return values.length === 1 ? values[0] : value
  } catch (error) {
    if (error instanceof BadJson) return value
    throw error
  }
}

/** The value at a path of keys. */
export function field(value: Value | undefined, ...path: string[]): Value | undefined {
  return path.reduce((holder, key) => pairsOf(holder).findLast(([other]) => other === key)?.[1], value)
}

/** '' if there is no text at the path. */
export function textAt(value: Value | undefined, ...path: string[]): string {
  const found = field(value, ...path)
  return typeof found === 'string' ? found : ''
}

export function isDict(value: Value | undefined): boolean {
  return isCompound(value) && value.kind === 'dict'
}
