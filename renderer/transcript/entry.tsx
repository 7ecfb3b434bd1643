import { isAnswerKey, isExercise, readExercise } from '@shared/exercises'
import { wasStopped } from '@shared/results'
import { formatDuration } from '@shared/text'
import { type Entry, isReset } from '@shared/transcript'
import { LoaderCircle, RotateCcw, Trash2 } from 'lucide-react'
import { lazy, memo, Suspense, useState } from 'react'
import { act } from '../commands/entries'
import { Code } from '../editor/code'
import { useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { EntryActions } from './entry-actions'
import { Outcome } from './outcome'

const Note = lazy(() => import('./note'))

const ExerciseControls = lazy(() => import('./exercise'))

const FOLDED_LINES = 20
/** In fewer, a line is found without a number. */
const NUMBERED_FROM_LINES = 5

interface EntryProps {
  entry: Entry
  /** A note has none. */
  number: number | undefined
  isMarked: boolean
  markedLine: number | null
}

export const EntryView = memo(function EntryView({ entry, number, isMarked, markedLine }: EntryProps) {
  const { kind, source, title, phase, result } = entry
  const [isPointedAt, setPointedAt] = useState(false)
  const isAnswer = useTab(({ attempts }) => Object.values(attempts).some(({ grade }) => grade?.entryId === entry.id))
  // An exercise's title stands above its task.
  const hasTask = useTab(
    ({ view }) => isExercise(entry) && view.entries[view.entries.indexOf(entry) - 1]?.title === title,
  )
  const markdown = isAnswerKey(entry) ? readExercise(source).task : source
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
      <EntryActions entry={entry} showsAll={isPointedAt} />
      <div className={`gutter toned ${hasFailed ? 'error' : ''}`}>
        {phase === 'running' ? <LoaderCircle className="spin" /> : number}
      </div>
      <div className="stack">
        <div>
          {kind === 'snippet' && <Facts entry={entry} />}
          {title && !hasTask && <h2 className="entry-title">{title}</h2>}
          {kind === 'note' ? (
            <Suspense fallback={<p>{markdown}</p>}>
              <Note markdown={markdown} />
            </Suspense>
          ) : (
            <Code
              source={source}
              findings={result?.findings}
              markedLine={markedLine}
              foldAfter={FOLDED_LINES}
              isNumbered={source.split('\n', NUMBERED_FROM_LINES).length === NUMBERED_FROM_LINES}
            />
          )}
        </div>
        {kind === 'snippet' && (
          <div className="stack outcome">
            <Outcome entry={entry} />
            <Suspense>{(isExercise(entry) || isAnswer) && <ExerciseControls entry={entry} />}</Suspense>
          </div>
        )}
      </div>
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

function Facts({ entry: { phase, source, result, recorded, skipCheck, previous } }: { entry: Entry }) {
  const ending = { refused: 'refused, did not run', stopped: 'stopped', ok: null, error: null }[result?.status ?? 'ok']
  const status = {
    recorded: wasStopped(recorded) ? 'skipped' : recorded ? 'recorded' : source ? 'no recorded output' : 'new',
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
