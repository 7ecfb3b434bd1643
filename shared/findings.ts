import { MAX_FINDINGS, MAX_MESSAGE_CHARS } from './bounds'
import { type Range, rangeOf } from './positions'
import { clip, counted } from './text'

export type FindingSource = 'checker' | 'parser' | 'probe' | 'preview' | 'stubs' | 'contract'
export type Severity = 'error' | 'warning' | 'info'

export interface Fix {
  title: string
  /** How the meaning may change, if it may. */
  caveat?: string
  /** The whole snippet, rewritten. */
  source: string
}

export interface Finding extends Range {
  source: FindingSource
  code: string
  severity: Severity
  message: string
  /** What is really wrong, where ty's message is only a symptom of it. */
  cause?: string
  /** The name that ty does not know is in the session. */
  nameExists?: boolean
  /** ty objects, but the worker has shown that this runs. */
  falseAlarm: boolean
  fix: Fix | null
  /** Why Monty differs here, and what to write instead. */
  help?: string
  /** Its row in the reference. */
  topic?: string
  /** The host rejects the snippet for this, whatever the type check is set to. */
  refuses?: boolean
  /** ty objects, but the host does not check this snippet. */
  isAdvisory?: boolean
  /** The snippet may run, and give something else than on CPython. */
  differs?: boolean
  /** How many findings past the limit this one counts. */
  standsFor?: number
}

/** What the snippet would do if it were run with no type check. */
type Verdict = 'runs' | 'fails' | 'unknown'

export interface Preview {
  line: number
  text: string
  isError: boolean
}

export interface Assessment {
  verdict: Verdict
  /** Why it is unknown, or what a `runs` rests on. */
  reason: string | null
  /** The trial run did not get to the end, nor to an error. */
  isUnfinished?: boolean
  findings: Finding[]
  previews: Preview[]
}

export interface StubFinding extends Finding {
  module: string | null
}

export function finding(source: FindingSource, severity: Severity, code: string, message: string, at: Range): Finding {
  return {
    source,
    code,
    severity,
    message: clip(message, MAX_MESSAGE_CHARS),
    ...rangeOf(at),
    falseAlarm: false,
    fix: null,
  }
}

/** The first findings, and one that counts the rest. A list that was bounded before keeps its count. */
export function boundFindings<T extends Finding>(findings: T[]): T[] {
  const own = findings.filter(({ standsFor }) => !standsFor)
  const cut = [...own.slice(MAX_FINDINGS), ...findings.filter(({ standsFor }) => standsFor)]
  // If any of them is an error, so is the one that stands for them.
  const worst = cut.find(({ severity }) => severity === 'error') ?? cut[0]
  if (!worst) return findings
  const standsFor = cut.reduce((sum, found) => sum + (found.standsFor ?? 1), 0)
  const message = `${counted(standsFor, 'more finding')} not shown`
  return [
    ...own.slice(0, MAX_FINDINGS),
    { ...worst, code: 'too-many-findings', message, cause: undefined, fix: null, standsFor },
  ]
}

/** Only ty's own diagnostics make a type-checking host refuse a snippet. */
export function isRefusal(found: Finding): boolean {
  return found.source === 'checker' && found.severity === 'error'
}

/** What to say first. */
export function headlineOf({ cause, message }: Finding): string {
  return cause ?? message
}
