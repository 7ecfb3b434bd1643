// What was seen of an agent's run, on the wire or in a trace, before it is made into a session.
import type { SessionFile } from '@shared/files'
import type { Recorded, Result } from '@shared/results'
import type { Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { CallArguments } from '../../monty/events'
import type { Outcome } from '../../monty/requests'
import type { Value } from '../../monty/values'

export interface ObservedCall {
  /** A function's, a tool's own, or a member's. */
  name: string
  /** The host module or the class that it belongs to. */
  owner?: { kind: 'module' | 'class'; name: string }
  given: CallArguments
  /** Absent if the host never answered, or the trace does not say. */
  outcome?: Outcome
  /** A framework's own name for the exception. */
  exceptionName?: string
  isAsync: boolean
  /** The id of an object, if this is the reading of an attribute that the host serves on demand. */
  attributeOf?: string
}

export interface ObservedSnippet {
  kind: 'snippet'
  source: string
  skipCheck: boolean
  inputs: Map<string, Value>
  /** null if they are not known. */
  calls: ObservedCall[] | null
  /** Without its calls. null if it is not known. */
  result: Recorded | null
  /**
   * Where `result` may not be written as a session file writes it: whether a replay has come to the same end. If so,
   * the replay's text is kept.
   */
  isSameAs?(replayed: Result): boolean
}

/** A restart `isAssumed` where a new run goes on with a conversation, since the host may have kept the session. */
export type ObservedCell = ObservedSnippet | { kind: 'note'; source: string } | { kind: 'restart'; isAssumed?: boolean }

export interface ObservedRun {
  settings: Settings
  seed: number | null
  /** As far as the host declared them. */
  stubs: Stubs
  files: SessionFile[]
  cells: ObservedCell[]
  /** Calls that the code names, and that need a stub even though none was seen. */
  expectedCalls?: ObservedCall[]
  /** What could not be seen, in sentences for the user. */
  gaps: string[]
}

const MAX_NAMED_SNIPPETS = 8

export function snippetsOf({ cells }: Pick<ObservedRun, 'cells'>): ObservedSnippet[] {
  return cells.filter((cell) => cell.kind === 'snippet')
}

/** As in "snippets 2, 5"; null if there is none. */
export function nameSnippets<S>(snippets: readonly S[], isMeant: (snippet: S) => unknown): string | null {
  const numbers = snippets.flatMap((snippet, at) => (isMeant(snippet) ? at + 1 : []))
  const more = numbers.length > MAX_NAMED_SNIPPETS ? ` and ${numbers.length - MAX_NAMED_SNIPPETS} more` : ''
  const named = `${numbers.length === 1 ? 'snippet' : 'snippets'} ${numbers.slice(0, MAX_NAMED_SNIPPETS).join(', ')}${more}`
  return numbers.length > 0 ? named : null
}

/** A refusal as a file records it, from ty's text in its `full` or `concise` format. */
export function refusalIn(diagnostics: string): string {
  const found = [...diagnostics.matchAll(/^(?:\S+:\d+:\d+: )?error\[([\w-]+)\]:? (.*)$/gm)]
  return found.map(([, code, message]) => `refused: [${code}] ${message}`).join('\n') || 'refused'
}
