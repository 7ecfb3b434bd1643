// What the tools for writing stubs give: fakes, edge cases, and how stubs differ from the real tools.
import type { Stubs } from './stubs'
import { counted, formatCount } from './text'

export interface WrittenFakes {
  stubs: Stubs
  functionCount: number
  /** The stubs that now have a body. */
  written: string[]
  /** Those that keep their `...`, and so give generated values. */
  left: { name: string; reason: string }[]
  tables: { name: string; rows: number }[]
  /** How many rows come from recorded answers. */
  recordedRows: number
}

export function describeFakes({ written, left, tables, recordedRows }: WrittenFakes): string {
  if (written.length + left.length === 0) return 'Every stub has a body already.'
  const bodies = `${written.length} ${written.length === 1 ? 'body' : 'bodies'}`
  return [
    written.length > 0
      ? `Wrote ${bodies}${tables.length > 0 ? ` and ${counted(tables.length, 'table')}` : ''}.`
      : 'No body could be written.',
    recordedRows > 0 && tables.length > 0 && `${counted(recordedRows, 'row')} of real data came from recorded answers.`,
    left.length > 0 &&
      `${counted(left.length, 'stub')} ${left.length === 1 ? 'keeps' : 'keep'} giving generated values.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export interface EdgeCase {
  /** `raise` is the snippet's own `raise` or `assert`. */
  kind: 'crash' | 'endless' | 'raise'
  /** As in "`IndexError` if `list_invoices()` returns `[]`". */
  title: string
  error: { type: string; message: string; line: number | null }
  answers: { name: string; arguments: string; result: string }[]
  /** The same answers as a session file holds them. */
  callLines: string[]
  /** Where a call raised: the calls before it that may have changed something. */
  alreadyDone?: string[]
}

export interface EdgeCaseSearch {
  edgeCases: EdgeCase[]
  /** Answers that the snippet refuses on purpose. */
  ownRaises: EdgeCase[]
  tries: number
  /** How many calls to stubs the snippet makes with the usual answers. */
  calls: number
  /** The stubs whose answers could not be changed, as when their type is `Any`. */
  unvaried: string[]
  /** It was stopped, or ran into a limit. */
  isCutShort: boolean
}

export function describeSearch({ edgeCases, tries, calls, unvaried, isCutShort }: EdgeCaseSearch): string {
  if (calls === 0) return isCutShort ? 'The search was stopped.' : 'It calls no stub, so there is no answer to change.'
  const found = edgeCases.length > 0 ? counted(edgeCases.length, 'edge case') : 'No edge case'
  return [
    `${found} in ${formatCount(tries)} ${tries === 1 ? 'try' : 'tries'}.`,
    isCutShort && 'The search was cut short.',
    unvaried.length > 0 &&
      `The answers of ${unvaried.join(', ')} were not changed: the call raises, or its declared type says too little.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export interface StubDifference {
  /** Of the function that it concerns. */
  name: string
  /** As in "`Invoice.total` is gone". */
  message: string
  /** There is no such tool any more. */
  isGone: boolean
  /** It is about what the function returns. */
  isOfResult: boolean
}

/** Each thing once, though it may concern several functions. */
export function describeDifferences(differences: StubDifference[]): string[] {
  return [...new Set(differences.map(({ message }) => message))]
}

/** Where something that the stubs declare is named. */
export interface NameUses {
  name: string
  /** With what it belongs to, as in `Invoice.total`. */
  label: string
  uses: {
    owner: 'prompt' | { cellId: string } | { module: string | null }
    line: number
    column: number
    text: string
    /** It may be another type's field of the same name, so a rename leaves it. */
    isUnsure: boolean
  }[]
  total: number
}
