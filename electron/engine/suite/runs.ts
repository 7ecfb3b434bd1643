// Many runs at once. Only a summary of each file is kept, so memory grows with the failures and not with the files.
import { stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path'
import { describeDifferences } from '@shared/authoring'
import { type Cause, OUTCOMES, type Report, type TriedChange } from '@shared/report'
import { clip } from '@shared/text'
import pLimit from 'p-limit'
import { isJsonFile, openSessionFile } from '../files/disk'
import { displayName, FileError, offline, type SessionDocument, withFileNameInErrors } from '../files/document'
import { filesBelow, mayBeSession } from '../files/find-sessions'
import { stampOf } from '../files/stamp'
import { readTraceFile } from '../importing/runs/traces/import-trace'
import { findRuntime } from '../runtimes/find'
import { SessionSecrets } from '../secrets/session-secrets'
import { replayCopy } from '../session/replay-copy'
import type { Services } from '../session/services'
import { ChangedHost, type HostChange, tryChange } from './change'
import { inLanes, type Job } from './lanes'
import { groupByCause } from './report/group'
import { type RunSummary, readRun } from './report/read-run'
import { isRescued } from './report/rescue'

interface Entry {
  /** Changes when the file does. */
  stamp: string
  /** null for a file that is no run. */
  read: RunSummary | { error: string } | null
  /** By the snippet's number. */
  rescued: Map<number, boolean>
  mask?: Promise<(text: string) => string>
}

const FILES_AT_ONCE = 16
/** Fix all takes far longer than reading, so it is tried on a sample. */
const MAX_RESCUES = { ofOneCause: 12, inAll: 36 }
const MAX_EXAMPLE_CHARS = 240
const MAX_DIFF_CHARS = 2_000

export class Runs {
  private entries = new Map<string, Entry>()

  constructor(
    private readonly services: Services,
    private readonly paths: string[],
  ) {}

  /** Those that could be read. */
  get files(): string[] {
    return [...this.summaries.keys()]
  }

  /** Reads the files that are new or have changed. @returns whether any had, or has gone */
  async read({ signal, onProgress }: Job = {}): Promise<boolean> {
    const found = new Map((await Promise.all(this.paths.map(candidatesAt))).flat())
    let done = 0
    const entries = await pLimit(FILES_AT_ONCE).map(found, async ([path, isNamed]): Promise<[string, Entry]> => {
      signal?.throwIfAborted()
      const stamp = await stampOf(path)
      const known = this.entries.get(path)
      if (known?.stamp === stamp) return [path, known]
      const read = await summaryOf(this.services, path, isNamed)
      onProgress?.(++done, found.size)
      return [path, { stamp, read, rescued: new Map() }]
    })
    const hasChanged = done > 0 || entries.length !== this.entries.size
    this.entries = new Map(entries)
    return hasChanged
  }

  /** With secrets masked, since a trace has them in clear. */
  async report(): Promise<Report> {
    const unreadable = [...this.entries].flatMap(([file, { read }]) =>
      read && 'error' in read ? { file, ...read } : [],
    )
    const report = groupByCause(this.summaries, unreadable)
    for (const cause of report.causes) {
      const mask = await this.maskFor(cause.places[0]?.file ?? '')
      const { title, example, advice, promptLine } = cause
      const tried = cause.places.flatMap(({ file, snippet }) => this.entries.get(file)?.rescued.get(snippet) ?? [])
      Object.assign(cause, {
        title: mask(title),
        example: {
          code: clip(mask(example.code), MAX_EXAMPLE_CHARS),
          error: clip(mask(example.error), MAX_EXAMPLE_CHARS),
        },
        advice: advice.map(mask),
        promptLine: promptLine && mask(promptLine),
        rescued: tried.length > 0 ? { count: tried.filter(Boolean).length, tried: tried.length } : null,
      } satisfies Partial<Cause>)
    }
    return report
  }

  /** Tries Fix all on the failures that it has rewrites for. The next report says how that went. */
  async tryFixAll(signal?: AbortSignal): Promise<void> {
    const places = groupByCause(this.summaries, [])
      .causes.filter(({ kind, title }) => kind === 'gap' || /without `await`|as an object/.test(title))
      .flatMap((cause) => cause.places.slice(0, MAX_RESCUES.ofOneCause).map((place, rank) => ({ ...place, rank })))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MAX_RESCUES.inAll)
    for (const { file, snippet } of places) {
      const { rescued } = this.entries.get(file) ?? {}
      const document =
        !signal?.aborted && !rescued?.has(snippet) && (await documentAt(this.services, file).catch(() => null))
      if (document) rescued?.set(snippet, await isRescued(this.services, document, snippet))
    }
  }

  /** @param monty another worker, or a project folder that holds one */
  async try(
    { host: change, monty }: { host?: HostChange | null; monty?: string },
    job: Job = {},
  ): Promise<TriedChange> {
    const { files } = this
    const host = change ? new ChangedHost(change) : undefined
    const workers = [this.services.pool.runtime.path, ...(monty ? [(await findRuntime(monty)).path] : [])]
    const tried = await inLanes(files, workers, job, async (file, services, otherMonty?: Services) => {
      const document = await documentAt(this.services, file).catch(() => null)
      if (!document)
        return { file, outcome: 'unknown' as const, reason: 'it can no longer be read', restsOn: [], snippets: [] }
      const run = await tryChange(document, { services, otherMonty, host, signal: job.signal })
      const snippets = run.snippets.map((each) => ({ ...each, diff: clip(each.diff, MAX_DIFF_CHARS) }))
      // A copy, since a part of a text keeps the whole file in memory.
      return structuredClone({ file, ...run, snippets })
    })
    const runs = OUTCOMES.flatMap((outcome) =>
      outcome === 'same' ? [] : tried.filter((run) => run.outcome === outcome),
    )
    for (const run of runs.filter(({ outcome }) => outcome === 'broken' || outcome === 'unknown')) {
      const mask = await this.maskFor(run.file)
      run.reason &&= mask(run.reason)
      for (const snippet of run.snippets) snippet.error &&= mask(snippet.error)
    }
    const outcomes = { cured: 0, broken: 0, changed: 0, same: 0, unknown: 0 }
    for (const { outcome } of tried) outcomes[outcome]++
    return {
      outcomes,
      runs,
      differences: describeDifferences(host?.differences ?? []),
      untried: files.length - tried.length,
    }
  }

  /** From a replay, since a file does not record it. */
  async failingLine(file: string, snippet: number): Promise<number | null> {
    const document = this.entries.has(file) && (await documentAt(this.services, file))
    const index = document
      ? document.cells.flatMap(({ kind }, at) => (kind === 'snippet' ? at : []))[snippet - 1]
      : undefined
    if (!document || index === undefined) return null
    const { result } =
      (await replayCopy(this.services, { ...offline(document), cells: document.cells.slice(0, index + 1) }))[index] ??
      {}
    return result?.error?.line ?? result?.findings.find(({ severity }) => severity === 'error')?.line ?? null
  }

  /** It names files from their folder on, since the page may travel. */
  async page(report: Report, tried: TriedChange | null): Promise<string> {
    const { reportPage } = await import('./report/page')
    const names = this.paths.map((path) => basename(resolve(path)))
    const above = [...new Set(this.paths.filter(isAbsolute).map((path) => dirname(path) + sep))]
    const shortened = (text: string) =>
      above.reduce((rest, path) => (rest.startsWith(path) ? rest.slice(path.length) : rest), text)
    return reportPage(clip(names.join(', '), 80), report, tried, shortened)
  }

  private get summaries(): Map<string, RunSummary> {
    return new Map([...this.entries].flatMap(([file, { read }]) => (read && 'failures' in read ? [[file, read]] : [])))
  }

  private maskFor(file: string): Promise<(text: string) => string> {
    const entry: Partial<Entry> = this.entries.get(file) ?? {}
    entry.mask ??= documentAt(this.services, file)
      .then((document) => document && SessionSecrets.of(document, { isRecorded: true }))
      .then(
        (secrets) => (text) => secrets?.maskText(text, { label: '', isPython: false }) ?? text,
        () => (text) => text,
      )
    return entry.mask
  }
}

/** Each with whether the user named this very file. */
async function candidatesAt(path: string): Promise<[string, boolean][]> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) return [[path, true]]
  const files = await filesBelow(path)
  return files.flatMap((file) => (/\.(py|ipynb)$/i.test(file) || isJsonFile(file) ? [[file, false]] : []))
}

/** A folder may hold other Python and other JSON, which is passed over. */
async function summaryOf(services: Services, path: string, isNamed: boolean): Promise<Entry['read']> {
  try {
    if (!isNamed && !isJsonFile(path) && !(await mayBeSession(path))) return null
    const document = await documentAt(services, path)
    if (!document && isNamed) throw new FileError(`${displayName(path)}: this JSON is no trace or message history`)
    return document && readRun(document)
  } catch (error) {
    if (error instanceof FileError) return { error: error.message }
    throw error
  }
}

function documentAt(services: Services, path: string): Promise<SessionDocument | null> {
  return withFileNameInErrors(path, async () =>
    isJsonFile(path) ? readTraceFile(services, path) : (await openSessionFile(path)).document,
  )
}
