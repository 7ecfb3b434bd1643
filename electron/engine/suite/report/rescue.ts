// Whether Fix all would have made a failed snippet run.
import { snippetNumbers } from '@shared/transcript'
import { offline, type SessionDocument } from '../../files/document'
import { fixDraft } from '../../port/porting'
import { MAX_REPLAY_SECS } from '../../session/replay-copy'
import type { Services } from '../../session/services'
import { Session } from '../../session/session'

/** @param number of the snippet, from 1 */
export async function isRescued(services: Services, document: SessionDocument, number: number): Promise<boolean> {
  const session = new Session(services, offline(document))
  session.wantsAdvice = false
  const timer = setTimeout(() => void session.stop(), MAX_REPLAY_SECS * 1000)
  try {
    const numbers = snippetNumbers(session.view.cells)
    const cell = session.view.cells.find(({ id }) => numbers.get(id) === number)
    if (!cell) return false
    await session.revisions.replayBefore(cell.id)
    const { changes, source } = await fixDraft(session, { source: cell.source, editing: cell.id })
    if (changes.length === 0) return false
    await session.revisions.rewind(cell.id)
    await session.revisions.edit(cell.id, { source })
    return session.transcript.viewOf(cell.id)?.result?.status === 'ok'
  } finally {
    clearTimeout(timer)
    await session.dispose()
  }
}
