import { Download, Plus, Trash2, Upload } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { mountStubs, shownModule } from '../editor/stub-editor'
import { setLayout } from '../state/changes'
import { useTab } from '../state/store'
import { IconButton } from '../ui/buttons'
import { Message } from '../ui/text'
import './stubs.css'

const NOTES = {
  python_repl: 'This profile has no host, so the stubs are not used.',
  'code-mode': 'Each function is a tool: `await call_tool(name, arguments)`.',
}

const mount = (element: HTMLDivElement) => mountStubs(element)

export function StubsPanel() {
  const modules = useTab((tab) => tab.modules)
  const findings = useTab((tab) => tab.stubFindings)
  const profile = useTab(({ view }) => view.settings.profile)
  const shown = useTab(shownModule)
  return (
    <div className="column side">
      <div className="strip">
        <h2 className="stubs-title">Host stubs</h2>
        <nav className="tab-list" aria-label="Stub files">
          {[null, ...modules].map((module) => (
            <button
              type="button"
              key={module ?? ''}
              className="tab"
              aria-current={module === shown}
              onClick={() => setLayout({ stubModule: module })}
            >
              {module ?? 'Globals'}
              {findings.some((found) => found.module === module && found.severity === 'error') && (
                <span className="error toned" role="img" aria-label="has errors">
                  •
                </span>
              )}
            </button>
          ))}
        </nav>
        <IconButton icon={Plus} label="Add a host module" onClick={() => runCommand('addModule')} />
        {shown && <IconButton icon={Trash2} label={`Remove ${shown}`} onClick={() => runCommand('removeModule')} />}
        <span className="grow" />
        <IconButton icon={Download} label="Import stubs" onClick={() => runCommand('importStubs')} />
        <IconButton icon={Upload} label="Export" onClick={() => runCommand('exportSession')} />
      </div>
      {profile !== 'repl' && (
        <p className="muted stubs-note">
          <Message text={NOTES[profile]} />
        </p>
      )}
      <div className="stubs-editor" ref={mount} />
    </div>
  )
}
