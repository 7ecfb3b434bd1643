// A folder's tab: why its runs failed, and what a change would do to them.
import './folder.css'
import { describeReport, type Report } from '@shared/report'
import { counted, formatCount } from '@shared/text'
import type { FolderView } from '@shared/workspace'
import { send } from '../state/bridge'
import { folderInFront, toast, useStore } from '../state/store'
import { Button, Disclosure } from '../ui/buttons'
import { Empty, unkeyed } from '../ui/text'
import { Causes } from './causes'
import { Tried, TryButtons } from './change'
import { Job } from './job'
import { MarksPage } from './marks'
import { relativeTo } from './run-list'

export function Folder() {
  const folder = useStore(folderInFront)
  if (!folder) return null
  if (folder.lesson) return <MarksPage folder={folder} />
  const { id: tabId, report, problem, tried, job } = folder
  const hasRuns = report !== null && report.files > 0 && !problem
  const save = async () => (await send('exportReport', { tabId })) && toast('Saved')
  return (
    <section className="folder" aria-label="Runs">
      <header className="row">
        <div className="grow">
          <h2 title={folder.path}>{folder.title}</h2>
          <p className="muted" role="status">
            {hasRuns && describeReport(report)}
          </p>
        </div>
        {job && <Job tabId={tabId} job={job} />}
        {hasRuns && !job && <TryButtons tabId={tabId} />}
        {hasRuns && <Button onClick={save}>Export as HTML…</Button>}
      </header>
      {problem && <Empty title="The folder cannot be read">{problem}</Empty>}
      {report?.files === 0 && !problem && (
        <Empty title="No runs yet">
          Sessions, recordings and traces appear here as they are written, as by <code>monty-playground record</code>.
        </Empty>
      )}
      {hasRuns && tried && <Tried folder={folder} tried={tried} />}
      {hasRuns && <Causes folder={folder} causes={report.causes} />}
      {report && !problem && <Particulars folder={folder} report={report} />}
    </section>
  )
}

function Particulars({ folder, report: { tools, unreadable } }: { folder: FolderView; report: Report }) {
  return (
    <div className="stack">
      {unreadable.length > 0 && (
        <Disclosure
          label={<span className="warning toned">{counted(unreadable.length, 'file')} could not be read</span>}
          startsOpen={unreadable.length < 4}
        >
          <ul className="plain-list muted">
            {unkeyed(unreadable, ({ error }) => (
              <li>{relativeTo(folder, error)}</li>
            ))}
          </ul>
        </Disclosure>
      )}
      {tools.length > 0 && (
        <Disclosure label={`Calls and errors of ${counted(tools.length, 'tool')}`}>
          <table className="table tool-counts">
            <thead>
              <tr>
                <th>Tool</th>
                <th>Calls</th>
                <th>Errors</th>
              </tr>
            </thead>
            <tbody>
              {tools.map(({ name, calls, errors }) => (
                <tr key={name}>
                  <td className="mono">{name}</td>
                  <td>{formatCount(calls)}</td>
                  <td>{formatCount(errors)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Disclosure>
      )}
    </div>
  )
}
