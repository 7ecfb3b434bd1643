// What a client can ask of `monty subprocess`, and how each request is framed.
import { readOffset, readTime } from '@shared/clock'
import { DIAGNOSTIC_FORMATS, type DiagnosticFormat, type Limits, type OsPolicy } from '@shared/settings'
import type { DeepPartial } from 'pbf'
import * as wire from './generated/protocol'
import type { Value } from './values'
import { encode, NO_BYTES } from './wire'
import { ArenaBuilder } from './write-values'

export interface SessionOptions {
  scriptName?: string
  limits?: Limits
  typeCheck?: { stubs: string; format: DiagnosticFormat; color?: boolean }
  /** Where `random` starts; the worker's entropy if absent. */
  seed?: number
  osPolicy?: OsPolicy
}

export interface Thrown {
  type: string
  message: string
}

/**
 * `missing` leaves the error to the worker: NameError, AttributeError, or an OS call's own refusal.
 * `utf8` is a string value as it goes on the wire.
 */
export type Outcome =
  | { kind: 'value'; value: Value; utf8?: Buffer }
  | ({ kind: 'raise' } & Thrown)
  | { kind: 'missing' }
  | { kind: 'moduleFile'; path: string; source: string }

export type Request =
  | ({ kind: 'configure'; protocol: number } & SessionOptions)
  | { kind: 'feed'; code: string; inputs?: Record<string, Value>; skipTypeCheck?: boolean; cwd?: string }
  | { kind: 'resumeCall'; callId: number; outcome: Outcome | { kind: 'future' }; functionName?: string }
  | { kind: 'resumeLookup'; outcome: Outcome }
  | { kind: 'resumeFutures'; settled: { callId: number; outcome: Outcome }[] }
  | ({ kind: 'abort' } & Thrown)
  | { kind: 'load'; state: Uint8Array }
  | { kind: 'dump' | 'reset' }

export const returned = (value: Value): Outcome => ({ kind: 'value', value })
/** Decoding a large file, only to encode it again for the worker, would take longer than all the rest of a read. */
export const returnedText = (utf8: Buffer): Outcome => ({
  kind: 'value',
  utf8,
  get value() {
    return utf8.toString()
  },
})
export const raised = (type: string, message: string): Outcome => ({ kind: 'raise', type, message })
/** An input that no worker can inject. A feed that has it ends after the checks, before any of the code runs. */
export const STOP_BEFORE_RUNNING: Record<string, Value> = { __stop__: { kind: 'repr', text: '' } }
export const MISSING: Outcome = { kind: 'missing' }

const LENGTH_BYTES = 4

/** The request with its length in front, in pieces. */
export function encodeRequest(request: Request): Uint8Array[] {
  const pieces = encode(wire.writeRequest, messageOf(request), LENGTH_BYTES)
  const [first = NO_BYTES] = pieces
  const total = pieces.reduce((sum, { length }) => sum + length, 0)
  new DataView(first.buffer, first.byteOffset).setUint32(0, total - LENGTH_BYTES, true)
  return pieces
}

function messageOf(request: Request): DeepPartial<wire.Request> {
  const arena = new ArenaBuilder()
  switch (request.kind) {
    case 'configure':
      return { configure: configureOf(request, request.protocol) }
    case 'feed': {
      const inputs = Object.entries(request.inputs ?? {}).map(([name, value]) => ({ name, value: arena.add(value) }))
      const { code, skipTypeCheck, cwd } = request
      return { feed: { code, skipTypeCheck, cwd, inputs, values: arena.finish() } }
    }
    case 'resumeCall': {
      const { callId, outcome, functionName } = request
      const result = outcome.kind === 'future' ? { future: callId } : resultOf(outcome, arena, functionName)
      return { resumeCall: { callId, result, values: arena.finish() } }
    }
    case 'resumeFutures': {
      const results = request.settled.map(({ callId, outcome }) => ({ callId, result: resultOf(outcome, arena) }))
      return { resumeFutures: { results, values: arena.finish() } }
    }
    case 'resumeLookup': {
      const { value, exception, notHandled } = resultOf(request.outcome, arena)
      return { resumeLookup: { value, exception, missing: notHandled, values: arena.finish() } }
    }
    case 'abort':
      return { abort: { exception: exceptionOf(request) } }
    default:
      return { [request.kind]: request }
  }
}

function configureOf(options: SessionOptions, protocol: number): DeepPartial<wire.Configure> {
  const { scriptName = 'main.py', limits = {}, typeCheck, seed, osPolicy } = options
  const micros = (secs?: number) => (secs === undefined ? undefined : Math.round(secs * 1e6))
  return {
    scriptName,
    protocol,
    limits: {
      memoryBytes: limits.max_memory,
      gcInterval: limits.gc_interval,
      recursionDepth: limits.max_recursion_depth,
      feedMicros: micros(limits.max_feed_duration_secs),
      turnMicros: micros(limits.max_turn_duration_secs),
    },
    typeCheck: typeCheck !== undefined,
    stubs: typeCheck?.stubs,
    diagnosticFormat: typeCheck && DIAGNOSTIC_FORMATS.indexOf(typeCheck.format) + 1,
    color: typeCheck?.color,
    osPolicy: policyOf(osPolicy ?? {}, seed),
  }
}

/** As in the official client, a fixed time brings its own offset as the zone, unless one is named. */
function policyOf({ datetime, timezone, sleep, random_start }: OsPolicy, seed?: number): DeepPartial<wire.OsPolicy> {
  const time = datetime ? readTime(datetime) : null
  const offsetSeconds = timezone ? readOffset(timezone) : time?.offsetSeconds
  return {
    fixedClock: time ?? undefined,
    zone: offsetSeconds ? { fixed: { offsetSeconds } } : offsetSeconds === null ? { named: timezone } : undefined,
    hostClock: datetime === 'call_host' ? {} : undefined,
    sleep: sleep === 'zero' ? { zero: {} } : sleep === 'call_host' ? { host: {} } : undefined,
    ...(random_start === 'call_host' ? { hostRandom: {} } : seed !== undefined && { seed: { str: String(seed) } }),
  }
}

function resultOf(outcome: Outcome, arena: ArenaBuilder, functionName?: string): DeepPartial<wire.CallResult> {
  if (outcome.kind === 'value') return { value: outcome.utf8 ? arena.addText(outcome.utf8) : arena.add(outcome.value) }
  if (outcome.kind === 'raise') return { exception: exceptionOf(outcome) }
  if (outcome.kind === 'moduleFile') return { moduleFile: outcome }
  return functionName === undefined ? { notHandled: {} } : { unknownFunction: functionName }
}

function exceptionOf({ type, message }: Thrown): DeepPartial<wire.Exception> {
  return { type, text: message || undefined }
}
