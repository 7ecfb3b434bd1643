import { limitsOf } from '@shared/settings'
import { counted, formatBytes } from '@shared/text'
import type { TabInfo } from '@shared/workspace'
import { ToggleLeft, ToggleRight } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { keysOf } from '../commands/keys'
import { useStore, useTab } from '../state/store'

export function StatusBar() {
  const version = useStore((state) => state.runtime?.version)
  const announcement = useStore((state) => state.announcement)
  const comparesRuns = useStore(({ preferences }) => preferences.comparesWithCPython)
  const info = useTab((tab) => tab.info)
  const toolCount = info.tools.sources.flatMap(({ tools }) => tools).length
  const warningCount = info.tools.sources.flatMap(({ warnings }) => warnings).length
  const limits = limitsOf(useTab(({ view }) => view.settings))
  const mustSucceed = useTab(({ view }) => view.settings.mustSucceed)
  const activity = useTab(({ view }) => (view.paused ? 'Paused' : view.isBusy ? 'Running' : 'Ready'))
  return (
    <footer className="status-bar">
      <span className={`activity ${activity === 'Ready' ? 'good' : 'warning'}`}>{activity}</span>
      <button type="button" title="Choose the runtime" onClick={() => runCommand('runtime')}>
        Monty {version}
      </button>
      <button type="button" title="Edit the limits" onClick={() => runCommand('limits')}>
        {limits.max_feed_duration_secs} s · {formatBytes(limits.max_memory ?? 0)}
      </button>
      <button
        type="button"
        title="Grant a Python file, an MCP server or a workspace folder"
        onClick={() => runCommand('tools')}
      >
        {toolCount > 0 ? counted(toolCount, 'real tool') : 'No real tools'}
        {warningCount > 0 && <span className="warning toned">, {counted(warningCount, 'problem')}</span>}
      </button>
      <button
        type="button"
        role="switch"
        aria-checked={comparesRuns}
        title="Run every snippet on CPython too, and mark what differs"
        onClick={() => runCommand('toggleCPython')}
      >
        {comparesRuns ? <ToggleRight className="good toned" /> : <ToggleLeft />} Compare with CPython
      </button>
      {mustSucceed && (
        <button
          type="button"
          title="`test` fails if any snippet does. Click to stop that."
          onClick={() => runCommand('mustSucceed')}
        >
          Must succeed
        </button>
      )}
      <span className="grow" />
      <span className={info.writeError ? 'error toned' : undefined}>{saveStatus(info)}</span>
      <button type="button" onClick={() => runCommand('palette')}>
        {keysOf('palette')} commands
      </button>
      <span className="visually-hidden" role="status" aria-label="Last result">
        {announcement}
      </span>
    </footer>
  )
}

function saveStatus({ writeError, path, isDirty, isDraftCurrent }: TabInfo): string {
  if (writeError) return 'Write failed'
  if (!isDraftCurrent) return 'Writing…'
  return path && !isDirty ? 'Saved' : 'Draft kept'
}
