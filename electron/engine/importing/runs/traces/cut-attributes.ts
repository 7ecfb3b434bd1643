// OpenTelemetry cuts each attribute at a length limit, if one is set, and does not say that it has.
import { unpacked } from '../../../host/schemas/exact-json'
import { pairsOf, type Value } from '../../../monty/values'
import type { Span } from './spans'

/** No limit that anyone sets is shorter. */
const MIN_LIMIT = 64

function lengthOf(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF]/g)?.length ?? 0)
}

/** The length of the longest texts, if one of them is JSON that breaks off. null if nothing was cut. */
export function lengthLimitOf(spans: Span[]): number | null {
  const texts = spans.flatMap(({ attributes }) =>
    pairsOf(attributes).flatMap(([key, value]) =>
      typeof value === 'string' && /^(gen_ai|pydantic_ai|tool_)/.test(String(key)) ? value : [],
    ),
  )
  const longest = texts.reduce((most, text) => Math.max(most, lengthOf(text)), 0)
  const breaksOff = (text: string) => lengthOf(text) === longest && /^\[?\{"/.test(text) && unpacked(text) === text
  return longest >= MIN_LIMIT && texts.some(breaksOff) ? longest : null
}

export function isCut(value: Value | undefined, limit: number | null): value is string {
  return typeof value === 'string' && lengthOf(value) === limit && unpacked(value) === value
}

/** The `return_value` of a `ToolReturn` that was cut only after that. */
export function returnValueIn(cut: string): Value | undefined {
  for (const { index } of cut.startsWith('{"return_value":') ? cut.matchAll(/,"content":/g) : []) {
    const [pair] = pairsOf(unpacked(`${cut.slice(0, index)}}`))
    if (pair) return pair[1]
  }
  return undefined
}
