// The tabs beside the debugger's source.
import type { SteppedRun, StepView } from '@shared/steps'
import { Tabs } from 'radix-ui'
import { onFirstUse } from '../ui/on-first-use'
import { focusSlider } from './actions'
import { CallTree } from './call-tree'
import { StepVariables } from './step-variables'

const Diagram = onFirstUse(async () => (await import('./diagram')).Diagram)
const LineTable = onFirstUse(async () => (await import('./line-table')).LineTable)

export type DetailsTab = 'variables' | 'diagram' | 'calls' | 'line'

interface StepDetailsProps {
  run: SteppedRun
  view: StepView
  tab: DetailsTab
  onTab(tab: DetailsTab): void
}

export function StepDetails({ run, view, tab: wanted, onTab }: StepDetailsProps) {
  const frame = view.stack.find(({ id }) => id === view.frame)
  const tab = wanted === 'calls' && !run.hasCalls ? 'variables' : wanted
  const labels: Record<DetailsTab, string | false> = {
    variables: 'Variables',
    diagram: 'Diagram',
    calls: run.hasCalls && 'Calls',
    line: frame?.line ? `Values of line ${frame.line}` : 'Values of a line',
  }
  return (
    <Tabs.Root className="column step-details" value={tab} onValueChange={(chosen) => onTab(chosen as DetailsTab)}>
      <div className="strip">
        <Tabs.List className="tab-list" aria-label="Views of the step" onPointerUp={focusSlider}>
          {Object.entries(labels).map(
            ([name, label]) =>
              label && (
                <Tabs.Trigger key={name} className="tab" value={name}>
                  {label}
                </Tabs.Trigger>
              ),
          )}
        </Tabs.List>
      </div>
      <Tabs.Content className={`step-view ${tab}-view`} value={tab}>
        {tab === 'variables' && <StepVariables run={run} view={view} />}
        {tab === 'diagram' && <Diagram view={view} />}
        {tab === 'calls' && <CallTree view={view} />}
        {tab === 'line' && frame && <LineTable frame={frame} step={view.step} />}
      </Tabs.Content>
    </Tabs.Root>
  )
}
