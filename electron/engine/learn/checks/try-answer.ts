// Runs an answer and then a check, on a copy of the session, so that nothing the learner writes can take the check's place.
import { type Call, describeError, type RunError, streamText } from '@shared/results'
import { type Limits, limitsOf, type Settings } from '@shared/settings'
import { snippet } from '@shared/transcript'
import { helpFor } from '../../analysis/advice/error-help'
import { outlineOf, type StartingPoint, subjectOf } from '../../analysis/analyser'
import { DRAFT_ID } from '../../analysis/preview'
import { reprString } from '../../monty/repr'
import { bindingsOf } from '../../python/session-names'
import { wordsOf } from '../../python/statements'
import { gapInInternalError } from '../../rules/messages'
import type { RunOptions } from '../../run/ending'
import type { Session } from '../../session/session'
import { CheckProgram, code } from './check-program'

/** For the answer, and for each statement of the check. A learner waits meanwhile. */
const MAX_SECS = 2

const REMEDIES: Record<string, string> = {
  KeyError: 'Test for the key with `in`, use `.get`, or catch the error.',
  IndexError: 'Check the length first: the list may be empty.',
  ZeroDivisionError: 'Handle a divisor of zero before dividing.',
  NameError: 'Define the name before it is used, and check its spelling.',
  RecursionError: 'Use a loop, or make sure that the recursion ends.',
}
const ANY_REMEDY = 'Debug shows the values on that line.'

export interface Trial {
  /** null if it passes. */
  problem: string | null
  remedy?: string
  /** Whether its code called a stub. */
  asksHost: boolean
  printed: string
}

/** A learner waits, or a whole class does. */
export function gradingLimits(settings: Settings): Limits {
  const limits = limitsOf(settings)
  return { ...limits, max_feed_duration_secs: Math.min(limits.max_feed_duration_secs ?? Infinity, MAX_SECS) }
}

/** @param at the cell whose place the answer has, or null for the end of the session */
export async function tryAnswer(session: Session, source: string, at: string | null, check: string): Promise<Trial> {
  const { analyser, transcript } = session
  const start = session.startBefore(at)
  const trial: Trial = { problem: 'It did not run to its end.', asksHost: false, printed: '' }
  const { request, result: refusal } = await analyser.admit(start, { ...snippet(source), id: DRAFT_ID }, String)
  if (refusal) return { ...trial, problem: `It is refused: ${refusal.findings[0]?.message}` }

  const program = new CheckProgram(check)
  const afterwards: RunOptions['afterwards'] = async (feed, { error, output }, callsSoFar) => {
    if (error) return
    const hostCalls = () =>
      [...callsBehind(source, start), ...callsSoFar()].filter(isFromASnippet).map(({ name }) => name)
    trial.printed = streamText(output, 'stdout')
    await feed(`${CheckProgram.HELPERS}\nprinted = ${reprString(trial.printed)}`)
    trial.problem = null
    for (const statement of program.statements) {
      if (wordsOf(statement.text).has('host_calls')) await feed(`host_calls = ${JSON.stringify(hostCalls())}`)
      const failure = await feed(program.codeOf(statement))
      if (failure === null) continue
      const place = program.placeIn((failure && (await feed(CheckProgram.ASK_FOR_PLACE))?.message) ?? '-1')
      const isTheChecks = failure?.type === 'AssertionError' && failure.frames.at(-1)?.cellId === null
      trial.problem = isTheChecks
        ? program.describeAssertionError(statement, place, failure.message)
        : program.describe(
            statement,
            { ...place, assertion: place.assertion ?? (statement.type === 'assert_statement' ? statement : undefined) },
            failure ? `${raises(failure)} ${remedyFor(failure, source, start)}` : 'did not finish within the limits.',
          )
      break
    }
    trial.asksHost = hostCalls().length > 0
  }
  // A recorded line answers one call, and each statement of the check may make that call again.
  const { own, others } = request.recording
  const recording = { own, others: program.statements.flatMap(() => [own, ...others]) }
  const { result } = await analyser.pipeline.run({ ...request, recording }, start.after, {
    answers: 'replay',
    keep: false,
    skipsWaits: true,
    limits: gradingLimits(request.settings),
    journal: at === null ? undefined : transcript.find(at)?.record?.journal,
    afterwards,
  })
  if (!result.error) return trial
  const remedy = remedyFor(result.error, source, start)
  return { ...trial, problem: `It ${raises(result.error)} ${remedy}`, remedy }
}

/** With the learner's own line. */
function raises(error: RunError): string {
  const frame = error.frames.findLast(({ cellId }) => cellId === DRAFT_ID)
  const where = frame?.text ? ` on line ${frame.line}, ${code(frame.text.trim())}` : ''
  const gap = gapInInternalError(error)
  return gap ? `does what Monty cannot${where}: ${gap}.` : `raises ${code(describeError(error))}${where}.`
}

function remedyFor(error: RunError, source: string, start: StartingPoint): string {
  const frames = error.frames.filter(({ cellId }) => cellId === DRAFT_ID).toReversed()
  const { help } = helpFor(error, subjectOf(start, outlineOf(start, source), []), frames)
  return help ?? REMEDIES[error.type] ?? ANY_REMEDY
}

function isFromASnippet({ site, answeredBy }: Call): boolean {
  return Boolean(site?.cellId) && answeredBy !== 'os'
}

/** Those that earlier snippets made for the names that the answer reads, since one may ask first and answer later. */
function callsBehind(source: string, { after }: StartingPoint): Call[] {
  const wanted = wordsOf(source)
  for (const { name } of bindingsOf(source)) wanted.delete(name)
  const calls: Call[] = []
  for (let record = after; record; record = record.previous) {
    if (!bindingsOf(record.request.source).some(({ name }) => wanted.has(name))) continue
    calls.push(...record.result.calls)
    for (const word of wordsOf(record.request.source)) wanted.add(word)
  }
  return calls
}
