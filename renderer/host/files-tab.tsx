// The mounts, each with its tree. A folder's entries are asked for when it is opened.
import { type FileEntry, type Mount, nameOf } from '@shared/files'
import { MOUNT_MODES, type MountMode } from '@shared/settings'
import { formatBytes, formatCount } from '@shared/text'
import { FolderInput, HardDriveDownload, PackagePlus, PencilLine, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { runCommand } from '../commands/actions'
import { keysOf } from '../commands/keys'
import { ask, send } from '../state/bridge'
import { setSettings, withdrawOffers } from '../state/changes'
import { activeTab, activeTabId, openDialog, toast, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, IconButton, Link, Toggle } from '../ui/buttons'
import { Empty } from '../ui/text'

const MODE_LABELS: Record<MountMode, string> = { ro: 'Read-only', rw: 'Read and write', overlay: 'Overlay' }
const CHANGE_TONES = { added: 'good', changed: 'warning', deleted: 'error' }

export function FilesTab() {
  const mounts = useTab(({ view }) => view.mounts)
  return (
    <section aria-label="Files">
      {mounts.length === 0 && (
        <Empty title="No files">
          <p>
            A host can mount folders for snippets to open. Drop a file or a folder here: a file is kept in the session,
            and a folder is only read.
          </p>
          <p className="row empty-actions">
            <Button onClick={() => runCommand('addFiles')}>Add files…</Button>
            <Button onClick={() => runCommand('mountFolder')}>Mount a folder…</Button>
          </p>
        </Empty>
      )}
      {mounts.map((mount) => (
        <MountTree key={mount.path} mount={mount} />
      ))}
    </section>
  )
}

function MountTree({ mount: { path, mode, diskPath } }: { mount: Mount }) {
  const setMode = (chosen: string) => {
    const modes = activeTab().view.mounts.map((each) => [each.path, each.path === path ? chosen : each.mode])
    setSettings({ mounts: Object.fromEntries(modes) })
  }
  const showFolder = () => send('mountFolder', { ...activeTabId(), path })
  const connect = <Link onClick={showFolder}>Show a real folder here…</Link>
  const remove = () => {
    withdrawOffers(path)
    return send('unmount', { ...activeTabId(), path })
  }
  return (
    <div className="mount">
      <div className="row mount-head">
        <h3 className="mono">{path}</h3>
        <span className="muted grow clipped-path" title={diskPath ?? undefined}>
          {diskPath}
        </span>
        {!diskPath && <IconButton icon={FolderInput} label={`Show a real folder at ${path}`} onClick={showFolder} />}
        {diskPath && (
          <IconButton
            icon={PackagePlus}
            label={`Keep the files that were read from ${path} in the session`}
            onClick={() => send('takeInFiles', { ...activeTabId(), path })}
          />
        )}
        <select
          aria-label={`Mode of ${path}`}
          title="An overlay can be written to, and forgets it when the snippet ends."
          value={mode}
          onChange={({ target }) => setMode(target.value)}
        >
          {MOUNT_MODES.map((each) => (
            <option key={each} value={each}>
              {MODE_LABELS[each]}
            </option>
          ))}
        </select>
        <IconButton icon={Trash2} label={`Remove ${path}`} onClick={remove} />
      </div>
      <Entries path={path} whenEmpty={diskPath ? null : connect} />
    </div>
  )
}

function Entries({ path, whenEmpty }: { path: string; whenEmpty?: React.ReactNode }) {
  const revision = useTab(({ view }) => (view.isBusy ? null : String(view.contextRevision)))
  const { answer, error } = useAnswer(revision, () => ask('listFolder', { ...activeTabId(), path }))
  if (!answer) return error && <p className="panel-note error toned">{error}</p>
  const { entries, total } = answer
  return (
    <ul className="file-tree">
      {entries.map((entry) => (
        <FileRow key={entry.path} entry={entry} />
      ))}
      {total === 0 && <li className="file-row muted">Empty. {whenEmpty}</li>}
      {total > entries.length && (
        <li className="file-row muted">{formatCount(total - entries.length)} more are not listed</li>
      )}
    </ul>
  )
}

function FileRow({ entry: { path, isFolder, size, change, isOwn } }: { entry: FileEntry }) {
  const [choice, setChoice] = useState<boolean | null>(null)
  const isOpen = choice ?? (isOwn || change !== null)
  const name = nameOf(path)
  const remove = async () => {
    withdrawOffers(path)
    await send('deleteFile', { ...activeTabId(), path })
    toast(`Deleted ${name}. ${keysOf('undoRevision')} brings it back.`)
  }
  const saveToDisk = async () => (await send('saveFileToDisk', { ...activeTabId(), path })) && toast('Saved')
  return (
    <li>
      <div className="row file-row">
        {isFolder ? (
          <Toggle isOpen={isOpen} onClick={() => setChoice(!isOpen)}>
            {name}
          </Toggle>
        ) : (
          <button
            type="button"
            className={`file-name ${change ?? ''}`}
            onClick={() => openDialog({ kind: 'file', path })}
          >
            {name}
          </button>
        )}
        {change && <span className={`badge ${CHANGE_TONES[change]}`}>{change}</span>}
        <span className="grow" />
        <span className="row file-actions">
          {!isFolder && change !== 'deleted' && (
            <IconButton icon={HardDriveDownload} label={`Save ${name} to disk`} onClick={saveToDisk} />
          )}
          {isOwn && (
            <IconButton
              icon={PencilLine}
              label={`Rename ${name}`}
              onClick={() => openDialog({ kind: 'renameFile', path })}
            />
          )}
          {isOwn && <IconButton icon={Trash2} label={`Delete ${name}`} onClick={remove} />}
        </span>
        {!isFolder && <span className="muted file-size">{formatBytes(size)}</span>}
      </div>
      {isFolder && isOpen && <Entries path={path} />}
    </li>
  )
}
