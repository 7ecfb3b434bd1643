// Goes to the next or the previous step at which a Python condition holds.
import type { Direction } from '@shared/steps'
import { formatCount, messageOf } from '@shared/text'
import { ChevronDown, ChevronUp, LoaderCircle } from 'lucide-react'
import { useRef, useState } from 'react'
import { ask } from '../state/bridge'
import { activeTab, activeTabId } from '../state/store'
import { useKeptField } from '../state/use-kept-text'
import { IconButton } from '../ui/buttons'
import { move } from './actions'

/** Neither `steps` nor `problem` is there while the run is being asked. */
interface Asked {
  condition: string
  steps?: number[]
  problem?: string
}

export function ConditionField({ step }: { step: number }) {
  const [typed, setTyped] = useKeptField('condition')
  const [asked, setAsked] = useState<Asked | null>(null)
  const newest = useRef('')
  const condition = typed.trim()
  const { steps, problem } = asked?.condition === condition ? asked : { steps: undefined, problem: undefined }
  const isWaiting = asked?.condition === condition && !steps && !problem

  const go = async (direction: Direction) => {
    if (!condition || isWaiting) return
    newest.current = condition
    const { tabId } = activeTabId()
    if (!steps) setAsked({ condition })
    try {
      const found = steps ?? (await ask('stepsWhere', { tabId, condition }))
      if (newest.current !== condition || !found || activeTabId().tabId !== tabId) return
      setAsked({ condition, steps: found })
      const now = activeTab().debugging?.view?.step ?? 0
      // Past the last one it starts again at the other end.
      const next =
        direction > 0
          ? (found.find((each) => each > now) ?? found[0])
          : (found.findLast((each) => each < now) ?? found.at(-1))
      if (next !== undefined) move({ kind: 'to', step: next })
    } catch (error) {
      if (newest.current === condition) setAsked({ condition, problem: messageOf(error) })
    }
  }
  return (
    <div className="row condition">
      <input
        className="mono"
        aria-label="Condition"
        aria-invalid={Boolean(problem)}
        placeholder="Find a step, such as total < 0"
        title="A Python condition. Enter goes to where it next holds, and Shift+Enter to where it last did."
        spellCheck={false}
        maxLength={2_000}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, shiftKey, nativeEvent }) =>
          key === 'Enter' && !nativeEvent.isComposing && go(shiftKey ? -1 : 1)
        }
      />
      <output className={problem ? 'condition-problem error toned' : 'notice'}>
        {isWaiting && <LoaderCircle className="spin" aria-label="Asking the run" />}
        {problem ?? (steps && countOf(steps, step))}
      </output>
      {steps?.some((each) => each !== step) && (
        <>
          <IconButton icon={ChevronUp} label="Previous match (Shift+Enter)" onClick={() => go(-1)} />
          <IconButton icon={ChevronDown} label="Next match (Enter)" onClick={() => go(1)} />
        </>
      )}
    </div>
  )
}

function countOf(steps: number[], step: number): string {
  const [place, total] = [steps.indexOf(step) + 1, steps.length].map((count) => formatCount(count))
  if (steps.length === 0) return 'It never holds'
  return steps.includes(step) ? `${place} of ${total}` : `${total} ${steps.length === 1 ? 'match' : 'matches'}`
}
