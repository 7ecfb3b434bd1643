// `can-i-use`: the reference, measured on the worker each time.
import { isGap, type ReferenceRow } from '@shared/reference'
import { plottingAdviceFor, searchReference } from '@shared/reference-search'
import { indent } from '@shared/text'
import type { Engine } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { printJson } from './json'
import { withEngine } from './options'
import { say, warn, write } from './text'

interface CanIUseOptions {
  monty?: string
  json?: boolean
  gaps?: boolean
  page?: 'markdown' | 'html'
}

const MAX_OTHERS = 15

export function canIUse(words: string[], { monty, json, gaps, page }: CanIUseOptions): Promise<number> {
  const query = words.join(' ')
  if (!query.trim() && !gaps && !page && !json)
    throw new UsageError('say what to look up, as in: can-i-use "list comprehension"')
  return withEngine(monty, async (engine) => {
    if (page) {
      write(process.stdout, await engine.versusPage(page))
      return EXIT.ok
    }
    const { rows: all, montyVersion } = await engine.reference(() => {})
    const rows = searchReference(all, query).filter((row) => !gaps || isGap(row) || row.gaps.length > 0)
    const gapsOf = (row: ReferenceRow) =>
      all.filter(({ id, section }) => section === 'language' && row.gaps.includes(id))
    const [best, ...others] = rows
    if (json) printJson({ monty: montyVersion, rows: rows.map((row) => rowJson(row, gapsOf(row))) })
    else if (!best)
      warn(
        plottingAdviceFor(query) ??
          `Nothing in the reference matches "${query}". Try the name that Python has for it. Third-party packages are not listed, since Monty has none.`,
      )
    else {
      await describe(engine, best)
      for (const gap of gapsOf(best)) say(`\nKnown gap: ${headline(gap)}\n${indent(gap.example)}`)
      const listed = gaps ? others : others.slice(0, MAX_OTHERS)
      if (listed.length > 0) say(`\nAlso:\n${indent(listed.map(headline).join('\n'), '  ')}`)
      if (listed.length < others.length) say(`  and ${others.length - listed.length} more`)
    }
    return best ? EXIT.ok : EXIT.failed
  })
}

function rowJson(
  { title, example, isAccepted, runs, agrees, monty, cpython, substitute, needs, topic }: ReferenceRow,
  gaps: ReferenceRow[],
): object {
  return {
    name: title,
    topic,
    example,
    checker: isAccepted,
    runs,
    agrees,
    monty,
    cpython,
    advice: substitute,
    needs,
    gaps: gaps.map((gap) => gap.title),
  }
}

function headline({ title, runs, agrees, isAccepted }: ReferenceRow): string {
  const buts = [
    agrees === false && 'it gives another result than CPython',
    !isAccepted && 'the checker refuses it',
  ].filter(Boolean)
  return `${title}: ${!runs ? 'no' : buts.length > 0 ? `it runs, but ${buts.join(', and ')}` : 'yes'}`
}

async function describe(engine: Engine, row: ReferenceRow): Promise<void> {
  const { example, monty, cpython, substitute, needs } = row
  const rewrite = await engine.rewriteOf(row)
  say(`${headline(row)}\n\n${indent(example)}\n`)
  if (!needs) say(`Monty:   ${monty}`)
  if (cpython !== null) say(`CPython: ${cpython}`)
  if (needs ?? substitute) say(`\n${needs ?? substitute}`)
  if (rewrite) say(`\n${`\`fix\` writes this. ${rewrite.caveat}`.trim()}\n\n${indent(rewrite.shown)}`)
}
