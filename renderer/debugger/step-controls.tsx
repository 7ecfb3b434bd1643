// The debugger's buttons and its slider.

import { COMMANDS, type CommandId } from '@shared/commands'
import type { SteppedRun, StepView } from '@shared/steps'
import { formatCount } from '@shared/text'
import { type LucideIcon, RedoDot, StepBack, StepForward } from 'lucide-react'
import { type CSSProperties, useEffect, useRef, useState } from 'react'
import { runCommand } from '../commands/actions'
import { keysOf, labelWithKeys } from '../commands/keys'
import { IconButton } from '../ui/buttons'
import { Menu } from '../ui/menu'
import { move } from './actions'

const BUTTONS: [CommandId, LucideIcon][] = [
  ['stepBack', StepBack],
  ['step', StepForward],
  ['stepOver', RedoDot],
]
const IN_THE_MENU: CommandId[] = ['stepOut', 'stepOverBack', 'stepOutBack']

export function StepControls({ run: { stepCount }, view }: { run: SteppedRun; view: StepView }) {
  const { step } = view
  const slider = useRef<HTMLInputElement>(null)
  /** The thumb is ahead of the step while that is being fetched. */
  const [dragged, setDragged] = useState<{ from: StepView; to: number } | null>(null)
  useEffect(() => slider.current?.focus(), [])
  const thumb = dragged?.from === view ? dragged.to : step
  return (
    <>
      {BUTTONS.map(([command, icon]) => (
        <IconButton key={command} icon={icon} label={labelWithKeys(command)} onClick={() => runCommand(command)} />
      ))}
      <Menu
        label="More ways to step"
        groups={[IN_THE_MENU.map((id) => ({ label: COMMANDS[id].label, keys: keysOf(id), run: () => runCommand(id) }))]}
      />
      <input
        className="grow"
        type="range"
        aria-label="Step"
        title="Left and Right go one step. Up and Down go over calls, and with Shift out of them."
        ref={slider}
        style={{ '--done': `${(100 * thumb) / Math.max(stepCount - 1, 1)}%` } as CSSProperties}
        min={1}
        max={stepCount}
        value={thumb + 1}
        onChange={({ target }) => {
          setDragged({ from: view, to: target.valueAsNumber - 1 })
          move({ kind: 'to', step: target.valueAsNumber - 1 })
        }}
      />
      <span className="notice step-count" style={{ minWidth: `${2 * formatCount(stepCount).length + 7}ch` }}>
        Step {formatCount(step + 1)} of {formatCount(stepCount)}
      </span>
    </>
  )
}
