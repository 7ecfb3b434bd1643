// A recorded run, one step at a time: the source, and the stack, variables, output and calls at that step.
import './debugger.css'
import type { CommandId } from '@shared/commands'
import { describeError, type Segment } from '@shared/results'
import type { SteppedRun, StepView } from '@shared/steps'
import { ArrowDownToDot, ArrowUpFromDot, type LucideIcon, RedoDot, StepBack, UndoDot, X } from 'lucide-react'
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react'
import { CallList } from '../calls/call-row'
import { runCommand } from '../commands/actions'
import { labelWithKeys } from '../commands/keys'
import { Code } from '../editor/code'
import { mountSteppedSource } from '../editor/stepped-source'
import { type Debugging, useTab } from '../state/store'
import { Output } from '../transcript/output'
import { IconButton } from '../ui/buttons'
import { Empty, unkeyed } from '../ui/text'
import { closeDebugger, move } from './actions'
import { StepVariables } from './step-variables'

const MAX_SHOWN_CALLS = 20

const BUTTONS: [CommandId, LucideIcon][] = [
  ['stepOverBack', UndoDot],
  ['stepBack', StepBack],
  ['step', ArrowDownToDot],
  ['stepOver', RedoDot],
  ['stepOut', ArrowUpFromDot],
]

const mountSource = (element: HTMLDivElement) =>
  mountSteppedSource(element, (snippet, line, direction) => move({ kind: 'line', snippet, line, direction }))

/** The source keeps the arrows for its cursor, and the details keep Up and Down for scrolling. */
function moveByArrow(event: KeyboardEvent): void {
  const isSideways = /Left|Right/.test(event.key)
  const keeper = isSideways ? '.stepped-source' : '.debugger-body'
  if (!event.key.startsWith('Arrow') || (event.target as Element).closest(keeper)) return
  event.preventDefault()
  move({
    kind: isSideways ? 'step' : event.shiftKey ? 'out' : 'over',
    direction: /Right|Down/.test(event.key) ? 1 : -1,
  })
}

export default function Debugger() {
  const debugging = useTab((tab) => tab.debugging)
  if (!debugging) return null
  const { run, view, problem, id } = debugging
  return (
    <section className="debugger" aria-label="Debugger" aria-busy={!view && !problem} onKeyDown={moveByArrow}>
      <div className="strip">
        <h2>Debugger</h2>
        {run && view ? <Controls key={id} run={run} view={view} /> : <span className="grow" />}
        <IconButton icon={X} label="Close the debugger (Esc)" onClick={closeDebugger} />
      </div>
      {unkeyed(run?.notices ?? [], (notice) => (
        <p className="panel-note warning toned">{notice}</p>
      ))}
      {run && view ? (
        <div className="debugger-body">
          <div className="stepped-source" ref={mountSource} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section className="step-details" aria-label="At this step" tabIndex={0}>
            <Ending debugging={debugging} />
            <StepVariables run={run} view={view} />
            <SoFar run={run} view={view} />
          </section>
        </div>
      ) : (
        <Empty title={problem ? 'This cannot be debugged' : 'Recording the steps…'}>
          {problem ?? 'Press Esc to stop.'}
        </Empty>
      )}
    </section>
  )
}

function Controls({ run: { stepCount }, view }: { run: SteppedRun; view: StepView }) {
  const { step } = view
  const slider = useRef<HTMLInputElement>(null)
  /** The thumb is ahead of the step while that is being fetched. */
  const [dragged, setDragged] = useState<{ from: StepView; to: number } | null>(null)
  useEffect(() => slider.current?.focus(), [])

  return (
    <>
      {BUTTONS.map(([command, icon]) => (
        <IconButton key={command} icon={icon} label={labelWithKeys(command)} onClick={() => runCommand(command)} />
      ))}
      <input
        className="grow"
        type="range"
        aria-label="Step"
        title="Left and Right go one step. Up and Down go over calls, and with Shift out of them."
        ref={slider}
        min={1}
        max={stepCount}
        value={(dragged?.from === view ? dragged.to : step) + 1}
        onChange={({ target }) => {
          setDragged({ from: view, to: target.valueAsNumber - 1 })
          move({ kind: 'to', step: target.valueAsNumber - 1 })
        }}
      />
      <span className="notice step-count" style={{ minWidth: `${2 * stepCount.toLocaleString('en').length + 7}ch` }}>
        Step {(step + 1).toLocaleString('en')} of {stepCount.toLocaleString('en')}
      </span>
    </>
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
