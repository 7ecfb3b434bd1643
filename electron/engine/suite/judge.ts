// Runs a session again, and judges it against what its file records. It says all that it did not prove.
import type { Finding } from '@shared/findings'
import { type Call, NOTHING_RECORDED, type Recorded, type Result, streamText } from '@shared/results'
import { holdsStandIn } from '@shared/stand-ins'
import { counted } from '@shared/text'
import { snippet } from '@shared/transcript'
import { DRAFT_ID } from '../analysis/preview'
import type { InnerResult, LocatedDocument } from '../files/document'
import { isMadeUp, isRealAnswer } from '../files/real-answers'
import { diffResults, sameResult } from '../files/recorded-results'
import { PAST_THE_LIMITS } from '../host/recording/call-recorder'
import { reviewLesson } from '../learn/review'
import { recordedOf } from '../run/record'
import { SessionSecrets } from '../secrets/session-secrets'
import type { Session } from '../session/session'

interface JudgedSnippet {
  /** Among all the cells. */
  index: number
  title: string
  /** null if it was stopped when it was recorded, and so was not run. */
  result: Result | null
  /** Each has its line in the snippet, and a diff from what is recorded to what it gives now. */
  differences: { line: number; diff: string }[]
  /** Arguments and results that are not of the types that the stubs declare. */
  breaches: Finding[]
  /** It must succeed and does not, or it is an exercise that cannot be set as it is. */
  flaw: string | null
}

export interface Judgement {
  snippets: JudgedSnippet[]
  /** What a pass does not prove, as in "1 answer is made up". */
  caveats: string[]
  /** Why the new results must not take the recorded ones' place, if they must not. */
  whyNotToUpdate: string | null
}

interface Run {
  result: Result
  expected: Recorded
  actual: Recorded
}

const NO_CALLS: Recorded = { ...NOTHING_RECORDED, calls: [] }
const FORMATTER_HINTS = {
  read: 'A formatter has turned "#=>" into "# =>" in this file, so a comment that ends a snippet and looks like that is read as a result.',
  ambiguous:
    'The last comment looks like a result that a formatter has changed, from "#=>" to "# =>". In a plain script it may be a comment, so it is not compared. Remove the space, or use --update.',
}

/** @param file what the session was opened from */
export async function judge(
  session: Session,
  file: LocatedDocument,
  { runsStopped = false, isUpdate = false, mustSucceed = false } = {},
): Promise<Judgement> {
  await session.revisions.runAll({ runsStopped })
  const reviews = await reviewLesson(session)
  const snippets: JudgedSnippet[] = []
  const runs: Run[] = []
  let secrets: SessionSecrets | undefined
  let [uncompared, cured] = [0, 0]
  for (const [index, cell] of session.transcript.cells.entries()) {
    const { id, kind, title, recorded, record, phase } = cell
    if (kind !== 'snippet') continue
    const result = phase === 'done' ? (record?.result ?? null) : null
    const differences: JudgedSnippet['differences'] = []
    // A call that the host refused never ran, and that refusal is the snippet's result.
    const breaches = result?.findings.filter(({ source, refuses }) => source === 'contract' && !refuses) ?? []
    const isBound = mustSucceed || cell.mustSucceed || file.settings.mustSucceed
    const failure =
      isBound &&
      recorded?.error &&
      `it must succeed, but ${result ? `fails: ${recorded.error.split('\n')[0]}` : 'was stopped'}`
    const review = reviews.get(index)
    const flaw = review?.flaw ? `${title}: ${review.flaw}` : failure || null
    snippets.push({ index, title, result, differences, breaches, flaw })
    if (!result || !recorded) continue

    const run = { result, expected: file.cells[index]?.recorded ?? NO_CALLS, actual: recorded }
    runs.push(run)
    // The failure that is recorded is not what is wanted of it.
    if (isBound && !isUpdate && run.expected.error && !recorded.error) cured++
    else if (!sameResult(run.expected, recorded)) {
      // What comes from a real tool, a folder or an option has its secrets, where the file has their stand-ins.
      secrets ??= await SessionSecrets.of(session.document, { saved: file })
      run.actual = secrets.maskResult(recorded)
      if (!sameResult(run.expected, run.actual)) differences.push({ line: 1, diff: describeDifference(run, file) })
    }
    for (const inner of file.innerResults?.get(index) ?? []) {
      const diff = await differenceAt(session, id, inner)
      if (diff === undefined) uncompared++
      else if (diff) differences.push({ line: inner.line, diff })
    }
  }
  const caveats = [
    ...caveatsOf(runs, isUpdate),
    ...[...reviews.values()].map(({ loophole }) => loophole ?? false),
    cured > 0 &&
      `${counted(cured, 'snippet')} that failed now ${cured === 1 ? 'runs' : 'run'}, with no result to compare`,
    uncompared > 0 && `${counted(uncompared, 'result')} inside a statement could not be compared`,
    file.spacedResults === 'ambiguous' && 'its last comment looks like a result and was not compared',
    session.tools.offered.tools.size > 0 && !session.hasUsedTools && 'no real tool was called',
  ]
  const overridesRecording = file.settings.answers === 'recorded' && session.view.settings.answers === 'live'
  return {
    snippets,
    caveats: caveats.filter((each) => each !== false),
    whyNotToUpdate: whyNotToUpdate(runs, overridesRecording),
  }
}

function describeDifference(run: Run, { spacedResults }: LocatedDocument): string {
  if (ranOutOfRecording(run)) return `  ${PAST_THE_LIMITS}`
  return diffResults(run.expected, run.actual) + (spacedResults ? `\n  ${FORMATTER_HINTS[spacedResults]}` : '')
}

function caveatsOf(runs: Run[], isUpdate: boolean): (string | false)[] {
  const failing = runs.filter(({ result }) => result.status === 'error' || result.status === 'refused').length
  const madeUp = runs.flatMap(({ actual }) => actual.calls?.filter(isMadeUp) ?? []).length
  // An update adds the checksums that are missing.
  const cut = runs.filter((run) => isComparedOnlyInPart(isUpdate ? { ...run, expected: run.actual } : run)).length
  return [
    failing > 0 && `${counted(failing, 'snippet')} ${failing === 1 ? 'fails' : 'fail'} as recorded`,
    madeUp > 0 && `${counted(madeUp, 'answer')} ${madeUp === 1 ? 'is' : 'are'} made up`,
    runs.some(ranOutOfRecording) && 'the answers past the limit of a recording are made up',
    cut > 0 && `only the start of ${counted(cut, 'long result')} was compared`,
  ]
}

function whyNotToUpdate(runs: Run[], overridesRecording: boolean): string | null {
  const lacksRealAnswer = ({ expected, actual }: Run) =>
    expected.calls?.some(isRealAnswer) && (actual.spareCalls?.length ?? 0) > 0 && actual.calls?.some(isMadeUp)
  if (runs.some(ranOutOfRecording)) return 'its recording cannot be replayed to its end'
  const hasStandIn = ({ isDenied, arguments: given }: Call) => isDenied && holdsStandIn(given)
  if (runs.some(({ result }) => result.calls.some(hasStandIn)))
    return 'a real tool was not sent the stand-in for a secret. --answers live fetches the secret again'
  if (runs.some(({ result }) => result.calls.some(({ answeredBy, isDenied }) => isDenied && answeredBy === 'tool')))
    return 'a call to a real tool was not approved. --yes approves every call'
  return overridesRecording && runs.some(lacksRealAnswer)
    ? 'a made-up answer never replaces a real one. Give the real tools with --tools or --mcp'
    : null
}

function ranOutOfRecording({ result }: Run): boolean {
  return result.notices.includes(PAST_THE_LIMITS)
}

function isComparedOnlyInPart({ result: { truncated, checksums = {} }, expected }: Run): boolean {
  const parts = Object.keys(checksums)
  return parts.length === 0 ? truncated : parts.some((part) => !(part in (expected.checksums ?? {})))
}

/** Runs the lines above a result that stands in the middle of a snippet. undefined if they are no whole statements. */
async function differenceAt(
  session: Session,
  cellId: string,
  { line, recorded }: InnerResult,
): Promise<string | null | undefined> {
  const { source = '', record } = session.transcript.find(cellId) ?? {}
  const lines = source.split('\n')
  if (/^\s/.test(lines.slice(line).find((each) => /^\s*[^#\s]/.test(each)) ?? '')) return undefined
  const start = session.startBefore(cellId)
  const above = { ...snippet(lines.slice(0, line - 1).join('\n'), { skipCheck: true }), id: DRAFT_ID }
  const { request, result: refusal } = await session.analyser.admit(start, above, String)
  if (refusal) return undefined
  const options = { answers: 'replay', keep: false, skipsWaits: true, journal: record?.journal } as const
  const now = recordedOf(await session.analyser.pipeline.run(request, start.after, options))
  // It need only give the end of what has been printed and called, and need not give a value.
  const endsAlike = streamText(now.output).trimEnd().endsWith(streamText(recorded.output).trimEnd())
  const actual = {
    ...now,
    calls: recorded.calls?.length ? now.calls?.slice(-recorded.calls.length) : recorded.calls,
    output: endsAlike ? recorded.output : now.output,
    value: recorded.value === null ? null : (now.value ?? 'None'),
  }
  return sameResult(recorded, actual) ? null : diffResults(recorded, actual)
}
