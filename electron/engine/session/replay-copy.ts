// Runs a document in a session of its own, with no real tools, for a limited time.
import type { CellView } from '@shared/transcript'
import type { GrantedDocument } from '../files/document'
import type { Services } from './services'
import { Session } from './session'

/** A run may hold a snippet that only a long limit ended. */
export const MAX_REPLAY_SECS = 10

/** @returns for each of the document's cells what it gave, or null if it did not run to its end */
export async function replayCopy(
  services: Services,
  document: GrantedDocument,
  signal?: AbortSignal,
): Promise<(CellView | null)[]> {
  const session = new Session(services, document)
  session.wantsAdvice = false
  const stop = () => void session.stop()
  const timer = setTimeout(stop, MAX_REPLAY_SECS * 1000)
  signal?.addEventListener('abort', stop)
  if (!signal?.aborted) await session.revisions.runAll()
  signal?.removeEventListener('abort', stop)
  clearTimeout(timer)
  const { cells } = session.transcript
  const replayed = session.view.cells.map((view, at) =>
    view.result && view.result.status !== 'stopped' ? { ...view, recorded: cells[at]?.recorded ?? null } : null,
  )
  await session.dispose()
  return replayed
}
