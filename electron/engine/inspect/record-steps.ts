// Replays a snippet on a copy, with hooks in it and in the functions of the snippets before it, and records its steps.
import { MAX_STEPS } from '@shared/bounds'
import type { Result } from '@shared/results'
import { limitsOf } from '@shared/settings'
import type { Journal } from '../host/exchanges'
import { parse } from '../python/syntax'
import { type Instrumentation, NO_INSTRUMENTATION, withProgram } from '../run/instrument'
import { MARK, MarkedLines } from '../run/marked-lines'
import { OutputBuffer } from '../run/output'
import type { Pipeline } from '../run/pipeline'
import { type Feed, feedBefore, findRecord, historyOf, type RunRecord, type RunRequest } from '../run/record'
import { placeOfError } from './error-place'
import { HOOKS, type HookOptions, hookCalls, LAST_STEP_CALL, surveyOf } from './hook-calls'
import PROGRAM from './hooks.py?raw'
import { withInstrumentation } from './instrumented-history'
import { type Report, Timeline } from './timeline'

export interface ToStep {
  request: RunRequest
  after: RunRecord | null
  journal?: Journal
  /** The run is cut short after this long. */
  budgetMs: number
  /** It ends at this call, where the real run waits for the user. */
  untilCall?: { name: string; number: number }
}

export interface Recording {
  timeline: Timeline
  result: Result
  /** The number that the snippet's own frames have for it. Those before it count from 0. */
  snippet: number
  /** How many steps came before the first that is kept. */
  dropped: number
  /** Why the last step is not the run's end, if it is not. */
  cutShort: 'time' | 'call' | null
  /** The snippet, or an earlier one that was replayed for its functions, has read a running clock again. */
  rereadsClock: boolean
  /** The stubs that made a value up. */
  generated: string[]
}

const COUNT_EVERY = 1_000
const MAX_VALUE_CHARS = 500
/** The constants of hooks.py while an earlier snippet is replayed, which is not to be recorded. */
const SILENT = { MARK, COUNT_EVERY: Number.MAX_SAFE_INTEGER, SNIPPET: 0, FIRST_STEP: 1, LAST_STEP: 0 }
/** For what the hooks hold. */
const HOOK_MEMORY_BYTES = 200e6

/** A run that proves too long is counted to its end, and then run again to record its last steps. */
export async function recordSteps(pipeline: Pipeline, toStep: ToStep, signal?: AbortSignal): Promise<Recording> {
  const first = await record(pipeline, toStep, 0, signal)
  const { counted } = first.timeline
  const isWhole = first.timeline.steps.length < MAX_STEPS
  if (isWhole || first.cutShort === 'time') return first
  return record(pipeline, toStep, Math.max(counted, MAX_STEPS) + COUNT_EVERY - MAX_STEPS, signal)
}

async function record(pipeline: Pipeline, toStep: ToStep, dropped: number, signal?: AbortSignal): Promise<Recording> {
  const { request, journal, untilCall, budgetMs } = toStep
  const earlier = historyOf(feedBefore(toStep.after, request))
  const snippet = earlier.length
  const { attributes, coroutines } = surveyOf([...earlier.map((feed) => feed.request.source), request.source])
  const settings = { ...request.settings, limits: limitsForHooks(request) }
  const constants = {
    MARK,
    COUNT_EVERY,
    SNIPPET: snippet,
    ATTRIBUTES: attributes,
    FIRST_STEP: dropped + 1,
    LAST_STEP: dropped + MAX_STEPS,
  }
  const instrumentation = withHooks(request.source, { snippet, stepsTopLevel: true, coroutines }, constants)
  const defining = earlier.filter(
    (feed) => parse(feed.request.source).root.find('function_definition', 'lambda').length > 0,
  )
  const hooksFor = ({ request: { source }, number }: Feed) =>
    withHooks(source, { snippet: number, stepsTopLevel: false, coroutines }, SILENT)
  const after = withInstrumentation(toStep.after, new Map(defining.map((feed) => [feed.request, hooksFor(feed)])))

  const timeline = new Timeline()
  const output = new OutputBuffer()
  const soFar = { printedChars: 0, callCount: 0 }
  const lines = new MarkedLines<Report[]>(
    (reports) => {
      for (const report of reports) timeline.add(report, soFar)
    },
    (segment) => {
      output.add({ read: () => [segment] })
      soFar.printedChars += segment.text.length
    },
  )
  const ending = new AbortController()
  let cutShort: Recording['cutShort'] = null
  const cut = (why: 'time' | 'call') => {
    cutShort ??= why
    ending.abort()
  }
  let timer: NodeJS.Timeout | undefined
  let value: string | null = null
  const { result, generated } = await pipeline.run({ ...request, settings, instrumentation }, after, {
    answers: 'replay',
    journal,
    keep: false,
    skipsWaits: true,
    signal: AbortSignal.any([ending.signal, ...(signal ? [signal] : [])]),
    onStart() {
      timer = setTimeout(cut, budgetMs, 'time')
    },
    askUser: (name, { number }) => void (name === untilCall?.name && number >= untilCall.number && cut('call')),
    watch: {
      async onPause(_label, pause) {
        value = (await pause.describeSafely(MAX_VALUE_CHARS)).shown.value
      },
      onPrint(print, callCount) {
        soFar.callCount = callCount
        lines.read(print.read())
      },
    },
    async afterwards(feed, { error }) {
      if (!error && timeline.steps.length > 0) await feed(LAST_STEP_CALL)
    },
  })
  clearTimeout(timer)
  soFar.callCount = result.callCount
  const snippets = [...earlier.map((feed) => feed.request), request]
  const raisedAt = result.error && placeOfError(timeline, result.error, snippets)
  if (raisedAt) timeline.add(['error', raisedAt.frame.id, raisedAt.line], soFar)
  return {
    timeline,
    result: { ...result, output: output.segments, truncated: output.truncated, value },
    snippet,
    dropped,
    cutShort: signal?.aborted ? 'time' : cutShort,
    rereadsClock: Boolean(
      result.readsClock ||
        findRecord(after, (record) => Boolean(record.request.instrumentation && record.result.readsClock)),
    ),
    generated: [...generated.keys()],
  }
}

/** The hooks take time and memory that the snippet did not. */
function limitsForHooks({ settings }: RunRequest): RunRequest['settings']['limits'] {
  const { max_memory: memory } = limitsOf(settings)
  const day = 86_400
  return {
    ...settings.limits,
    ...(limitsOf(settings).max_feed_duration_secs && { max_feed_duration_secs: day }),
    ...(limitsOf(settings).max_turn_duration_secs && { max_turn_duration_secs: day }),
    ...(memory && { max_memory: memory + HOOK_MEMORY_BYTES }),
  }
}

/** @param constants those of hooks.py */
function withHooks(source: string, options: HookOptions, constants: object): Instrumentation {
  const { root, hasError } = parse(source)
  if (hasError) return NO_INSTRUMENTATION
  return withProgram(root, { source: PROGRAM, constants, exports: HOOKS }, hookCalls(root, options))
}
