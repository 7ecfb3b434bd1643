// What running a snippet gives, and the part of it that a session file records.
import { type Finding, isRefusal } from './findings'
import type { Range } from './positions'
import type { StubPlace } from './stubs'
import type { Drawing } from './values/charts/chart'

type Status = 'ok' | 'refused' | 'error' | 'stopped'
export type Stream = 'stdout' | 'stderr'

export interface Segment {
  stream: Stream
  text: string
}

/** A place in a snippet or, when `cellId` is null, in other code that `file` names, such as `<string>`. */
export interface Place extends Range {
  cellId: string | null
  file: string
}

export interface Frame extends Place {
  name: string | null
  text: string | null
  /** How many frames directly after this one were left out. */
  omitted: number
}

export interface RunError {
  type: string
  message: string
  line: number | null
  traceback: string
  /** The traceback as Monty's own clients print it. */
  montyText: string
  frames: Frame[]
}

export type AnsweredBy = 'body' | 'generated' | 'user' | 'tool' | 'recording' | 'os' | 'none'

export interface Call {
  /** From 1, within the snippet. */
  number: number
  name: string
  arguments: string
  result: string | null
  error: string | null
  answeredBy: AnsweredBy
  durationMs: number
  site: Place | null
  /** Where the stub is declared or, if its body raised, where it did. */
  stub: StubPlace | null
  /** What the body printed. A real host's own output never reaches the snippet's. */
  output: string
  /** Only a part of a real tool's reply reached the snippet. */
  isCut?: boolean
  /** The session takes its answers from a recording, which has none for this call. */
  isUnrecorded?: boolean
  /** A stub answered it, in a session that has real answers. */
  isMadeUp?: boolean
  /** The user did not approve it. */
  isDenied?: boolean
}

/** Of the whole of each part that was cut, so that `test` notices a change past the cut. */
export type Checksums = Partial<Record<'output' | 'value' | 'error', string>>

export interface Result {
  status: Status
  output: Segment[]
  /** Output or the value was cut. */
  truncated: boolean
  checksums?: Checksums
  value: string | null
  expandable: boolean
  error: RunError | null
  findings: Finding[]
  calls: Call[]
  callCount: number
  durationMs: number
  notices: string[]
  /** It read a clock that is not fixed, so another run may give another result. */
  readsClock?: boolean
  /** What it could not have because the host has no such mount, or no environment. */
  lacked?: { kind: 'file'; path: string | null; folder: string } | { kind: 'variable'; name: string | null }
  /** ty's own text for a refusal, under a profile that passes it on to the model. */
  diagnostics?: string
  /** What the model receives, under a profile that answers one. */
  reply?: ModelReply
}

/** What a snippet that is still running has done. */
export interface Progress {
  /** Printed since the last report. */
  output: Segment[]
  truncated: boolean
  calls: Call[]
  callCount: number
}

export type ModelReply = { ok: boolean; [key: string]: unknown }

/** A framework's reply is only its text. Any other is an object. */
export function replyText(reply: ModelReply): string {
  const isOnlyText = typeof reply.text === 'string' && Object.keys(reply).length === 2
  return isOnlyText ? String(reply.text) : JSON.stringify(reply, null, 2)
}

export const EMPTY_RESULT: Result = {
  status: 'ok',
  output: [],
  truncated: false,
  value: null,
  expandable: false,
  error: null,
  findings: [],
  calls: [],
  callCount: 0,
  durationMs: 0,
  notices: [],
  reply: undefined,
}

export interface Recorded {
  output: Segment[]
  value: string | null
  error: string | null
  checksums?: Checksums
  /** One line for each host call. Absent if they were not recorded, as in some traces. */
  calls?: readonly string[]
  /** Recorded calls that the snippet no longer makes. Their answers may be wanted again. */
  spareCalls?: readonly string[]
  /** The snippet's chart, if `value` is cut too short to draw it from. It is never compared. */
  drawing?: Drawing
}

/** What a file records as the error of a snippet that the user stopped. */
const STOPPED = 'stopped'

/** It had no effect, and may never end, so Run All passes over it. */
export function wasStopped(recorded: Recorded | null): boolean {
  return recorded?.error === STOPPED
}

export const NOTHING_RECORDED: Recorded = { output: [], value: null, error: null }

/** Whether it holds nothing to show or to compare. */
export function isBlankRecord(recorded: Recorded | null): boolean {
  if (!recorded) return true
  const { output, value, error, calls, spareCalls } = recorded
  return output.length === 0 && value === null && error === null && !calls?.length && !spareCalls?.length
}

export function appendOutput(output: readonly Segment[], more: readonly Segment[]): Segment[] {
  const joined = [...output]
  for (const segment of more) {
    const last = joined.at(-1)
    if (last?.stream === segment.stream) joined[joined.length - 1] = { ...last, text: last.text + segment.text }
    else if (segment.text) joined.push(segment)
  }
  return joined
}

export function streamText(output: readonly Segment[], stream?: Stream): string {
  return output.map((segment) => (!stream || segment.stream === stream ? segment.text : '')).join('')
}

export function describeError({ type, message }: { type: string; message: string }): string {
  return message ? `${type}: ${message}` : type
}

export function recordOf(result: Result): Recorded {
  const { output, value, checksums } = result
  return { output, value, error: recordedError(result), ...(checksums && { checksums }) }
}

function recordedError({ status, error, findings }: Result): string | null {
  if (error) return describeError(error)
  if (status !== 'refused') return status === 'stopped' ? STOPPED : null
  return findings
    .filter((found) => found.refuses || isRefusal(found))
    .map(({ code, message }) => `refused: [${code}] ${message}`)
    .join('\n')
}
