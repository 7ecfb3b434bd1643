// Add Exercise, and editing one. It is kept only if it fails as given and passes with its solution.
import './learn.css'
import { answerKeyOf, nameOfExercise, readExercise } from '@shared/exercises'
import { useId, useState } from 'react'
import { CodeField } from '../editor/code-field'
import { ask } from '../state/bridge'
import { revealCell } from '../state/changes'
import { activeTab, activeTabId, toast } from '../state/store'
import { Form, Modal } from '../ui/modal'

export function ExerciseDialog({ cellId }: { cellId: string | null }) {
  const [{ name, given, task, hints, check, solution }] = useState(() => {
    const { cells } = activeTab().view
    const { title = '', source = '' } = cells.find(({ id }) => id === cellId) ?? {}
    const exercise = readExercise(answerKeyOf(cells, title)?.source ?? '')
    return { ...exercise, name: nameOfExercise(title), given: source }
  })
  const save = async (field: (name: string) => string) => {
    const ownHints = field('hints')
      .split('\n')
      .filter((line) => line.trim())
    const exercise = { task: field('task'), hints: ownHints, check: field('check'), solution: field('solution') }
    const loophole = await ask('saveExercise', {
      ...activeTabId(),
      cellId,
      name: field('name'),
      given: field('given') || '# Your answer goes here.',
      exercise,
    })
    if (loophole) toast(`The exercise is kept, but ${loophole}. Call the answer on more inputs.`, 'problem')
    revealCell(cellId ?? 'end')
  }
  return (
    <Modal title={cellId ? 'Edit the exercise' : 'Add an exercise'} shape="wide">
      <Form submitLabel={cellId ? 'Save' : 'Add'} onSubmit={save}>
        <input
          name="name"
          aria-label="Name"
          placeholder="Its name, such as: double a number"
          required
          defaultValue={name}
        />
        <div className="exercise-parts">
          <Part name="task" label="Task" text={task} example="Write `double(n)`." />
          <Part
            name="hints"
            label="Hints, one on each line"
            text={hints.map((hint) => hint.replaceAll('\n', ' ')).join('\n')}
            example="Multiply by two."
          />
          <Part name="given" label="Starting code" text={given} example={'def double(n):\n    return n'} isCode />
          <Part name="solution" label="Solution" text={solution} example={'def double(n):\n    return 2 * n'} isCode />
          <Part
            name="check"
            label="Check, which runs after the answer"
            text={check}
            example={'assert double(2) == 4\nassert double(-5) == -10'}
            isCode
          />
        </div>
      </Form>
    </Modal>
  )
}

function Part({
  name,
  label,
  text,
  example,
  isCode,
}: {
  name: string
  label: string
  text: string
  example: string
  isCode?: boolean
}) {
  const id = useId()
  return (
    <div className="stack">
      {isCode ? <span>{label}</span> : <label htmlFor={id}>{label}</label>}
      {isCode ? (
        <CodeField name={name} label={label} text={text} placeholder={example} />
      ) : (
        <textarea id={id} name={name} rows={3} defaultValue={text} placeholder={example} />
      )}
    </div>
  )
}
