// What a client can ask of `monty subprocess`, and how each request is framed.
import { DIAGNOSTIC_FORMATS, type DiagnosticFormat, type Limits } from '@shared/settings'
import { Writer, writeMessage } from './protobuf'
import type { Value } from './values'
import { writeArena } from './write-values'

export interface SessionOptions {
  scriptName?: string
  limits?: Limits
  typeCheck?: { stubs: string; format: DiagnosticFormat; color?: boolean }
  /** Where `random` starts; the worker's entropy if absent. */
  seed?: number
}

export interface Thrown {
  type: string
  message: string
}

/** `missing` leaves the error to the worker: NameError, AttributeError, or an OS call's own refusal. */
export type Outcome = { kind: 'value'; value: Value } | ({ kind: 'raise' } & Thrown) | { kind: 'missing' }

export type Request =
  | ({ kind: 'configure'; protocol: number } & SessionOptions)
  | { kind: 'feed'; code: string; inputs?: Record<string, Value>; skipTypeCheck?: boolean }
  | { kind: 'resumeCall'; callId: number; outcome: Outcome | { kind: 'future' }; functionName?: string }
  | { kind: 'resumeLookup'; outcome: Outcome }
  | { kind: 'resumeFutures'; settled: { callId: number; outcome: Outcome }[] }
  | ({ kind: 'abort' } & Thrown)
  | { kind: 'load'; state: Uint8Array }
  | { kind: 'dump' | 'reset' }

export const returned = (value: Value): Outcome => ({ kind: 'value', value })
export const raised = (type: string, message: string): Outcome => ({ kind: 'raise', type, message })
/** An input that no worker can inject. A feed that has it ends after the checks, before any of the code runs. */
export const STOP_BEFORE_RUNNING: Record<string, Value> = { __stop__: { kind: 'repr', text: '' } }
export const MISSING: Outcome = { kind: 'missing' }

const REQUEST_FIELDS: Record<Request['kind'], number> = {
  configure: 1,
  feed: 3,
  resumeCall: 4,
  resumeLookup: 5,
  resumeFutures: 6,
  dump: 7,
  load: 8,
  reset: 9,
  abort: 11,
}

const MICROS = 1e6
const LIMIT_FIELDS: [key: keyof Limits, field: number, scale: number][] = [
  ['max_memory', 2, 1],
  ['gc_interval', 3, 1],
  ['max_recursion_depth', 4, 1],
  ['max_feed_duration_secs', 6, MICROS],
  ['max_turn_duration_secs', 7, MICROS],
]

/** The request with its 4-byte little-endian length in front. */
export function encodeRequest(request: Request): Uint8Array {
  const writer = new Writer(Buffer.allocUnsafe(256))
  writer.pos = 4
  writeMessage(writer, REQUEST_FIELDS[request.kind], () => writeBody(writer, request))
  const frame = writer.finish()
  new DataView(frame.buffer, frame.byteOffset).setUint32(0, frame.length - 4, true)
  return frame
}

function writeBody(writer: Writer, request: Request): void {
  switch (request.kind) {
    case 'configure':
      writeConfigure(writer, request, request.protocol)
      break
    case 'feed': {
      writer.writeStringField(1, request.code)
      if (request.skipTypeCheck) writer.writeBooleanField(4, true)
      if (!request.inputs) break
      const indexes = writeArena(writer, 3, Object.values(request.inputs))
      for (const [at, name] of Object.keys(request.inputs).entries()) {
        writeMessage(writer, 2, () => {
          writer.writeStringField(1, name)
          writer.writeVarintField(2, indexes[at] ?? 0)
        })
      }
      break
    }
    case 'resumeCall':
      writeResult(writer, request, valueIndex(writer, 3, request.outcome), request.functionName)
      break
    case 'resumeFutures': {
      const values = request.settled.map(({ outcome }) => (outcome.kind === 'value' ? outcome.value : null))
      const indexes = writeArena(writer, 2, values)
      for (const [at, each] of request.settled.entries())
        writeMessage(writer, 1, () => writeResult(writer, each, indexes[at] ?? 0))
      break
    }
    case 'resumeLookup': {
      const { outcome } = request
      if (outcome.kind === 'value') writer.writeVarintField(2, valueIndex(writer, 1, outcome))
      else if (outcome.kind === 'raise') writeException(writer, 4, outcome)
      else writeMessage(writer, 3)
      break
    }
    case 'abort':
      writeException(writer, 1, request)
      break
    case 'load':
      writer.writeBytesField(1, request.state)
      break
  }
}

function writeConfigure(writer: Writer, { scriptName, limits, typeCheck, seed }: SessionOptions, protocol: number) {
  writer.writeStringField(1, scriptName ?? 'main.py')
  writer.writeVarintField(9, protocol)
  writeMessage(writer, 2, () => {
    for (const [key, field, scale] of LIMIT_FIELDS) {
      const limit = limits?.[key]
      if (limit !== undefined) writer.writeVarintField(field, Math.round(limit * scale))
    }
  })
  if (typeCheck) {
    writer.writeBooleanField(3, true)
    if (typeCheck.stubs) writer.writeStringField(4, typeCheck.stubs)
    writer.writeVarintField(7, DIAGNOSTIC_FORMATS.indexOf(typeCheck.format) + 1)
    writer.writeBooleanField(8, typeCheck.color ?? false)
  }
  if (seed !== undefined) {
    writeMessage(writer, 11, () => writeMessage(writer, 8, () => writer.writeStringField(3, String(seed))))
  }
}

type Answer = Extract<Request, { kind: 'resumeCall' }>['outcome']

function valueIndex(writer: Writer, arenaField: number, outcome: Answer): number {
  return outcome.kind === 'value' ? (writeArena(writer, arenaField, [outcome.value])[0] ?? 0) : 0
}

function writeResult(writer: Writer, to: { callId: number; outcome: Answer }, index: number, functionName?: string) {
  const { callId, outcome } = to
  writer.writeVarintField(1, callId)
  writeMessage(writer, 2, () => {
    if (outcome.kind === 'value') writer.writeVarintField(1, index)
    else if (outcome.kind === 'raise') writeException(writer, 2, outcome)
    else if (outcome.kind === 'future') writer.writeVarintField(3, callId)
    else if (functionName !== undefined) writer.writeStringField(4, functionName)
    else writeMessage(writer, 5)
  })
}

function writeException(writer: Writer, field: number, { type, message }: Thrown): void {
  writeMessage(writer, field, () => {
    writer.writeStringField(1, type)
    if (message) writer.writeStringField(2, message)
  })
}
