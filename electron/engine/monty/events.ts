// What `monty subprocess` sends back. Values and printed text are decoded only when asked for: either can be huge.
import type { Range } from '@shared/positions'
import type { Segment } from '@shared/results'
import * as wire from './generated/protocol'
import type { OsOperation } from './os-calls'
import { readValues } from './read-values'
import type { Outcome, Thrown } from './requests'
import type { Value } from './values'
import { decode, idToHex, NO_BYTES, WireError } from './wire'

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
export type OsCall = Call & { kind: 'os'; valueAt(index: number): Value } & OsOperation
export type NameLookup = { kind: 'lookup'; name: string; objectId: string | null; site: Site | null }
export type Suspension = FunctionCall | OsCall | NameLookup | { kind: 'futures'; pendingIds: number[] }

/** What the worker asked of the host, and the answer if it got one. */
export interface Exchange {
  asked: FunctionCall | OsCall | NameLookup
  outcome?: Outcome
  isAsync?: boolean
}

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

export function decodeEvent(frame: Uint8Array): Print | TurnEnd {
  const event = decode(wire.readEvent, frame)
  if (event.kind === 'print')
    return { kind: 'print', read: () => decode(wire.readPrint, event.print).segments.map(segmentOf) }
  return Object.assign(turnEndOf(event), { feedMicros: event.feedMicros, stillSuspended: event.stillSuspended })
}

function turnEndOf(event: wire.Event): TurnEnd {
  const { call, os, lookup, futures, complete, error, typingError, dump, ok } = event
  if (call) {
    const read = (): CallArguments => {
      const at = readValues(call.values)
      return { args: call.args.map(at), kwargs: call.kwargs.map(({ key, value }) => [String(at(key)), at(value)]) }
    }
    return { kind: 'call', ...callOf(call), name: call.name, objectId: idToHex(call.objectId) || null, read }
  }
  if (os) {
    if (!os.operation) throw new WireError('an OS call of a kind that the playground does not know')
    const operation = { operation: os.operation, args: os[os.operation] } as OsOperation
    return { kind: 'os', ...callOf(os), ...operation, valueAt: (index) => readValues(os.values)(index) }
  }
  if (lookup)
    return { kind: 'lookup', name: lookup.name, objectId: idToHex(lookup.objectId) || null, site: lookup.site ?? null }
  if (futures) return { kind: 'futures', pendingIds: futures.items }
  if (complete) return { kind: 'complete', read: () => readValues(complete.values)(complete.value) }
  if (error) return { kind: 'error', exception: exceptionOf(error.exception) }
  if (typingError) return { kind: 'typingError', diagnostics: typingError.text }
  if (dump) return { kind: 'dump', state: dump.state ?? NO_BYTES }
  if (ok) return { kind: 'ok' }
  const fatal = event.fatal ?? event.refused
  if (fatal) return { kind: 'fatal', message: fatal.text }
  throw new WireError('an event of a kind that the playground does not know')
}

function callOf({ callId, isEager, site }: wire.FunctionCall | wire.OsCall): Call {
  return { callId, eager: isEager, site: site ?? null }
}

function segmentOf({ stream, text }: wire.Printed): Segment {
  return { stream: stream === 2 ? 'stderr' : 'stdout', text }
}

function exceptionOf(exception: wire.Exception | undefined): MontyException {
  const frames = exception?.frames.map(({ start, end, name, ...rest }): StackFrame => {
    const range = {
      line: start?.line ?? 0,
      column: start?.column ?? 0,
      endLine: end?.line ?? 0,
      endColumn: end?.column ?? 0,
    }
    return { ...rest, ...range, name: name || null }
  })
  return { type: exception?.type ?? '', message: exception?.text ?? '', frames: frames ?? [] }
}
