import './step-variables.css'
import type { ValuePath } from '@shared/inspection'
import { RETURNED, type StackFrame, type SteppedRun, type StepView } from '@shared/steps'
import { snippetNumbers } from '@shared/transcript'
import { History } from 'lucide-react'
import { useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { ValueRow } from '../values/value-tree'
import { move } from './actions'

/** The call stack, and the variables of the frame that is chosen in it. */
export function StepVariables({ run, view }: { run: SteppedRun; view: StepView }) {
  const { step, stack, frame, variables } = view
  const cells = useTab((tab) => tab.view.cells)
  const placeOf = ({ snippet, line }: StackFrame) => {
    const number = snippetNumbers(cells).get(run.snippets[snippet]?.cellId ?? '')
    return `${number ? `snippet ${number}` : 'the prompt'}${line > 0 ? `, line ${line}` : ''}`
  }
  return (
    <div className={`step-variables ${run.hasCalls ? 'with-calls' : ''}`}>
      <ol className="call-stack" aria-label="Call stack">
        {stack.map((each) => (
          <li key={each.id}>
            <button
              type="button"
              title={each.call}
              aria-current={each.id === frame}
              onClick={() => move({ kind: 'frame', frame: each.id })}
            >
              <span className="mono">{each.call}</span> <span className="notice">{placeOf(each)}</span>
            </button>
          </li>
        ))}
      </ol>
      <div>
        {variables.length === 0 && <p className="panel-note">No variables at this step.</p>}
        <table className="table values" aria-label="Variables">
          <tbody>
            {variables.map((node) => (
              <ValueRow
                key={node.label}
                node={node.label === RETURNED ? { ...node, label: 'returns' } : node}
                path={{ root: { step, frame, name: node.label }, steps: [] }}
                action={changeButton}
              />
            ))}
          </tbody>
        </table>
      </div>
    </div>
  )
}

function changeButton(label: string, { root, steps }: ValuePath) {
  const variable = 'name' in root ? root.name : ''
  const isResult = variable === RETURNED && steps.length === 0
  return (
    <IconButton
      icon={History}
      label={isResult ? 'Go to where the result was made' : `Go to where ${label} last changed`}
      onClick={() => move({ kind: 'change', variable, path: steps })}
    />
  )
}
