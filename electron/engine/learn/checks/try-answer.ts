// Runs an answer and then a check, on a copy of the session, so that nothing the learner writes can take the check's place.
import { lineAt } from '@shared/positions'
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
import type { RunRecord } from '../../run/record'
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
  /** The stubs that its code called. */
  called: string[]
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
  const trial: Trial = { problem: 'It did not run to its end.', called: [], printed: '' }
  const {
    request,
    findings,
    result: refusal,
  } = await analyser.admit(start, { ...snippet(source), id: DRAFT_ID }, String)
  if (refusal) return { ...trial, problem: `It is refused: ${refusal.findings[0]?.message}` }

  // Monty gives no place for an internal error, but a finding has foretold it.
  const foretold = findings.find(({ severity }) => severity !== 'info')?.line
  const raises = (error: RunError) => describeRaise(error, source, foretold)
  const program = new CheckProgram(check)
  const afterwards: RunOptions['afterwards'] = async (feed, { error, output }, callsSoFar) => {
    if (error) return
    const hostCalls = () => namesOf([...callsBehind(source, start), ...callsSoFar()])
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
    trial.called = [...new Set(namesOf(callsSoFar()))]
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
function describeRaise(error: RunError, source: string, foretoldLine: number | undefined): string {
  const gap = gapInInternalError(error)
  const line = error.frames.findLast(({ cellId }) => cellId === DRAFT_ID)?.line ?? (gap && foretoldLine)
  const where = line ? ` on line ${line}, ${code(lineAt(source, line).trim())}` : ''
  return gap ? `does what Monty cannot${where}: ${gap}.` : `raises ${code(describeError(error))}${where}.`
}

function remedyFor(error: RunError, source: string, start: StartingPoint): string {
  const frames = error.frames.filter(({ cellId }) => cellId === DRAFT_ID).toReversed()
  const { help } = helpFor(error, subjectOf(start, outlineOf(start, source), []), frames)
  if (error.message.endsWith("can't be awaited")) return 'Define it with `async def`, and await only what is async.'
  return help ?? REMEDIES[error.type] ?? ANY_REMEDY
}

/** Of the stubs that a snippet's code called, and not the check's. */
function namesOf(calls: Call[]): string[] {
  return calls.flatMap(({ name, site, answeredBy }) => (site?.cellId && answeredBy !== 'os' ? name : []))
}

/** Those of the earlier snippets that have a part in the variables which the answer reads: one may ask first, and answer later. */
function callsBehind(source: string, { after }: StartingPoint): Call[] {
  const earlier: RunRecord[] = []
  for (let record = after; record; record = record.previous) earlier.push(record)
  const variables = new Set(earlier.flatMap(({ request }) => bindingsOf(request.source).map(({ name }) => name)))
  for (const { name } of bindingsOf(source)) variables.delete(name)
  const wanted = wordsOf(source)
  return earlier.flatMap(({ request, result }) => {
    const words = [...wordsOf(request.source)]
    if (!words.some((word) => variables.has(word) && wanted.has(word))) return []
    for (const word of words) wanted.add(word)
    return result.calls
  })
}
