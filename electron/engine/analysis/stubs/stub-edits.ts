// Which of the snippets that have run the stubs would now refuse.
import { isRefusal } from '@shared/findings'
import type { DeclaredStubs } from '../../host/declarations/declared-text'
import { weakMemo } from '../../memo'
import type { Pool } from '../../monty/pool'
import type { HostInterface } from '../../profiles/profile'
import { chunksOf } from '../../python/chunks'
import { topLevelName } from '../../python/imports'
import { bindingsOf } from '../../python/session-names'
import { wordsOf } from '../../python/statements'
import { bindingsIn, type Feed, historyOf } from '../../run/record'
import { contextOf } from '../ty/context'
import { checkerFindings } from '../ty/diagnostics'
import { Lane } from '../ty/lane'

/** Each costs a rebuild of the checker. */
const MAX_RECHECKED = 50

/** @returns ty's first objection, by cell */
export async function refusalsUnder(
  pool: Pool,
  host: HostInterface,
  last: Feed | null,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const history = historyOf(last)
  const changedSince = weakMemo((then: HostInterface) => changedNames(then.declared, host.declared))
  const tainted = new Set<string>()
  const suspects = history.filter((feed) => {
    const { request } = feed
    const isAffected = [...wordsOf(request.source)].some(
      (word) => changedSince(request.host).has(word) || tainted.has(word),
    )
    if (isAffected) for (const { name } of bindingsIn(feed)) tainted.add(name)
    return isAffected && request.check === 'passed' && request.host !== host
  })
  const lane = new Lane(pool)
  const refusals = new Map<string, string>()
  for (const { request, number } of suspects.slice(-MAX_RECHECKED)) {
    if (signal.aborted) break
    const raw = await lane.check(contextOf(host.declared, history.slice(0, number), 'block'), request.source)
    const objection = checkerFindings(raw).find(isRefusal)
    if (objection) refusals.set(request.cellId, objection.message)
  }
  lane.release()
  return refusals
}

/** The names whose declarations differ, and those that depend on them. A host module counts as one name. */
function changedNames(old: DeclaredStubs, now: DeclaredStubs): Set<string> {
  const modules = [...old.modules.keys(), ...now.modules.keys()].filter(
    (name) => old.modules.get(name) !== now.modules.get(name),
  )
  const changed = new Set(modules.map(topLevelName))
  const textsOf = (source: string) => new Set(chunksOf(source).map(({ text }) => text.trim()))
  const [oldTexts, newTexts] = [textsOf(old.globals), textsOf(now.globals)]
  const unchanged = new Set([...newTexts].filter((text) => oldTexts.has(text)))
  const note = (text: string) => {
    unchanged.delete(text)
    for (const { name } of bindingsOf(text)) changed.add(name)
  }
  for (const text of [...oldTexts, ...newTexts]) if (!oldTexts.has(text) || !newTexts.has(text)) note(text)
  for (let size = 0; size !== changed.size; ) {
    size = changed.size
    for (const text of unchanged) if ([...changed].some((name) => text.includes(name))) note(text)
  }
  return changed
}
