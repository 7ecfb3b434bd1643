// Every call of the run, with its result, as a tree. Only the rows in view are drawn.
import type { SteppedCall, StepView } from '@shared/steps'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { ask } from '../state/bridge'
import { activeTabId } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Toggle } from '../ui/buttons'
import { move } from './actions'

const ROW_HEIGHT = 24
const INDENT = 14
/** A larger tree starts closed, except on the way to the call that is running. */
const MAX_OPEN_CALLS = 200

export function CallTree({ view }: { view: StepView }) {
  const { answer: calls } = useAnswer('once', () => ask('steppedCalls', activeTabId()))
  return calls && <Rows calls={calls} frame={view.frame} />
}

function Rows({ calls, frame }: { calls: SteppedCall[]; frame: number }) {
  const [choices, setChoices] = useState(new Map<SteppedCall, boolean>())
  const scroller = useRef<HTMLDivElement>(null)
  const onTheWay = useMemo(() => callersOf(calls, frame), [calls, frame])
  const rows = useMemo(() => {
    const shown: { call: SteppedCall; isOpen: boolean | null }[] = []
    let closedAt = Infinity
    for (const [at, call] of calls.entries()) {
      if (call.depth > closedAt) continue
      const hasCallees = (calls[at + 1]?.depth ?? 0) > call.depth
      const isOpen = choices.get(call) ?? (calls.length <= MAX_OPEN_CALLS || onTheWay.has(call))
      closedAt = isOpen ? Infinity : call.depth
      shown.push({ call, isOpen: hasCallees ? isOpen : null })
    }
    return shown
  }, [calls, choices, onTheWay])
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
    paddingStart: 4,
    useFlushSync: false,
  })
  const current = rows.findIndex(({ call }) => call.frame === frame)
  const indent = (rows[current]?.call.depth ?? 0) * INDENT
  const showCurrent = useEffectEvent(() => {
    const element = scroller.current
    if (current < 0 || !element) return
    const top = current * ROW_HEIGHT - element.scrollTop
    if (top < 0 || top > element.clientHeight - ROW_HEIGHT) list.scrollToIndex(current, { align: 'center' })
    if (indent < element.scrollLeft || indent > element.scrollLeft + element.clientWidth / 2)
      element.scrollLeft = indent - element.clientWidth / 3
  })
  // Opening another call moves the row too, and must not scroll.
  useEffect(() => showCurrent(), [frame])

  const items = list.getVirtualItems()
  return (
    <div className="call-tree" ref={scroller}>
      <ul aria-label="Calls" style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const { call, isOpen } = rows[index] as (typeof rows)[number]
          const { text, result, depth, step } = call
          return (
            <li
              key={call.frame}
              aria-current={index === current}
              style={{ height: ROW_HEIGHT, paddingLeft: 6 + depth * INDENT }}
            >
              {isOpen === null ? (
                <span className="leaf" />
              ) : (
                <Toggle
                  isOpen={isOpen}
                  aria-label={`The calls in ${text}`}
                  onClick={() => setChoices(new Map(choices).set(call, !isOpen))}
                />
              )}
              <button type="button" title="Go to its start" onClick={() => move({ kind: 'to', step })}>
                {text}
              </button>
              {result ? (
                <button
                  type="button"
                  className="muted"
                  title="Go to its return"
                  onClick={() => move({ kind: 'to', step: result.step })}
                >
                  → {result.text}
                </button>
              ) : (
                <span className="error toned">did not return</span>
              )}
            </li>
          )
        })}
      </ul>
    </div>
  )
}

function callersOf(calls: SteppedCall[], frame: number): Set<SteppedCall> {
  const callers = new Set<SteppedCall>()
  let at = calls.findIndex((call) => call.frame === frame)
  for (let depth = calls[at]?.depth ?? 0; depth > 0 && at > 0; ) {
    const call = calls[--at] as SteppedCall
    if (call.depth < depth) callers.add(call)
    depth = Math.min(depth, call.depth)
  }
  return callers
}
