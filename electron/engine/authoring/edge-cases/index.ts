// Edge cases for a snippet of a session. It all happens on copies, and no real tool is called.
import type { EdgeCaseSearch } from '@shared/authoring'
import type { Session } from '../../session/session'
import { findFailingCalls } from './failing-calls'
import { findEdgeCases, type SearchOptions } from './search'

/** @param options.makesCallsRaise whether to try calls that raise, in place of answers */
export async function edgeCasesOf(
  own: Session,
  cellId: string,
  options: SearchOptions & { makesCallsRaise?: boolean },
): Promise<EdgeCaseSearch> {
  // A snippet that is not in the context gets one, in a branch.
  const session = own.transcript.find(cellId)?.phase === 'done' ? own : own.branch(cellId)
  const stop = () => session !== own && void session.stop()
  options.signal?.addEventListener('abort', stop)
  try {
    if (session !== own) await session.revisions.replayBefore(cellId)
    const { source = '', record } = session.transcript.find(cellId) ?? {}
    const { conditions, after } = session.startBefore(cellId)
    // A script would answer before the answers that are tried.
    const settings = { ...conditions.settings, behaviours: {} }
    const request = { ...conditions, settings, cellId, source, check: 'skipped' as const }
    const search = options.makesCallsRaise ? findFailingCalls : findEdgeCases
    return await search(session.analyser.pipeline, { request, after, journal: record?.journal }, options)
  } finally {
    options.signal?.removeEventListener('abort', stop)
    if (session !== own) await session.dispose()
  }
}
