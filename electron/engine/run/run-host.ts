// The host of one run: the backends in the order in which they are asked, and what they have to say afterwards.
import { readTime } from '@shared/clock'
import { describeError } from '@shared/results'
import { isChosen, isEdgeCase } from '../files/call-lines'
import type { Backend, StubCall } from '../host/backend'
import { bodyBackend } from '../host/bodies/backend'
import { Bodies } from '../host/bodies/bodies'
import type { HostWorker } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import type { CallLog } from '../host/call-log'
import type { HandedOut } from '../host/declarations/handed-out'
import { EMPTY_JOURNAL, ExchangeLog, type Journal } from '../host/exchanges'
import { generatedBackend } from '../host/generate/backend'
import { inputsOf } from '../host/inputs'
import { environmentBackend } from '../host/os/environment'
import { FileSystem } from '../host/os/file-system'
import { FilesBackend } from '../host/os/files-backend'
import { type FileState, filesIn, withoutOverlays } from '../host/os/mounted-files'
import { typeHintsBackend } from '../host/os/type-hints'
import { recordingBackend } from '../host/recording/backend'
import { isPastTheLimits, PAST_THE_LIMITS } from '../host/recording/call-recorder'
import { Playback, readRecordedValue } from '../host/recording/playback'
import { Router } from '../host/router'
import { StubNames } from '../host/stub-names'
import { toolBackend } from '../host/tools/backend'
import { type AskUser, pauseBackend, scriptedBackend } from '../host/user-backends'
import type { Value } from '../monty/values'
import type { HostReport, HostState, RunRequest } from './record'

export interface HostOptions {
  /** `live` calls real tools. Under `replay` a generated value stands in for any call that the journal lacks. */
  answers: 'live' | 'replay'
  /** That of an earlier run of this snippet. It answers first. */
  journal?: Journal
  /** Aborting kills the workers. */
  signal?: AbortSignal
  askUser?: AskUser
}

/** An input's expression raised, so the snippet cannot start. */
export class BadInput extends Error {}

/** When the session's own files were last changed, unless the clock is fixed. A real time would fail `test`. */
const FILE_TIME_SECS = Date.parse('2025-01-01') / 1000
const MAX_GENERATED_PER_STUB = 1_000

/** The snippet's call lines that a run has not used, and that could not be had again. */
export function spareLinesOf({ settings, recording, host }: RunRequest, playback?: Playback): string[] {
  const keepsAll = settings.answers === 'recorded'
  if (!keepsAll && !recording.own.some(isEdgeCase)) return []
  const { unused } = playback ?? new Playback([recording.own], host.catalog)
  return keepsAll ? unused : unused.filter(isEdgeCase)
}

export class RunHost {
  readonly exchanges: ExchangeLog
  private readonly generated = new Map<string, Value[]>()
  private readonly ownLines: Playback
  private readonly filesBefore: FileState
  private readonly files: FileSystem
  private readonly callCounts: Map<string, number>
  private hasBeenCalled = false

  constructor(
    private readonly request: RunRequest,
    private readonly before: HostState,
    private readonly log: CallLog,
    private readonly options: HostOptions,
  ) {
    const { mountedFiles, recording, host, settings } = request

    const isAnswering = settings.answers === 'recorded' || recording.own.some(isChosen)
    this.exchanges = new ExchangeLog(options.journal ?? EMPTY_JOURNAL)
    this.ownLines = new Playback(isAnswering ? [recording.own] : [], host.catalog)
    this.filesBefore = filesIn(mountedFiles, before.files)
    this.files = new FileSystem(mountedFiles.mounts, this.filesBefore.root)
    this.callCounts = new Map(before.callCounts)
  }

  get notices(): string[] {
    const overlays = [...this.files.written].filter(({ mode }) => mode === 'overlay')
    return [
      ...overlays.map(({ path }) => `${path} is an overlay, so what this snippet wrote there went when it ended.`),
      ...(this.exchanges.lines.notice ? [this.exchanges.lines.notice] : []),
      ...(this.log.hasUnrecordedCalls && this.request.recording.own.some(isPastTheLimits) ? [PAST_THE_LIMITS] : []),
    ]
  }

  /** What the run's record keeps, whether or not the run is rolled back. */
  report(): HostReport {
    const { exchanges, generated, files } = this
    return {
      exchanges: exchanges.all,
      hasAllExchanges: !exchanges.isPartial,
      inputs: exchanges.inputs,
      journal: exchanges.journal,
      generated,
      callLines: exchanges.lines.lines,
      spareLines: spareLinesOf(this.request, this.ownLines),
      hasUsedTools: exchanges.lines.hasUsedTools,
      hasUsedFiles: files.isUsed,
      diskFingerprint: files.diskFingerprint,
      diskPaths: files.diskPaths,
    }
  }

  /** The very state that it started from, if it has changed nothing. */
  state(): HostState {
    const { before, filesBefore } = this
    const root = withoutOverlays(this.request.mountedFiles.mounts, filesBefore.root, this.files.root)
    // Once the user has replaced a file that a run changed, that change must not come back.
    const files = root === filesBefore.root ? before.files && filesBefore : { ...filesBefore, root }
    return files === before.files && !this.hasBeenCalled ? before : { files, callCounts: this.callCounts }
  }

  connect(hostWorker: HostWorker, objects: HostObjects, handedOut: HandedOut): Router {
    const { log, exchanges, generated } = this
    const { host, settings, seed, recording } = this.request
    const { catalog, toolbox } = host
    const { osPolicy } = settings
    const { answers, signal, askUser } = this.options
    const onGenerated = (name: string, value: Value) => {
      const values = generated.get(name) ?? []
      // The newest is always kept.
      values[Math.min(values.length, MAX_GENERATED_PER_STUB - 1)] = value
      generated.set(name, values)
    }
    const bodies = new Bodies(hostWorker, objects, catalog, { seed, osPolicy, signal, onGenerated })
    const names = new StubNames(catalog, bodies, log, handedOut)
    const fixedTime = osPolicy?.datetime ? readTime(osPolicy.datetime) : null
    const isForARealTool = ({ isFaked }: StubCall) => Boolean(isFaked)
    const backends: Backend[] = [
      { call: async ({ target }) => this.count(target.name) },
      pauseBackend(bodies, exchanges, askUser),
      scriptedBackend(bodies, settings, this.callCounts),
      recordingBackend(this.ownLines, bodies, () => settings.answers === 'recorded'),
      toolBackend(toolbox, exchanges, { isLive: answers === 'live', signal }),
      // After a relaunch a replay has no journal, and the call lines are all that is left of the real tools' answers.
      recordingBackend(
        new Playback(settings.answers === 'live' ? [recording.own] : [], catalog),
        bodies,
        isForARealTool,
      ),
      { call: async ({ refusal }) => (refusal ? { answeredBy: 'none', served: { outcome: refusal } } : null) },
      bodyBackend(bodies),
      recordingBackend(new Playback(recording.others, catalog), bodies, () => true),
      generatedBackend(bodies),
      names,
      new FilesBackend(this.files, log, fixedTime?.unixSeconds ?? FILE_TIME_SECS),
      environmentBackend(settings, log),
      typeHintsBackend(catalog, log),
    ]
    const expectsRealAnswers = settings.answers !== undefined || toolbox.tools.size > 0
    const realTools = toolbox.tools
    return new Router({
      backends,
      catalog,
      settings,
      names,
      bodies,
      objects,
      log,
      exchanges,
      realTools,
      expectsRealAnswers,
    })
  }

  async inputs({ parts }: Router): Promise<Record<string, Value>> {
    const values: [string, Value][] = []
    for (const [name, expression] of inputsOf(this.request.settings, this.request.source)) {
      const { bodies, catalog, settings } = parts
      // A recording writes an object by its attributes, which need not be what its constructor takes.
      const recorded = settings.answers === 'recorded' ? readRecordedValue(expression, catalog, null) : undefined
      const { outcome } = await (recorded === undefined
        ? bodies.evaluate(expression, null)
        : bodies.materialize(null, recorded))
      if (outcome.kind === 'raise') throw new BadInput(`the input '${name}' raised ${describeError(outcome)}`)
      if (outcome.kind === 'value') values.push([name, outcome.value])
    }
    return Object.fromEntries(values)
  }

  private count(stubName: string): null {
    this.hasBeenCalled = true
    this.callCounts.set(stubName, (this.callCounts.get(stubName) ?? 0) + 1)
    return null
  }
}
