// Replays a session that was made from a run, to write its results as a file does and to say where it differs.
import { wasStopped } from '@shared/results'
import type { SessionDocument } from '../../files/document'
import { sameResult } from '../../files/recorded-results'
import { MAX_REPLAY_SECS, replayCopy } from '../../session/replay-copy'
import type { Services } from '../../session/services'
import { nameSnippets, type ObservedRun, snippetsOf } from './observed'

/** @param document what `documentOf` made of the run */
export async function confirmByReplay(
  services: Services,
  run: ObservedRun,
  document: SessionDocument,
): Promise<{ document: SessionDocument; gaps: string[]; differences: number }> {
  const replayedCells = await replayCopy(services, document)
  const verdicts = new Map<unknown, 'differs' | 'not replayed'>()
  const cells = document.cells.map((cell, at) => {
    const [observed, view] = [run.cells[at], replayedCells[at]]
    if (observed?.kind !== 'snippet' || wasStopped(cell.recorded)) return cell
    const replayed = view?.recorded
    if (!replayed || !view.result) verdicts.set(observed, 'not replayed')
    else if (observed.isSameAs?.(view.result))
      return { ...cell, recorded: { ...replayed, calls: cell.recorded?.calls, spareCalls: cell.recorded?.spareCalls } }
    else if (cell.recorded && !sameResult(cell.recorded, replayed)) verdicts.set(observed, 'differs')
    return cell
  })
  const named = (verdict: string) => nameSnippets(snippetsOf(run), (each) => verdicts.get(each) === verdict)
  const gaps = [
    named('differs') &&
      `A replay gives another result for ${named('differs')}. What the agent got is kept, so \`test\` shows the difference.`,
    named('not replayed') &&
      `A replay had not got through ${named('not replayed')} after ${MAX_REPLAY_SECS} s. \`test --update\` rewrites those results.`,
  ]
  return { document: { ...document, cells }, gaps: gaps.filter((gap) => gap !== null), differences: verdicts.size }
}
