// What Fix all makes of a snippet, and how a result on Monty compares with CPython's.
import type { Assessment, Finding } from './findings'
import type { Recorded } from './results'

/** One kind of rewrite, made wherever it applied. */
export interface Change {
  title: string
  reason: string
}

/** One rewrite that Fix all has made. It may have edited many places, which stand or fall together. */
export interface AppliedRewrite extends Change {
  /** The same on every run over the same original, whatever other rewrites are left out. */
  id: string
  rule: string
  /** The lines of the original that it changed or that depend on it. None, if it changed only helpers. */
  lines: number[]
}

export interface Port extends Pick<Assessment, 'verdict' | 'reason'> {
  original: string
  source: string
  changes: Change[]
  rewrites: AppliedRewrite[]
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

/** One for each title, with the first reason that was given for it. */
export function changesOf(rewrites: AppliedRewrite[]): Change[] {
  const first = new Map<string, Change>()
  for (const { title, reason } of rewrites) first.set(title, first.get(title) ?? { title, reason })
  return [...first.values()]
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
