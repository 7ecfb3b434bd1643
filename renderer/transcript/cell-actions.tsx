import { isAnswerKey, isExercise } from '@shared/exercises'
import type { CellView } from '@shared/transcript'
import {
  ArrowDown,
  ArrowUp,
  Bug,
  CircleCheckBig,
  Copy,
  Eye,
  FlaskConical,
  GitBranch,
  Pencil,
  Plus,
  StickyNote,
  Trash2,
  Undo2,
} from 'lucide-react'
import { act, copyMarkdown, editCell, insertCell, moveCell } from '../commands/cells'
import { debug } from '../debugger/actions'
import { send } from '../state/bridge'
import { activeTab, activeTabId, openDialog } from '../state/store'
import { IconButton } from '../ui/buttons'

/** @param showsAll false until the cell is pointed at, since drawing every button of every cell slows scrolling */
export function CellActions({ cell, showsAll }: { cell: CellView; showsAll: boolean }) {
  const { id, kind, result, title } = cell
  const editKey = () => {
    const exercise = activeTab().view.cells.find((each) => isExercise(each) && each.title === title)
    return exercise ? openDialog({ kind: 'exercise', cellId: exercise.id }) : editCell(id)
  }
  const isSnippet = kind === 'snippet'
  return (
    <div className="cell-actions">
      {showsAll && (
        <>
          {isAnswerKey(cell) ? (
            <IconButton icon={Pencil} label="Edit the exercise" onClick={editKey} />
          ) : (
            <IconButton
              icon={Pencil}
              label={isSnippet ? 'Edit and replay' : 'Edit note'}
              onClick={() => editCell(id)}
            />
          )}
          {isSnippet && <IconButton icon={Undo2} label="Rewind to here" onClick={() => act('rewind', id)} />}
          {isSnippet && <IconButton icon={GitBranch} label="Branch from here" onClick={() => act('branch', id)} />}
          {isSnippet && (
            <IconButton
              icon={FlaskConical}
              label="Find edge cases"
              onClick={() => openDialog({ kind: 'edgeCases', cellId: id })}
            />
          )}
          {isSnippet && (cell.mustSucceed || cell.recorded?.error) && (
            <IconButton
              icon={CircleCheckBig}
              label={cell.mustSucceed ? 'Let it fail as recorded' : 'Must succeed: fail the test until it does'}
              onClick={() => send('setMustSucceed', { ...activeTabId(), cellId: id, mustSucceed: !cell.mustSucceed })}
            />
          )}
          {result && (
            <IconButton
              icon={Eye}
              label="What a model would see"
              onClick={() => openDialog({ kind: 'modelView', cellId: id })}
            />
          )}
          <hr />
          <IconButton icon={ArrowUp} label="Move up" onClick={() => moveCell(id, -1)} />
          <IconButton icon={ArrowDown} label="Move down" onClick={() => moveCell(id, 1)} />
          <IconButton icon={Plus} label="Insert a snippet below" onClick={() => insertCell('snippet', id)} />
          <IconButton icon={StickyNote} label="Add a note below" onClick={() => insertCell('note', id)} />
          <hr />
          <IconButton icon={Copy} label="Copy as Markdown" onClick={() => copyMarkdown(id)} />
          <IconButton icon={Trash2} label="Delete" onClick={() => act('deleteCell', id)} />
          {isSnippet && <hr />}
        </>
      )}
      {isSnippet && <IconButton icon={Bug} label="Debug" onClick={() => debug({ cellId: id })} />}
    </div>
  )
}
