// What Fix all makes of a snippet, and how a result on Monty compares with CPython's.
import type { Assessment, Finding } from './findings'
import type { Recorded } from './results'

/** One kind of rewrite, made wherever it applied. */
export interface Change {
  title: string
  reason: string
  /** How the meaning may change, if it may. */
  caveat?: string
}

export interface Port extends Pick<Assessment, 'verdict' | 'reason'> {
  original: string
  source: string
  changes: Change[]
  /** What still fails, is refused or may differ, by its place in `source`. */
  left: Finding[]
}

export interface Agreement {
  status: 'same' | 'differs' | 'unknown'
  /** Why it cannot be told, or what causes the difference if that is known. */
  reason: string | null
  /** With its version. */
  label: string
  monty: Recorded
  cpython: Recorded
}

/** Whether it stands between a snippet and doing, on any real host, what it does in CPython. */
export function isObstacle({ severity, source, differs, code }: Finding): boolean {
  return (
    severity === 'error' ||
    Boolean(differs) ||
    (severity === 'warning' && (source === 'preview' || (source === 'probe' && !code.startsWith('ignored-'))))
  )
}

export function describeAgreement({ status, reason }: Pick<Agreement, 'status' | 'reason'>): string {
  if (status === 'unknown') return `Not compared with CPython: ${reason}.`
  return status === 'same' ? 'CPython gives the same.' : `CPython gives something else. ${reason ?? ''}`.trim()
}
