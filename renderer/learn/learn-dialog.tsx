import './learn.css'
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
  const trackOf = ({ track, isOwn }: Lesson) =>
    isOwn ? (track ? `${track}, in ${folder}` : `In ${folder}`) : (track ?? 'More lessons')
  const tracks = [...new Set(lessons.toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn)).map(trackOf))]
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
        <span className="grow muted">Each lesson is a session to run and change.</span>
        <Button onClick={() => openDialog({ kind: 'reference' })}>Can I use…?</Button>
        <Button onClick={() => openDialog({ kind: 'versus' })}>Monty versus Python</Button>
      </div>
      <Sheet label="Lessons" error={error}>
        {answer && (
          <div className="stack course">
            {problems.map((problem) => (
              <p key={problem} role="alert" className="callout error">
                {problem}
              </p>
            ))}
            {folder && !lessons.some(({ isOwn }) => isOwn) && (
              <p className="muted">No file in {folder} is a lesson. A lesson opens with a note that has a heading.</p>
            )}
            {tracks.map((name) => (
              <Track
                key={name}
                name={name}
                lessons={lessons.filter((each) => trackOf(each) === name)}
                solvedIn={solvedIn}
              />
            ))}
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

function Track({ name, lessons, solvedIn }: { name: string; lessons: Lesson[]; solvedIn(lesson: Lesson): number }) {
  const open = ({ id, isOwn }: Lesson) => {
    closeDialog()
    void send('openLesson', { id, isOwn })
  }
  const solved = lessons.reduce((sum, lesson) => sum + solvedIn(lesson), 0)
  const total = lessons.reduce((sum, { exercises }) => sum + exercises.length, 0)
  const next = lessons.find((lesson) => solvedIn(lesson) < lesson.exercises.length)
  return (
    <section className="track" aria-label={name}>
      <header className="row">
        <h3 className="grow">{name}</h3>
        <span className="muted">{`${solved} of ${total} exercises solved`}</span>
        <progress aria-label={name} value={solved} max={total} />
        {next && (
          <Button isPrimary={solved > 0} title={next.title} onClick={() => open(next)}>
            {solved > 0 ? 'Continue' : 'Start'}
          </Button>
        )}
      </header>
      <ol>
        {lessons.map((lesson, at) => {
          const [done, all] = [solvedIn(lesson), lesson.exercises.length]
          return (
            <li key={lesson.id}>
              <button type="button" aria-current={lesson === next && 'step'} onClick={() => open(lesson)}>
                {done > 0 && done === all ? (
                  <CircleCheck className="good toned" role="img" aria-label="done" />
                ) : (
                  <span className="muted">{at + 1}</span>
                )}
                <span>
                  {lesson.title || lesson.id}{' '}
                  {done > 0 && done < all && <span className="badge">{`${done} of ${all}`}</span>}
                </span>
                <span className="muted">
                  <Message text={lesson.summary} />
                </span>
              </button>
            </li>
          )
        })}
      </ol>
    </section>
  )
}
