// What the tools for writing stubs give: fakes, edge cases, and how stubs differ from the real tools.
import type { Stubs } from './stubs'
import { counted } from './text'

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
