// A folder of learners' answers: who solved what, and the commonest wrong answers.
import { describeMarks, type ExerciseSummary, type Learner, type Marks, solvedBy } from '@shared/marks'
import { counted } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { Check } from 'lucide-react'
import { Code } from '../editor/code'
import { send } from '../state/bridge'
import { toast } from '../state/store'
import { Button, Disclosure } from '../ui/buttons'
import { Empty, Message, unkeyed } from '../ui/text'
import { Job } from './job'
import { openRun, relativeTo } from './run-list'

export function MarksPage({ folder }: { folder: FolderView }) {
  const { id: tabId, problem, job, lesson } = folder
  const marks = !problem && folder.marks?.learners.length ? folder.marks : null
  const save = async () => (await send('exportReport', { tabId })) && toast('Saved')
  return (
    <section className="folder" aria-label="Marks">
      <header className="row">
        <div className="grow">
          <h2 title={folder.path}>
            {folder.title} marked against {lesson}
          </h2>
          <p className="muted" role="status">
            {marks && describeMarks(marks)}
          </p>
        </div>
        {job && <Job tabId={tabId} job={job} />}
        {marks && <Button onClick={save}>Export as CSV…</Button>}
      </header>
      {problem && <Empty title="The answers cannot be marked">{problem}</Empty>}
      {!problem && folder.marks && !marks && (
        <Empty title="No answers yet">Each learner's .py file appears here once it is in the folder.</Empty>
      )}
      {marks && (
        <div className="stack">
          {unkeyed(marks.exercises, (each) => (
            <WrongAnswers exercise={each} />
          ))}
        </div>
      )}
      {marks && <Grid folder={folder} marks={marks} />}
    </section>
  )
}

function Grid({ folder, marks: { learners, exercises } }: { folder: FolderView; marks: Marks }) {
  return (
    <table className="marks">
      <thead>
        <tr>
          <th scope="col">Learner</th>
          {unkeyed(exercises, ({ name, solved }) => (
            <th scope="col">
              {name} <span className="muted">{`${solved} of ${learners.length}`}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {learners.map((learner) => (
          <Row key={learner.file} folder={folder} learner={learner} />
        ))}
      </tbody>
    </table>
  )
}

function Row({ folder, learner }: { folder: FolderView; learner: Learner }) {
  const { file, error, exercises } = learner
  return (
    <tr>
      <th scope="row">
        {relativeTo(folder, file)} <span className="muted">{`${solvedBy(learner)} of ${exercises.length}`}</span>
      </th>
      {error ? (
        <td colSpan={exercises.length} className="warning toned">
          {relativeTo(folder, error)}
        </td>
      ) : (
        unkeyed(exercises, ({ solved, reason, snippet }) => (
          <td>
            {snippet === null ? (
              <span className="muted">Not answered</span>
            ) : (
              <button
                type="button"
                className="mark"
                title={reason ?? undefined}
                onClick={() => openRun(folder, { file, snippet, line: null })}
              >
                {solved ? (
                  <span className="row good toned">
                    <Check /> Solved
                  </span>
                ) : (
                  <Message text={reason ?? ''} />
                )}
              </button>
            )}
          </td>
        ))
      )}
    </tr>
  )
}

function WrongAnswers({ exercise: { name, wrongAnswers } }: { exercise: ExerciseSummary }) {
  if (wrongAnswers.length === 0) return null
  return (
    <Disclosure label={`The commonest wrong answers to “${name}”`}>
      {unkeyed(wrongAnswers, ({ reason, source, files }) => (
        <div className="stack callout warning">
          <p>
            <strong>{counted(files.length, 'learner')}.</strong> <Message text={reason} />
          </p>
          <Code source={source} foldAfter={12} />
        </div>
      ))}
    </Disclosure>
  )
}
