// The foot of a lesson: how far the learner has got, and what comes next. While it is shown, the grades are kept current.
import './learn.css'
import { isExercise, lessonTitleOf } from '@shared/exercises'
import { useEffect } from 'react'
import { ask, askQuietly, send } from '../state/bridge'
import { updateTab, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button } from '../ui/buttons'

export function LessonEnd() {
  useCurrentGrades()
  const cells = useTab(({ view }) => view.cells)
  const grades = useTab((tab) => tab.grades)
  const title = lessonTitleOf(cells)
  const { answer } = useAnswer('once', () => ask('lessons', {}))
  const at = answer?.lessons.findIndex((each) => each.title === title) ?? -1
  const [own, next] = at < 0 ? [] : (answer?.lessons.slice(at) ?? [])
  const exercises = cells.filter(isExercise)
  const solved = exercises.filter((each) => grades.some((grade) => grade.title === each.title && !grade.problem)).length
  return (
    <footer className="row lesson-end">
      <span className="grow muted">{`Exercises solved: ${solved} of ${exercises.length}`}</span>
      {next && next.isOwn === own?.isOwn && (
        <Button
          isPrimary={solved === exercises.length}
          onClick={() => send('openLesson', { id: next.id, isOwn: next.isOwn })}
        >
          {next.track === own.track ? 'Next lesson' : `Next track, ${next.track ?? 'more lessons'}`}:{' '}
          {next.title || next.id}
        </Button>
      )}
    </footer>
  )
}

function useCurrentGrades(): void {
  const tabId = useTab(({ info }) => info.id)
  const cells = useTab(({ view }) => (view.isBusy ? null : view.cells))
  useEffect(() => {
    if (!cells) return
    let isCurrent = true
    void askQuietly('grades', { tabId }).then((grades) => isCurrent && grades && updateTab(tabId, { grades }))
    return () => {
      isCurrent = false
    }
  }, [tabId, cells])
}
