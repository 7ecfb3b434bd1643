// A real tool: something outside the sandbox that the user has granted.
import type { Json, JsonObject } from '../schemas/json-values'
import type { ToolDefinition } from '../schemas/tool-stubs'

export interface ToolReply {
  output: Json
  /** It failed. `output` is what it had to show all the same. */
  error?: string
  /** How the output was cut, if it was. */
  cut?: string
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
  /** The arguments have been validated. */
  call(args: JsonObject, context: ToolContext): Promise<ToolReply>
}

/** A folder or a server. */
export interface ToolSource {
  kind: 'folder' | 'server'
  name: string
  /** Its path or command. */
  detail: string
  tools: RealTool[]
  close?(): Promise<void>
}

/** Resolves with null if the call is approved, or else with why it is not. */
export type Approver = (request: ApprovalRequest, signal?: AbortSignal) => Promise<string | null>
