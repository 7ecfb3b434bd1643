// Rows as a table, or as a chart in its place. Loaded with the first table.
import './data.css'
import type { ChartChoice } from '@shared/values/charts/chart'
import { useState } from 'react'
import { ChartButton, LazyChart } from './chart-button'
import { DataTable, type DataTableProps } from './data-table'

interface TableOrChartProps extends DataTableProps {
  /** null shows the table. */
  choice: ChartChoice | null
  onChoice(choice: ChartChoice | null): void
  firstChoice?: ChartChoice
}

export function TableOrChart({ choice, onChoice, firstChoice, ...shown }: TableOrChartProps) {
  const filter = useState('')
  return (
    <div className="data-view">
      {shown.table.rows.length > 1 && <ChartButton choice={choice} firstChoice={firstChoice} onChoice={onChoice} />}
      {choice ? (
        <LazyChart source={{ table: shown.table, choice, onChoice }} onPickRow={shown.rowLinks?.follow} />
      ) : (
        <DataTable {...shown} filter={filter} />
      )}
      {choice && filter[0].trim() && (
        <p className="notice">The chart shows every row. The filter is only for the table.</p>
      )}
    </div>
  )
}

/** For rows that belong to no snippet, so that their chart has nowhere to be saved. */
export function UnsavedTableOrChart({
  startsAsChart,
  ...props
}: Omit<TableOrChartProps, 'choice' | 'onChoice'> & { startsAsChart?: boolean }) {
  const [choice, setChoice] = useState<ChartChoice | null>(startsAsChart ? {} : null)
  return <TableOrChart {...props} choice={choice} onChoice={setChoice} />
}
