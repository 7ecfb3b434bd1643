// What stands below an exercise, and below a snippet that answers one.
import { answerKeyOf, isExercise, isSolved, lessonTitleOf, nameOfExercise, readExercise } from '@shared/exercises'
import type { CellView } from '@shared/transcript'
import { editCell } from '../commands/cells'
import { setPromptText } from '../editor/prompt-editor'
import { noteAttempt, revealCell } from '../state/changes'
import { activeTabId, openDialog, useStore, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { Message, ToneIcon, unkeyed } from '../ui/text'

export default function ExerciseControls({ cell }: { cell: CellView }) {
  const attempts = useTab((tab) => tab.attempts)
  const answered = Object.values(attempts).flatMap(({ grade }) => (grade?.cellId === cell.id ? grade.title : []))
  return (isExercise(cell) ? [cell.title] : answered).map((title) => <Controls key={title} title={title} cell={cell} />)
}

function Controls({ title, cell }: { title: string; cell: CellView }) {
  const cells = useTab(({ view }) => view.cells)
  const solved = useStore((state) => state.solved)
  const { grade, hints: shownHints = 0 } = useTab(({ attempts }) => attempts[title]) ?? {}
  const isDone = (other: string) => isSolved(solved, lessonTitleOf(cells), other)
  const key = answerKeyOf(cells, title)
  const { hints, solution } = readExercise(key?.source ?? '')
  const name = isExercise(cell) ? '' : ` “${nameOfExercise(title)}”`
  if (grade && !grade.problem && grade.cellId === cell.id) {
    const next = cells.find((each) => isExercise(each) && !isDone(each.title))
    return (
      <div className="row" role="status">
        <ToneIcon tone="good" />
        <span className="good toned">Solved{name}.</span>
        {next ? (
          <Link onClick={() => revealCell(answerKeyOf(cells, next.title)?.id ?? next.id)}>Go to the next exercise</Link>
        ) : (
          <Link onClick={() => openDialog({ kind: 'learn' })}>Choose the next lesson</Link>
        )}
      </div>
    )
  }
  const showSolution = () => {
    editCell(cell.id)
    setPromptText(solution)
  }
  return (
    <>
      {grade?.problem && grade.cellId === cell.id && (
        <p className="callout warning" role="status">
          <span className="toned">Not yet{name}.</span> <Message text={grade.problem} />
        </p>
      )}
      {unkeyed(hints.slice(0, shownHints), (hint) => (
        <p className="callout info">
          <Message text={hint} />
        </p>
      ))}
      <div className="row wrap">
        <Button isPrimary onClick={() => editCell(cell.id)}>
          {grade?.problem ? 'Try again' : 'Try it'}
        </Button>
        {shownHints < hints.length && (
          <Button onClick={() => noteAttempt(activeTabId().tabId, title, { hints: shownHints + 1 })}>
            {shownHints > 0 ? 'Show the next hint' : 'Show a hint'}
          </Button>
        )}
        {solution && <Button onClick={showSolution}>Show a solution</Button>}
        {isDone(title) && <span className="muted">You have solved this before.</span>}
        {!key && (
          <span className="muted">
            It has no answer key, so it is not graded.{' '}
            <Link onClick={() => openDialog({ kind: 'exercise', cellId: cell.id })}>Write one</Link>
          </span>
        )}
      </div>
    </>
  )
}
