import { describeError, type Frame, type RunError } from '@shared/results'
import { counted } from '@shared/text'
import type { ReactNode } from 'react'
import { PlaceLink } from '../calls/call-row'
import { debug } from '../debugger/actions'
import { Code } from '../editor/code'
import { Disclosure, Link } from '../ui/buttons'
import { unkeyed } from '../ui/text'

const MAX_OPEN_FRAMES = 8

export function Traceback({ cellId, error }: { cellId: string; error: RunError }) {
  const { frames } = error
  return (
    <div className="stack callout error traceback">
      <Code source={describeError(error)} foldAfter={12} tone="error" />
      {frames.length === 1 && (
        <div>
          <PlaceLink place={frames[0] ?? null} />
          <VariablesLink cellId={cellId} frames={frames} at={0} />
        </div>
      )}
      {frames.length > 1 && (
        <Disclosure label="Traceback, most recent call last" startsOpen={frames.length <= MAX_OPEN_FRAMES}>
          {unkeyed(frames, (frame, at) => (
            <FrameRow frame={frame}>
              <VariablesLink cellId={cellId} frames={frames} at={at} />
            </FrameRow>
          ))}
        </Disclosure>
      )}
    </div>
  )
}

function VariablesLink({ cellId, frames, at }: { cellId: string; frames: Frame[]; at: number }) {
  const frame = frames[at]
  if (!frame?.cellId) return null
  // In a recursion several frames are at one line.
  const nth = frames.slice(at + 1).filter((inner) => inner.cellId === frame.cellId && inner.line === frame.line).length
  return (
    <span className="frame-variables">
      <Link onClick={() => debug({ cellId }, { ...frame, nth })}>Variables</Link>
    </span>
  )
}

function FrameRow({ frame, children }: { frame: Frame; children: ReactNode }) {
  return (
    <div className="frame">
      <PlaceLink place={frame} />
      {frame.name && frame.name !== '<module>' && <span className="place muted">, in {frame.name}</span>}
      {children}
      {frame.text && <Code source={frame.text.trim()} />}
      {frame.omitted > 0 && <p className="notice">{counted(frame.omitted, 'more frame')}</p>}
    </div>
  )
}
