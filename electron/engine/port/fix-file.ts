// `fix`: Fix all on every snippet of a file.
import type { Change, Port } from '@shared/porting'
import type { Cell } from '@shared/transcript'
import { SNIPPET_BREAK } from '../analysis/advice/rule'
import { bySandbox } from '../profiles'
import { parse } from '../python/syntax'
import { forecast } from '../session/forecast'
import type { Session } from '../session/session'
import { addChange, fixAll, Rewriter } from './fix-all'

export interface FixedFile {
  changes: Change[]
  /** By the snippet's place among all the cells. */
  ports: Map<number, Port>
}

/** It is rewritten as one program, so what a rewrite means for other snippets has been seen to. */
const ABOUT_OTHER_SNIPPETS = /^(Other snippets|A subclass in another snippet)/

export async function fixFile(session: Session): Promise<FixedFile> {
  const { cells, state } = session.transcript
  const changes: Change[] = []
  const sources = new Map<Cell | undefined, string>()
  for (const group of bySandbox(cells, state.settings)) {
    const readable = group.filter(({ source }) => !parse(source).hasError)
    const start = { ...session.startBefore(group[0]?.id ?? null), history: null }
    const fixing = new Rewriter(
      session.analyser,
      start,
      readable.map(({ source }) => source).join(`\n${SNIPPET_BREAK}\n`),
    )
    await fixing.applyRules()
    const parts = fixing.changes.length > 0 ? fixing.source.split(SNIPPET_BREAK) : []
    for (const [at, part] of parts.entries()) sources.set(readable[at], part.replace(/^\n+|\n+$/g, ''))
    for (const { caveat, ...change } of fixing.changes)
      addChange(changes, caveat && !ABOUT_OTHER_SNIPPETS.test(caveat) ? { ...change, caveat } : change)
  }

  const ports = new Map<number, Port>()
  const stepping = forecast(session, undefined, async (index, start, options) => {
    const original = cells[index]?.source ?? ''
    const port = await fixAll(session.analyser, start, sources.get(cells[index]) ?? original, options)
    ports.set(index, { ...port, original })
    for (const change of port.changes) addChange(changes, change)
    return port.source
  })
  for await (const _ of stepping);
  return { changes, ports }
}
