// `stubs import`, `import` and `export`. Standard output holds only the result.
import type { ExportTarget, ProfileName } from '@shared/settings'
import { counted } from '@shared/text'
import { isSnippet } from '@shared/transcript'
import { importStubs, loadParser, readText, withFileNameInErrors, writeSession } from '../engine/api'
import { EXIT } from './exit'
import { readInput, type SessionOptions, withEngine, withSession } from './options'
import { makeOutputPrivate, type SavingOptions } from './saving'
import { warn, write } from './text'

export async function importCommand(
  path: string,
  { name, profile }: { name?: string; profile?: ProfileName },
): Promise<number> {
  await loadParser()
  const { text, readAs, losses } = await withFileNameInErrors(path, async () =>
    importStubs(await readText(path), { name, profile }),
  )
  write(process.stdout, text)
  warn(`Read as ${readAs}.`)
  for (const loss of losses) warn(`  ${loss}`)
  return EXIT.ok
}

export async function importTraceCommand(
  path: string,
  { monty, keepSecrets }: SavingOptions & { monty?: string },
): Promise<number> {
  const { document, readAs, gaps, masked } = await withEngine(monty, (engine) =>
    withFileNameInErrors(path, () => engine.importTrace(path, keepSecrets)),
  )
  makeOutputPrivate()
  write(process.stdout, writeSession(document))
  warn(`Read as ${readAs}: ${counted(document.cells.filter(isSnippet).length, 'snippet')}.`)
  for (const note of masked ? [masked, ...gaps] : gaps) warn(`  ${note}`)
  return EXIT.ok
}

export async function exportCommand(
  path: string,
  options: SessionOptions & SavingOptions & { to: ExportTarget },
): Promise<number> {
  const input = await readInput(path, options)
  const { text, note, masked, holdsRealData } = await withSession(input, options, async (session, engine) => {
    await session.dispose()
    return withFileNameInErrors(path, () =>
      engine.export(session.tools.documentWithAll(), options.to, options.keepSecrets, session.host.toolbox),
    )
  })
  if (holdsRealData) {
    makeOutputPrivate()
    warn('warning: the export holds all that real tools answered, which may be private data. Look before you share it.')
  }
  write(process.stdout, text)
  for (const line of [note, masked]) if (line) warn(line)
  return EXIT.ok
}
