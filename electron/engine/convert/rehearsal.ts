// Runs a session afresh to learn what its stubs answer, so that an exported host can answer the same.
import type { Entry } from '@shared/transcript'
import type { SessionDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import { generateResult, matchCall, type Signature } from '../host/declarations/signature'
import { CannotGenerate } from '../host/generate/generate'
import type { Value } from '../monty/values'
import type { Services } from '../session/services'
import { Session } from '../session/session'

export interface Rehearsal {
  document: SessionDocument
  montyVersion: string
  seed: number
  catalog: Catalog
  declared: DeclaredStubs
  snippets: Entry[]
  /** By stub, in order. */
  generated: Map<string, Value[]>
  returned: Map<string, Value[]>
}

const MAX_VALUES_PER_STUB = 1_000

export async function rehearse(services: Services, document: SessionDocument): Promise<Rehearsal> {
  const session = new Session(services, { ...document, seed: document.seed ?? 0 })
  const values = { generated: new Map<string, Value[]>(), returned: new Map<string, Value[]>() }
  session.queue.onStubValue = (kind, name, value) => {
    const earlier = values[kind].get(name) ?? []
    if (earlier.length < MAX_VALUES_PER_STUB) earlier.push(value)
    values[kind].set(name, earlier)
  }
  await session.revisions.runAll()
  await session.dispose()
  const { host } = session.startBefore(null).conditions
  return {
    ...values,
    document,
    montyVersion: services.pool.runtime.version,
    seed: session.revisions.seed,
    catalog: document.settings.profile === 'python_repl' ? host.catalog : Catalog.of(document.stubs),
    declared: host.declared,
    snippets: session.view.entries.filter(({ kind, result }) => kind === 'snippet' && result),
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
