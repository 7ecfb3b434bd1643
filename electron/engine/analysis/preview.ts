// Runs a snippet once on a copy of the session, with fakes for real tools, no waiting and no pauses, and notes the value
// of each top-level statement and which places it reached. None of that can change what the snippet does: it adds no
// name, and a `__repr__` of the user's runs only in a further copy.
import type { Preview } from '@shared/findings'
import { positionAt } from '@shared/positions'
import { type RunError, streamText } from '@shared/results'
import { type Limits, limitsOf } from '@shared/settings'
import { clip, head } from '@shared/text'
import type { Print } from '../monty/events'
import { type Outline, statementOf } from '../python/outline'
import { isValueStatement, targetNames } from '../python/statements'
import type { Node } from '../python/syntax'
import type { Watch } from '../run/execution'
import { after, before, type Insertion } from '../run/instrument'
import { MARK, MarkedLines } from '../run/marked-lines'
import { around, type Pause, pauseWrapper } from '../run/pause'
import type { Pipeline } from '../run/pipeline'
import type { StartingPoint } from './analyser'
import { innerPreviews } from './inner-previews'

export const DRAFT_ID = 'draft'

const MAX_PREVIEWS = 100
const MAX_PRINTED_CHARS = 50_000
const MAX_PREVIEW_CHARS = 100
/** Each costs a dump of the session, so only a small one gets any. */
const MAX_OWN_REPRS = 5
const MAX_BYTES_FOR_OWN_REPRS = 10e6
/** For host calls, and for starting the host worker on a busy machine. */
const HOST_ALLOWANCE_MS = 800

export interface PreviewOptions {
  budgetMs: number
  signal?: AbortSignal
  wantsValues: boolean
  /** To learn whether the run gets to each. */
  places: Node[]
  /** Expressions to try afterwards, each for its exception alone. */
  laterCalls: string[]
}

export interface PreviewRun {
  /** Why the run proves nothing, if it does not. */
  unfinished: string | null
  error: RunError | null
  laterErrors: RunError[]
  brokeContract: boolean
  /** The stubs that made a value up. */
  generated: string[]
  previews: Preview[]
  reached: Set<Node>
  /** The start of what it printed, and its last preview. */
  shown: string
}

export async function preview(
  pipeline: Pipeline,
  start: StartingPoint,
  outline: Outline,
  options: PreviewOptions,
): Promise<PreviewRun> {
  const { budgetMs, laterCalls } = options
  const own = limitsOf(start.conditions.settings)
  const limits = { ...own, max_feed_duration_secs: Math.min(own.max_feed_duration_secs ?? Infinity, budgetMs / 1000) }
  const watch = new ValueWatch(pipeline, outline, limits, options)
  const deadline = new AbortController()
  const stop = () => deadline.abort()
  if (options.signal?.aborted) stop()
  options.signal?.addEventListener('abort', stop)
  let timer: NodeJS.Timeout | undefined
  const laterErrors: RunError[] = []
  const outOfTime = `the trial run did not finish in ${budgetMs / 1000} s`
  let unfinished: string | null = null
  let isOutOfTime = false
  const hasOwnTimeLimit =
    Math.min(own.max_feed_duration_secs ?? Infinity, own.max_turn_duration_secs ?? Infinity) * 1000 <= budgetMs

  const request = { ...start.conditions, cellId: DRAFT_ID, source: outline.source, check: 'skipped' as const }
  const onCopy = { answers: 'replay', keep: false, skipsWaits: true, signal: deadline.signal, limits } as const
  const instrumentation = { insertions: watch.insertions, inputs: {} }
  const { result, generated } = await pipeline.run({ ...request, instrumentation }, start.after, {
    ...onCopy,
    watch,
    // The worker's own clock stands still during host calls. Loading a large session is not the snippet's time.
    onStart() {
      timer = setTimeout(stop, budgetMs + HOST_ALLOWANCE_MS)
    },
    // Running out of the trial's time proves nothing. Running out of the session's own, or of memory, does.
    onCutShort(cause) {
      if (cause === 'restore') unfinished = 'the session is too large to try it on a copy'
      if (cause === 'death' || (cause === 'time' && !hasOwnTimeLimit)) unfinished = outOfTime
      isOutOfTime = cause === 'time'
    },
    async afterwards(feed, ran) {
      for (const call of ran.error ? [] : laterCalls) {
        const error = await feed(`${call}\nNone`)
        if (error === undefined) break
        if (error) laterErrors.push(error)
      }
    },
  })
  const goesInside =
    options.wantsValues && !unfinished && !isOutOfTime && result.status !== 'stopped' && !outline.hasError
  const inner = goesInside
    ? await innerPreviews(outline.root, (more, hooks) =>
        pipeline.run({ ...request, instrumentation: more }, start.after, { ...onCopy, ...hooks }),
      )
    : []
  clearTimeout(timer)
  options.signal?.removeEventListener('abort', stop)
  return {
    unfinished: result.status === 'stopped' ? outOfTime : unfinished,
    error: result.error,
    laterErrors,
    brokeContract: result.findings.length > 0,
    generated: [...generated.keys()],
    previews: [...inner, ...watch.previews],
    reached: watch.reached,
    shown: [watch.printed, watch.previews.at(-1)?.text].join('\n'),
  }
}

class ValueWatch implements Watch {
  readonly insertions: Insertion[]
  readonly reached = new Set<Node>()
  printed = ''
  /** By a pause's label. */
  private readonly watched = new Map<number | null, { statement: Node; name?: string }>()
  private readonly texts = new Map<Node, string[]>()
  private readonly places: Node[]
  private readonly marks = new MarkedLines<[index: number]>(([index]) => {
    const place = this.places[index]
    if (place) this.reached.add(place)
  })
  private ownReprs = 0

  constructor(
    private readonly pipeline: Pipeline,
    private readonly outline: Outline,
    private readonly limits: Limits,
    { places, wantsValues }: PreviewOptions,
  ) {
    // A place may be in a sort key, where Monty cannot pause, so it is reported by printing.
    this.places = outline.hasError || outline.meaningOf('print') ? [] : places
    const statements = wantsValues && !outline.hasError ? outline.root.children.slice(0, MAX_PREVIEWS) : []
    this.insertions = [...this.places.map(marking), ...statements.flatMap((statement) => this.watching(statement))]
  }

  get previews(): Preview[] {
    return [...this.texts].map(([{ source, end }, texts]) => ({
      line: positionAt(source, end).line,
      text: texts.join(', '),
      isError: false,
    }))
  }

  async onPause(label: number | null, pause: Pause): Promise<void> {
    const { statement, name } = this.watched.get(label) ?? {}
    const text = statement && (await this.describe(pause))
    if (!statement || pause.failure || (!name && text === null)) return
    const shown = clip(text ?? 'None', MAX_PREVIEW_CHARS)
    this.texts.set(statement, [...(this.texts.get(statement) ?? []), name ? `${name} = ${shown}` : shown])
  }

  onPrint(print: Print): void {
    if (this.reached.size < this.places.length) this.marks.read(print.read())
    if (this.printed.length < MAX_PRINTED_CHARS) this.printed += head(streamText(print.read()), MAX_PRINTED_CHARS)
  }

  private async describe(pause: Pause): Promise<string | null> {
    const plain = await pause.describePlain()
    if (plain) return plain.value
    const { shown, isComplete } = await pause.describeSafely(MAX_PREVIEW_CHARS)
    if (isComplete || this.ownReprs++ >= MAX_OWN_REPRS) return shown.value
    const isSmall = (await pause.runner.growth()).sessionBytes < MAX_BYTES_FOR_OWN_REPRS
    const copy = isSmall ? await this.pipeline.copyAtPause(pause, this.limits) : null
    return copy ? (await copy.describeValue(MAX_PREVIEW_CHARS).finally(() => copy.release())).value : shown.value
  }

  private watching(statement: Node): Insertion[] {
    const [inner] = statement.children
    if (isValueStatement(statement)) {
      // A literal would only be repeated.
      const isLiteral =
        statement.children.length === 1 &&
        /^(string|integer|float|true|false)$/.test(inner?.type ?? '') &&
        statement.find('interpolation').length === 0
      if (isLiteral) return []
      // The last expression pauses anyway.
      const label = statement === this.outline.root.children.at(-1) ? null : this.watched.size
      this.watched.set(label, { statement })
      return label === null ? [] : [...around(statement, pauseWrapper(label))]
    }
    const names = inner?.type.endsWith('assignment') && inner.get('right') ? targetNames(inner.get('left')) : []
    return names.map((name) => {
      const label = this.watched.size
      this.watched.set(label, { statement, name })
      return after(statement, pauseWrapper(label).join(name))
    })
  }
}

function marking(place: Node, index: number): Insertion {
  let statement = statementOf(place)
  // A class body takes only definitions, and `match` only cases.
  while (statement.parent?.parent && ['class_definition', 'match_statement'].includes(statement.parent.parent.type))
    statement = statementOf(statement.parent.parent)
  return before(statement, `print('${MARK}[${index}]')`)
}
