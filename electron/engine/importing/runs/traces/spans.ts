// OpenTelemetry spans, from OTLP JSON or from what the SDK's console exporter prints.

import { BUILTIN_EXCEPTIONS, MISSING_EXCEPTIONS } from '../../../host/declarations/class-info'
import { field, isDict, textAt } from '../../../host/schemas/exact-json'
import { type Outcome, raised } from '../../../monty/requests'
import { dict, itemsOf, pairsOf, type Value } from '../../../monty/values'
import { readValue } from '../../../python/read-value'

export interface Span {
  id: string
  parent: Span | undefined
  traceId: string
  name: string
  attributes: Value
  hasFailed: boolean
  /** The last that it records. */
  exception?: { type: string; message: string }
}

/** In the order in which they started, without Logfire's advance notices. */
export function readSpans(values: Value[]): Span[] {
  const raw = values
    .flatMap((value) => (isDict(value) ? [value] : itemsOf(value)))
    .flatMap((value) => {
      const scopes = itemsOf(field(value, 'resourceSpans')).flatMap((resource) =>
        itemsOf(field(resource, 'scopeSpans')),
      )
      return scopes.length > 0
        ? scopes.flatMap((scope) => itemsOf(field(scope, 'spans')))
        : field(value, 'context', 'span_id')
          ? [value]
          : []
    })
  const startOf = (span: Value) =>
    String(field(span, 'startTimeUnixNano') ?? textAt(span, 'start_time')).padStart(40, '0')
  const found = raw
    .map((value) => ({
      span: spanOf(value),
      start: startOf(value),
      parentId: textAt(value, 'parentSpanId') || textAt(value, 'parent_id'),
    }))
    .filter(({ span }) => textAt(span.attributes, 'logfire.span_type') !== 'pending_span')
    .sort((a, b) => Number(a.start > b.start) - Number(a.start < b.start))
  const byId = new Map<string, Span>()
  for (const { span, parentId } of found) {
    span.parent = byId.get(parentId)
    byId.set(span.id, span)
  }
  return [...byId.values()]
}

/** As it reached the sandbox. A span does not name the bases of a class, so one of the host's own is taken for `Exception`. */
export function outcomeOf({ type, message }: NonNullable<Span['exception']>): Outcome {
  const key = type === 'KeyError' ? readValue(message) : undefined
  const known = BUILTIN_EXCEPTIONS.has(type)
    ? type
    : type === 'ValidationError'
      ? 'ValueError'
      : MISSING_EXCEPTIONS[type]
  return raised(known ?? 'Exception', typeof key === 'string' ? key : message)
}

function spanOf(value: Value): Span {
  const event = itemsOf(field(value, 'events')).findLast((each) => textAt(each, 'name') === 'exception')
  const thrown = attributesOf(event)
  const status = field(value, 'status', 'code') ?? field(value, 'status', 'status_code')
  return {
    id: textAt(value, 'spanId') || textAt(value, 'context', 'span_id'),
    parent: undefined,
    traceId: textAt(value, 'traceId') || textAt(value, 'context', 'trace_id'),
    name: textAt(value, 'name'),
    attributes: attributesOf(value),
    hasFailed: status === 2n || String(status).endsWith('ERROR'),
    exception:
      (event && {
        type: textAt(thrown, 'exception.type').replace(/.*\./, ''),
        message: textAt(thrown, 'exception.message'),
      }) ||
      undefined,
  }
}

/** OTLP has a list of keys, each with its value under the name of its type. */
function attributesOf(holder: Value | undefined): Value {
  const attributes = field(holder, 'attributes')
  if (attributes !== undefined && isDict(attributes)) return attributes
  return dict(itemsOf(attributes).map((each) => [textAt(each, 'key'), pairsOf(field(each, 'value'))[0]?.[1] ?? null]))
}
