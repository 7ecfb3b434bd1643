// A host may offer a tool only after another call, or after a search. A file has one set of stubs, so a snippet that
// failed for lack of a tool says so in a spare call line, and is replayed without that stub.
import type { Recorded } from '@shared/results'
import { type Stubs, stubSource, withStubFile } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import { CALL_NOTES, readCallLine, writeCallLine } from '../../files/call-lines'
import { applyEdits } from '../../python/edits'
import { Catalog } from '../declarations/catalog'
import { isNamedIn } from './saved-tools'
import type { GrantedTool } from './toolbox'

export function isAbsence(line: string): boolean {
  return line.endsWith(`# ${CALL_NOTES.absent}`)
}

/** @param names of stubs */
export function withAbsences(recorded: Recorded, names: string[]): Recorded {
  const lines = names.map((name) => writeCallLine({ name, arguments: '', note: CALL_NOTES.absent }))
  return lines.length > 0
    ? { ...recorded, spareCalls: [...new Set([...(recorded.spareCalls ?? []), ...lines])] }
    : recorded
}

/**
 * The cell, saying which of these tools it names and was not offered.
 * @param namesAll for a cell whose result rests on there being no tool at all
 */
export function withLackedTools<C extends Cell>(cell: C, lacked: GrantedTool[], namesAll = false): C {
  const { recorded } = cell
  const wasCalled = (name: string) => recorded?.calls?.some((line) => line.startsWith(`${name}(`))
  const names = lacked
    .filter((tool) => !tool.module && (namesAll || isNamedIn([cell], tool)) && !wasCalled(tool.functionName))
    .map(({ functionName }) => functionName)
  return recorded && names.length > 0 ? { ...cell, recorded: withAbsences(recorded, names) } : cell
}

/** The very same stubs, if the lines name none as absent. */
export function withoutAbsentTools(stubs: Stubs, callLines: readonly string[]): Stubs {
  const cuts = callLines.filter(isAbsence).flatMap((line) =>
    Catalog.of(stubs)
      .members(null, readCallLine(line)?.name ?? '')
      .filter(({ scope, declaration }) => scope.module === null && declaration.kind === 'function')
      .map(({ chunk }) => ({ start: chunk.start, end: chunk.start + chunk.text.length, text: '' })),
  )
  return cuts.length > 0 ? withStubFile(stubs, null, applyEdits(stubSource(stubs, null), cuts)) : stubs
}
