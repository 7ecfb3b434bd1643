// What a session keeps once real tools have answered in it, so that its file can answer without them.
import type { SessionDocument } from '../files/document'
import { isRealAnswer, markedAsMadeUp } from '../files/real-answers'
import type { Exchange } from '../host/exchanges'
import { isNamedIn, withSavedTools } from '../host/tools/saved-tools'
import type { SessionCell, Transcript } from './transcript'

/** Whether its results rest on real tools: on their answers, or on what stood in for one after an edit. */
export function restsOnTools({ cells, state }: Transcript): boolean {
  const hasRealAnswer = ({ recorded }: SessionCell) => state.settings.answers && recorded?.calls?.some(isRealAnswer)
  return cells.some((cell) => asksTools(cell) || hasRealAnswer(cell))
}

function asksTools({ record }: SessionCell): boolean {
  if (!record) return false
  const { settings, host } = record.request
  const isForATool = ({ stub }: Exchange) => stub?.logged.isMadeUp && host.toolbox.tools.has(stub.name)
  return record.hasUsedTools || (settings.answers === 'live' && record.exchanges.some(isForATool))
}

/** The document with the stubs of the real tools that the session has called. */
export function withUsedTools(document: SessionDocument, { cells }: Transcript): SessionDocument {
  const toolboxes = new Set(cells.filter(asksTools).flatMap(({ record }) => record?.request.host.toolbox ?? []))
  const tools = new Map([...toolboxes].flatMap((toolbox) => [...toolbox.tools]))
  return withSavedTools(
    document,
    [...tools.values()].filter((tool) => isNamedIn(document.cells, tool)),
  )
}

/** From now on a call line with no comment is a real answer, so those that stubs gave before must say so. */
export function startHoldingRealAnswers(transcript: Transcript): void {
  if (transcript.state.settings.answers) return
  transcript.set({ settings: { ...transcript.state.settings, answers: 'live' } })
  for (const { id, recorded, callLines } of transcript.cells) {
    if (!recorded?.calls?.length) continue
    const calls = recorded.calls.map(markedAsMadeUp)
    transcript.update(id, { recorded: { ...recorded, calls }, callLines: callLines.map(markedAsMadeUp) })
  }
}
