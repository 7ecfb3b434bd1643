// What stands below an exercise, and below a snippet that answers one.
import { answerKeyOf, isExercise, nameOfExercise, readExercise } from '@shared/exercises'
import type { CellView } from '@shared/transcript'
import { editCell } from '../commands/cells'
import { setPromptText } from '../editor/prompt-editor'
import { revealCell } from '../state/changes'
import { activeTab, activeTabId, openDialog, updateTab, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { Message, ToneIcon, unkeyed } from '../ui/text'

export function ExerciseControls({ cell }: { cell: CellView }) {
  const grades = useTab((tab) => tab.grades)
  const answered = grades.flatMap(({ cellId, title }) => (cellId === cell.id ? title : []))
  return (isExercise(cell) ? [cell.title] : answered).map((title) => <Controls key={title} title={title} cell={cell} />)
}

function Controls({ title, cell }: { title: string; cell: CellView }) {
  const cells = useTab(({ view }) => view.cells)
  const grades = useTab((tab) => tab.grades)
  const solving = (exercise: string) => grades.find((each) => each.title === exercise && !each.problem)
  const grade = grades.find((each) => each.title === title && each.cellId === cell.id)
  const name = isExercise(cell) ? '' : ` “${nameOfExercise(title)}”`
  const solved = solving(title)
  if (grade ? !grade.problem : solved) {
    const next = cells.find((each) => isExercise(each) && !solving(each.title))
    return (
      <div className="row" role="status">
        <ToneIcon tone="good" />
        <span className="good toned">{grade ? `Solved${name}.` : 'Solved further down.'}</span>
        <Link onClick={() => revealCell(next ? (answerKeyOf(cells, next.title) ?? next).id : 'end')}>
          {next ? 'Go to the next exercise' : 'Go to the end of the lesson'}
        </Link>
      </div>
    )
  }
  // Its error stands right above.
  const hasFailed = Boolean(cell.recorded?.error)
  return (
    <>
      {grade?.problem && (
        <p className="callout warning" role="status">
          <span className="toned">Not yet{name}.</span>{' '}
          <Message text={hasFailed ? (grade.remedy ?? 'It must run without an error.') : grade.problem} />
        </p>
      )}
      {!solved && <NextSteps title={title} cell={cell} hasTried={grade !== undefined} />}
    </>
  )
}

/** One button to try, and one for help: each hint in turn, and then a solution. */
function NextSteps({ title, cell, hasTried }: { title: string; cell: CellView; hasTried: boolean }) {
  const key = useTab(({ view }) => answerKeyOf(view.cells, title))
  const shown = useTab(({ shownHints }) => shownHints[title] ?? 0)
  const { hints, solution } = readExercise(key?.source ?? '')
  const showHint = () =>
    updateTab(activeTabId().tabId, { shownHints: { ...activeTab().shownHints, [title]: shown + 1 } })
  const showSolution = () => {
    editCell(cell.id)
    setPromptText(solution)
  }
  return (
    <>
      {unkeyed(hints.slice(0, shown), (hint) => (
        <p className="callout info">
          <Message text={hint} />
        </p>
      ))}
      <div className="row wrap">
        <Button isPrimary onClick={() => editCell(cell.id)}>
          {hasTried ? 'Try again' : 'Try it'}
        </Button>
        {shown < hints.length ? (
          <Button onClick={showHint}>{shown > 0 ? 'Show the next hint' : 'Show a hint'}</Button>
        ) : (
          solution && <Button onClick={showSolution}>Show a solution</Button>
        )}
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
