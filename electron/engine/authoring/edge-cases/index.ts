// Edge cases for a snippet of a session. It all happens on copies, and no real tool is called.
import type { EdgeCaseSearch } from '@shared/authoring'
import type { Session } from '../../session/session'
import { findFailingCalls } from './failing-calls'
import { findEdgeCases, type SearchOptions } from './search'

/** @param options.makesCallsRaise whether to try calls that raise, in place of answers */
export async function edgeCasesOf(
  session: Session,
  cellId: string,
  options: SearchOptions & { makesCallsRaise?: boolean },
): Promise<EdgeCaseSearch> {
  const { conditions, after } = await session.hiddenReplay.startBefore(cellId, options.signal)
  const { source = '', record } = session.transcript.find(cellId) ?? {}
  // A script would answer before the answers that are tried.
  const settings = { ...conditions.settings, behaviours: {} }
  const request = { ...conditions, settings, cellId, source, check: 'skipped' as const }
  const search = options.makesCallsRaise ? findFailingCalls : findEdgeCases
  return search(session.analyser.pipeline, { request, after, journal: record?.journal }, options)
}
