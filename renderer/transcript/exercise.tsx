import type { Entry } from '@shared/transcript'
import { editEntry } from '../commands/entries'
import { setPromptText } from '../editor/prompt-editor'
import { send } from '../state/bridge'
import { openDialog, toast, useStore } from '../state/store'
import { Button, Link } from '../ui/buttons'
import { ToneIcon } from '../ui/text'

export function ExerciseControls({ entry: { id, title, result } }: { entry: Entry }) {
  const wasSolved = useStore(({ solved }) => solved.includes(title))
  const showSolution = async () => {
    const solution = await send('solution', { title })
    if (!solution) return toast('This exercise is not from a lesson, so it has no solution.')
    editEntry(id)
    setPromptText(solution)
  }
  if (wasSolved && result?.status === 'ok') {
    return (
      <div className="row">
        <ToneIcon tone="good" />
        <span className="good toned">Solved.</span>
        <Link onClick={() => openDialog({ kind: 'learn' })}>Choose the next lesson</Link>
      </div>
    )
  }
  return (
    <div className="row wrap">
      <Button isPrimary onClick={() => editEntry(id)}>
        Try it
      </Button>
      <Button onClick={showSolution}>Show a solution</Button>
      {wasSolved && <span className="muted">You have solved this before.</span>}
      {!wasSolved && result?.status === 'ok' && (
        <span className="muted">It must pass the type check, with its assert lines as given.</span>
      )}
    </div>
  )
}
