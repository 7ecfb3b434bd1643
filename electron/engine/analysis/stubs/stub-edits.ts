// Which of the snippets that have run the stubs would now refuse.
import { isRefusal } from '@shared/findings'
import type { Stubs } from '@shared/stubs'
import { bindingsIn, contextOf } from '../ty/context'
import { checkerFindings } from '../ty/diagnostics'
import { Lane } from '../ty/lane'
import { Catalog } from '../../host/declarations/catalog'
import { declaredStubs } from '../../host/declarations/declared-text'
import type { Pool } from '../../monty/pool'
import { chunksOf } from '../../python/chunks'
import { topLevelName } from '../../python/imports'
import { namesBoundBy, wordsOf } from '../../python/statements'
import { parse } from '../../python/syntax'
import { historyOf, type Step } from '../../run/record'

/** Each costs a rebuild of the checker. */
const MAX_RECHECKED = 50

/** @returns ty's first objection, by entry */
export async function refusalsUnder(
  pool: Pool,
  stubs: Stubs,
  head: Step | null,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const declared = declaredStubs(Catalog.of(stubs))
  const history = historyOf(head)
  const changes = new Map<Stubs, Set<string>>()
  const tainted = new Set<string>()
  const suspects = history.filter((step) => {
    if (!changes.has(step.stubs)) changes.set(step.stubs, changedNames(step.stubs, stubs))
    const isAffected = [...wordsOf(step.source)].some((word) => changes.get(step.stubs)?.has(word) || tainted.has(word))
    if (isAffected) for (const { name } of bindingsIn(step)) tainted.add(name)
    return isAffected && step.check === 'passed' && step.stubs !== stubs
  })
  const lane = new Lane(pool)
  const refusals = new Map<string, string>()
  for (const step of suspects.slice(-MAX_RECHECKED)) {
    if (signal.aborted) break
    const raw = await lane.check(contextOf(declared, history.slice(0, step.index), 'block'), step.source)
    const objection = checkerFindings(raw).find(isRefusal)
    if (objection) refusals.set(step.entryId, objection.message)
  }
  lane.release()
  return refusals
}

/** The names whose declarations differ, and those that depend on them. A host module counts as one name. */
function changedNames(before: Stubs, after: Stubs): Set<string> {
  const [old, now] = [declaredStubs(Catalog.of(before)), declaredStubs(Catalog.of(after))]
  const modules = [...old.modules.keys(), ...now.modules.keys()].filter(
    (name) => old.modules.get(name) !== now.modules.get(name),
  )
  const changed = new Set(modules.map(topLevelName))
  const textsOf = (source: string) => new Set(chunksOf(source).map(({ text }) => text.trim()))
  const [oldTexts, newTexts] = [textsOf(old.globals), textsOf(now.globals)]
  const unchanged = new Set([...newTexts].filter((text) => oldTexts.has(text)))
  const note = (text: string) => {
    unchanged.delete(text)
    const { root } = parse(text)
    for (const node of root.walk(({ type }) => type !== 'block'))
      for (const name of namesBoundBy(node)) changed.add(name)
  }
  for (const text of [...oldTexts, ...newTexts]) if (!oldTexts.has(text) || !newTexts.has(text)) note(text)
  for (let size = 0; size !== changed.size; ) {
    size = changed.size
    for (const text of unchanged) if ([...changed].some((name) => text.includes(name))) note(text)
  }
  return changed
}
