// One failed snippet, and what is said of it.
import type { Cause, CauseKind } from '@shared/report'
import type { Settings } from '@shared/settings'
import type { CallLine } from '../../files/call-lines'
import type { Signature } from '../../host/declarations/signature'
import type { Tracer } from './tracer'

export interface FailedSnippet {
  source: string
  /** As it is recorded. Of a refusal, the first reason. */
  error: string
  calls: CallLine[]
  settings: Settings
  tracer: Tracer
  /** undefined if there is no such tool. */
  signatureOf(tool: string): Signature | undefined
  toolNames: string[]
}

export interface Diagnosis extends Pick<Cause, 'kind' | 'title' | 'tool' | 'field' | 'advice' | 'promptLine'> {
  /** Where in the source it failed. */
  offset: number | null
}

export function diagnosis(kind: CauseKind, title: string, more: Partial<Diagnosis> = {}): Diagnosis {
  return { kind, title, tool: null, field: null, advice: [], promptLine: null, offset: null, ...more }
}

export function namesInWords(names: string[], max = 12): string {
  const shown = names.slice(0, max).map((name) => `\`${name}\``)
  return new Intl.ListFormat('en-GB').format(names.length > max ? [...shown, 'more'] : shown)
}

/** Where the source first has the name as a word. */
export function offsetOfWord(source: string, word: string): number | null {
  const offset = source.search(new RegExp(`\\b${word.replace(/\W/g, '\\$&')}\\b`))
  return offset < 0 ? null : offset
}
