// A table that sorts, pages and copies. Only the rows in view are drawn.
import './values.css'
import { clip, counted } from '@shared/text'
import { cellText, isMissing, sortedOrder, type Table, toCsv, toMarkdown } from '@shared/values/table'
import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useMemo, useRef, useState } from 'react'
import { copyText } from '../state/bridge'
import { useStore } from '../state/store'
import { IconButton, Link } from '../ui/buttons'
import { unkeyed } from '../ui/text'

interface DataTableProps {
  table: Table
  pageRows: number
  /** More links for the line below it. */
  children?: ReactNode
}

const ROW_PADDING = 11
const SPARE_ROWS = 6
const SAMPLED_ROWS = 200
const MAX_COLUMN_CHARS = 40
const MAX_CELL_CHARS = 1_000

export function DataTable({ table, pageRows, children }: DataTableProps) {
  const { columns, rows, total } = table
  const rowHeight = useStore(({ preferences }) => preferences.fontSize + ROW_PADDING)
  const scroller = useRef<HTMLElement>(null)
  const [first, setFirst] = useState(0)
  const [sort, setSort] = useState<{ column: number; direction: 1 | -1 } | null>(null)
  const order = useMemo(
    () => (sort ? sortedOrder(table, sort.column, sort.direction) : [...rows.keys()]),
    [table, rows, sort],
  )
  const shapes = useMemo(() => shapesOf(table), [table])
  const indexChars = String(rows.length).length + 3
  const start = Math.max(first - SPARE_ROWS, 0)
  const drawn = order.slice(start, first + pageRows + SPARE_ROWS)
  const last = Math.min(first + pageRows, rows.length)

  const sortBy = (column: number) => {
    const was = sort?.column === column ? sort.direction : null
    setSort(was === -1 ? null : { column, direction: was ? -1 : 1 })
    scroller.current?.scrollTo({ top: 0 })
  }
  const turnPage = (by: number) => scroller.current?.scrollTo({ top: (first + by * pageRows) * rowHeight })
  const copy = (format: (sorted: Table) => string) =>
    copyText(format({ ...table, rows: order.map((at) => rows[at] ?? []) }))
  return (
    <div className="data-table">
      <section
        aria-label="Rows"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        ref={scroller}
        style={{ maxHeight: (pageRows + 1) * rowHeight, lineHeight: `${rowHeight}px` }}
        onScroll={({ currentTarget }) => setFirst(Math.round(currentTarget.scrollTop / rowHeight))}
      >
        <div style={{ height: (rows.length + 1) * rowHeight, paddingTop: start * rowHeight }}>
          <table
            aria-rowcount={rows.length + 1}
            style={{ width: `${shapes.reduce((sum, { chars }) => sum + chars, indexChars)}ch` }}
          >
            <thead>
              <tr>
                <td style={{ width: `${indexChars}ch` }} />
                {unkeyed(columns, (name, at) => {
                  const direction = sort?.column === at ? sort.direction : 0
                  return (
                    <th
                      className={shapes[at]?.className}
                      style={{ width: `${shapes[at]?.chars}ch` }}
                      aria-sort={direction ? (direction > 0 ? 'ascending' : 'descending') : undefined}
                    >
                      <button type="button" title={`Sort by ${name}`} onClick={() => sortBy(at)}>
                        {name}
                        {direction !== 0 && (direction > 0 ? <ArrowUp /> : <ArrowDown />)}
                      </button>
                    </th>
                  )
                })}
              </tr>
            </thead>
            <tbody>
              {drawn.map((index, place) => (
                <tr key={index} aria-rowindex={start + place + 2}>
                  <td className="muted number">{index}</td>
                  {unkeyed(shapes, ({ className, chars }, at) => {
                    const cell = rows[index]?.[at]
                    const text = clip(cell ? cellText(cell) : '', MAX_CELL_CHARS)
                    return (
                      <td className={className} title={text.length > chars - 3 ? text : undefined}>
                        <span
                          className={cell?.type === 'str' ? 'syntax-string' : isMissing(cell) ? 'muted' : undefined}
                        >
                          {text}
                        </span>
                      </td>
                    )
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </section>
      <div className="row wrap table-facts">
        {rows.length > pageRows && (
          <>
            <IconButton icon={ChevronLeft} label="Previous page" disabled={first === 0} onClick={() => turnPage(-1)} />
            <IconButton
              icon={ChevronRight}
              label="Next page"
              disabled={last === rows.length}
              onClick={() => turnPage(1)}
            />
          </>
        )}
        <span className="notice">
          {rows.length > pageRows && `${(first + 1).toLocaleString('en')} to ${last.toLocaleString('en')} of `}
          {total > rows.length && `the first ${rows.length.toLocaleString('en')} of `}
          {counted(total, 'row')}
        </span>
        <Link onClick={() => copy(toCsv)}>Copy as CSV</Link>
        <Link onClick={() => copy(toMarkdown)}>Copy as a Markdown table</Link>
        {children}
      </div>
    </div>
  )
}

/** Each column's width and alignment, from a sample, so that they hold still while the table scrolls. */
function shapesOf({ columns, rows }: Table): { chars: number; className: string | undefined }[] {
  const sample = [...rows.slice(0, SAMPLED_ROWS), ...rows.slice(-SAMPLED_ROWS)]
  return columns.map((name, at) => {
    const cells = sample.map((row) => row[at])
    const longest = Math.max(name.length + 2, ...cells.map((cell) => (cell ? cellText(cell).length : 0)))
    const isNumeric = cells.every((cell) => isMissing(cell) || cell?.number !== undefined)
    return { chars: Math.min(longest, MAX_COLUMN_CHARS) + 3, className: isNumeric ? 'number' : undefined }
  })
}
