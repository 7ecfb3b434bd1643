import { type Segment, streamText } from '@shared/results'
import { counted } from '@shared/text'
import { memo, useState } from 'react'
import { useIsFound } from '../state/use-is-found'
import { CopyButton, Link } from '../ui/buttons'
import { unkeyed } from '../ui/text'

const SHOWN_LINES = 20
const SHOWN_CHARS = 2_000

/** Of long output, the start and the end. */
export const Output = memo(function Output({ segments }: { segments: Segment[] }) {
  const [isOpened, setOpened] = useState(false)
  const text = streamText(segments)
  const isFound = useIsFound(text)
  if (!text) return null
  const start = text.slice(0, SHOWN_CHARS).split('\n').slice(0, SHOWN_LINES).join('\n').length
  const end = text.length - text.slice(-SHOWN_CHARS).split('\n').slice(-SHOWN_LINES).join('\n').length
  return (
    <div className="stack copyable">
      {isOpened || isFound || end - start < 200 ? (
        <Part segments={segments} start={0} end={text.length} />
      ) : (
        <>
          <Part segments={segments} start={0} end={start} />
          <Link onClick={() => setOpened(true)}>Show {counted(end - start, 'more character')}</Link>
          <Part segments={segments} start={end} end={text.length} />
        </>
      )}
      <CopyButton label="Copy the output" text={text} />
    </div>
  )
})

function Part({ segments, start, end }: { segments: Segment[]; start: number; end: number }) {
  let offset = 0
  return (
    <pre className="output">
      {unkeyed(segments, ({ stream, text }) => {
        const piece = text.slice(Math.max(start - offset, 0), Math.max(end - offset, 0))
        offset += text.length
        return piece && <span className={stream}>{piece}</span>
      })}
    </pre>
  )
}
