import { CircleCheck } from 'lucide-react'
import { ask, send } from '../state/bridge'
import { closeDialog, openDialog, useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'

export function LearnDialog() {
  const solved = useStore((state) => state.solved)
  const { answer: lessons, error } = useAnswer('', () => ask('lessons', {}))
  const isDone = ({ exercises }: { exercises: string[] }) => exercises.every((title) => solved.includes(title))
  const open = (id: string) => {
    closeDialog()
    void send('openLesson', { id })
  }
  return (
    <Modal title="Learn Monty" shape="wide">
      <div className="row">
        <span className="grow muted">
          {error ??
            (lessons &&
              `Each lesson is a session to run and change. ${lessons.filter(isDone).length} of ${lessons.length} done.`)}
        </span>
        <Button onClick={() => openDialog({ kind: 'reference' })}>Can I use…?</Button>
        <Button onClick={() => openDialog({ kind: 'compare' })}>Compare versions</Button>
      </div>
      <ol className="lessons">
        {lessons?.map((lesson, at) => (
          <li key={lesson.id}>
            <button type="button" onClick={() => open(lesson.id)}>
              {isDone(lesson) ? (
                <CircleCheck className="good toned" role="img" aria-label="done" />
              ) : (
                <span className="muted">{at + 1}</span>
              )}
              <strong>{lesson.title}</strong>
              <span className="muted">{lesson.summary}</span>
            </button>
          </li>
        ))}
      </ol>
    </Modal>
  )
}
