// Tables from CSV, and to it.
import Papa from 'papaparse'
import { MAX_TABLE_COLUMNS } from '../bounds'
import type { ValueNode } from './graph'
import { linesOf, NUMBER, type Table } from './table'

/** What a spreadsheet would take for a formula. A negative number is none. */
const FORMULA = /^(?![-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$)[-=+@\t\r]/i

/** The first line names the columns. @param isCut its last line may then be incomplete */
export function tableOfCsv(text: string, isCut = false): Table | null {
  const [header, ...lines] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data
  if (isCut) lines.pop()
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), header?.length ?? 0)
  if (!header || width > MAX_TABLE_COLUMNS) return null
  // A file has no types, so what reads as a number is taken for one.
  const cellOf = (field: string): ValueNode | undefined =>
    NUMBER.test(field)
      ? { type: 'number', text: field, number: Number(field) }
      : field
        ? { type: 'text', text: field }
        : undefined
  const rows = lines.map((line) => line.map(cellOf))
  return { columns: Array.from({ length: width }, (_, at) => header[at] ?? ''), rows, total: rows.length }
}

export function toCsv(table: Table): string {
  return toCsvText(linesOf(table))
}

/** A spreadsheet takes none of it for a formula. */
export function toCsvText(lines: string[][]): string {
  return Papa.unparse(lines, { escapeFormulae: FORMULA, newline: '\n' })
}
