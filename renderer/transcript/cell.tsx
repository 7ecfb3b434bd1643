import { isAnswerKey, isExercise, readExercise } from '@shared/exercises'
import { wasStopped } from '@shared/results'
import { formatDuration } from '@shared/text'
import { type CellView, isReset } from '@shared/transcript'
import { LoaderCircle, RotateCcw, Trash2 } from 'lucide-react'
import { memo, useState } from 'react'
import { act } from '../commands/cells'
import { Code } from '../editor/code'
import { useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { onFirstUse } from '../ui/on-first-use'
import { CellActions } from './cell-actions'
import { Outcome } from './outcome'

const Note = onFirstUse(async () => (await import('./note')).Note)

const ExerciseControls = onFirstUse(async () => (await import('../learn/exercise')).ExerciseControls)

const FOLDED_LINES = 20
/** In fewer, a line is found without a number. */
const NUMBERED_FROM_LINES = 5

interface CellProps {
  cell: CellView
  /** A note has none. */
  number: number | undefined
  isMarked: boolean
  markedLine: number | null
}

export const TranscriptCell = memo(function TranscriptCell({ cell, number, isMarked, markedLine }: CellProps) {
  const { kind, source, title, phase, result } = cell
  const [isPointedAt, setPointedAt] = useState(false)
  const isAnswer = useTab(({ grades }) => grades.some(({ cellId }) => cellId === cell.id))
  // An exercise's title stands above its task.
  const hasTask = useTab(({ view }) => isExercise(cell) && view.cells[view.cells.indexOf(cell) - 1]?.title === title)
  const markdown = isAnswerKey(cell) ? readExercise(source).task : source
  if (isReset(kind)) return <ResetLine cell={cell} />
  const hasFailed = result?.status === 'error' || result?.status === 'refused'
  return (
    <article
      className={`cell ${kind} ${phase} ${isMarked ? 'marked' : ''}`}
      aria-label={number ? `Snippet ${number}` : 'Note'}
      aria-busy={phase === 'running'}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: focus brings up the cell's actions
      tabIndex={0}
      // React reports no entering for a cell that has appeared under the pointer.
      onPointerOver={() => setPointedAt(true)}
      onFocus={() => setPointedAt(true)}
    >
      <CellActions cell={cell} showsAll={isPointedAt} />
      <div className={`gutter toned ${hasFailed ? 'error' : ''}`}>
        {phase === 'running' ? <LoaderCircle className="spin" /> : number}
      </div>
      <div className="stack">
        <div>
          {kind === 'snippet' && <Facts cell={cell} />}
          {title && !hasTask && <h2 className="cell-title">{title}</h2>}
          {kind === 'note' ? (
            <Note fallback={<p>{markdown}</p>} markdown={markdown} />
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
            <Outcome cell={cell} />
            {(isExercise(cell) || isAnswer) && <ExerciseControls cell={cell} />}
          </div>
        )}
      </div>
    </article>
  )
})

function ResetLine({ cell: { id, kind, phase } }: { cell: CellView }) {
  const [label, meaning] =
    kind === 'restart'
      ? ['Restart', 'A new Monty session starts here.']
      : ['Reset', "The stubs' state goes back to its start here."]
  return (
    <article className={`row reset-line ${phase}`} aria-label={label}>
      <RotateCcw />
      <span className="grow">{meaning}</span>
      <IconButton icon={Trash2} label="Delete" onClick={() => act('deleteCell', id)} />
    </article>
  )
}

function Facts({ cell: { phase, source, result, recorded, skipCheck, mustSucceed, previous } }: { cell: CellView }) {
  const ending = { refused: 'refused, did not run', stopped: 'stopped', ok: null, error: null }[result?.status ?? 'ok']
  const status = {
    recorded: wasStopped(recorded) ? 'skipped' : recorded ? 'recorded' : source ? 'no recorded output' : 'new',
    queued: 'queued',
    running: 'running',
    done: ending,
  }[phase]
  return (
    <div className="row cell-facts">
      {skipCheck && <span className="badge">unchecked</span>}
      {mustSucceed && <span className={recorded?.error ? 'badge error' : 'badge'}>must succeed</span>}
      {previous && <span className="badge warning">changed</span>}
      {status ?? formatDuration(result?.durationMs ?? 0)}
    </div>
  )
}
