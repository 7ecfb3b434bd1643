import { useAnswer } from '../state/use-answer'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { DataTable } from '../values/data-table'
import { fetchTable } from '../values/fetch-table'

export const DIALOG_PAGE_ROWS = 16

export function TableDialog({ variable, stubModule }: { variable: string; stubModule?: string | null }) {
  const { answer: table, error } = useAnswer(variable, () => fetchTable({ variable, stubModule }))
  return (
    <Modal title={variable} shape="wide">
      {table ? (
        <DataTable table={table} pageRows={DIALOG_PAGE_ROWS} />
      ) : (
        <Sheet label="Rows" error={error}>
          {null}
        </Sheet>
      )}
    </Modal>
  )
}
