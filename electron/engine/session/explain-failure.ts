// Why a recorded snippet failed. It is replayed on a copy, so the session stays as it was opened.
import type { Finding } from '@shared/findings'
import { Session } from './session'

const BUDGET_MS = 5_000

/** The most useful first: those with a fix, and then errors. None if the replay takes too long. */
export async function explainFailure(session: Session, cellId: string): Promise<Finding[]> {
  const index = session.transcript.indexOf(cellId)
  const { document } = session
  const copy = new Session(session.services, { ...document, folders: [], cells: document.cells.slice(0, index + 1) })
  const timer = setTimeout(() => void copy.stop(), BUDGET_MS)
  try {
    await copy.revisions.runAll()
    const { id = '', source = '', result } = copy.view.cells.at(-1) ?? {}
    if (!result || result.status === 'stopped') return []
    const assessed = await copy.drafts.assess({ source, editing: id }, false)
    const rank = ({ fix, severity, source: objector }: Finding) =>
      Number(!fix) * 4 + Number(severity !== 'error') * 2 + Number(objector === 'preview')
    return [...result.findings, ...(assessed?.findings ?? [])]
      .filter(({ severity, falseAlarm }) => severity !== 'info' && (!falseAlarm || result.status === 'refused'))
      .sort((a, b) => rank(a) - rank(b))
  } finally {
    clearTimeout(timer)
    await copy.dispose()
  }
}
