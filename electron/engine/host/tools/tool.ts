// A real tool: something outside the sandbox that the user has granted.
import type { ProfileName } from '@shared/settings'
import type { ToolOrigin } from '@shared/tools'
import type { CallArguments } from '../../monty/events'
import type { Thrown } from '../../monty/requests'
import type { Value } from '../../monty/values'
import type { ToolDefinition } from '../schemas/tool-stubs'

export interface ToolReply {
  output: Value
  /** It failed, with a message or with an exception of its own. `output` is what it had to show all the same. */
  error?: string | Thrown
  /** How the output was cut, if it was. */
  cut?: string
  /** For the call log. */
  printed?: string
  /** How the output breaks what the tool promised. */
  breach?: string
}

export interface ToolContext {
  signal?: AbortSignal
  /** Throws unless the user approves. */
  confirm(request: Omit<ApprovalRequest, 'tool'>): Promise<void>
}

interface ApprovalRequest {
  tool: string
  /** A diff, or the arguments. */
  detail: string
  /** The tool says nothing of whether it changes things. */
  isUnannotated?: boolean
}

export interface RealTool extends ToolDefinition {
  isReadOnly: boolean
  /** @param given with the tool's own keys */
  call(given: CallArguments, context: ToolContext): Promise<ToolReply>
  /** The tool as this profile's host would offer it, where that differs. */
  under?(profile: ProfileName): RealTool
}

/** A folder, a server or a Python file. */
export interface ToolSource {
  origin: ToolOrigin
  name: string
  /** Its path or command. */
  detail: string
  /** As they are now. */
  tools: RealTool[]
  /** About tools that are left out or odd. */
  warnings: string[]
  /** Called after its tools have changed. */
  listeners: Set<() => void>
  close?(): Promise<void>
}

/** Resolves with null if the call is approved, or else with why it is not. */
export type Approver = (request: ApprovalRequest, signal?: AbortSignal) => Promise<string | null>
