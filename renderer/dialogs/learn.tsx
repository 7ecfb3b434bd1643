import { isSolved, type Lesson } from '@shared/exercises'
import { CircleCheck } from 'lucide-react'
import { useState } from 'react'
import { ask, send } from '../state/bridge'
import { closeDialog, openDialog, useStore } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'
import { Modal } from '../ui/modal'
import { Sheet } from '../ui/sheet'
import { Message } from '../ui/text'

export function LearnDialog() {
  const solved = useStore((state) => state.solved)
  const [revision, setRevision] = useState(0)
  const { answer, error } = useAnswer(String(revision), () => ask('lessons', {}))
  const { lessons = [], problems = [], folder } = answer ?? {}
  const solvedIn = ({ title, exercises }: Lesson) => exercises.filter((each) => isSolved(solved, title, each)).length
  const total = (count: (lesson: Lesson) => number) => lessons.reduce((sum, lesson) => sum + count(lesson), 0)
  const own = lessons.filter(({ isOwn }) => isOwn)
  const chooseFolder = async () => {
    await send('chooseLessonFolder', {})
    setRevision(revision + 1)
  }
  const start = () => {
    closeDialog()
    void send('newLesson', {})
  }
  return (
    <Modal title="Learn Monty" shape="wide">
      <div className="row wrap">
        <span className="grow muted">
          {answer &&
            `Each lesson is a session to run and change. ${total(solvedIn)} of ${total(({ exercises }) => exercises.length)} exercises solved.`}
        </span>
        <Button onClick={() => openDialog({ kind: 'reference' })}>Can I use…?</Button>
        <Button onClick={() => openDialog({ kind: 'versus' })}>Monty versus Python</Button>
      </div>
      <Sheet label="Lessons" error={error}>
        {answer && (
          <div className="stack course">
            {folder && <h3>In {folder}</h3>}
            {problems.map((problem) => (
              <p key={problem} role="alert" className="callout error">
                {problem}
              </p>
            ))}
            {folder && own.length === 0 && (
              <p className="muted">No file here is a lesson. A lesson opens with a note that has a heading.</p>
            )}
            {own.length > 0 && <LessonList lessons={own} solvedIn={solvedIn} />}
            {folder && <h3>Built in</h3>}
            <LessonList lessons={lessons.filter(({ isOwn }) => !isOwn)} solvedIn={solvedIn} />
          </div>
        )}
      </Sheet>
      <div className="row">
        <Button onClick={chooseFolder}>List a folder of lessons…</Button>
        <Button onClick={start}>New Lesson</Button>
      </div>
    </Modal>
  )
}

function LessonList({ lessons, solvedIn }: { lessons: Lesson[]; solvedIn(lesson: Lesson): number }) {
  const open = ({ id, isOwn }: Lesson) => {
    closeDialog()
    void send('openLesson', { id, isOwn })
  }
  return (
    <ol className="lessons">
      {lessons.map((lesson, at) => {
        const [done, all] = [solvedIn(lesson), lesson.exercises.length]
        return (
          <li key={lesson.id}>
            <button type="button" onClick={() => open(lesson)}>
              {done > 0 && done === all ? (
                <CircleCheck className="good toned" role="img" aria-label="done" />
              ) : (
                <span className="muted">{at + 1}</span>
              )}
              <strong>
                {lesson.title || lesson.id}{' '}
                {done > 0 && done < all && <span className="badge">{`${done} of ${all}`}</span>}
              </strong>
              <span className="muted">
                <Message text={lesson.summary} />
              </span>
            </button>
          </li>
        )
      })}
    </ol>
  )
}
