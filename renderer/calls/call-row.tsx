import './calls.css'
import type { Call, Place } from '@shared/results'
import { formatCount, formatDuration } from '@shared/text'
import { snippetNumbers } from '@shared/transcript'
import { Fragment } from 'react'
import { focusStubs } from '../editor/stub-editor'
import { revealCell } from '../state/changes'
import { useTab } from '../state/store'
import { Link } from '../ui/buttons'

const ANSWERERS = {
  body: "stub's body",
  generated: 'generated',
  user: 'your answer',
  tool: 'real tool',
  recording: 'recording',
  os: 'files and environment',
  none: 'refused',
}

/** The log keeps the first and the last calls of a flood, and the gap is shown. */
export function CallList({ calls }: { calls: Call[] }) {
  return calls.map((call, at) => {
    const skipped = call.number - (calls[at - 1]?.number ?? call.number - 1) - 1
    return (
      <Fragment key={call.number}>
        {skipped > 0 && <p className="call muted">{formatCount(skipped)} calls are not listed</p>}
        <CallRow call={call} />
      </Fragment>
    )
  })
}

function CallRow({ call }: { call: Call }) {
  const { name, result, error, answeredBy, durationMs, site, stub, output } = call
  return (
    <div className="call">
      <pre>
        <span className="syntax-function">{name}</span>({call.arguments}) <span className="muted">→</span>{' '}
        <span className={error ? 'error toned' : 'muted'}>{error ?? result ?? '…'}</span>
      </pre>
      {output && <pre className="callout muted">{output}</pre>}
      <div className="row wrap call-facts">
        {(result ?? error) !== null && <span className="badge">{ANSWERERS[answeredBy]}</span>}
        {call.isMadeUp && <span className="badge warning">{call.isUnrecorded ? 'not recorded' : 'made up'}</span>}
        <span>{formatDuration(durationMs)}</span>
        <PlaceLink place={site} />
        {stub && <Link onClick={() => focusStubs(stub)}>{`${stub.module ?? 'stubs'}, line ${stub.line}`}</Link>}
      </div>
    </div>
  )
}

export function PlaceLink({ place }: { place: Place | null }) {
  const number = useTab(({ view }) => snippetNumbers(view.cells).get(place?.cellId ?? ''))
  if (!place) return null
  const { cellId, file, line } = place
  if (!cellId || !number) return <span className="place muted">{`${file}, line ${line}`}</span>
  return <Link onClick={() => revealCell(cellId, line)}>{`snippet ${number}, line ${line}`}</Link>
}
