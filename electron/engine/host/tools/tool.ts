// A real tool: something outside the sandbox that the user has granted.
import type { Limits, OsPolicy, ProfileName, Settings } from '@shared/settings'
import type { ToolOrigin } from '@shared/tools'
import type { CallArguments } from '../../monty/events'
import type { Thrown } from '../../monty/requests'
import type { Value } from '../../monty/values'
import type { CallResult } from '../backend'
import type { JsonObject } from '../schemas/json-values'
import type { ToolDefinition } from '../schemas/tool-stubs'

export interface ToolReply extends Pick<CallResult, 'exceptionName' | 'isVerbatim'> {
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
  /**
   * A framework or a server judges its arguments and words the error, so it gets them as the snippet gave them: as
   * Python values, or as JSON data.
   */
  validates?: 'values' | 'json'
  /** @param given with the tool's own keys */
  call(given: CallArguments, context: ToolContext): Promise<ToolReply>
}

/** What a framework sends its model before any code runs. */
export interface FrameworkPrompt {
  instructions: string
  tools: { name: string; description: string; inputSchema: JsonObject }[]
}

/** Those of an agent's or a server's own code mode that differ from its profile's. */
export interface HostSettings {
  limits: Limits
  osPolicy: OsPolicy
  others: Pick<Settings, 'mask_error_details'>
}

/** What a source gives snippets. */
export interface ToolOffer {
  tools: RealTool[]
  /** About tools that are left out or odd. */
  warnings: string[]
  /** About what is as its author meant it, such as a tool that an agent keeps from code. */
  notes?: string[]
  settings?: HostSettings
  prompt?: FrameworkPrompt
  /** Calls one of the prompt's tools that only tell about the others, such as FastMCP's `search`. */
  discover?(name: string, argumentsJson: string): Promise<ToolReply>
}

/** A folder, a server or a Python file, with its tools as they are now. */
export interface ToolSource extends ToolOffer {
  origin: ToolOrigin
  name: string
  /** Its path or command. */
  detail: string
  /** Called after its tools have changed. */
  listeners: Set<() => void>
  /** As this profile's host would offer them, where that differs. */
  under?(profile: ProfileName): ToolOffer
  /** Brings that offer up to date, for a snippet that is about to run. It calls no tool. */
  prepare?(profile: ProfileName): Promise<void>
  close?(): Promise<void>
}

/** Resolves with null if the call is approved, or else with why it is not. */
export type Approver = (request: ApprovalRequest, signal?: AbortSignal) => Promise<string | null>
