// What the host could be given so that a snippet works, or gives the same result each time.
import { nameOf } from '@shared/files'
import type { Result } from '@shared/results'
import { hasRunningClock } from '@shared/settings'
import type { CellView } from '@shared/transcript'
import { runCommand } from '../commands/actions'
import { send } from '../state/bridge'
import { setSettings } from '../state/changes'
import { activeTab, activeTabId, openDialog, useTab } from '../state/store'
import { Link } from '../ui/buttons'
import { NextSteps } from '../ui/menu'

export function HostOffers({
  cell: { id, source, skipCheck },
  result: { lacked, readsClock },
}: {
  cell: CellView
  result: Result
}) {
  const isFrozen = useTab(({ view }) => !hasRunningClock(view.settings))
  const runAgain = () => send('editCell', { ...activeTabId(), cellId: id, source, skipCheck })
  // A new file replays the snippets that asked for any.
  const addFile = (path: string) => send('addFiles', { ...activeTabId(), path })
  const addFolder = async (path: string) => {
    if (path !== '/') return send('writeFile', { ...activeTabId(), path: `${path}/`, text: '', isNew: true })
    setSettings({ mounts: { ...activeTab().view.settings.mounts, [path]: 'rw' } })
    return runAgain()
  }
  const mountFolder = async (path: string) => (await send('mountFolder', { ...activeTabId(), path })) && runAgain()
  const { path, folder } = lacked?.kind === 'file' ? lacked : { path: null, folder: null }
  return (
    <>
      {lacked && (
        <NextSteps
          actions={[
            lacked.kind === 'variable' && {
              label: `Set ${lacked.name ?? 'variables'}…`,
              run: () => runCommand('showEnvironment'),
            },
            !!path && { label: `Add ${nameOf(path)}…`, run: () => addFile(path) },
            !!path && { label: 'Type it in…', run: () => openDialog({ kind: 'newFile', path }) },
            !!folder && !path && { label: `Let it write to ${folder}`, run: () => addFolder(folder) },
            !!folder && { label: `Mount a folder at ${folder}…`, run: () => mountFolder(folder) },
            { label: 'Run again', run: runAgain },
          ]}
        />
      )}
      {readsClock && !isFrozen && (
        <p className="notice">
          It read the clock, so another run may differ.{' '}
          <Link onClick={() => runCommand('freezeClock')}>Freeze the clock</Link>
        </p>
      )}
    </>
  )
}
