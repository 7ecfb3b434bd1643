// OpenTelemetry spans: OTLP JSON, what the SDK's console exporter prints, or the rows of a Logfire query.
import { BUILTIN_EXCEPTIONS, MISSING_EXCEPTIONS } from '../../../host/declarations/class-info'
import { field, isDict, textAt, unpacked } from '../../../host/schemas/exact-json'
import { type Outcome, raised } from '../../../monty/requests'
import { dict, itemsOf, list, pairsOf, type Value } from '../../../monty/values'
import { readValue } from '../../../python/read-value'

export interface Span {
  id: string
  parent: Span | undefined
  traceId: string
  name: string
  attributes: Value
  /** Undefined for a row of a query that did not ask for it. */
  hasFailed: boolean | undefined
  /** The last that it records. */
  exception?: { type: string; message: string }
}

/** In the order in which they started, without Logfire's advance notices. */
export function readSpans(values: Value[]): Span[] {
  const found = values
    .flatMap(rawSpansIn)
    .map((value) => ({
      span: spanOf(value),
      // A coarse clock gives equal starts. Of spans that follow one another, the earlier still ends first.
      order: timeAt(value, 'start') + timeAt(value, 'end'),
      parentId: firstText(value, ['parentSpanId'], ['parent_id'], ['parent_span_id']),
      kinds: [textAt(value, 'kind'), textAt(attributesOf(value), 'logfire.span_type')],
    }))
    .filter(({ kinds }) => !kinds.includes('pending_span'))
    .sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order))
  const byId = new Map(found.map(({ span }, at) => [span.id || String(at), span]))
  for (const { span, parentId } of found) {
    const parent = byId.get(parentId)
    if (parent && !lineageOf(parent).includes(span)) span.parent = parent
  }
  return [...byId.values()]
}

/** The span, and then those above it. */
export function lineageOf(span: Span): Span[] {
  const lineage = [span]
  for (const { parent } of lineage) if (parent) lineage.push(parent)
  return lineage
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

function rawSpansIn(value: Value): Value[] {
  if (!isDict(value)) return itemsOf(value).filter(isDict).flatMap(rawSpansIn)
  const scopes = itemsOf(field(value, 'resourceSpans')).flatMap((resource) => itemsOf(field(resource, 'scopeSpans')))
  if (scopes.length > 0) return scopes.flatMap((scope) => itemsOf(field(scope, 'spans')))
  if (field(value, 'context', 'span_id') || field(value, 'span_name')) return [value]
  return (field(value, 'rows') ? itemsOf(field(value, 'rows')) : rowsOfColumns(value)).filter((row) =>
    field(row, 'span_name'),
  )
}

/** Logfire's query API answers by column unless it is asked for rows. */
function rowsOfColumns(table: Value): Value[] {
  const columns = itemsOf(field(table, 'columns')).map(
    (each) => [textAt(each, 'name'), itemsOf(field(each, 'values'))] as const,
  )
  return (columns[0]?.[1] ?? []).map((_, at) => dict(columns.map(([name, cells]) => [name, cells[at] ?? null])))
}

function firstText(value: Value, ...paths: string[][]): string {
  return paths.map((path) => textAt(value, ...path)).find(Boolean) ?? ''
}

/** Text that sorts as the times do. An ISO time may leave out a fraction that is zero. */
function timeAt(span: Value, which: 'start' | 'end'): string {
  const time = String(
    field(span, `${which}TimeUnixNano`) ?? field(span, `${which}_time`) ?? field(span, `${which}_timestamp`) ?? '',
  )
  const [, seconds, fraction = ''] = /^(\d{4}-.*?:\d\d:\d\d)(?:\.(\d+))?/.exec(time) ?? []
  return (seconds ? seconds + fraction.padEnd(9, '0') : time).padStart(40, '0')
}

function spanOf(value: Value): Span {
  const events = itemsOf(field(value, 'events') ?? unpacked(field(value, 'otel_events')))
  const thrown = attributesOf(events.findLast((each) => firstText(each, ['name'], ['event_name']) === 'exception'))
  const type = textAt(thrown, 'exception.type') || textAt(value, 'exception_type')
  const status =
    field(value, 'status', 'code') ?? field(value, 'status', 'status_code') ?? field(value, 'otel_status_code')
  const isRow = field(value, 'span_name') !== undefined
  const failed = status === 2n || String(status).endsWith('ERROR')
  const rowSays = field(value, 'is_exception') ?? field(value, 'exception_type')
  return {
    id: firstText(value, ['spanId'], ['context', 'span_id'], ['span_id']),
    parent: undefined,
    traceId: firstText(value, ['traceId'], ['context', 'trace_id'], ['trace_id']),
    name: firstText(value, ['span_name'], ['name']),
    attributes: attributesOf(value),
    hasFailed: !isRow || status !== undefined ? failed : rowSays === undefined ? undefined : Boolean(rowSays),
    exception: type
      ? {
          type: type.replace(/.*\./, ''),
          message: textAt(thrown, 'exception.message') || textAt(value, 'exception_message'),
        }
      : undefined,
  }
}

function attributesOf(holder: Value | undefined): Value {
  const attributes = unpacked(field(holder, 'attributes'))
  return attributes !== undefined && isDict(attributes) ? attributes : keyValues(attributes)
}

function keyValues(pairs: Value | undefined): Value {
  return dict(itemsOf(pairs).map((each) => [textAt(each, 'key'), anyValue(field(each, 'value'))]))
}

/** OTLP puts each value under the name of its type, and writes an integer as text. */
function anyValue(typed: Value | undefined): Value {
  const [type, value = null] = pairsOf(typed)[0] ?? []
  if (type === 'kvlistValue') return keyValues(field(value, 'values'))
  if (type === 'arrayValue') return list(itemsOf(field(value, 'values')).map(anyValue))
  if (type === 'intValue' && /^-?\d+$/.test(String(value))) return BigInt(String(value))
  if (type === 'bytesValue') return Buffer.from(String(value), 'base64')
  return type === 'doubleValue' ? Number(value) : value
}
