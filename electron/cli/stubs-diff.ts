// `stubs diff`: how the stubs in files differ from the real tools, and which snippets that breaks. No tool is called.
import { describeDifferences } from '@shared/authoring'
import { describeBroken } from '@shared/report'
import { counted } from '@shared/text'
import { displayName, type Engine, type HostChange, withFileNameInErrors, writeBytes } from '../engine/api'
import { EXIT, UsageError } from './exit'
import { type ChangeOptions, withHostChange } from './grants'
import { withEngine } from './options'
import { asUnreadable, filesAmong, readStubsOrSession, type UnreadableFile } from './paths'
import { say, warn } from './text'

interface DiffOptions extends ChangeOptions {
  write?: boolean
  json?: boolean
}

interface Compared {
  file: string
  differences: string[]
  broken: string[]
  /** Why it is not known what they break. */
  unknown: string | null
  isUpdated: boolean
}

export async function stubsDiff(paths: string[], options: DiffOptions): Promise<number> {
  const outcomes: (Compared | UnreadableFile)[] = []
  await withHostChange(options, (change) => {
    if (!change) throw new UsageError('say what to compare with: --tools, --mcp or --stubs')
    return withEngine(undefined, async (engine) => {
      for (const found of await filesAmong(paths, 'compare')) {
        const outcome =
          'path' in found
            ? await compareFile(engine, found.path, change, options).catch(asUnreadable(found.path))
            : found
        outcomes.push(outcome)
        if ('error' in outcome) warn(`error: ${outcome.error}`)
        else if (!options.json) narrate(outcome)
      }
    })
  })
  if (options.json) say(JSON.stringify({ files: outcomes }))
  if (outcomes.some((outcome) => 'error' in outcome)) return EXIT.badUsage
  const isBehind = outcomes.some(
    (each) => 'differences' in each && each.differences.length + each.broken.length > 0 && !each.isUpdated,
  )
  return isBehind ? EXIT.failed : EXIT.ok
}

async function compareFile(
  engine: Engine,
  path: string,
  change: HostChange,
  { write }: DiffOptions,
): Promise<Compared> {
  const { document, bytesWith } = await readStubsOrSession(path, { isToWrite: write })
  const { drift, run } = await engine.compareStubs(document, change)
  const isUpdated = Boolean(write) && drift.differences.length > 0
  if (isUpdated) await withFileNameInErrors(path, () => writeBytes(path, bytesWith(drift.updated)))
  return {
    file: displayName(path),
    differences: describeDifferences(drift.differences),
    broken: describeBroken(run),
    unknown: run.reason,
    isUpdated,
  }
}

function narrate({ file, differences, broken, unknown, isUpdated }: Compared): void {
  const agreement = broken.length > 0 ? "the types agree, but the tools' constraints break it" : 'the stubs agree'
  const summary = differences.length === 0 ? agreement : counted(differences.length, 'difference')
  say(`${file}: ${summary}${isUpdated ? ', now written' : ''}`)
  for (const line of [...differences, ...broken]) say(`  ${line}`)
  if (unknown) say(`  What that breaks is not known: ${unknown}`)
}
