// A recorded run, one step at a time: the source with its values and the output so far, and beside it the details.
import './debugger.css'
import { describeError, type Segment } from '@shared/results'
import type { SteppedRun, StepView } from '@shared/steps'
import { X } from 'lucide-react'
import { type KeyboardEvent, useCallback, useMemo, useState } from 'react'
import { CallList } from '../calls/call-row'
import { Code } from '../editor/code'
import { mountSteppedSource } from '../editor/stepped-source'
import { Split } from '../shell/split'
import { type Debugging, useTab } from '../state/store'
import { Output } from '../transcript/output'
import { IconButton } from '../ui/buttons'
import { Empty, unkeyed } from '../ui/text'
import { closeDebugger, focusSlider, move } from './actions'
import { ConditionField } from './condition-field'
import { StepControls } from './step-controls'
import { type DetailsTab, StepDetails } from './step-details'

const MAX_SHOWN_CALLS = 20
const SOURCE_PERCENT = 46

/** These have their own use for the arrows. The details need only Up and Down, to scroll. */
const KEEPS_ARROWS =
  '.stepped-source, [role="separator"], [role="menu"], [aria-haspopup], [role="tab"], select, input:not([type="range"])'

function moveByArrow(event: KeyboardEvent): void {
  const isSideways = /Left|Right/.test(event.key)
  const keepers = isSideways ? KEEPS_ARROWS : `${KEEPS_ARROWS}, .debugger-body`
  if (!event.key.startsWith('Arrow') || (event.target as Element).closest(keepers)) return
  event.preventDefault()
  move({
    kind: isSideways ? 'step' : event.shiftKey ? 'out' : 'over',
    direction: /Right|Down/.test(event.key) ? 1 : -1,
  })
}

export function Debugger() {
  const debugging = useTab((tab) => tab.debugging)
  const [tab, setTab] = useState<DetailsTab>('variables')
  const [sourcePercent, setSourcePercent] = useState(SOURCE_PERCENT)
  const mountSource = useCallback(
    (element: HTMLDivElement) =>
      mountSteppedSource(element, (snippet, line, direction, isOnItsValue) => {
        move({ kind: 'line', snippet, line, direction: isOnItsValue ? -1 : direction })
        if (isOnItsValue) setTab('line')
        focusSlider()
      }),
    [],
  )
  if (!debugging) return null
  const { run, view, problem, id } = debugging
  return (
    <section className="debugger" aria-label="Debugger" aria-busy={!view && !problem} onKeyDown={moveByArrow}>
      <div className="strip">
        <h2>Debugger</h2>
        {run && view ? (
          <>
            <StepControls key={id} run={run} view={view} />
            <ConditionField key={`condition ${id}`} step={view.step} />
          </>
        ) : (
          <span className="grow" />
        )}
        <IconButton icon={X} label="Close the debugger (Esc)" onClick={closeDebugger} />
      </div>
      {unkeyed(run?.notices ?? [], (notice) => (
        <p className="panel-note warning toned">{notice}</p>
      ))}
      {run && view ? (
        <div className="debugger-body">
          <Split
            orientation="horizontal"
            label="Width of the source"
            percent={sourcePercent}
            onResize={setSourcePercent}
          >
            <div className="column">
              <div className="stepped-source" ref={mountSource} />
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
              <section className="so-far" aria-label="Up to this step" tabIndex={0}>
                <div>
                  <SoFar run={run} view={view} />
                  <Ending debugging={debugging} />
                </div>
              </section>
            </div>
            <StepDetails key={id} run={run} view={view} tab={tab} onTab={setTab} />
          </Split>
        </div>
      ) : (
        <Empty title={problem ? 'This cannot be debugged' : 'Recording the steps…'}>
          {problem ?? 'Press Esc to stop.'}
        </Empty>
      )}
    </section>
  )
}

function Ending({ debugging: { run, view, isAtPause } }: { debugging: Debugging }) {
  if (view?.kind === 'error' && run?.error)
    return (
      <div className="panel-note">
        <Code source={describeError(run.error)} tone="error" foldAfter={6} />
      </div>
    )
  if (isAtPause && view?.step === run?.opensAt) return <p className="panel-note">The call is paused here.</p>
  if (view?.kind !== 'end') return null
  return (
    <div className="panel-note">
      The snippet has ended{run?.value ? ', with this value:' : '.'}
      {run?.value && <Code source={run.value} foldAfter={6} />}
    </div>
  )
}

function SoFar({ run, view: { printedChars, callCount } }: { run: SteppedRun; view: StepView }) {
  const output = useMemo(() => startOf(run.output, printedChars), [run, printedChars])
  const calls = useMemo(
    () => <CallList calls={run.calls.filter(({ number }) => number <= callCount).slice(-MAX_SHOWN_CALLS)} />,
    [run, callCount],
  )
  return (
    <>
      {printedChars > 0 && (
        <>
          <h3>Output so far</h3>
          <div className="panel-note">
            <Output segments={output} />
          </div>
        </>
      )}
      {callCount > 0 && <h3>Host calls so far{callCount > MAX_SHOWN_CALLS && `: the last ${MAX_SHOWN_CALLS}`}</h3>}
      {calls}
    </>
  )
}

function startOf(output: Segment[], chars: number): Segment[] {
  let room = chars
  return output.flatMap(({ stream, text }) => {
    const kept = text.slice(0, room)
    room -= kept.length
    return kept ? [{ stream, text: kept }] : []
  })
}
