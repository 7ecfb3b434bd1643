// What a session keeps once real tools have answered in it, so that its file can answer without them.
import type { SessionDocument } from '../files/document'
import { isRealAnswer, markedAsMadeUp } from '../files/real-answers'
import type { Exchange } from '../host/exchanges'
import { withLackedTools } from '../host/tools/absent-tools'
import { isNamedIn, withSavedTools } from '../host/tools/saved-tools'
import type { Toolbox } from '../host/tools/toolbox'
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

/** A script's answer counts too, and so does a refusal: without the tool's stub, the file would give another result. */
function needsToolStubs({ record }: SessionCell): boolean {
  if (!record) return false
  const { tools } = record.request.host.toolbox
  const isForATool = ({ stub }: Exchange) => stub && tools.has(stub.name)
  const isRefusedByTheFramework = record.result.diagnostics !== undefined && tools.size > 0
  return record.hasUsedTools || isRefusedByTheFramework || record.exchanges.some(isForATool)
}

/** The document with the stubs of the real tools that the session has called, or has a script for. */
export function withUsedTools(document: SessionDocument, { cells }: Transcript, offered: Toolbox): SessionDocument {
  const { profile, behaviours } = document.settings
  const toolboxes = new Set(cells.filter(needsToolStubs).flatMap(({ record }) => record?.request.host.toolbox ?? []))
  const used = [...toolboxes].flatMap((toolbox) => [...toolbox.tools])
  // pydantic-ai quotes the stubs to the model by line, so all of them are needed to give the same reply.
  const needed = used.filter(([, tool]) => profile === 'pydantic-ai' || isNamedIn(document.cells, tool))
  const scripted = [...offered.tools].filter(([name]) => Object.hasOwn(behaviours, name))
  const saved = withSavedTools(document, new Map([...needed, ...scripted]).values())
  if (!cells.some(asksTools)) return { ...saved, settings: document.settings }
  const marked = saved.cells.map((cell, at) => {
    const { request, previous } = cells[at]?.record ?? {}
    const catalog = request?.host.catalog
    if (!catalog || cell.source !== cells[at]?.source) return cell
    return withLackedTools(
      cell,
      needed.flatMap(([name, tool]) => (catalog.membersNamed(name).length === 0 ? tool : [])),
      // pydantic-ai checks a session's first snippet, but only if there are tools.
      profile === 'pydantic-ai' && !previous?.usage.feeds && request?.check === 'objected',
    )
  })
  return { ...saved, cells: marked }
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
