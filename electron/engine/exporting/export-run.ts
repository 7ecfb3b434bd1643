// Runs a session afresh to learn what its stubs answer, so that an exported host can answer the same.
import type { CellView } from '@shared/transcript'
import type { GrantedDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import { generateResult, matchCall, type Signature } from '../host/declarations/signature'
import type { Exchange } from '../host/exchanges'
import { CannotGenerate } from '../host/generate/generate'
import type { MountedFiles } from '../host/os/mounted-files'
import type { Value } from '../monty/values'
import { bySandbox } from '../profiles'
import type { Services } from '../session/services'
import { Session } from '../session/session'

export interface ExportRun {
  document: GrantedDocument
  montyVersion: string
  mountedFiles: MountedFiles
  catalog: Catalog
  declared: DeclaredStubs
  /** The snippets that ran, by the Monty session that they share. */
  sandboxes: { seed: number; snippets: CellView[] }[]
  /** By stub, in order. */
  generated: Map<string, Value[]>
  /** What each call gave. One that raised gave its exception. */
  answered: Map<string, Value[]>
}

const MAX_VALUES_PER_STUB = 1_000

export async function runForExport(services: Services, document: GrantedDocument): Promise<ExportRun> {
  const session = new Session(services, { ...document, seed: document.seed ?? 0 })
  await session.revisions.runAll()
  const records = session.view.cells.flatMap(({ id }) => session.transcript.find(id)?.record ?? [])
  await session.dispose()
  const { host, mountedFiles } = session.startBefore(null).conditions
  // An exported host has no validator of the profile's, and would run what that refused.
  const ran = session.view.cells.filter(({ result }) => result && !result.findings.some(({ refuses }) => refuses))
  return {
    generated: byStub(records.flatMap(({ generated }) => [...generated])),
    answered: byStub(records.flatMap(({ exchanges }) => exchanges.flatMap(answerIn))),
    document,
    montyVersion: services.pool.runtime.version,
    mountedFiles,
    catalog: document.settings.profile === 'python_repl' ? host.catalog : Catalog.of(document.stubs),
    declared: host.declared,
    sandboxes: bySandbox(ran, document.settings).map((snippets) => ({
      seed: session.startBefore(snippets[0]?.id ?? null).conditions.seed,
      snippets,
    })),
  }
}

function answerIn({ stub }: Exchange): [string, Value[]][] {
  if (stub?.outcome?.kind === 'value') return [[stub.name, [stub.outcome.value]]]
  return stub?.outcome?.kind === 'raise' ? [[stub.name, [{ ...stub.outcome, kind: 'exception' }]]] : []
}

function byStub(named: [string, readonly Value[]][]): Map<string, Value[]> {
  const all = new Map<string, Value[]>()
  for (const [name, values] of named) {
    const earlier = all.get(name) ?? []
    earlier.push(...values.slice(0, MAX_VALUES_PER_STUB - earlier.length))
    all.set(name, earlier)
  }
  return all
}

/** For a stub that the session never called. Empty if its type has no value. */
export function sampleResult(catalog: Catalog, name: string, signatures: Signature[]): Value[] {
  try {
    return [generateResult(matchCall(catalog, signatures, { args: [], kwargs: [] }), name)]
  } catch (error) {
    if (error instanceof CannotGenerate) return []
    throw error
  }
}
