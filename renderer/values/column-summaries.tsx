// What stands beneath a table's headings. It is laid over them and is no part of them, or a screen reader would read
// it out again for every cell.
import { formatCount } from '@shared/text'
import { columnsOf } from '@shared/values/columns'
import { describeSummary, summaryOf } from '@shared/values/summary'
import type { Table } from '@shared/values/table'
import { memo } from 'react'
import { unkeyed } from '../ui/text'
import type { ColumnLayout } from './column-layout'

export const SUMMARY_HEIGHT = 64

interface ColumnSummariesProps {
  table: Table
  layouts: ColumnLayout[]
  indexChars: number
  top: number
}

export const ColumnSummaries = memo(function ColumnSummaries({
  table,
  layouts,
  indexChars,
  top,
}: ColumnSummariesProps) {
  return (
    <ul
      className="column-summaries"
      aria-label="Summaries of the columns"
      style={{ paddingLeft: `${indexChars}ch`, translate: `0 ${top}px` }}
    >
      {unkeyed(columnsOf(table), (column, at) => {
        const summary = summaryOf(column)
        const { type, missing, range, bars } = summary
        const most = Math.max(...bars.map(({ count }) => count))
        return (
          <li
            className={layouts[at]?.className}
            style={{ width: `${layouts[at]?.chars}ch` }}
            title={describeSummary(summary)}
          >
            <p>
              <span className="syntax-type">{type}</span>
              {missing > 0 && <span className="warning toned"> {formatCount(missing)} missing</span>}
            </p>
            <div className="spread" role="img" aria-label={`${column.name}: ${describeSummary(summary)}`}>
              {unkeyed(bars, ({ count }) => (
                <span style={{ height: count > 0 ? `max(2px, ${(100 * count) / most}%)` : 0 }} />
              ))}
            </div>
            <p>{range}</p>
          </li>
        )
      })}
    </ul>
  )
})
