// One snippet being fed to a runner, with its host. Live runs, replays and previews all go through here, and it
// gathers what their record will hold.

import { DEFAULT_HOST_SUSPENSIONS, MAX_MESSAGE_CHARS } from '@shared/bounds'
import { type Finding, finding } from '@shared/findings'
import { START } from '@shared/positions'
import { EMPTY_RESULT, type Progress, type Result } from '@shared/results'
import { hasRunningClock, type Limits, limitsOf } from '@shared/settings'
import { formatCount } from '@shared/text'
import type { HostWorker } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import { CallLog, type ContractBreach } from '../host/call-log'
import { HandedOut } from '../host/declarations/handed-out'
import type { Journal } from '../host/exchanges'
import { inputsOf } from '../host/inputs'
import type { MontyException, Print } from '../monty/events'
import { deathError, type FeedEnd, type FeedOptions, NO_USAGE, runFeed, type Usage } from '../monty/feed'
import type { Thrown } from '../monty/requests'
import type { Worker } from '../monty/worker'
import type { Bridge } from '../profiles/bridge'
import { findChance } from '../python/chance'
import { Outline } from '../python/outline'
import { mayBind } from '../python/session-names'
import { Checksum } from './checksum'
import { instrument } from './instrument'
import { OutputBuffer } from './output'
import { PAUSE, PAUSE_UNLESS_SIMPLE, Pause, pauseWrapper, resumeWith } from './pause'
import { Places } from './places'
import {
  bindingsIn,
  chanceNamesBefore,
  type Feed,
  FRESH_HOST,
  feedBefore,
  findFeed,
  type RunRecord,
  type RunRequest,
  workingDirectory,
} from './record'
import { type HostOptions, RunHost } from './run-host'

export interface ExecutionOptions extends HostOptions {
  /**
   * Sleeps and delays take no time, but tasks still wake in the same order. With `unlessTimed` they do take their time
   * in code that reads a clock, which could tell.
   */
  skipsWaits?: boolean | 'unlessTimed'
  watch?: Watch
  /** What a snippet is called in a traceback. */
  nameOf?(cellId: string): string
  /** The state has been restored, and the snippet is about to be fed. */
  onStart?(journalSoFar: () => Journal): void
  /** There is more output, or a call has started or ended. `take` gives what is new. */
  onProgress?(take: () => Progress): void
}

/** Hears from a request's instrumentation. It gets all that is printed, which is then not in the result. */
export interface Watch {
  /** The snippet waits at a pause that the insertions made or, with no label, at its last expression. */
  onPause?(label: number | null, pause: Pause): Promise<void>
  /** @param callCount how many host calls came before it */
  onPrint(print: Print, callCount: number): void
}

export interface Workers {
  runner: Worker
  host: HostWorker
  objects: HostObjects
}

const PAST_DEFAULT_LIMIT = `A host that sets no max_suspensions would have failed here: it allows a session ${formatCount(DEFAULT_HOST_SUSPENSIONS)} calls, lookups and sleeps.`

const ERRORS_OF_LACK = { file: ['PermissionError', 'FileNotFoundError'], variable: ['RuntimeError'] }

export class Execution {
  readonly output = new OutputBuffer()
  readonly log = new CallLog(
    (site) => this.places.ofSite(site),
    () => this.reportProgress(),
  )
  readonly host: RunHost
  readonly usage: Usage
  readonly places: Places
  bridge: Bridge | undefined
  /** The snippet as a part of its Monty session, but for how it ends. */
  readonly feed: Omit<Feed, 'completed' | 'failedLine'>
  /** A replay cannot repeat what a clock said. */
  readonly readsClock: boolean
  private readonly usageBefore: Usage
  private feedOptions: FeedOptions = { limits: {} }
  private startedAt = performance.now()
  private endedAt: number | undefined

  constructor(
    readonly request: RunRequest,
    readonly after: RunRecord | null,
    readonly options: ExecutionOptions,
  ) {
    const before = feedBefore(after, request)
    const chance = findChance(request.source, chanceNamesBefore(before, request))
    this.readsClock = hasRunningClock(request.settings) && chance.readings.some((reading) => reading.chance === 'clock')
    this.usageBefore = (request.profile.keepsState && after?.usage) || NO_USAGE
    this.usage = { ...this.usageBefore, feeds: this.usageBefore.feeds + 1 }
    const { source, settings, instrumentation } = request
    const mayHideType = before?.mayHideType || inputsOf(settings, source).has('type') || mayBind(source, 'type')
    const alwaysPauses = mayHideType || instrumentation || options.watch
    this.feed = {
      request,
      before,
      number: before ? before.number + 1 : 0,
      hostNumber: this.usageBefore.feeds,
      code: instrument(source, instrumentation, alwaysPauses ? pauseWrapper(null) : PAUSE_UNLESS_SIMPLE),
      handedOut: before?.handedOut.copy() ?? new HandedOut(),
      chanceNames: chance.names,
      mayHideType,
    }
    this.places = new Places(this.feed, options.nameOf)
    this.host = new RunHost(request, after?.hostState ?? FRESH_HOST, this.log, options)
  }

  /** A call that has failed the snippet under its profile's rules, even if the snippet caught the exception. */
  get failure(): Thrown | undefined {
    return this.bridge?.failure
  }

  /** Feeds the snippet. If its last value has to be described, the runner is left paused with that in hand. */
  async start({ runner, host, objects }: Workers, limits: Limits): Promise<FeedEnd> {
    const { signal, skipsWaits, watch } = this.options
    this.startedAt = performance.now()
    this.options.onStart?.(() => this.host.exchanges.journal)
    host.beginSnippet()
    const router = this.host.connect(host, objects, this.feed.handedOut)
    this.bridge = this.request.profile.bridge?.(router, this.request.host)
    const isRebound = (name: string) =>
      findFeed(this.feed.before, (feed) => bindingsIn(feed).some((bound) => bound.name === name)) !== null
    const inputs = {
      ...(await router.parts.names.refreshedInputs(isRebound)),
      ...(await this.host.inputs(router)),
      ...this.request.instrumentation?.inputs,
    }
    // Sent only when it changes, so that `os.chdir` lasts, as it does on a real host.
    const cwd = workingDirectory(this.request)
    const isMoved = cwd !== (this.feed.before ? workingDirectory(this.feed.before.request) : '/')
    const onPrint = (print: Print) =>
      watch ? watch.onPrint(print, this.log.count) : this.output.add(print) && this.reportProgress()
    this.feedOptions = {
      host: this.host.exchanges.listenTo(this.bridge ?? router, inputs),
      limits,
      usage: this.usage,
      signal,
      skipWaits: skipsWaits === 'unlessTimed' ? !this.readsClock : skipsWaits,
      onPrint,
    }

    let watched: Pause | undefined
    const end = await runFeed(
      runner,
      { kind: 'feed', code: this.feed.code.text, inputs, cwd: isMoved ? cwd : undefined },
      {
        pauseAt: PAUSE,
        ...this.feedOptions,
        onPause: async (call) => {
          const [label] = call.read().args
          if (!watch || typeof label !== 'bigint') return null
          watched = new Pause(runner, call.callId, { limits, signal })
          await watch.onPause?.(Number(label), watched)
          return watched.failure ? null : resumeWith(watched.callId, 'None')
        },
      },
    )
    return watched?.failure ?? end
  }

  /** What follows, such as describing the value, is not the snippet's time. */
  stopClock(): void {
    this.endedAt = performance.now()
  }

  /** Runs other code after the snippet, with the same host. */
  feedMore(runner: Worker, code: string): Promise<FeedEnd> {
    return runFeed(runner, { kind: 'feed', code }, this.feedOptions)
  }

  /** The result so far. */
  result(error: Thrown | MontyException | null): Result {
    const { output, log, places } = this
    const isUnlimited = limitsOf(this.request.settings).max_suspensions === undefined
    const isPast = ({ suspensions }: Usage) => isUnlimited && suspensions > DEFAULT_HOST_SUSPENSIONS
    // How much is printed before a limit ends the snippet differs from run to run.
    const printed = ['TimeoutError', 'MemoryError'].includes(error?.type ?? '') ? undefined : output.checksum
    const message = error && error.message.length > MAX_MESSAGE_CHARS && new Checksum().add(error.message).digest()
    return {
      ...EMPTY_RESULT,
      ...((printed || message) && {
        checksums: { ...(printed && { output: printed }), ...(message && { error: message }) },
      }),
      ...(error && { status: 'error', error: places.error({ frames: [], ...error }) }),
      output: output.segments,
      truncated: output.truncated,
      calls: log.calls,
      callCount: log.count,
      findings: log.breaches.map((breach) => contractFinding(breach, this.request)),
      durationMs: (this.endedAt ?? performance.now()) - this.startedAt,
      notices: [
        ...log.notices,
        ...this.host.notices,
        ...(isPast(this.usage) && !isPast(this.usageBefore) ? [PAST_DEFAULT_LIMIT] : []),
      ],
      ...(this.readsClock && { readsClock: true }),
      ...(error && log.lacked && ERRORS_OF_LACK[log.lacked.kind].includes(error.type) && { lacked: log.lacked }),
    }
  }

  private reportProgress(): void {
    const { output, log } = this
    this.options.onProgress?.(() => ({
      output: output.takeUnsent(),
      truncated: output.truncated,
      calls: log.calls,
      callCount: log.count,
    }))
  }
}

/** The exception that a feed ended in, if any. */
export function errorOf(end: FeedEnd): Thrown | MontyException | null {
  if (end.kind === 'died') return deathError(end)
  return end.kind === 'error' ? end.exception : null
}

function contractFinding({ code, message, site }: ContractBreach, { cellId, source }: RunRequest): Finding {
  if (site?.cellId === cellId) return finding('contract', 'warning', code, message, site)
  const outline = site?.cellId === null ? new Outline(source) : null
  const evaluator = outline?.callsTo('eval', 'exec')[0]?.get('function')
  const at = outline && evaluator ? outline.rangeOf(evaluator) : START
  return finding('contract', 'warning', code, site ? `${message} (called in ${site.file})` : message, at)
}
