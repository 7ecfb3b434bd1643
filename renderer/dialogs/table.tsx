// A variable as a table, or as a chart.
import { dataOf } from '@shared/values/charts/data'
import { tableOf } from '@shared/values/table'
import { useAnswer } from '../state/use-answer'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { fetchValue } from '../values/fetch-value'
import { UnsavedTableOrChart } from '../values/table-or-chart'

export const DIALOG_PAGE_ROWS = 14

export function TableDialog({ variable, stubModule }: { variable: string; stubModule?: string | null }) {
  const { answer: table, error } = useAnswer(variable, async () => {
    const value = await fetchValue({ variable, stubModule })
    const table = dataOf(value) ?? tableOf(value)
    if (table) return table
    throw new Error(
      'Its items are not all numbers, all dicts, all tuples or all of one class, or they have too many fields.',
    )
  })
  return (
    <Modal title={variable} shape="wide">
      {table ? (
        <UnsavedTableOrChart table={table} pageRows={DIALOG_PAGE_ROWS} startsAsChart={table.origin !== undefined} />
      ) : (
        <Sheet label="Rows" error={error}>
          {null}
        </Sheet>
      )}
    </Modal>
  )
}
