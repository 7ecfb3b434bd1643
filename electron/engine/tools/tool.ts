// A real tool: something outside the sandbox that the user has granted.
import type { Json, JsonObject } from '../convert/json-values'
import type { ToolDefinition } from '../convert/tool-stubs'

export interface ToolReply {
  output: Json
  /** It failed. `output` is what it had to show all the same. */
  error?: string
  truncated?: boolean
}

export interface ToolContext {
  signal?: AbortSignal
  /** Throws unless the user approves. `detail` is a diff, or the arguments. */
  confirm(detail: string): Promise<void>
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
export type Approver = (request: { tool: string; detail: string }, signal?: AbortSignal) => Promise<string | null>
