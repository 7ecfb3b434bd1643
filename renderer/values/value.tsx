// A snippet's value: laid out over lines, as a table or as a chart, and opened part by part.
import './values.css'
import { clip } from '@shared/text'
import type { CellView } from '@shared/transcript'
import type { ChartChoice } from '@shared/values/charts/chart'
import { dataOf, mayHoldData } from '@shared/values/charts/data'
import type { ValueNode } from '@shared/values/graph'
import { parseRepr, UNKNOWN_TYPE } from '@shared/values/parse-repr'
import { tableOf } from '@shared/values/table'
import { layOut } from '@shared/values/text'
import { useMemo, useState } from 'react'
import { Code } from '../editor/code'
import { send } from '../state/bridge'
import { activeTabId } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { useIsFound } from '../state/use-is-found'
import { CopyButton, Link, Toggle } from '../ui/buttons'
import { onFirstUse } from '../ui/on-first-use'
import { ChartButton, LazyChart } from './chart-button'
import { fetchValue } from './fetch-value'
import { ChildRows } from './value-tree'

const TableOrChart = onFirstUse(async () => (await import('./table-or-chart')).TableOrChart)

const LINE_CHARS = 80
const PAGE_ROWS = 10

interface ValueProps {
  text: string
  /** The snippet whose result it is now, and which keeps the choice of its chart. */
  cell?: CellView
}

export function Value({ text, cell }: ValueProps) {
  const liveCellId = cell?.result?.expandable ? cell.id : null
  const [isOpen, setOpen] = useState(false)
  const [wantsText, setWantsText] = useState(false)
  const isFound = useIsFound(text)
  const lifted = useMemo(() => parseRepr(text), [text])
  const { data, isTable, isWaiting } = useData(lifted, liveCellId, cell?.result)
  const drawing = data ? undefined : cell?.recorded?.drawing
  const [choice, onChoice] = useChartChoice(cell)
  const showsTable = data !== null && isTable && !wantsText
  const showsChart = choice !== null && (data ?? drawing) !== undefined
  const isShort = (showsTable || showsChart) && !isFound
  const source = useMemo(() => (isShort ? clip(text, LINE_CHARS) : layOut(lifted, LINE_CHARS)), [text, lifted, isShort])
  return (
    <>
      <div className="value copyable">
        {liveCellId ? (
          <Toggle isOpen={isOpen} aria-label="Open the value" onClick={() => setOpen(!isOpen)} />
        ) : (
          <span className="arrow" aria-hidden />
        )}
        <Code source={source} foldAfter={20} />
        {(data ?? drawing) && !showsTable && (
          <ChartButton choice={choice} firstChoice={drawing?.choice} onChoice={onChoice} />
        )}
        <CopyButton label="Copy the value" text={text} />
      </div>
      {isOpen && liveCellId && (
        <table className="table values" aria-label="Parts of the value">
          <tbody>
            <ChildRows path={{ root: { cellId: liveCellId }, steps: [] }} />
          </tbody>
        </table>
      )}
      {showsTable && !isOpen && (
        <TableOrChart
          table={data}
          pageRows={PAGE_ROWS}
          actions={[{ label: 'Show as text', run: () => setWantsText(true) }]}
          choice={choice}
          onChoice={onChoice}
        />
      )}
      {choice && !showsTable && (data || drawing) && (
        <div className="data-view">
          {data ? (
            <LazyChart source={{ table: data, choice, onChoice }} />
          ) : (
            drawing && <LazyChart source={{ drawing }} />
          )}
        </div>
      )}
      {choice && !showsChart && !isWaiting && (
        <p className="notice">
          {cell?.phase === 'done' ? 'This value has nothing to chart.' : 'Run the snippet to draw its chart.'}{' '}
          <Link onClick={() => onChoice(null)}>Remove the chart</Link>
        </p>
      )}
      {isTable && wantsText && <Link onClick={() => setWantsText(false)}>Show as a table</Link>}
    </>
  )
}

/** A new choice is drawn at once, since the engine may take a moment to keep it. */
function useChartChoice(cell: CellView | undefined) {
  const [chosen, setChosen] = useState<{ chart: ChartChoice | null; inPlaceOf?: ChartChoice } | null>(null)
  const choose = (chart: ChartChoice | null) => {
    setChosen({ chart, inPlaceOf: cell?.chart })
    if (cell) void send('setChart', { ...activeTabId(), cellId: cell.id, chart })
  }
  return [chosen && chosen.inPlaceOf === cell?.chart ? chosen.chart : (cell?.chart ?? null), choose] as const
}

/** Its rows: from the text if that says all, and otherwise from the sandbox. */
function useData(lifted: ValueNode, liveCellId: string | null, result: CellView['result'] | undefined) {
  const own = useMemo(() => dataOf(lifted), [lifted])
  const isInDoubt = useMemo(() => mayHoldData(lifted.text) && mayMislead(lifted), [lifted])
  // Two long values can start alike.
  const key = isInDoubt && liveCellId ? `${result?.checksums?.value} ${lifted.text}` : null
  const { answer, error } = useAnswer(key, async () => ({ key, value: await fetchValue({ cellId: liveCellId ?? '' }) }))
  const value = answer && answer.key === key ? answer.value : lifted
  return useMemo(() => {
    const data = value === lifted ? own : dataOf(value)
    const isTable = data !== null && !data.origin && tableOf({ ...value, parts: value.parts?.slice(0, 1) }) !== null
    return { data, isTable, isWaiting: key !== null && value === lifted && !error }
  }, [value, lifted, own, key, error])
}

/** Whether a repr is cut short, or has a part that may not be what it looks. In a tuple, `1, 2` reads as two items. */
function mayMislead({ type, parts = [] }: ValueNode, depth = 0): boolean {
  return type === UNKNOWN_TYPE || (depth === 1 && type === 'tuple') || parts.some((part) => mayMislead(part, depth + 1))
}
