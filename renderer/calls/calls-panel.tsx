import { DEFAULT_HOST_SUSPENSIONS } from '@shared/bounds'
import { counted, formatCount } from '@shared/text'
import { type CellView, snippetNumbers } from '@shared/transcript'
import { useTab } from '../state/store'
import { Empty } from '../ui/text'
import { CallList } from './call-row'

const MAX_SHOWN_CALLS = 100

export function CallsPanel() {
  const { cells, suspensions, settings } = useTab(({ view }) => view)
  const limit = settings.limits.max_suspensions
  const allowed = limit ?? DEFAULT_HOST_SUSPENSIONS
  const groups = newestCalls(cells)
  const unlisted =
    cells.reduce((sum, { result }) => sum + (result?.callCount ?? 0), 0) - groups.flatMap(({ calls }) => calls).length
  return (
    <>
      <p className={`panel-note ${suspensions > allowed ? 'warning toned' : ''}`}>
        {formatCount(suspensions)} of {limit === undefined ? "a default host's" : 'the allowed'}{' '}
        {counted(allowed, 'suspension')} used.
        {suspensions > allowed && ' A real host would have ended the session.'}
      </p>
      {groups.length === 0 && (
        <Empty title="No host calls yet">
          Each call to a stub is listed here, with its arguments and who answered it.
        </Empty>
      )}
      {groups.map(({ id, calls }) => (
        <div key={id} className="call-group">
          <h3>Snippet {snippetNumbers(cells).get(id)}</h3>
          <CallList calls={calls} />
        </div>
      ))}
      {unlisted > 0 && (
        <p className="panel-note">{counted(unlisted, 'earlier call')} not listed here. Each snippet lists its own.</p>
      )}
    </>
  )
}

/** The newest snippet first. */
function newestCalls(cells: readonly CellView[]) {
  let room = MAX_SHOWN_CALLS
  return cells.toReversed().flatMap(({ id, result }) => {
    const calls = room > 0 ? (result?.calls.slice(-room) ?? []) : []
    room -= calls.length
    return calls.length > 0 ? [{ id, calls }] : []
  })
}
