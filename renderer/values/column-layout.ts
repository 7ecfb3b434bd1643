// Each column's width, alignment and decimals. They come from a sample, so that they hold still while the table scrolls.
import type { ValueNode } from '@shared/values/graph'
import { decimalsFor, floatText } from '@shared/values/numbers'
import { cellText, isMissing, type Table } from '@shared/values/table'

export interface ColumnLayout {
  chars: number
  className: string | undefined
  /** Some float in it is shown shorter than it is. */
  isRounded: boolean
  textOf(cell: ValueNode | undefined): string
}

const SAMPLED_ROWS = 1_000
const MAX_CHARS = 40
const SUMMARY_CHARS = 11

export function layOutColumns({ columns, rows }: Table, hasSummaries: boolean): ColumnLayout[] {
  const every = Math.ceil(rows.length / SAMPLED_ROWS)
  const sample = rows.filter((_, at) => at % every === 0 || at === rows.length - 1)
  return columns.map((name, at) => {
    const cells = sample.map((row) => row[at])
    const decimals = decimalsFor(cells)
    const textOf = (cell: ValueNode | undefined) => floatText(cell, decimals) ?? (cell ? cellText(cell) : '')
    const longest = Math.max(
      name.length + 2,
      hasSummaries ? SUMMARY_CHARS : 0,
      ...cells.map((cell) => textOf(cell).length),
    )
    const isNumeric = cells.every((cell) => isMissing(cell) || cell?.number !== undefined)
    return {
      chars: Math.min(longest, MAX_CHARS) + 3,
      className: isNumeric ? 'number' : undefined,
      isRounded: rows.some(
        ({ [at]: cell }) =>
          cell?.type === 'float' && Number.isFinite(cell.number) && Number(textOf(cell)) !== cell.number,
      ),
      textOf,
    }
  })
}
