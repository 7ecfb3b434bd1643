// A table that filters, sorts and copies. Only the rows in view are drawn.
import { clip, counted, formatCount } from '@shared/text'
import { toCsv } from '@shared/values/csv'
import { filterOf } from '@shared/values/filter'
import { isMissing, isText, sortedOrder, type Table, toMarkdown } from '@shared/values/table'
import { plainText } from '@shared/values/text'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ClipboardEvent, useDeferredValue, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { copyText } from '../state/bridge'
import { useStore } from '../state/store'
import type { Action } from '../ui/action'
import { Menu } from '../ui/menu'
import { unkeyed } from '../ui/text'
import { layOutColumns } from './column-layout'
import { ColumnSummaries, SUMMARY_HEIGHT } from './column-summaries'

export interface DataTableProps {
  table: Table
  /** How many rows are in view, if there are many. */
  pageRows: number
  /** More for its menu. */
  actions?: Action[]
  /** The filter's text and its setter, for a table that is not always drawn. */
  filter?: [string, (text: string) => void]
  /** For rows that lead somewhere. */
  rowLinks?: { label: string; current: number; follow(row: number): void }
}

const ROW_PADDING = 11
const SPARE_ROWS = 6
const MAX_CELL_CHARS = 1_000
/** A table that would scroll by only a few rows is shown whole. */
const MAX_WHOLE_ROWS = 20
const FILTERED_FROM_ROWS = 5
const SUMMARISED_FROM_ROWS = 10

export function DataTable({ table, pageRows: wantedRows, actions = [], rowLinks, filter }: DataTableProps) {
  const { columns, rows, total } = table
  const pageRows = rows.length <= MAX_WHOLE_ROWS ? rows.length : wantedRows
  const rowHeight = useStore(({ preferences }) => preferences.fontSize + ROW_PADDING)
  const scroller = useRef<HTMLElement>(null)
  const [first, setFirst] = useState(0)
  const [sort, setSort] = useState<{ column: number; direction: 1 | -1 } | null>(null)
  const own = useState('')
  const [typed, setTyped] = filter ?? own
  const [isSummarised, setSummarised] = useState(rows.length >= SUMMARISED_FROM_ROWS)
  const query = useDeferredValue(typed.trim())
  const { passes, problem } = useMemo(() => filterOf(table, query), [table, query])
  const sorted = useMemo(
    () => (sort ? sortedOrder(table, sort.column, sort.direction) : [...table.rows.keys()]),
    [table, sort],
  )
  const order = useMemo(() => sorted.filter(passes), [sorted, passes])
  const filtered = useMemo(
    () => (query ? { ...table, rows: table.rows.filter((_, row) => passes(row)) } : table),
    [table, query, passes],
  )
  const layouts = useMemo(() => layOutColumns(table, isSummarised), [table, isSummarised])
  const indexChars = String(rows.length).length + 3
  const start = Math.max(first - SPARE_ROWS, 0)
  const headHeight = rowHeight + (isSummarised ? SUMMARY_HEIGHT : 0)

  const showCurrent = useEffectEvent(() => {
    const [element, place] = [scroller.current, order.indexOf(rowLinks?.current ?? -1)]
    const room = (element?.clientHeight ?? 0) - headHeight - rowHeight
    const top = place * rowHeight - (element?.scrollTop ?? 0)
    if (place >= 0 && (top < 0 || top > room)) element?.scrollTo({ top: place * rowHeight - room / 2 })
  })
  useEffect(() => showCurrent(), [rowLinks?.current])

  const sortBy = (column: number) => {
    const was = sort?.column === column ? sort.direction : null
    setSort(was === -1 ? null : { column, direction: was ? -1 : 1 })
    scroller.current?.scrollTo({ top: 0 })
  }
  const copy = (format: (sorted: Table) => string) =>
    copyText(format({ ...table, rows: order.map((at) => rows[at] ?? []) }))
  const facts = [
    order.length < rows.length && `${formatCount(order.length)} of `,
    total > rows.length && `the first ${formatCount(rows.length)} of `,
    counted(total, 'row'),
    layouts.some(({ isRounded }) => isRounded) && ', floats rounded',
  ]
  return (
    <>
      <div className="row data-bar">
        {rows.length >= FILTERED_FROM_ROWS && (
          <input
            type="search"
            aria-label="Filter the rows"
            placeholder="Filter"
            title="Words to find, or a comparison such as: total > 100 and region = EU"
            value={typed}
            onChange={({ target }) => {
              setTyped(target.value)
              scroller.current?.scrollTo({ top: 0 })
            }}
          />
        )}
        <span className={problem ? 'warning toned' : 'notice'}>{problem ?? facts.filter(Boolean).join('')}</span>
        <Menu
          label="More for the table"
          groups={[
            [
              { label: 'Copy as CSV', run: () => copy(toCsv) },
              { label: 'Copy as a Markdown table', run: () => copy(toMarkdown) },
            ],
            [
              { label: `${isSummarised ? 'Hide' : 'Show'} the summaries`, run: () => setSummarised(!isSummarised) },
              ...actions,
            ],
          ]}
        />
      </div>
      <section
        className="data-table"
        aria-label="Rows"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        ref={scroller}
        style={{
          maxHeight: pageRows < rows.length ? pageRows * rowHeight + headHeight : undefined,
          lineHeight: `${rowHeight}px`,
        }}
        onScroll={({ currentTarget }) => setFirst(Math.round(currentTarget.scrollTop / rowHeight))}
        onCopy={copyWholeFloats}
      >
        <div
          style={{
            height: order.length * rowHeight + headHeight,
            width: `${layouts.reduce((sum, { chars }) => sum + chars, indexChars)}ch`,
          }}
        >
          {isSummarised && (
            <ColumnSummaries table={filtered} layouts={layouts} indexChars={indexChars} top={rowHeight} />
          )}
          <div style={{ height: start * rowHeight }} />
          <table aria-rowcount={order.length + 1}>
            <thead>
              <tr style={{ height: headHeight }}>
                <td style={{ width: `${indexChars}ch` }} />
                {unkeyed(columns, (name, at) => {
                  const direction = sort?.column === at ? sort.direction : 0
                  return (
                    <th
                      className={layouts[at]?.className}
                      style={{ width: `${layouts[at]?.chars}ch` }}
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
              {order.slice(start, first + pageRows + SPARE_ROWS).map((index, place) => (
                <tr
                  key={index}
                  aria-rowindex={start + place + 2}
                  aria-current={rowLinks && rowLinks.current === index}
                  onClick={rowLinks && (() => rowLinks.follow(index))}
                >
                  <td className="muted number">
                    {rowLinks ? (
                      <button type="button" aria-label={`${rowLinks.label} ${index}`}>
                        {index}
                      </button>
                    ) : (
                      index
                    )}
                  </td>
                  {unkeyed(layouts, ({ className, chars, textOf }, at) => {
                    const cell = rows[index]?.[at]
                    const text = clip(textOf(cell), MAX_CELL_CHARS)
                    const whole = cell?.type === 'float' && text !== cell.text ? plainText(cell) : undefined
                    return (
                      <td
                        className={className}
                        title={whole ?? (text.length > chars - 3 ? text : undefined)}
                        data-whole={whole}
                      >
                        <span className={isText(cell) ? 'syntax-string' : isMissing(cell) ? 'muted' : undefined}>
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
    </>
  )
}

/** Selected cells are copied with their floats as Python has them. */
function copyWholeFloats(event: ClipboardEvent<HTMLElement>): void {
  const selection = getSelection()
  const lines = [...event.currentTarget.querySelectorAll('tr')]
    .map(({ cells }) => [...cells].filter((cell) => selection?.containsNode(cell, true)))
    .filter(({ length }) => length > 0)
  if (!lines.flat().some(({ dataset }) => dataset.whole)) return
  event.preventDefault()
  const text = lines.map((cells) => cells.map((cell) => cell.dataset.whole ?? cell.textContent).join('\t')).join('\n')
  event.clipboardData.setData('text/plain', text)
}
