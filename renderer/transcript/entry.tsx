import { EXERCISE_PREFIX } from '@shared/reference'
import { wasStopped } from '@shared/results'
import { formatDuration } from '@shared/text'
import { type Entry, isReset } from '@shared/transcript'
import { Copy, Eye, GitBranch, LoaderCircle, Pencil, RotateCcw, StickyNote, Trash2, Undo2 } from 'lucide-react'
import { lazy, memo, Suspense, useState } from 'react'
import { act, addNote, copyMarkdown, editEntry } from '../commands/entries'
import { Code } from '../editor/code'
import { openDialog } from '../state/store'
import { IconButton } from '../ui/buttons'
import { ExerciseControls } from './exercise'
import { Outcome } from './outcome'

const Note = lazy(() => import('./note'))

interface EntryProps {
  entry: Entry
  /** A note has none. */
  number: number | undefined
  isMarked: boolean
  markedLine: number | null
}

export const EntryView = memo(function EntryView({ entry, number, isMarked, markedLine }: EntryProps) {
  const { id, kind, source, title, phase, result } = entry
  const [isPointedAt, setPointedAt] = useState(false)
  if (isReset(kind)) return <ResetLine entry={entry} />
  const hasFailed = result?.status === 'error' || result?.status === 'refused'
  return (
    <article
      className={`entry ${kind} ${phase} ${isMarked ? 'marked' : ''}`}
      aria-label={number ? `Snippet ${number}` : 'Note'}
      aria-busy={phase === 'running'}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: focus brings up the entry's actions
      tabIndex={0}
      onPointerEnter={() => setPointedAt(true)}
      onFocus={() => setPointedAt(true)}
    >
      <div className={`gutter toned ${hasFailed ? 'error' : ''}`}>
        {phase === 'running' ? <LoaderCircle className="spin" /> : number}
      </div>
      <div className="stack">
        <div>
          {kind === 'snippet' && <Facts entry={entry} />}
          {title && <h2 className="entry-title">{title}</h2>}
          {kind === 'note' ? (
            <Suspense fallback={<p>{source}</p>}>
              <Note markdown={source} />
            </Suspense>
          ) : (
            <Code source={source} findings={result?.findings} markedLine={markedLine} />
          )}
        </div>
        {kind === 'snippet' && (
          <div className="stack outcome">
            <Outcome entry={entry} />
            {title.startsWith(EXERCISE_PREFIX) && <ExerciseControls entry={entry} />}
          </div>
        )}
      </div>
      {isPointedAt && (
        <div className="entry-actions">
          <IconButton icon={Pencil} label={number ? 'Edit and replay' : 'Edit note'} onClick={() => editEntry(id)} />
          {number && <IconButton icon={Undo2} label="Rewind to here" onClick={() => act('rewind', id)} />}
          {number && <IconButton icon={GitBranch} label="Branch from here" onClick={() => act('branch', id)} />}
          {result && (
            <IconButton
              icon={Eye}
              label="What a model would see"
              onClick={() => openDialog({ kind: 'modelView', entryId: id })}
            />
          )}
          <IconButton icon={StickyNote} label="Add a note below" onClick={() => addNote(id)} />
          <IconButton icon={Copy} label="Copy as Markdown" onClick={() => copyMarkdown(id)} />
          <IconButton icon={Trash2} label="Delete" onClick={() => act('deleteEntry', id)} />
        </div>
      )}
    </article>
  )
})

function ResetLine({ entry: { id, kind, phase } }: { entry: Entry }) {
  const [label, meaning] =
    kind === 'restart'
      ? ['Restart', 'A new Monty session starts here.']
      : ['Reset', "The stubs' state goes back to its start here."]
  return (
    <article className={`row reset-line ${phase}`} aria-label={label}>
      <RotateCcw />
      <span className="grow">{meaning}</span>
      <IconButton icon={Trash2} label="Delete" onClick={() => act('deleteEntry', id)} />
    </article>
  )
}

function Facts({ entry: { phase, result, recorded, skipCheck, previous } }: { entry: Entry }) {
  const ending = { refused: 'refused, did not run', stopped: 'stopped', ok: null, error: null }[result?.status ?? 'ok']
  const status = {
    recorded: wasStopped(recorded) ? 'skipped' : recorded ? 'recorded' : 'not run',
    queued: 'queued',
    running: 'running',
    done: ending,
  }[phase]
  return (
    <div className="row entry-facts">
      {skipCheck && <span className="badge">unchecked</span>}
      {previous && <span className="badge warning">changed</span>}
      {status ?? formatDuration(result?.durationMs ?? 0)}
    </div>
  )
}
