import { describeError, type Frame, type RunError } from '@shared/results'
import { counted } from '@shared/text'
import { PlaceLink } from '../calls/call-row'
import { Code } from '../editor/code'
import { Disclosure } from '../ui/buttons'
import { unkeyed } from '../ui/text'

const MAX_OPEN_FRAMES = 8

export function Traceback({ error }: { error: RunError }) {
  const { frames } = error
  return (
    <div className="stack callout error traceback">
      <Code source={describeError(error)} foldAfter={12} tone="error" />
      {frames.length === 1 && <PlaceLink place={frames[0] ?? null} />}
      {frames.length > 1 && (
        <Disclosure label="Traceback, most recent call last" startsOpen={frames.length <= MAX_OPEN_FRAMES}>
          {unkeyed(frames, (frame) => (
            <FrameRow frame={frame} />
          ))}
        </Disclosure>
      )}
    </div>
  )
}

function FrameRow({ frame }: { frame: Frame }) {
  return (
    <div className="frame">
      <PlaceLink place={frame} />
      {frame.name && frame.name !== '<module>' && <span className="place muted">, in {frame.name}</span>}
      {frame.text && <Code source={frame.text.trim()} />}
      {frame.omitted > 0 && <p className="notice">{counted(frame.omitted, 'more frame')}</p>}
    </div>
  )
}
