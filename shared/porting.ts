// What Fix all makes of a snippet, and how a result on Monty compares with CPython's.
import type { Assessment, Finding } from './findings'
import { NOTHING_RECORDED, type Recorded } from './results'
import { counted } from './text'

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
  left: (Finding & { originalLine?: number })[]
}

/** A port whose original has been run on CPython. `left` no longer has the possible differences that this ruled out. */
export interface ProvedPort extends Port {
  agreement: Agreement
  /** Each with those of its lines that never ran. */
  unproved: AppliedRewrite[]
  /** Those that changed the result, and so were not made. */
  leftOut: AppliedRewrite[]
}

/** Of the source that CPython ran. */
export interface Coverage {
  /** How many lines hold code. */
  lines: number
  unrun: number[]
}

export interface Agreement {
  status: 'same' | 'differs' | 'unknown'
  /** Why it cannot be told, or what causes the difference if that is known. */
  reason: string | null
  /** With its version. */
  label: string
  monty: Recorded
  cpython: Recorded
  coverage?: Coverage
}

const MAX_LISTED_LINES = 8

export function notCompared(reason: string, monty = NOTHING_RECORDED): Agreement {
  return { status: 'unknown', reason, label: 'CPython', monty, cpython: NOTHING_RECORDED }
}

/** Whether it runs, with nothing left and no difference. It is proved only if CPython also agrees. */
export function isSound({ verdict, left, agreement }: ProvedPort): boolean {
  const runs = verdict === 'runs' || (agreement.status === 'same' && !agreement.monty.error)
  return runs && left.length === 0 && agreement.status !== 'differs'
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

/** How much an agreement is worth. */
export function describeCoverage(ports: ProvedPort[]): string {
  const coverages = ports.flatMap(({ agreement }) => agreement.coverage ?? [])
  const lines = coverages.reduce((sum, each) => sum + each.lines, 0)
  const unrun = coverages.reduce((sum, each) => sum + each.unrun.length, 0)
  const unproved = new Set(ports.flatMap((port) => port.unproved.map(({ id }) => id))).size
  const isSilent = ports.every(({ agreement: { cpython } }) => cpython.output.length === 0 && !cpython.value)
  return [
    unrun === 0 ? 'Every line ran.' : `${lines - unrun} of ${counted(lines, 'line')} ran.`,
    unproved > 0 && `${counted(unproved, 'rewrite')} ${unproved === 1 ? 'is' : 'are'} unproved.`,
    isSilent && 'It shows no result to compare.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function describeLeftOut({ leftOut }: ProvedPort): string[] {
  return leftOut.map(
    ({ title, lines }) =>
      `Left out, since it changes the result: "${title}"${lines.length > 0 ? `, on ${formatLines(lines)}` : ''}.`,
  )
}

/** One sentence for each kind of rewrite. */
export function describeUnproved({ unproved }: ProvedPort): string[] {
  return changesOf(unproved).map(({ title }) => {
    const lines = unproved.flatMap((each) => (each.title === title ? each.lines : []))
    return `Unproved: "${title}", since ${formatLines(lines)} never ran.`
  })
}

function formatLines(given: number[]): string {
  const lines = [...new Set(given)].sort((a, b) => a - b)
  const more = lines.length > MAX_LISTED_LINES ? ` and ${lines.length - MAX_LISTED_LINES} more` : ''
  return `${lines.length === 1 ? 'line' : 'lines'} ${lines.slice(0, MAX_LISTED_LINES).join(', ')}${more} of the original`
}
