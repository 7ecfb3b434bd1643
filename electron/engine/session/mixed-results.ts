// Whether a session's results are those of one run from the top, which is what `test` compares them with.
import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '@shared/settings'
import { type Cell, isUnrun } from '@shared/transcript'
import { conditionsAfter, type RunRecord } from '../run/record'
import type { SessionCell, Transcript } from './transcript'

/**
 * Why they may not be, as the start of a sentence, or null.
 * @param saved the cells as the session's file had them, if it has one
 */
export function whyResultsAreMixed({ cells, state }: Transcript, saved?: readonly Cell[]): string | null {
  const snippets = cells.filter(({ kind }) => kind === 'snippet')
  const firstUnrun = snippets.findIndex(isUnrun)
  if (firstUnrun >= 0 && snippets.slice(firstUnrun).some(({ phase }) => phase === 'done'))
    return 'Some snippets ran without the ones above them'
  const isChanged = ({ phase, isOneOfMany, previous }: SessionCell) => phase === 'done' && (!isOneOfMany || previous)
  const isAfterAnEdit = firstUnrun >= 0 && snippets.slice(0, firstUnrun).some(isChanged)
  if (isAfterAnEdit || (saved && fromFirstDifference(cells, saved).some((cell) => isUnrun(cell) && cell.recorded)))
    return 'Some snippets have not run since a change above them'
  return snippets.some(({ phase, record }) => phase === 'done' && record && hadOtherSettings(record, state.settings))
    ? 'Some snippets ran under other settings'
    : null
}

/** Notes do not count. */
function fromFirstDifference(cells: readonly SessionCell[], saved: readonly Cell[]): SessionCell[] {
  const isCode = ({ kind }: Cell) => kind !== 'note'
  const [now, before] = [cells.filter(isCode), saved.filter(isCode)]
  const first = now.findIndex(({ kind, source }, at) => kind !== before[at]?.kind || source !== before[at]?.source)
  return first < 0 ? [] : now.slice(first)
}

function hadOtherSettings({ request, previous }: RunRecord, settings: Settings): boolean {
  const now = conditionsAfter(previous, { ...request, settings }).settings
  return !isDeepStrictEqual(affectingResults(request.settings), affectingResults(now))
}

/** `answers` changes by itself, once a real tool has answered. */
function affectingResults({ answers: _answers, mustSucceed: _mustSucceed, ...settings }: Settings): object {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
}
