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
    <>
      <ol className="call-stack" aria-label="Call stack">
        {stack.map((each) => (
          <li key={each.id}>
            <button
              type="button"
              aria-current={each.id === frame}
              onClick={() => move({ kind: 'frame', frame: each.id })}
            >
              <span className="mono">{each.name === '<module>' ? 'top level' : `${each.name}()`}</span>{' '}
              <span className="notice">{placeOf(each)}</span>
            </button>
          </li>
        ))}
      </ol>
      {variables.length === 0 && <p className="panel-note">No variables at this step.</p>}
      <table className="table values" aria-label="Variables">
        <tbody>
          {variables.map((node) => (
            <ValueRow
              key={node.label}
              node={node.label === RETURNED ? { ...node, label: 'returns' } : node}
              path={{ root: { step, frame, name: node.label }, steps: [] }}
              last={
                node.label !== RETURNED && (
                  <IconButton
                    icon={History}
                    label={`Go to where ${node.label} last changed`}
                    onClick={() => move({ kind: 'change', variable: node.label })}
                  />
                )
              }
            />
          ))}
        </tbody>
      </table>
    </>
  )
}
