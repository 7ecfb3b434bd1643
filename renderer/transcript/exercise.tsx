// What stands below an exercise, and below a snippet that answers one.
import { answerKeyOf, isExercise, isSolved, lessonTitleOf, nameOfExercise, readExercise } from '@shared/exercises'
import type { Entry } from '@shared/transcript'
import { editEntry } from '../commands/entries'
import { setPromptText } from '../editor/prompt-editor'
import { noteAttempt, revealEntry } from '../state/changes'
import { here, openDialog, useStore, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { Message, ToneIcon, unkeyed } from '../ui/text'

export default function ExerciseControls({ entry }: { entry: Entry }) {
  const attempts = useTab((tab) => tab.attempts)
  const answered = Object.values(attempts).flatMap(({ grade }) => (grade?.entryId === entry.id ? grade.title : []))
  return (isExercise(entry) ? [entry.title] : answered).map((title) => (
    <Controls key={title} title={title} entry={entry} />
  ))
}

function Controls({ title, entry }: { title: string; entry: Entry }) {
  const entries = useTab(({ view }) => view.entries)
  const solved = useStore((state) => state.solved)
  const { grade, hints: shownHints = 0 } = useTab(({ attempts }) => attempts[title]) ?? {}
  const isDone = (other: string) => isSolved(solved, lessonTitleOf(entries), other)
  const key = answerKeyOf(entries, title)
  const { hints, solution } = readExercise(key?.source ?? '')
  const name = isExercise(entry) ? '' : ` “${nameOfExercise(title)}”`
  if (grade && !grade.problem && grade.entryId === entry.id) {
    const next = entries.find((each) => isExercise(each) && !isDone(each.title))
    return (
      <div className="row" role="status">
        <ToneIcon tone="good" />
        <span className="good toned">Solved{name}.</span>
        {next ? (
          <Link onClick={() => revealEntry(answerKeyOf(entries, next.title)?.id ?? next.id)}>
            Go to the next exercise
          </Link>
        ) : (
          <Link onClick={() => openDialog({ kind: 'learn' })}>Choose the next lesson</Link>
        )}
      </div>
    )
  }
  const showSolution = () => {
    editEntry(entry.id)
    setPromptText(solution)
  }
  return (
    <>
      {grade?.problem && grade.entryId === entry.id && (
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
        <Button isPrimary onClick={() => editEntry(entry.id)}>
          {grade?.problem ? 'Try again' : 'Try it'}
        </Button>
        {shownHints < hints.length && (
          <Button onClick={() => noteAttempt(here().tabId, title, { hints: shownHints + 1 })}>
            {shownHints > 0 ? 'Show the next hint' : 'Show a hint'}
          </Button>
        )}
        {solution && <Button onClick={showSolution}>Show a solution</Button>}
        {isDone(title) && <span className="muted">You have solved this before.</span>}
        {!key && (
          <span className="muted">
            It has no answer key, so it is not graded.{' '}
            <Link onClick={() => openDialog({ kind: 'exercise', entryId: entry.id })}>Write one</Link>
          </span>
        )}
      </div>
    </>
  )
}
