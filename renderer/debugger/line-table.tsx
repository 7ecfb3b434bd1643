// Every value that the current line took, as a table whose rows lead to their steps.
import type { StackFrame } from '@shared/steps'
import { counted } from '@shared/text'
import { useMemo } from 'react'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Empty } from '../ui/text'
import { UnsavedTableOrChart } from '../values/table-or-chart'
import { move } from './actions'

/** More than the pane ever shows. It is the pane that sets the table's height. */
const PAGE_ROWS = 40

export function LineTable({ frame: { snippet, at }, step }: { frame: StackFrame; step: number }) {
  const key = `${snippet} ${at}`
  const { answer } = useAnswer(key, async () => ({
    key,
    found: await ask('lineTable', { ...activeTabId(), snippet, at }),
  }))
  const { table, steps = [] } = answer?.found ?? {}
  // What the line gave, in the order in which it ran.
  const firstChoice = useMemo(() => {
    const isNumber = table?.rows.some(([first]) => first?.number !== undefined)
    return isNumber ? ({ kind: 'line', x: null, y: table?.columns.slice(0, 1) } as const) : {}
  }, [table])
  if (!answer) return null
  if (!table || table.columns.length === 0)
    return (
      <Empty title={table ? `This line ran ${counted(steps.length, 'time')}, and has no value` : 'The run has ended'}>
        Click a line to list every value that it took.
      </Empty>
    )
  const follow = (row: number) => move({ kind: 'to', step: steps[row] ?? step })
  return (
    <div className="line-table">
      <UnsavedTableOrChart
        key={answer.key}
        table={table}
        pageRows={PAGE_ROWS}
        firstChoice={firstChoice}
        rowLinks={{ label: 'Go to the step of row', current: steps.findLastIndex((each) => each <= step), follow }}
      />
    </div>
  )
}
