// Steps through a snippet that has run, or would. It all happens on a copy, and no real tool is called.
import { MAX_LISTED_STEP_CHARS, MAX_STEPS, PAGE_SIZE } from '@shared/bounds'
import type { SteppedVariable, ValuePage } from '@shared/inspection'
import { describeError, type Result, streamText } from '@shared/results'
import { type LineTable, type Move, RETURNED, type SteppedCall, type SteppedRun, type StepView } from '@shared/steps'
import { counted, formatCount, normalizeSource } from '@shared/text'
import type { Scene } from '@shared/values/diagram/scene'
import type { Analyser } from '../analysis/analyser'
import { DRAFT_ID } from '../analysis/preview'
import { callsIn, describeCall } from '../inspect/calls'
import { stepsWhere } from '../inspect/condition'
import { lineTableOf, lineValuesAt } from '../inspect/line-values'
import { destination } from '../inspect/moves'
import { type Recording, recordSteps, snippetsOf, type ToStep } from '../inspect/record-steps'
import { StepValues } from '../inspect/step-values'
import type { Timeline } from '../inspect/timeline'
import { withAnswers } from '../run/record'
import type { Draft } from './draft-checks'
import type { HiddenReplay } from './hidden-replay'
import type { Queue } from './queue'
import type { Transcript } from './transcript'

/** What the debugger needs of its session. */
interface Session {
  transcript: Transcript
  queue: Queue
  analyser: Analyser
  hiddenReplay: HiddenReplay
}

/** `answers` are call lines that answer in place of the snippet's own. */
export type DebugTarget = { cellId: string; answers?: string[] } | Draft | 'paused'

export interface ListedStep {
  line: number
  function: string
  depth: number
  variables: Record<string, string>
}

interface Recorded {
  toStep: ToStep
  recording: Recording
  /** What the snippet gave in the session. */
  original: Result | null
}

const BUDGET_MS = 20_000
/** For a run that never ended by itself: all that is wanted of it is its first steps. */
const ENDLESS_BUDGET_MS = 4_000
const MAX_LISTED_VALUE_CHARS = 1_000
const MAX_SHOWN_FRAMES = 200
const MAX_SHOWN_VARIABLES = 5 * PAGE_SIZE

export class Debugger {
  private opened: Recorded | null = null
  private recording = new AbortController()

  constructor(private readonly session: Session) {}

  private get timeline(): Timeline | undefined {
    return this.opened?.recording.timeline
  }

  /** Records the steps, in place of any earlier ones. null if it has been closed meanwhile. */
  async open(target: DebugTarget): Promise<SteppedRun | null> {
    this.close()
    const { signal } = this.recording
    const recorded = await this.record(target, signal)
    const { toStep, recording, original } = recorded
    if (signal.aborted) return null
    this.opened = recorded
    const { timeline, result, snippet, cutShort } = recording
    if (timeline.steps.length === 0)
      throw new Error(
        `There are no steps to show${result.error ? `. ${describeError(result.error)}` : ', since nothing ran.'}`,
      )
    const used = new Set([snippet, ...[...timeline.frames.values()].map((frame) => frame.snippet)])
    const snippets = [...snippetsOf(toStep).entries()]
      .filter(([number]) => used.has(number))
      .map(([number, { cellId, source }]) => [number, { cellId: cellId === DRAFT_ID ? null : cellId, source }])
    return {
      stepCount: timeline.steps.length,
      opensAt: result.error || cutShort === 'call' ? timeline.steps.length - 1 : 0,
      snippets: Object.fromEntries(snippets),
      output: result.output,
      calls: result.calls,
      hasCalls: timeline.frames.size > 1,
      value: result.value,
      error: result.error,
      notices: noticesOf(recording, toStep, original),
    }
  }

  close(): void {
    this.recording.abort()
    this.recording = new AbortController()
    this.opened = null
  }

  /** @returns null if there is no such step */
  move(from: { step: number; frame: number | null }, move: Move): StepView | null {
    const { timeline } = this
    const origin = timeline?.frames.get(from.frame ?? -1) ?? timeline?.steps[from.step]?.frame
    const index = timeline && origin ? destination(timeline, from.step, origin, move) : null
    const step = timeline?.steps[index ?? -1]
    if (!timeline || index === null || !step) return null
    const frame = (move.kind === 'frame' && timeline.frames.get(move.frame)) || step.frame
    const whole = timeline.stackAt(index)
    const stack = whole
      .toSpliced(MAX_SHOWN_FRAMES / 2, whole.length - MAX_SHOWN_FRAMES)
      .map(({ frame: each, at, line }) => ({
        id: each.id,
        name: each.name,
        call: describeCall(timeline, each),
        snippet: each.snippet,
        at,
        line,
      }))
    const { kind, printedChars, callCount } = step
    const variables = new StepValues(timeline, index).variables(frame).slice(0, MAX_SHOWN_VARIABLES)
    const lineValues = lineValuesAt(timeline, index, frame)
    return { step: index, kind, stack, frame: frame.id, variables, lineValues, printedChars, callCount }
  }

  /** Where a Python expression comes to be true. Like the next three, it gives null once the debugger is closed. */
  async stepsWhere(condition: string): Promise<number[] | null> {
    const { opened } = this
    const { signal } = this.recording
    if (!opened) return null
    return stepsWhere(this.session.analyser.pipeline, opened.toStep, opened.recording, condition, signal)
  }

  calls(): SteppedCall[] | null {
    return this.timeline ? callsIn(this.timeline) : null
  }

  /** @param at the offset of a statement, as a frame has it */
  lineTable(snippet: number, at: number): LineTable | null {
    return this.timeline ? lineTableOf(this.timeline, snippet, at) : null
  }

  /** @param opened the ids of what the user has unfolded */
  async scene(step: number, opened: string[]): Promise<Scene | null> {
    const { sceneAt } = await import('../inspect/scene')
    return this.timeline?.steps[step] ? sceneAt(this.timeline, step, new Set(opened)) : null
  }

  children(root: SteppedVariable, path: number[]): ValuePage | null {
    const { timeline } = this
    const frame = timeline?.frames.get(root.frame)
    const items = timeline && frame && new StepValues(timeline, root.step).children(frame, root.name, path)
    return items ? { items, total: items.length } : null
  }

  /** One item before each statement. If they do not all fit, the last ones. */
  async list(cellId: string): Promise<{ steps: ListedStep[]; notices: string[] }> {
    const { toStep, recording, original } = await this.record({ cellId })
    const { timeline } = recording
    const notices = noticesOf(recording, toStep, original)
    const steps: ListedStep[] = []
    let room = MAX_LISTED_STEP_CHARS
    for (const [index, { kind, frame, line }] of [...timeline.steps.entries()].reverse()) {
      if (kind !== 'line') continue
      if (room < 0) {
        notices.push(`Only the last ${counted(steps.length, 'step')} fit in the report.`)
        break
      }
      const values = new StepValues(timeline, index)
      const variables = timeline
        .variablesAt(index, frame)
        .filter(({ name }) => name !== RETURNED)
        .map(({ name, reference }) => [name, values.format(reference, MAX_LISTED_VALUE_CHARS)] as const)
      room -= variables.flat().join().length
      steps.push({
        line,
        function: frame.name.split('.').at(-1) ?? '',
        depth: frame.depth,
        variables: Object.fromEntries(variables),
      })
    }
    return { steps: steps.reverse(), notices }
  }

  private async record(target: DebugTarget, signal?: AbortSignal): Promise<Recorded> {
    const { session } = this
    const { cellId, answers } = typeof target === 'object' && 'cellId' in target ? target : {}
    const asItRan = await toStepIn(session, target, signal)
    const toStep = answers
      ? { ...asItRan, request: withAnswers(asItRan.request, answers), budgetMs: ENDLESS_BUDGET_MS }
      : asItRan
    const original = cellId && !answers ? (session.transcript.viewOf(cellId)?.result ?? null) : null
    return { toStep, original, recording: await recordSteps(session.analyser.pipeline, toStep, signal) }
  }
}

async function toStepIn(session: Session, target: DebugTarget, signal?: AbortSignal): Promise<ToStep> {
  if (target === 'paused') {
    const [running, call] = [session.queue.running, session.transcript.state.paused?.call]
    if (!running || !call) throw new Error('No call is paused any more.')
    return { ...running(), budgetMs: BUDGET_MS, untilCall: call }
  }
  const cellId = 'cellId' in target ? target.cellId : target.editing
  const { record, phase, source = '' } = session.transcript.find(cellId ?? '') ?? {}
  const isEndless = record?.result.status === 'stopped' || record?.result.error?.type === 'TimeoutError'
  const budgetMs = isEndless ? ENDLESS_BUDGET_MS : BUDGET_MS
  if ('cellId' in target && phase === 'done' && record)
    return { request: record.request, after: record.previous, journal: record.journal, budgetMs }
  const { conditions, after } = await session.hiddenReplay.startBefore(cellId, signal)
  const cell =
    'cellId' in target
      ? { cellId: target.cellId, source }
      : { cellId: DRAFT_ID, source: normalizeSource(target.source) }
  return { request: { ...conditions, ...cell, check: 'skipped' }, after, journal: record?.journal, budgetMs }
}

function noticesOf(
  { timeline, result, dropped, cutShort, generated, rereadsClock }: Recording,
  { request }: ToStep,
  original: Result | null,
): string[] {
  const faked = generated.filter((name) => request.host.toolbox.tools.has(name))
  const outcomeOf = ({ output, error }: Result) => `${streamText(output)} ${error && describeError(error)}`
  const isComparable = original && ['ok', 'error'].includes(original.status) && !cutShort
  const notices = [
    cutShort === 'time' &&
      `The run had not ended when the recording stopped. These are its first ${counted(timeline.steps.length, 'step')}.`,
    dropped > 0 &&
      `The run is longer than ${counted(MAX_STEPS, 'step')}. These are its last; the first ${formatCount(dropped)} were not kept.`,
    original?.status === 'refused' && 'The host refuses this snippet. The steps show what it would do if it ran.',
    rereadsClock && 'The clock was read again, so times here differ from those in the session.',
    faked.length > 0 && `The debugger calls no real tool, so it made up an answer for ${faked.join(', ')}.`,
    isComparable &&
      outcomeOf(original) !== outcomeOf(result) &&
      'The output or the error differs from the first run. A clock, a changed file or a limit can cause that.',
  ]
  return notices.filter((notice) => typeof notice === 'string')
}
