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
import CLOSURES from './closures.py?raw'
import { placeOfError } from './error-place'
import { HOOKS, type HookOptions, hookCalls, LAST_STEP_CALL, surveyOf } from './hook-calls'
import PROGRAM from './hooks.py?raw'
import { withInstrumentation } from './instrumented-history'
import { SteppedCode } from './stepped-code'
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
  /** The snippet, or an earlier one, has read a running clock again. */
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
  const snippets = snippetsOf(toStep)
  const timeline = new Timeline(new SteppedCode(snippets.map(({ source }) => source)))
  const { soFar, ...replayed } = await replay<Report>(pipeline, toStep, {
    constants: { COUNT_EVERY, FIRST_STEP: dropped + 1, LAST_STEP: dropped + MAX_STEPS },
    signal,
    onReport: (report, soFar) => timeline.add(report, soFar),
  })
  const raisedAt = replayed.result.error && placeOfError(timeline, replayed.result.error, snippets)
  if (raisedAt)
    timeline.addStep({ kind: 'error', frame: raisedAt.frame, at: raisedAt.at, line: raisedAt.line, ...soFar })
  return { ...replayed, timeline, snippet: snippets.length - 1, dropped }
}

/** The run's own, after those before it. */
export function snippetsOf({ after, request }: ToStep): RunRequest[] {
  return [...historyOf(feedBefore(after, request)).map((feed) => feed.request), request]
}

interface Replay<Reported> {
  /** More Python, to load after hooks.py. */
  program?: string
  /** Those of hooks.py that say which steps to report, and those of `program`. */
  constants: object
  signal?: AbortSignal
  /** @param soFar what the run has printed and called */
  onReport(report: Reported, soFar: { printedChars: number; callCount: number }): void
}

export async function replay<Reported>(
  pipeline: Pipeline,
  toStep: ToStep,
  { program, constants, signal, onReport }: Replay<Reported>,
) {
  const { request, journal, untilCall, budgetMs } = toStep
  const earlier = historyOf(feedBefore(toStep.after, request))
  const snippet = earlier.length
  const { attributes, coroutines } = surveyOf([...earlier.map((feed) => feed.request.source), request.source])
  const settings = { ...request.settings, limits: limitsForHooks(request) }
  const own = { ...SILENT, SNIPPET: snippet, ATTRIBUTES: attributes, ...constants }
  const instrumentation = withHooks(request.source, { snippet, stepsTopLevel: true, coroutines }, own, program)
  const defining = earlier.filter(
    (feed) => parse(feed.request.source).root.find('function_definition', 'lambda').length > 0,
  )
  const hooksFor = ({ request: { source }, number }: Feed) =>
    withHooks(source, { snippet: number, stepsTopLevel: false, coroutines }, SILENT)
  const after = withInstrumentation(toStep.after, new Map(defining.map((feed) => [feed.request, hooksFor(feed)])))

  const output = new OutputBuffer()
  const soFar = { printedChars: 0, callCount: 0 }
  const lines = new MarkedLines<Reported[]>(
    (reports) => {
      for (const report of reports) onReport(report, soFar)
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
      if (!error && instrumentation !== NO_INSTRUMENTATION) await feed(LAST_STEP_CALL)
    },
  })
  // The hooks need looser limits than a checkpoint has, so all the earlier snippets are replayed too.
  const isReplayedWithClock = ({ result: { readsClock }, lastFeed }: RunRecord) =>
    Boolean(readsClock && lastFeed && earlier.includes(lastFeed))
  clearTimeout(timer)
  soFar.callCount = result.callCount
  return {
    soFar,
    result: { ...result, output: output.segments, truncated: output.truncated, value },
    cutShort: (signal?.aborted ? 'time' : cutShort) as Recording['cutShort'],
    rereadsClock: Boolean(result.readsClock || findRecord(toStep.after, isReplayedWithClock)),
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
function withHooks(source: string, options: HookOptions, constants: object, more = ''): Instrumentation {
  const { root, hasError } = parse(source)
  if (hasError) return NO_INSTRUMENTATION
  return withProgram(
    root,
    { source: `${CLOSURES}\n${PROGRAM}\n${more}`, constants, exports: HOOKS },
    hookCalls(root, options),
  )
}
