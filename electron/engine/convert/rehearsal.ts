// Runs a session afresh to learn what its stubs answer, so that an exported host can answer the same.
import type { Entry } from '@shared/transcript'
import type { SessionDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { DeclaredStubs } from '../host/declarations/declared-text'
import { CannotGenerate } from '../host/generate/generate'
import { generateResult, matchCall, type Signature } from '../host/declarations/signature'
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
  const [generated, returned] = [new Map<string, Value[]>(), new Map<string, Value[]>()]
  const noteIn = (values: Map<string, Value[]>) => (name: string, value: Value) => {
    const earlier = values.get(name) ?? []
    if (earlier.length < MAX_VALUES_PER_STUB) earlier.push(value)
    values.set(name, earlier)
  }
  session.loop.observer = { onGenerated: noteIn(generated), onReturned: noteIn(returned) }
  await session.revisions.runAll()
  await session.dispose()
  const { stubs, profile } = session.situation
  return {
    ...{ document, generated, returned },
    montyVersion: services.pool.runtime.version,
    seed: session.state.position.seed,
    catalog: Catalog.of(document.settings.profile === 'python_repl' ? stubs : document.stubs),
    declared: profile.declare(stubs),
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
