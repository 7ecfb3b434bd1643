// All that the host gives a snippet: stubs, files and environment.
import './host.css'
import { HOST_TABS, type Layout } from '@shared/workspace'
import { Download, FilePlus, FolderInput, Paperclip, Plus, Upload } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { runCommand } from '../commands/actions'
import { setLayout } from '../state/changes'
import { useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { onFirstUse } from '../ui/on-first-use'
import { StubsTab } from './stubs-tab'

const FilesTab = onFirstUse(async () => (await import('./files-tab')).FilesTab)
const EnvironmentTab = onFirstUse(async () => (await import('./environment-tab')).EnvironmentTab)

const LABELS = { stubs: 'Host stubs', files: 'Files', environment: 'Environment' }
const ACTIONS = {
  stubs: [
    [Plus, 'Add a host module', 'addModule'],
    [Download, 'Import stubs', 'importStubs'],
    [Upload, 'Export', 'exportSession'],
  ],
  files: [
    [Paperclip, 'Add files', 'addFiles'],
    [FilePlus, 'New file', 'newFile'],
    [FolderInput, 'Mount a folder', 'mountFolder'],
  ],
  environment: [],
} as const

export function HostPanel() {
  const tabId = useTab(({ info }) => info.id)
  const shown = useTab(({ layout }) => layout.hostTab)
  return (
    <Tabs.Root
      className="column side"
      value={shown}
      onValueChange={(chosen) => setLayout({ hostTab: chosen as Layout['hostTab'] })}
    >
      <div className="strip">
        <Tabs.List className="tab-list" aria-label="Host">
          {HOST_TABS.map((name) => (
            <Tabs.Trigger key={name} className="tab" value={name} data-panel={name}>
              {LABELS[name]}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <span className="grow" />
        {ACTIONS[shown].map(([icon, label, command]) => (
          <IconButton key={command} icon={icon} label={label} onClick={() => runCommand(command)} />
        ))}
      </div>
      {/* The editor stays mounted, with its cursor and its scroll. */}
      <Tabs.Content className="column stubs-tab" value="stubs" forceMount tabIndex={-1} aria-labelledby={undefined}>
        <StubsTab />
      </Tabs.Content>
      <Tabs.Content className="panel host-files" value="files">
        <FilesTab key={tabId} />
      </Tabs.Content>
      <Tabs.Content className="panel" value="environment">
        <EnvironmentTab key={tabId} />
      </Tabs.Content>
    </Tabs.Root>
  )
}
