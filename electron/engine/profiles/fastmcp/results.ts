// What FastMCP makes of the value that a tool returns.
import type { Type } from '../../host/declarations/types'
import { hostRepr } from '../../host/schemas/client-objects'
import { jsonText } from '../../host/schemas/write-json'
import { dict, isCompound, typeName, type Value } from '../../monty/values'
import { asJsonData, pydanticData, textOrBase64 } from '../frameworks/json-text'

/** Structured content must be an object, so any other declared type is wrapped in one. */
export function resultForm(returns: Type | undefined): 'object' | 'wrapped' | 'untyped' {
  const shape = returns?.shape()
  if (!shape || shape.kind === 'any' || shape.kind === 'unknown' || (shape.kind === 'literal' && shape.value === null))
    return 'untyped'
  return shape.kind === 'mapping' || (shape.kind === 'record' && shape.info.style !== 'namedtuple')
    ? 'object'
    : 'wrapped'
}

/** What `call_tool` gives: the structured content or, where there is none, the text. */
export function forSandbox(value: Value, returns: Type | undefined): Value {
  const data = asJsonData(value, false)
  if (resultForm(returns) === 'wrapped') return dict([['result', data]])
  return typeName(data) === 'dict' ? data : asText(data)
}

/** A program's value as data. What JSON has no form for becomes its `str`. */
export function toolData(value: Value): Value {
  return pydanticData(value, {
    bytes: textOrBase64,
    foreign: (part) =>
      part.kind === 'path' ? part.text : part.kind === 'exception' ? (part.message ?? '') : hostRepr(part),
  })
}

export function asText(value: Value): string {
  const isEmpty =
    value === null ||
    (isCompound(value) && ['list', 'tuple'].includes(value.kind) && 'items' in value && value.items.length === 0)
  const data = toolData(value)
  const isQuoted = isCompound(value) && !('parts' in value || value.kind === 'decimal' || value.kind === 'repr')
  return isEmpty ? '' : typeof data === 'string' && !isQuoted ? data : jsonText(data)
}
