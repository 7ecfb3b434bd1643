// Fix all and the comparison with CPython, for a session that is open.
import type { Agreement, Port } from '@shared/porting'
import { normalizeSource } from '@shared/text'
import { snippet } from '@shared/transcript'
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff'
import { DRAFT_ID } from '../analysis/preview'
import { weakMemo } from '../memo'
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

const TRIAL_BUDGET_MS = 2_000

/** For each session, what Fix all made each of its results from. */
const originalsIn = weakMemo((_: Session) => new Map<string, string>())

function originalOf(session: Session): (source: string) => string {
  return (source) => originalsIn(session).get(source.trim()) ?? source
}

export async function fixDraft(
  session: Session,
  { source, editing }: Draft,
  { leaveOut = new Set() }: FixOptions = {},
): Promise<Port & { diff: string }> {
  const [start, original] = [session.startBefore(editing), normalizeSource(source)]
  const earlier = historyOf(start.history).map(({ request }) => originalOf(session)(request.source))
  const { rewriter, warnings } = await rewrittenInContext(session.analyser, start, original, earlier, leaveOut)
  const ended = await finishFixing(session.analyser, start, rewriter, original, { budgetMs: TRIAL_BUDGET_MS })
  const port = { ...ended, left: [...ended.left, ...warnings] }
  if (port.changes.length > 0) originalsIn(session).set(port.source.trim(), originalOf(session)(original))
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

/** Runs the draft on a copy of the session, and `original` on CPython. */
export async function compareDraft(
  session: Session,
  { source, editing }: Draft,
  original: string,
  cpython: CPython,
  signal?: AbortSignal,
): Promise<Agreement | null> {
  const { analyser, transcript } = session
  const start = session.startBefore(editing)
  const { request, findings } = await analyser.admit(
    start,
    { ...snippet(source, { skipCheck: true }), id: DRAFT_ID },
    String,
  )
  const journal = editing === null ? undefined : transcript.find(editing)?.record?.journal
  const record = await analyser.pipeline.run(request, start.after, {
    answers: 'replay',
    keep: false,
    skipsWaits: true,
    journal,
    signal,
    annotate: (ran) => withFindings(ran, findings, start, request),
  })
  const asRun = comparedRunsUpTo(record, original)
  const asWritten = asRun.map((run) => ({ ...run, source: originalOf(session)(run.source) }))
  const agreement = (await agreements(cpython, asWritten, signal)).at(-1) ?? null
  // A snippet that fails after the originals may have been written for what they became.
  const mayBeForTheRewrites =
    agreement?.cpython.error && !agreement.monty.error && asRun.some((run, at) => run.source !== asWritten[at]?.source)
  if (!mayBeForTheRewrites) return agreement
  return (await agreements(cpython, asRun, signal)).at(-1) ?? null
}

/** null if it has not run. */
export async function compareCell(
  session: Session,
  cellId: string,
  cpython: CPython,
  signal?: AbortSignal,
): Promise<Agreement | null> {
  const record = session.transcript.find(cellId)?.record
  return record ? ((await agreements(cpython, comparedRunsUpTo(record), signal)).at(-1) ?? null) : null
}

/**
 * For each snippet of a session that has run, in order.
 * @param originals what CPython is to run in place of each cell's source
 */
export function compareSession(
  session: Session,
  cpython: CPython,
  signal?: AbortSignal,
  originals: string[] = [],
): Promise<Agreement[]> {
  const runs = session.transcript.cells.flatMap(({ kind, record, source }, at) =>
    kind === 'snippet' && record ? { record, source: originals[at] ?? source } : [],
  )
  return agreements(cpython, runs, signal)
}
