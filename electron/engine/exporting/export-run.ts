// Runs a session afresh to learn what its stubs answer, so that an exported host can answer the same.
import type { CellView } from '@shared/transcript'
import type { GrantedDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import { generateResult, matchCall, type Signature } from '../host/declarations/signature'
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
  const values = { generated: new Map<string, Value[]>(), answered: new Map<string, Value[]>() }
  session.queue.onStubValue = (kind, name, value) => {
    const earlier = values[kind].get(name) ?? []
    if (earlier.length < MAX_VALUES_PER_STUB) earlier.push(value)
    values[kind].set(name, earlier)
  }
  await session.revisions.runAll()
  await session.dispose()
  const { host, mountedFiles } = session.startBefore(null).conditions
  // An exported host has no validator of the profile's, and would run what that refused.
  const ran = session.view.cells.filter(({ result }) => result && !result.findings.some(({ refuses }) => refuses))
  return {
    ...values,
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

/** For a stub that the session never called. Empty if its type has no value. */
export function sampleResult(catalog: Catalog, name: string, signatures: Signature[]): Value[] {
  try {
    return [generateResult(matchCall(catalog, signatures, { args: [], kwargs: [] }), name)]
  } catch (error) {
    if (error instanceof CannotGenerate) return []
    throw error
  }
}
