// What `monty subprocess` sends back. Values and printed text are decoded only when asked for: either can be huge.
import type { Range } from '@shared/positions'
import type { Segment } from '@shared/results'
import { type OsCallBody, readOsCallBody } from './os-calls'
import { Reader, readBytes, readFields, readIndexes, readMessage, readString, readUuid, WireError } from './protobuf'
import { Arena, readIndexPair } from './read-values'
import type { Thrown } from './requests'
import type { Value } from './values'

/** UTF-8 offsets into the source that `file` names. */
export interface Site {
  file: string
  start: number
  end: number
}

export interface StackFrame extends Range {
  file: string
  name: string | null
  hideCaret: boolean
  hideName: boolean
}

export interface MontyException extends Thrown {
  frames: StackFrame[]
}

export interface CallArguments {
  args: Value[]
  kwargs: [string, Value][]
}

interface Call {
  callId: number
  /** The result is awaited at once and nothing else could run, so one reply can both create and settle the future. */
  eager: boolean
  site: Site | null
}

export type FunctionCall = Call & { kind: 'call'; name: string; objectId: string | null; read(): CallArguments }
export type OsCall = Call & { kind: 'os' } & OsCallBody
export type NameLookup = { kind: 'lookup'; name: string; objectId: string | null; site: Site | null }
export type Suspension = FunctionCall | OsCall | NameLookup | { kind: 'futures'; pendingIds: number[] }
export type Print = { kind: 'print'; read(): Segment[] }

export type TurnEnd = (
  | Suspension
  | { kind: 'complete'; read(): Value }
  | { kind: 'error'; exception: MontyException }
  | { kind: 'typingError'; diagnostics: string }
  | { kind: 'dump'; state: Uint8Array }
  | { kind: 'ok' }
  | { kind: 'fatal'; message: string }
) & {
  feedMicros?: number
  /** On an error: it rejects our answer, and the feed still waits for one. */
  stillSuspended?: boolean
}

const NO_BYTES: Uint8Array = new Uint8Array()

export function decodeEvent(frame: Uint8Array): Print | TurnEnd {
  const reader = new Reader(frame)
  const envelope = { kind: 0, body: NO_BYTES, feedMicros: 0, stillSuspended: false }
  readFields(reader, frame.length, (field) => {
    if (field < 20) Object.assign(envelope, { kind: field, body: readBytes(reader) })
    if (field === 24) envelope.feedMicros = reader.readVarint()
    if (field === 29) envelope.stillSuspended = reader.readBoolean()
  })
  const { kind, body, feedMicros, stillSuspended } = envelope
  if (kind === 1) return { kind: 'print', read: () => readPrint(new Reader(body)) }
  return Object.assign(readTurnEnd(kind, new Reader(body)), { feedMicros, stillSuspended })
}

function readTurnEnd(kind: number, reader: Reader): TurnEnd {
  switch (kind) {
    case 2:
      return readFunctionCall(reader)
    case 3:
      return readOsCall(reader)
    case 4:
      return readLookup(reader)
    case 5: {
      const pendingIds: number[] = []
      readFields(reader, reader.length, (field) => field === 1 && readIndexes(reader, pendingIds))
      return { kind: 'futures', pendingIds }
    }
    case 6: {
      let index = 0
      let arena = NO_BYTES
      readFields(reader, reader.length, (field) => {
        if (field === 1) index = reader.readVarint()
        if (field === 2) arena = readBytes(reader)
      })
      return { kind: 'complete', read: () => new Arena(arena).at(index) }
    }
    case 7:
      return { kind: 'error', exception: readException(new Reader(firstField(reader, readBytes) ?? NO_BYTES)) }
    case 8:
      return { kind: 'typingError', diagnostics: firstField(reader, readString) ?? '' }
    case 9:
      return { kind: 'dump', state: firstField(reader, readBytes) ?? NO_BYTES }
    case 10:
      return { kind: 'ok' }
    case 11:
    case 14:
      return { kind: 'fatal', message: firstField(reader, readString) ?? '' }
    default:
      throw new WireError(`unknown event ${kind}`)
  }
}

function firstField<T>(reader: Reader, read: (reader: Reader) => T): T | undefined {
  let value: T | undefined
  readFields(reader, reader.length, (field) => {
    if (field === 1) value = read(reader)
  })
  return value
}

function readPrint(reader: Reader): Segment[] {
  const segments: Segment[] = []
  readFields(reader, reader.length, () => {
    const segment: Segment = { stream: 'stdout', text: '' }
    readMessage(reader, (field) => {
      if (field === 1 && reader.readVarint() === 2) segment.stream = 'stderr'
      if (field === 2) segment.text = readString(reader)
    })
    segments.push(segment)
  })
  return segments
}

function readFunctionCall(reader: Reader): FunctionCall {
  const args: number[] = []
  const kwargs: [number, number][] = []
  let values = NO_BYTES
  const read = (): CallArguments => {
    const arena = new Arena(values)
    return {
      args: args.map((index) => arena.at(index)),
      kwargs: kwargs.map(([key, value]) => [String(arena.at(key)), arena.at(value)]),
    }
  }
  const call: FunctionCall = { kind: 'call', name: '', callId: 0, objectId: null, eager: false, site: null, read }
  readFields(reader, reader.length, (field) => {
    if (field === 1) call.name = readString(reader)
    else if (field === 2) readIndexes(reader, args)
    else if (field === 3) kwargs.push(readIndexPair(reader))
    else if (field === 4) call.callId = reader.readVarint()
    else if (field === 5) call.objectId = readUuid(reader)
    else if (field === 6) call.eager = reader.readBoolean()
    else if (field === 7) values = readBytes(reader)
    else if (field === 8) call.site = readSite(reader)
  })
  return call
}

function readOsCall(reader: Reader): OsCall {
  const call: OsCall = { kind: 'os', callId: 0, eager: false, site: null, name: 'os', strings: [], seconds: 0 }
  readFields(reader, reader.length, (field) => {
    if (field === 1) call.callId = reader.readVarint()
    else if (field < 50) Object.assign(call, readOsCallBody(field, reader))
    else if (field === 51) call.eager = reader.readBoolean()
    else if (field === 52) call.site = readSite(reader)
  })
  return call
}

function readLookup(reader: Reader): NameLookup {
  const lookup: NameLookup = { kind: 'lookup', name: '', objectId: null, site: null }
  readFields(reader, reader.length, (field) => {
    if (field === 1) lookup.name = readString(reader)
    else if (field === 2) lookup.objectId = readUuid(reader)
    else if (field === 3) lookup.site = readSite(reader)
  })
  return lookup
}

function readSite(reader: Reader): Site {
  const site = { file: '', start: 0, end: 0 }
  readMessage(reader, (field) => {
    if (field === 1) site.file = readString(reader)
    else if (field === 2) site.start = reader.readVarint()
    else if (field === 3) site.end = reader.readVarint()
  })
  return site
}

function readException(reader: Reader): MontyException {
  const exception: MontyException = { type: '', message: '', frames: [] }
  readFields(reader, reader.length, (field) => {
    if (field === 1) exception.type = readString(reader)
    else if (field === 2) exception.message = readString(reader)
    else if (field === 3) exception.frames.push(readFrame(reader))
  })
  return exception
}

function readFrame(reader: Reader): StackFrame {
  const range = { line: 0, column: 0, endLine: 0, endColumn: 0 }
  const frame: StackFrame = { ...range, file: '', name: null, hideCaret: false, hideName: false }
  readMessage(reader, (field) => {
    if (field === 1) frame.file = readString(reader)
    else if (field === 2) [frame.line, frame.column] = readIndexPair(reader)
    else if (field === 3) [frame.endLine, frame.endColumn] = readIndexPair(reader)
    else if (field === 4) frame.name = readString(reader)
    else if (field === 6) frame.hideCaret = reader.readBoolean()
    else if (field === 7) frame.hideName = reader.readBoolean()
  })
  return frame
}
