// What the stubs' bodies remember, and how far their scripts have got.
import { behaviourOf, isScripted } from '@shared/settings'
import { counted } from '@shared/text'
import { mayBeTable } from '@shared/values/charts/data'
import { runCommand } from '../commands/actions'
import { ask } from '../state/bridge'
import { activeTabId, openDialog, useTab } from '../state/store'
import { useAnswer } from '../state/use-answer'
import { Button, Link } from '../ui/buttons'

export function StubState({ delayMs }: { delayMs: number }) {
  const settings = useTab(({ view }) => view.settings)
  const revision = useTab(({ view }) => (view.isBusy ? null : String(view.contextRevision)))
  const { answer: state } = useAnswer(revision, () => ask('stubState', activeTabId()), delayMs)
  const scripted = Object.entries(state?.callCounts ?? {})
    .filter(([name]) => isScripted(behaviourOf(settings, name)))
    .map(([name, count]) => ({ name: `${name}()`, module: null, preview: `${counted(count, 'call')} so far` }))
  const rows = [...(state?.variables ?? []), ...scripted]
  if (rows.length === 0) return null
  return (
    <>
      <div className="row stub-state">
        <h3 className="grow">The stubs' own state</h3>
        <Button
          title="Takes it back to its start. The snippets' variables stay."
          onClick={() => runCommand('resetStubs')}
        >
          Reset
        </Button>
      </div>
      <table className="table values" aria-label="The stubs' own state">
        <tbody>
          {rows.map(({ name, module, preview }) => (
            <tr key={`${module}.${name}`}>
              <td className="value-name">
                <span className="leaf">{module ? `${module}.${name}` : name}</span>
              </td>
              <td className="value-preview">
                {mayBeTable(preview.replace(/^\{('[^']*'|\d+): /, '[')) ? (
                  <Link onClick={() => openDialog({ kind: 'table', variable: name, stubModule: module })}>
                    Show as a table
                  </Link>
                ) : (
                  preview
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  )
}
