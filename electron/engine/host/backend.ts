// A backend is one source of answers. The router asks each in turn, until one takes the call.
import type { AnsweredBy, Call, Place } from '@shared/results'
import type { StubPlace } from '@shared/stubs'
import type { CallArguments, OsCall } from '../monty/events'
import type { Outcome } from '../monty/requests'
import type { Value } from '../monty/values'
import type { Match } from './declarations/signature'
import type { Target } from './declarations/targets'

export interface Backend {
  /** Null passes the call on to the next backend. */
  call?(call: StubCall): Promise<BackendReply | null>
  /** Null passes it on. A call that nobody takes is refused. */
  os?(call: OsCall, site: Place | null): Promise<Outcome | null>
}

/** A call to something that the stubs declare. */
export interface StubCall {
  /** The same for the same call in any run of the snippet, so that a journal can be matched to it. */
  id: string
  target: Target
  /** The object, if a method is called. */
  receiver: Value | undefined
  arguments: CallArguments
  /** The arguments as a host that validates them passes them on. */
  converted?: CallArguments
  /** That host's exception, if they are not valid. Only a recording may say otherwise. */
  refusal?: Outcome
  /** For a real tool that needs no imitation of that host, since the real one is behind it. */
  direct?: {
    /** As the snippet gave them. */
    arguments: CallArguments
    /** Undoes what the host does to a stub's answer, so that a call line holds the tool's own. */
    asStubAnswer?(delivered: CallResult): CallResult
  }
  /** A script was to answer it, so no real tool may. */
  isScripted?: boolean
  match: Match
  /** Its row in the call log. */
  logged: Call
  /** A stub answers it in place of a real tool or a recording. */
  isFaked?: boolean
}

export interface BackendReply {
  answeredBy: AnsweredBy
  /** A promise if it is still on its way. Other tasks of the snippet run meanwhile. */
  served: CallResult | Promise<CallResult>
  /** The user gave it at a pause. */
  isDecided?: boolean
  /** Called with the delay that makes a replay of a promised answer arrive at the same turn. */
  onSettled?(delayMs: number): void
}

export interface CallResult {
  outcome: Outcome
  /** How long the snippet waits for it. */
  delayMs?: number
  /** The result as the host has it, with every attribute. It is checked against the declared type. */
  original?: Value
  /** Where a body raised. */
  raisedAt?: StubPlace
  /** What a tool that failed had to show all the same. */
  partial?: Value
  /** What a real tool printed, with its traceback. */
  printed?: string
  /** How a real tool's result breaks its schema. */
  breach?: string
  /** The user did not approve the call, so the real tool never got it. */
  isDenied?: boolean
  /** It comes from a call line that an edge case was kept as. */
  isEdgeCase?: boolean
  /** A framework's own name for the `Exception`, where that changes what the model is told. */
  exceptionName?: string
  /** It is just what the snippet is to get, so the profile must not reshape it. */
  isVerbatim?: boolean
  /** How the result was cut, if it was. */
  cut?: string
}
