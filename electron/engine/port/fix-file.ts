// `fix`: Fix all on every snippet of a file, with its proof. Those that share a sandbox are rewritten as one program.
import { type Change, changesOf, notCompared, type Port, type ProvedPort } from '@shared/porting'
import { isBlankRecord } from '@shared/results'
import { type Cell, isSnippet } from '@shared/transcript'
import type { GrantedDocument } from '../files/document'
import { checksumOf, type Originals, originalOf, originalsInUse } from '../files/originals'
import { sameResult } from '../files/recorded-results'
import { bySandbox } from '../profiles'
import { parse } from '../python/syntax'
import { agreements } from '../runtimes/cpython/agreement'
import type { CPython } from '../runtimes/cpython/interpreter'
import { forecast } from '../session/forecast'
import { Session } from '../session/session'
import { type FixOptions, finishFixing } from './fix-all'
import { type Comparer, prove } from './proof'
import { Rewriter } from './rewriter'

export interface FixedFile {
  changes: Change[]
  /** By the snippet's place among all the cells. */
  ports: Map<number, ProvedPort>
  /** The file's cells as they are to be written. */
  cells: Cell[]
  originals: Originals
  /** The session in which the result ran. */
  ranAs: GrantedDocument
}

/** @param session has not run */
export async function fixFile(session: Session, cpython: CPython): Promise<FixedFile> {
  const { document } = session
  const places = document.cells.flatMap((cell, at) => (isSnippet(cell) ? at : []))
  const cellsWith = (ports: Port[]) =>
    document.cells.map((cell, at) => ({ ...cell, source: ports[places.indexOf(at)]?.source ?? cell.source }))
  const runs = new Map<string, GrantedDocument>()
  const keyOf = (ports: Port[]) => JSON.stringify(ports.map(({ source }) => source))

  const runOnMonty = async (ports: Port[]): Promise<Comparer> => {
    // One seed, so that `random` is no difference.
    const copy = new Session(session.services, { ...document, cells: cellsWith(ports), seed: document.seed ?? 0 })
    await copy.revisions.runAll()
    runs.set(keyOf(ports), copy.document)
    const records = places.map((at) => copy.transcript.cells[at]?.record)
    await copy.dispose()
    return async (sources) => {
      const compared = records.flatMap((record, at) => (record ? { record, source: sources[at] ?? '' } : []))
      const found = await agreements(cpython, compared)
      return records.map((record) => (record && found.shift()) || notCompared('it is recorded as stopped'))
    }
  }
  const hasOriginals = originalsInUse(document).size > 0
  const proved = await prove({ hasOriginals, rewrite: (options) => rewritten(session, options), runOnMonty })

  const originals = new Map(document.originals)
  for (const { source, original } of proved)
    if (source !== original) originals.set(checksumOf(source), originalOf(original, document.originals))
  const ranAs = runs.get(keyOf(proved)) ?? document
  return {
    changes: changesOf(proved.flatMap(({ rewrites }) => rewrites)),
    ports: new Map(proved.map((port, at) => [places[at] ?? 0, port])),
    cells: await withResultsRenewed(session, cellsWith(proved), ranAs),
    originals,
    ranAs,
  }
}

/** A port for each snippet. */
async function rewritten(session: Session, { leaveOut = new Set(), ignoresOriginals }: FixOptions): Promise<Port[]> {
  const { cells, state } = session.transcript
  const asWritten = (cell: (typeof cells)[number]) => ({
    label: String(cells.indexOf(cell)),
    source: ignoresOriginals ? cell.source : originalOf(cell.source, session.originals),
  })
  const begun = new Map<Cell, { program: Rewriter; index: number }>()
  for (const group of bySandbox(cells, state.settings)) {
    const readable = group.filter(({ source }) => !parse(source).hasError)
    const start = { ...session.startBefore(group[0]?.id ?? null), history: null }
    const program = Rewriter.of(session.analyser, start, readable.map(asWritten), leaveOut)
    await program.applyRules()
    for (const [index, cell] of readable.entries()) begun.set(cell, { program, index })
  }

  const ports: Port[] = []
  const stepping = forecast(session, undefined, async (at, start, options) => {
    const cell = cells[at]
    if (!cell) return ''
    const original = asWritten(cell)
    const { program = Rewriter.of(session.analyser, start, [original], leaveOut), index = 0 } = begun.get(cell) ?? {}
    const port = await finishFixing(session.analyser, start, program.snippet(index, start), original.source, options)
    ports.push(port)
    return port.source
  })
  for await (const _ of stepping);
  return ports
}

/** A result that the file records was had from the old source. One that failed `test` before is not for us to renew. */
async function withResultsRenewed(old: Session, cells: Cell[], after: GrantedDocument): Promise<Cell[]> {
  const isRewritten = old.document.cells.map(({ source }, at) => source !== cells[at]?.source)
  if (!isRewritten.includes(true) || cells.every(({ recorded }) => isBlankRecord(recorded))) return cells
  await old.revisions.runAll()
  const before = old.document.cells
  return cells.map((cell, at) => {
    const was = before[at]?.recorded
    const isFailureThatWasFixed = isRewritten[at] && cell.recorded?.error && was?.error
    return cell.recorded && was && (isFailureThatWasFixed || sameResult(cell.recorded, was))
      ? { ...cell, recorded: after.cells[at]?.recorded ?? null }
      : cell
  })
}
