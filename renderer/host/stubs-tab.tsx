import { PROFILE_DEFAULTS } from '@shared/settings'
import { Trash2 } from 'lucide-react'
import { runCommand } from '../commands/actions'
import { mountStubs, shownModule } from '../editor/stub-editor'
import { setLayout } from '../state/changes'
import { useTab } from '../state/store'
import { Button, IconButton, Link } from '../ui/buttons'
import { Message } from '../ui/text'
import { RealTools } from './real-tools'

const mount = (element: HTMLDivElement) => mountStubs(element)

/** One function alone is better served by its generated values. */
function FakesOffer() {
  const count = useTab(({ summaries }) => summaries.filter(({ answeredBy }) => answeredBy === 'generated').length)
  const hasTables = useTab(
    ({ summaries }) => summaries.some(({ answeredBy }) => answeredBy === 'body') && count < summaries.length / 2,
  )
  if (count < 2 || hasTables) return null
  return (
    <div className="row stubs-foot">
      <span className="muted grow">{count} stubs give unrelated values.</span>
      <Button title="Writes rows and bodies that list, find and change them" onClick={() => runCommand('writeFakes')}>
        Write the fakes
      </Button>
    </div>
  )
}

function LinkNote() {
  const link = useTab(({ info }) => info.stubLink)
  const shown = useTab(shownModule)
  if (link?.module !== shown) return null
  return (
    <p className="row muted stubs-note">
      <span className="grow" title={link.path}>
        Linked to {link.path.replace(/.*[\\/]/, '')}
      </span>
      <Link onClick={() => runCommand('linkStubs')}>Unlink</Link>
    </p>
  )
}

export function StubsTab() {
  const modules = useTab((tab) => tab.modules)
  const findings = useTab((tab) => tab.stubFindings)
  const note = useTab(({ view }) => PROFILE_DEFAULTS[view.settings.profile].stubsNote)
  const hasTools = useTab(({ info, view }) => info.tools.sources.length > 0 && view.settings.profile !== 'python_repl')
  const shown = useTab(shownModule)
  return (
    <>
      {modules.length > 0 && (
        <div className="strip stub-files">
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
          {shown && <IconButton icon={Trash2} label={`Remove ${shown}`} onClick={() => runCommand('removeModule')} />}
        </div>
      )}
      {note && (
        <p className="muted stubs-note">
          <Message text={note} />
        </p>
      )}
      <LinkNote />
      <div className="stubs-editor" ref={mount} />
      <FakesOffer />
      {hasTools && <RealTools />}
    </>
  )
}
