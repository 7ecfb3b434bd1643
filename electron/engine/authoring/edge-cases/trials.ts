// Runs one snippet on a copy of its session, with some of its answers replaced.
import type { Result } from '@shared/results'
import { limitsOf } from '@shared/settings'
import { CALL_NOTES, readCallLine, writeCallLine } from '../../files/call-lines'
import type { Type } from '../../host/declarations/types'
import type { Journal } from '../../host/exchanges'
import { recordedValueText } from '../../host/recording/call-recorder'
import { readRecordedValue } from '../../host/recording/playback'
import type { Value } from '../../monty/values'
import type { Pipeline } from '../../run/pipeline'
import type { RunRecord, RunRequest } from '../../run/record'
import { withAnswers } from '../../run/record'

/** A call that a run made. */
export interface SeenCall {
  /** The same for the same call in any run. */
  id: string
  name: string
  arguments: string
  /** How many equal calls came before it. */
  turn: number
  returns: Type
  /** Undefined if it raised, or its answer cannot be written down. */
  answer: Value | undefined
  /** The lines of the equal calls before it, which keep their answers. */
  earlier: string[]
}

/** What a call is to give: a value, or an exception as Python. */
export interface Replacement {
  call: SeenCall
  answer: { value: Value } | { raises: string }
}

export interface Trial {
  result: Result
  calls: SeenCall[]
  isEndless: boolean
  /** The snippet died of an exception that a stub raised. */
  raisedBy: string | undefined
}

export interface ToTry {
  request: RunRequest
  after: RunRecord | null
  journal?: Journal
}

const MAX_ANSWER_CHARS = 200_000
const FIRST_RUN_SECS = 5
/** A run that takes this much longer than the first, or makes this many more calls, is taken to be endless. */
const SLOWER = 10
const MIN_SECS = 0.25
const MIN_CALLS = 300
const MAX_SEEN_CALLS = 60

export class Trials {
  count = 0
  private usual: { secs: number; calls: number } | undefined

  constructor(
    private readonly pipeline: Pipeline,
    private readonly toTry: ToTry,
    private readonly signal?: AbortSignal,
  ) {}

  /** @param patience how many times the usual limits it gets */
  async run(replacements: Replacement[], patience = 1): Promise<Trial> {
    const { toTry, usual, signal } = this
    const { request, after, journal } = toTry
    const own = limitsOf(request.settings)
    const secs = usual ? Math.max(usual.secs * SLOWER, MIN_SECS) * patience : FIRST_RUN_SECS
    const calls = Math.max((usual?.calls ?? 1_000) * SLOWER, MIN_CALLS) * patience
    const limits = {
      ...own,
      max_feed_duration_secs: Math.min(secs, own.max_feed_duration_secs ?? Infinity),
      max_suspensions: (request.profile.keepsState ? (after?.usage.suspensions ?? 0) : 0) + calls,
    }
    let isEndless = false
    this.count++
    const { result, exchanges, callLines } = await this.pipeline.run(
      withAnswers(request, linesFor(replacements)),
      after,
      {
        answers: 'replay',
        keep: false,
        skipsWaits: true,
        journal,
        limits,
        signal,
        // With a watch the value is not described, which would take longer than the run.
        watch: { onPrint() {} },
        onCutShort(cause) {
          if (cause === 'restore') throw new Error('The session is too large to try the snippet on a copy.')
          isEndless = true
        },
      },
    )
    this.usual ??= { secs: result.durationMs / 1000, calls: exchanges.length }
    const lines = new Map<string, string[]>()
    const stubs = exchanges.flatMap(({ stub }) => stub ?? [])
    const seen = stubs.slice(0, MAX_SEEN_CALLS).flatMap(({ name, returns }, at): SeenCall[] => {
      const line = readCallLine(callLines[at] ?? '')
      if (line?.name !== name) return []
      const key = `${name}(${line.arguments})`
      const earlier = lines.get(key) ?? []
      lines.set(key, [...earlier, writeCallLine({ ...line, note: CALL_NOTES.edgeCase })])
      const text = line.answer?.isRaised === false ? line.answer.text : ''
      const isReadable = text && text.length < MAX_ANSWER_CHARS
      const answer = isReadable
        ? readRecordedValue(text, request.host.catalog, name.replace(/\.?\w+$/, '') || null)
        : undefined
      return [
        {
          id: `${key} ${earlier.length}`,
          name,
          arguments: line.arguments,
          turn: earlier.length,
          returns,
          answer,
          earlier,
        },
      ]
    })
    const { error } = result
    const raised = stubs.findLast(
      ({ outcome }) => outcome?.kind === 'raise' && error?.message.includes(outcome.message),
    )
    // A framework refuses the calls past its budget.
    isEndless ||= result.callCount > (own.max_tool_calls ?? Infinity)
    return { result, calls: seen, isEndless, raisedBy: raised?.name }
  }
}

export function answerText({ answer }: Replacement): string {
  return 'raises' in answer ? answer.raises : (recordedValueText(answer.value, null, Infinity) ?? '')
}

/** The call lines that give these answers. */
export function linesFor(replacements: Replacement[]): string[] {
  const byCall = new Map<string, string[]>()
  for (const each of replacements.toSorted((a, b) => a.call.turn - b.call.turn)) {
    const { name, arguments: given, earlier } = each.call
    const known = byCall.get(`${name}(${given})`) ?? []
    const answer = { isRaised: 'raises' in each.answer, text: answerText(each) }
    const line = writeCallLine({ name, arguments: given, answer, note: CALL_NOTES.edgeCase })
    byCall.set(`${name}(${given})`, [...known, ...earlier.slice(known.length), line])
  }
  return [...byCall.values()].flat()
}
