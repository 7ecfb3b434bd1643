// What the host could be given so that a snippet works, or gives the same result each time.
import { nameOf } from '@shared/files'
import type { Result } from '@shared/results'
import type { Entry } from '@shared/transcript'
import { runCommand } from '../commands/actions'
import { send } from '../state/bridge'
import { setSettings } from '../state/changes'
import { activeTab, here, openDialog, useTab } from '../state/store'
import { Button, Link } from '../ui/buttons'

export function HostOffers({
  entry: { id, source, skipCheck },
  result: { lacked, readsClock },
}: {
  entry: Entry
  result: Result
}) {
  const isFrozen = useTab(({ view }) => Boolean(view.settings.osPolicy?.datetime))
  const runAgain = () => send('editEntry', { ...here(), entryId: id, source, skipCheck })
  const addFile = async (path: string) => (await send('addFiles', { ...here(), path })) && runAgain()
  const addFolder = async (path: string) => {
    if (path === '/') setSettings({ mounts: { ...activeTab().view.settings.mounts, [path]: 'rw' } })
    else await send('writeFile', { ...here(), path: `${path}/`, text: '', isNew: true })
    await runAgain()
  }
  const { path, folder } = lacked?.kind === 'file' ? lacked : { path: null, folder: null }
  return (
    <>
      {lacked && (
        <div className="row wrap">
          {lacked.kind === 'variable' && (
            <Button onClick={() => runCommand('showEnvironment')}>Set {lacked.name ?? 'variables'}…</Button>
          )}
          {path && <Button onClick={() => addFile(path)}>Add {nameOf(path)}…</Button>}
          {path && <Button onClick={() => openDialog({ kind: 'newFile', path })}>Type it in…</Button>}
          {folder && !path && <Button onClick={() => addFolder(folder)}>Add an empty folder {folder}</Button>}
          {folder && (
            <Button onClick={() => send('mountFolder', { ...here(), path: folder })}>
              Mount a folder at {folder}…
            </Button>
          )}
          <Button onClick={runAgain}>Run again</Button>
        </div>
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
