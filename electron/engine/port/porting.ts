// Fix all and the comparison with CPython, for a session that is open.
import type { Agreement, Port, ProvedPort } from '@shared/porting'
import { normalizeSource } from '@shared/text'
import { snippet } from '@shared/transcript'
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff'
import type { StartingPoint } from '../analysis/analyser'
import { DRAFT_ID } from '../analysis/preview'
import { checksumOf, originalOf } from '../files/originals'
import { parse } from '../python/syntax'
import { sectionsOf } from '../rules/helpers/section'
import { historyOf } from '../run/record'
import { agreements, comparedRunsUpTo } from '../runtimes/cpython/agreement'
import type { CPython } from '../runtimes/cpython/interpreter'
import type { Draft } from '../session/draft-checks'
import { withFindings } from '../session/queue'
import type { Session } from '../session/session'
import { type FixOptions, finishFixing } from './fix-all'
import { rewrittenInContext } from './in-context'
import { type Comparer, prove } from './proof'

const TRIAL_BUDGET_MS = 2_000

export async function fixDraft(
  session: Session,
  draft: Draft,
  options: FixOptions = {},
): Promise<Port & { diff: string }> {
  return offered(session, await rewritten(session, draft, options))
}

/** Fix all with its proof. It has another source than `fixDraft` gives if the proof finds a rewrite at fault. */
export async function proveDraft(
  session: Session,
  draft: Draft,
  cpython: CPython,
  signal?: AbortSignal,
): Promise<ProvedPort & { diff: string }> {
  const start = await session.hiddenReplay.startBefore(draft.editing)
  const [proved] = await prove(
    {
      hasOriginals:
        earlierSources(session, start, {}).join() !== earlierSources(session, start, { ignoresOriginals: true }).join(),
      rewrite: async (options) => [await rewritten(session, draft, options)],
      runOnMonty: ([port], options) =>
        runDraft(session, { ...draft, source: port?.source ?? '' }, cpython, options, signal),
    },
    signal,
  )
  return offered(session, proved as ProvedPort)
}

async function rewritten(session: Session, draft: Draft, options: FixOptions): Promise<Port> {
  const [start, original] = [await session.hiddenReplay.startBefore(draft.editing), normalizeSource(draft.source)]
  const earlier = earlierSources(session, start, options)
  const { leaveOut = new Set() } = options
  const { rewriter, warnings } = await rewrittenInContext(session.analyser, start, original, earlier, leaveOut)
  const port = await finishFixing(session.analyser, start, rewriter, original, { budgetMs: TRIAL_BUDGET_MS })
  return { ...port, left: [...port.left, ...warnings] }
}

function earlierSources(session: Session, { history }: StartingPoint, { ignoresOriginals }: FixOptions): string[] {
  const sources = historyOf(history).map(({ request }) => request.source)
  return ignoresOriginals ? sources : sources.map((source) => originalOf(source, session.originals))
}

/** The user may run it, so the session keeps its original. */
function offered<P extends Port>({ originals }: Session, port: P): P & { diff: string } {
  if (port.changes.length > 0) originals.set(checksumOf(port.source), originalOf(port.original, originals))
  const [before = '', after = ''] = [port.original, port.source].map((text) => `${withHelpersFolded(text)}\n`)
  const patch = createTwoFilesPatch('', '', before, after, '', '', { context: 2, headerOptions: OMIT_HEADERS })
  return { ...port, diff: patch.replace(/^@@.*\n/, '').replace(/^@@.*/gm, '⋯') }
}

/** In a diff they would hide the changes to the user's own lines. */
export function withHelpersFolded(source: string): string {
  const [section] = sectionsOf(parse(source))
  const names = section?.definitions.map(({ name }) => name).join(', ')
  return section
    ? `${source.slice(0, section.start)}# Fix all puts these helpers here: ${names}${source.slice(section.end)}`
    : source
}

/** Runs the draft on a copy of the session. */
export async function runDraft(
  session: Session,
  { source, editing }: Draft,
  cpython: CPython,
  { ignoresOriginals }: FixOptions = {},
  signal?: AbortSignal,
): Promise<Comparer> {
  const { analyser, transcript } = session
  const start = await session.hiddenReplay.startBefore(editing)
  const { request, findings } = await analyser.admit(
    start,
    { ...snippet(source, { skipCheck: true }), id: DRAFT_ID },
    String,
  )
  const journal = editing === null ? undefined : transcript.find(editing)?.record?.journal
  const record = await analyser.pipeline.run(request, start.after, {
    answers: 'replay',
    keep: false,
    skipsWaits: 'unlessTimed',
    journal,
    signal,
    annotate: (ran) => withFindings(ran, findings, start, request),
  })
  const earlier = comparedRunsUpTo(record)
    .slice(0, -1)
    .map((run) => (ignoresOriginals ? run : { ...run, source: originalOf(run.source, session.originals) }))
  return async ([given = '']) => (await agreements(cpython, [...earlier, { record, source: given }], signal)).slice(-1)
}

/** null if it has not run. */
export async function compareCell(
  session: Session,
  cellId: string,
  cpython: CPython,
  signal?: AbortSignal,
): Promise<Agreement | null> {
  const record = session.transcript.find(cellId)?.record
  if (!record) return null
  const runs = comparedRunsUpTo(record)
  const asWritten = (await agreements(cpython, runs, signal)).at(-1) ?? null
  const originals = runs.map((run) => ({ ...run, source: originalOf(run.source, session.originals) }))
  if (asWritten?.status !== 'same' || originals.every(({ source }, at) => source === runs[at]?.source)) return asWritten
  // A snippet that is written for the rewritten code raises with the originals, and that says nothing.
  const before = (await agreements(cpython, originals, signal)).at(-1)
  return before?.status === 'differs' && !before.cpython?.error
    ? { ...before, reason: 'CPython gives something else with the code as it was before Fix all.' }
    : asWritten
}

/** For each snippet of a session that has run, in order. */
export function compareSession(session: Session, cpython: CPython, signal?: AbortSignal): Promise<Agreement[]> {
  const runs = session.transcript.cells.flatMap(({ kind, record, source }) =>
    kind === 'snippet' && record ? { record, source } : [],
  )
  return agreements(cpython, runs, signal)
}
