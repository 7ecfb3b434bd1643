// What can be done with a cell: two buttons, and a menu of the rest.
import { isAnswerKey, isExercise } from '@shared/exercises'
import type { CellView } from '@shared/transcript'
import { Bug, Pencil } from 'lucide-react'
import { act, copyMarkdown, editCell, insertCell, moveCell } from '../commands/cells'
import { debug } from '../debugger/actions'
import { send } from '../state/bridge'
import { activeTab, activeTabId, openDialog, useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { Menu } from '../ui/menu'

/** @param showsAll false until the cell is pointed at, since drawing every button of every cell slows scrolling */
export function CellActions({ cell, showsAll }: { cell: CellView; showsAll: boolean }) {
  return (
    <div className="cell-actions">
      {showsAll && <EditButton cell={cell} />}
      {cell.kind === 'snippet' && <IconButton icon={Bug} label="Debug" onClick={() => debug({ cellId: cell.id })} />}
      {showsAll && <CellMenu cell={cell} />}
    </div>
  )
}

function EditButton({ cell }: { cell: CellView }) {
  const { id, kind, title } = cell
  const editKey = () => {
    const exercise = activeTab().view.cells.find((each) => isExercise(each) && each.title === title)
    return exercise ? openDialog({ kind: 'exercise', cellId: exercise.id }) : editCell(id)
  }
  if (isAnswerKey(cell)) return <IconButton icon={Pencil} label="Edit the exercise" onClick={editKey} />
  const label = kind === 'snippet' ? 'Edit and replay' : 'Edit note'
  return <IconButton icon={Pencil} label={label} onClick={() => editCell(id)} />
}

function CellMenu({ cell: { id: cellId, kind, result, recorded, mustSucceed } }: { cell: CellView }) {
  const isFirst = useTab(({ view }) => view.cells[0]?.id === cellId)
  const isLast = useTab(({ view }) => view.cells.at(-1)?.id === cellId)
  const isSnippet = kind === 'snippet'
  return (
    <Menu
      label="More actions"
      groups={[
        [
          isSnippet && { label: 'Rewind to here', run: () => act('rewind', cellId) },
          isSnippet && { label: 'Branch from here', run: () => act('branch', cellId) },
        ],
        [
          isSnippet && { label: 'Find edge cases', run: () => openDialog({ kind: 'edgeCases', cellId }) },
          Boolean(result) && { label: 'What a model would see', run: () => openDialog({ kind: 'modelView', cellId }) },
          Boolean(isSnippet && (mustSucceed || recorded?.error)) && {
            label: mustSucceed ? 'Let it fail as recorded' : 'Fail the test until it succeeds',
            run: () => send('setMustSucceed', { ...activeTabId(), cellId, mustSucceed: !mustSucceed }),
          },
        ],
        [
          { label: 'Insert a snippet below', run: () => insertCell('snippet', cellId) },
          { label: 'Add a note below', run: () => insertCell('note', cellId) },
          !isFirst && { label: 'Move up', run: () => moveCell(cellId, -1) },
          !isLast && { label: 'Move down', run: () => moveCell(cellId, 1) },
        ],
        [
          { label: 'Copy as Markdown', run: () => copyMarkdown(cellId) },
          { label: 'Delete', run: () => act('deleteCell', cellId) },
        ],
      ]}
    />
  )
}
