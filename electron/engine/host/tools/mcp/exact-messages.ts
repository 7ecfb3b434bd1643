// The SDK holds a message as JavaScript values, in which 12.0 is 12, keys are sorted and large integers are rounded. So
// arguments and results pass through it as text, which the transports put in and take out.

import type { Value } from '../../../monty/values'
import { field, readJsonValues } from '../../schemas/exact-json'
import { isObject, type Json } from '../../schemas/json-values'

const KEY = 'monty-playground/exact'
const WRAPPED = new RegExp(`"arguments":\\{"${KEY}":("[^"\\\\]*(?:\\\\.[^"\\\\]*)*")\\}`)

/** Stands for the arguments of a request. */
export function exactArguments(text: string): Record<string, string> {
  return { [KEY]: text }
}

export function onTheWayOut(message: string): string {
  return message.replace(WRAPPED, (_, text: string) => `"arguments":${JSON.parse(text)}`)
}

/** What is no JSON is left for the SDK to refuse. */
export function onTheWayIn(message: string): string {
  if (!message.includes('"structuredContent"')) return message
  try {
    const parsed: Json = JSON.parse(message)
    if (!isObject(parsed) || !isObject(parsed.result)) return message
    return JSON.stringify({ ...parsed, result: { ...parsed.result, [KEY]: message } })
  } catch {
    return message
  }
}

/** null if the result has none. */
export function structuredContentOf(result: Record<string, unknown>): Value {
  const message = result[KEY]
  return (typeof message === 'string' ? field(readJsonValues(message)[0], 'result', 'structuredContent') : null) ?? null
}
