import { formatCount } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { send } from '../state/bridge'
import { Button } from '../ui/buttons'

/** How far the work on a folder's files has got. */
export function Job({
  tabId,
  job: { label, done, total, canStop },
}: {
  tabId: string
  job: NonNullable<FolderView['job']>
}) {
  return (
    <>
      <span className="muted">
        {label}: {formatCount(done)} of {formatCount(total)}
      </span>
      <progress aria-label={label} value={done} max={total} />
      {canStop && <Button onClick={() => send('stopFolderJob', { tabId })}>Stop</Button>}
    </>
  )
}
