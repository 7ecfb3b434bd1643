// Why ty does not know a name that an earlier snippet binds.
import type { Finding } from '@shared/findings'
import { offsetAt } from '@shared/positions'
import type { Outline } from '../python/outline'
import { bindingsOf } from '../python/session-names'
import type { Pipeline } from '../run/pipeline'
import { bindingsIn, type Feed, findFeed, findRecord, type RunRecord } from '../run/record'
import { Inspector } from '../values/inspector'
import { isCommitted } from './ty/context'

type Explanation = Pick<Finding, 'cause' | 'help' | 'nameExists'>

/** Gives each "used when not defined" its real cause, if an earlier snippet has a part in it. */
export async function withUnknownNamesExplained(
  findings: Finding[],
  outline: Outline,
  { after, history }: { after: RunRecord | null; history: Feed | null },
  pipeline: Pipeline,
): Promise<Finding[]> {
  let existing: Promise<Set<string> | null> | undefined
  const readNames = async () => {
    const copy = await pipeline.inspect(after)
    return copy && new Set(await new Inspector(copy).names())
  }

  async function explain(name: string): Promise<Explanation | null> {
    const origin = findFeed(history, (feed) => bindingsIn(feed).some((bound) => bound.name === name))
    if (!origin) return wasInRefusedSnippet(name, after) ? neverSet(name, 'was refused, so it did not run') : null
    // Reading the names takes a copy of the session, so a plain typo never gets this far.
    existing ??= readNames()
    const names = await existing
    if (!names) return null
    if (!names.has(name)) return origin.completed ? null : neverSet(name, 'raised first')
    return {
      cause: `\`${name}\` exists, but the checker does not know it.`,
      help: whyUnknown(name, origin, names),
      nameExists: true,
    }
  }

  return Promise.all(
    findings.map(async (found) => {
      if (found.code !== 'unresolved-reference' || found.help || found.falseAlarm) return found
      const offset = offsetAt(outline.source, found)
      return { ...found, ...(await explain(outline.nodeAt(offset, offset + 1).text)) }
    }),
  )
}

function neverSet(name: string, reason: string): Explanation {
  return { cause: `\`${name}\` was never set.`, help: `The snippet that sets it ${reason}.` }
}

function wasInRefusedSnippet(name: string, after: RunRecord | null): boolean {
  const refused = findRecord(
    after,
    ({ result, request: { source } }) =>
      result.status === 'refused' && source.includes(name) && bindingsOf(source).some((bound) => bound.name === name),
  )
  // Where each snippet gets a fresh sandbox, the name would be gone anyway.
  return Boolean(refused?.request.profile.keepsState)
}

/** @param existing the names that the session really has, of which this is one */
export function whyUnknown(name: string, origin: Feed | null, existing: Set<string>): string {
  if (!origin) return 'The stubs no longer declare it.'
  if (name.startsWith('_'))
    return 'The checker sees earlier snippets through a star import, which skips names that start with an underscore.'
  if (!origin.completed) return 'The snippet that set it raised, and the checker keeps only snippets that complete.'
  if (origin.request.check === 'skipped')
    return 'The snippet that set it was run anyway, and the checker keeps only snippets that it checked.'
  if (!isCommitted(origin)) return 'The snippet that set it ran without passing the type check.'
  if (existing.has('__all__'))
    return 'The checker sees earlier snippets through a star import, and __all__ leaves this name out.'
  return 'It was bound where the checker cannot see: by exec, or through a global statement.'
}
