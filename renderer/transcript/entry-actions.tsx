import { isAnswerKey, isExercise } from '@shared/exercises'
import type { Entry } from '@shared/transcript'
import { ArrowDown, ArrowUp, Bug, Copy, Eye, GitBranch, Pencil, Plus, StickyNote, Trash2, Undo2 } from 'lucide-react'
import { act, copyMarkdown, editEntry, insertEntry, moveEntry } from '../commands/entries'
import { debug } from '../debugger/actions'
import { activeTab, openDialog } from '../state/store'
import { IconButton } from '../ui/buttons'

/** @param showsAll false until the entry is pointed at, since drawing every button of every entry slows scrolling */
export function EntryActions({ entry, showsAll }: { entry: Entry; showsAll: boolean }) {
  const { id, kind, result, title } = entry
  const editKey = () => {
    const exercise = activeTab().view.entries.find((each) => isExercise(each) && each.title === title)
    return exercise ? openDialog({ kind: 'exercise', entryId: exercise.id }) : editEntry(id)
  }
  const isSnippet = kind === 'snippet'
  return (
    <div className="entry-actions">
      {showsAll && (
        <>
          {isAnswerKey(entry) ? (
            <IconButton icon={Pencil} label="Edit the exercise" onClick={editKey} />
          ) : (
            <IconButton
              icon={Pencil}
              label={isSnippet ? 'Edit and replay' : 'Edit note'}
              onClick={() => editEntry(id)}
            />
          )}
          {isSnippet && <IconButton icon={Undo2} label="Rewind to here" onClick={() => act('rewind', id)} />}
          {isSnippet && <IconButton icon={GitBranch} label="Branch from here" onClick={() => act('branch', id)} />}
          {result && (
            <IconButton
              icon={Eye}
              label="What a model would see"
              onClick={() => openDialog({ kind: 'modelView', entryId: id })}
            />
          )}
          <hr />
          <IconButton icon={ArrowUp} label="Move up" onClick={() => moveEntry(id, -1)} />
          <IconButton icon={ArrowDown} label="Move down" onClick={() => moveEntry(id, 1)} />
          <IconButton icon={Plus} label="Insert a snippet below" onClick={() => insertEntry('snippet', id)} />
          <IconButton icon={StickyNote} label="Add a note below" onClick={() => insertEntry('note', id)} />
          <hr />
          <IconButton icon={Copy} label="Copy as Markdown" onClick={() => copyMarkdown(id)} />
          <IconButton icon={Trash2} label="Delete" onClick={() => act('deleteEntry', id)} />
          {isSnippet && <hr />}
        </>
      )}
      {isSnippet && <IconButton icon={Bug} label="Debug" onClick={() => debug({ entryId: id })} />}
    </div>
  )
}
