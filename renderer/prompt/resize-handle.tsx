import type { KeyboardEvent, PointerEvent } from 'react'
import { setLayout } from '../state/changes'
import { useTab } from '../state/store'

const MIN_HEIGHT = 42
const KEY_STEP = 40
/** Of the window's height. The rest is for the transcript and the bars. */
const MAX_SHARE = 0.7

const editorBox = () => document.querySelector('.prompt-editor')?.getBoundingClientRect()
const maxHeight = () => Math.round(innerHeight * MAX_SHARE)
const resize = (height: number) =>
  setLayout({ promptHeight: Math.round(Math.min(Math.max(height, MIN_HEIGHT), maxHeight())) })

/** The prompt's top edge. */
export function ResizeHandle() {
  const height = useTab(({ layout }) => layout.promptHeight)
  const onPointerMove = ({ currentTarget, pointerId, clientY }: PointerEvent) => {
    const { top, height: own } = currentTarget.getBoundingClientRect()
    if (currentTarget.hasPointerCapture(pointerId)) resize((editorBox()?.height ?? 0) + top + own / 2 - clientY)
  }
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === 'ArrowUp' || key === 'ArrowDown')
      resize((editorBox()?.height ?? 0) + (key === 'ArrowUp' ? KEY_STEP : -KEY_STEP))
    if (key === 'Enter') setLayout({ promptHeight: null })
  }
  return (
    <hr
      className="resize-handle"
      aria-label="Height of the prompt"
      aria-valuemin={MIN_HEIGHT}
      aria-valuemax={maxHeight()}
      aria-valuenow={height ?? MIN_HEIGHT}
      title="Drag to resize the prompt. Double-click to let it grow with its text."
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => setLayout({ promptHeight: null })}
      onKeyDown={onKeyDown}
    />
  )
}
