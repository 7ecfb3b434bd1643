// One session on several Monty versions, with fakes for real tools.
import type { Comparison } from '@shared/reference'
import { NOTHING_RECORDED, type Recorded } from '@shared/results'
import { limitsOf } from '@shared/settings'
import { isSnippet } from '@shared/transcript'
import type { SessionDocument } from '../files/document'
import { sameResult } from '../files/recorded-results'
import { whyNoHostModules } from '../monty/runtime'
import { bySandbox } from '../profiles'
import { loadParser } from '../python/syntax'
import { startServices } from '../session/services'
import { Session } from '../session/session'
import { inProcessVersion, runInProcess } from './in-process'

type Column = Comparison['columns'][number] & { records: Recorded[] }

export async function compare(
  given: SessionDocument,
  workerPaths: string[],
  withInProcess: boolean,
  signal?: AbortSignal,
): Promise<Comparison> {
  // The call lines stay, since they may be what answers. A snippet that was stopped runs too.
  const cells = given.cells.flatMap(({ recorded, ...cell }) =>
    cell.kind === 'note' ? [] : { ...cell, recorded: recorded && { ...recorded, ...NOTHING_RECORDED } },
  )
  // One seed, so that `random` is no difference.
  const document = { ...given, cells, seed: given.seed ?? 0 }
  await loadParser()
  const columns = await Promise.all([
    ...workerPaths.map((path) => onWorker(document, path, signal)),
    ...(withInProcess ? [inProcess(document, signal)] : []),
  ])
  return {
    columns: columns.map(({ label, note }) => ({ label, note })),
    rows: cells.filter(isSnippet).map(({ source }, at) => {
      const results = columns.map(({ records }) => records[at] ?? NOTHING_RECORDED)
      return { source, results, differs: results.some((result) => !sameResult(result, results[0] ?? result)) }
    }),
  }
}

async function onWorker(document: SessionDocument, path: string, signal?: AbortSignal): Promise<Column> {
  const services = await startServices(path)
  const { runtime } = services.pool
  const session = new Session(services, document)
  signal?.addEventListener('abort', () => session.stop())
  if (!signal?.aborted) await session.revisions.runAll()
  services.pool.close()
  return {
    label: `Monty ${runtime.version}`,
    note: document.stubs.some(({ module }) => module) ? whyNoHostModules(runtime) : null,
    records: session.view.entries.filter(isSnippet).map(({ recorded }) => recorded ?? NOTHING_RECORDED),
  }
}

async function inProcess({ cells, settings, stubs }: SessionDocument, signal?: AbortSignal): Promise<Column> {
  const records: Recorded[] = []
  for (const snippets of bySandbox(cells, settings).map((group) => group.map(({ source }) => source)))
    if (!signal?.aborted) records.push(...(await runInProcess(snippets, limitsOf(settings), signal)))
  const hasStubs = stubs.some(({ source }) => source.trim())
  return {
    label: `@pydantic/monty ${inProcessVersion()}`,
    note: `It runs with no type check${hasStubs ? ', and its REPL cannot call the stubs' : ''}.`,
    records,
  }
}
