// One session on several Monty versions and on CPython, with fakes for real tools.
import type { Agreement } from '@shared/porting'
import type { Comparison } from '@shared/reference'
import { NOTHING_RECORDED, type Recorded } from '@shared/results'
import { limitsOf } from '@shared/settings'
import { isSnippet } from '@shared/transcript'
import type { SessionDocument } from '../files/document'
import { sameResult } from '../files/recorded-results'
import { whyNoHostModules } from '../monty/runtime'
import { compareSession } from '../port/porting'
import { bySandbox } from '../profiles'
import { loadParser } from '../python/syntax'
import { startServices } from '../session/services'
import { Session } from '../session/session'
import type { CPython } from './cpython/interpreter'
import { inProcessVersion, runInProcess } from './in-process'

type Column = Comparison['columns'][number] & { records: Recorded[]; agreements?: Agreement[] }

export async function compare(
  given: SessionDocument,
  workerPaths: string[],
  { withInProcess, cpython, signal }: { withInProcess: boolean; cpython?: CPython; signal?: AbortSignal },
): Promise<Comparison> {
  // The call lines stay, since they may be what answers. A snippet that was stopped runs too.
  const cells = given.cells.flatMap(({ recorded, ...cell }) =>
    cell.kind === 'note' ? [] : { ...cell, recorded: recorded && { ...recorded, ...NOTHING_RECORDED } },
  )
  // One seed, so that `random` is no difference.
  const document = { ...given, cells, seed: given.seed ?? 0 }
  await loadParser()
  const columns = await Promise.all([
    // CPython is told what the host told the first worker.
    ...workerPaths.map((path, at) => onWorker(document, path, at === 0 ? cpython : undefined, signal)),
    ...(withInProcess ? [inProcess(document, signal)] : []),
  ])
  const agreements = columns[0]?.agreements ?? []
  const ofCPython = agreements
    .slice(0, 1)
    .map(({ label }) => ({ label, note: `It gets the host's answers from the run on ${columns[0]?.label}.` }))
  return {
    columns: [...columns.map(({ label, note }) => ({ label, note })), ...ofCPython],
    rows: cells.filter(isSnippet).map(({ source }, at) => {
      const results = columns.map(({ records }) => records[at] ?? NOTHING_RECORDED)
      const differs = results.some((result) => !sameResult(result, results[0] ?? result))
      const agreement = agreements[at]
      return agreement
        ? {
            source,
            results: [...results, agreement.cpython],
            differs: differs || agreement.status === 'differs',
            cpython: { status: agreement.status, reason: agreement.reason },
          }
        : { source, results, differs }
    }),
  }
}

async function onWorker(
  document: SessionDocument,
  path: string,
  cpython?: CPython,
  signal?: AbortSignal,
): Promise<Column> {
  const services = await startServices(path)
  const { runtime } = services.pool
  const session = new Session(services, document)
  signal?.addEventListener('abort', () => session.stop())
  if (!signal?.aborted) await session.revisions.runAll()
  const agreements = await Promise.resolve(cpython && compareSession(session, cpython, signal)).finally(() =>
    services.pool.close(),
  )
  return {
    agreements,
    label: `Monty ${runtime.version}`,
    note: document.stubs.some(({ module }) => module) ? whyNoHostModules(runtime) : null,
    records: session.view.cells.filter(isSnippet).map(({ recorded }) => recorded ?? NOTHING_RECORDED),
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
