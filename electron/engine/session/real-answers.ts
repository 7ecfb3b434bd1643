// What a session keeps once real tools have answered in it, so that its file can answer without them.
import type { SessionDocument } from '../files/document'
import { markedAsMadeUp } from '../files/real-answers'
import { isNamedIn, withSavedTools } from '../host/tools/saved-tools'
import type { Transcript } from './transcript'

/** The document with the stubs of the real tools that the session has called. */
export function withUsedTools(document: SessionDocument, { cells }: Transcript): SessionDocument {
  const toolboxes = new Set(cells.flatMap(({ record }) => (record?.hasUsedTools ? record.request.host.toolbox : [])))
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
