// Feeds one snippet to a runner, with its profile's host. Live runs, replays and trials all go through here.
import { DEFAULT_HOST_SUSPENSIONS } from '@shared/bounds'
import { type Finding, finding } from '@shared/findings'
import { rangeAt, START } from '@shared/positions'
import { type Call, EMPTY_RESULT, type Result } from '@shared/results'
import type { Limits } from '@shared/settings'
import type { Decision } from '@shared/transcript'
import { Bodies } from '../host/bodies/bodies'
import { CallLog, type ContractBreach } from '../host/call-log'
import { Catalog } from '../host/declarations/catalog'
import { HandedOut } from '../host/declarations/handed-out'
import type { HostWorker } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import { type HostSetting, StubHost } from '../host/router'
import type { Print } from '../monty/events'
import { deathError, type FeedEnd, runFeed, type Usage } from '../monty/feed'
import { raised } from '../monty/requests'
import type { Value } from '../monty/values'
import type { Worker } from '../monty/worker'
import { PAUSE, type Wrapped } from '../scratch/value-pause'
import { OutputBuffer } from './output'
import { Places } from './places'
import type { Hosted, UseTool } from '../profiles/profile'
import { type Feed, hasBound, type Step } from './record'

export interface Workers {
  runner: Worker
  host: HostWorker
  objects: HostObjects
}

export interface Watcher {
  signal?: AbortSignal
  skipWaits?: boolean
  /** What answers for a real tool. Without this, only the feed's recorded answers do. */
  tools?: 'real' | 'fakes'
  nameOf?(entryId: string): string
  /** There is more output, or a call has started or ended. */
  onProgress?(feeding: Feeding): void
  /** Undefined if the call is not one to pause at. */
  decide?(call: Call, problem: string | null): Promise<Decision> | undefined
  onGenerated?(name: string, value: Value): void
  onReturned?(name: string, value: Value): void
}

const PAST_DEFAULT_LIMIT = `A host that sets no max_suspensions would have failed here: it allows a session ${DEFAULT_HOST_SUSPENSIONS.toLocaleString('en')} calls, lookups and sleeps.`
const NOT_REPLAYED =
  'a replay never calls a real tool, and this call has no recorded answer; run the snippet again to call it'

export class Feeding {
  readonly output = new OutputBuffer()
  readonly log: CallLog
  readonly places: Places
  readonly handedOut: HandedOut
  readonly index: number
  hosted: Hosted | null = null
  private startedAt = performance.now()

  constructor(
    readonly feed: Feed,
    readonly wrapped: Wrapped,
    readonly previous: Step | null,
    readonly usage: Usage,
    private readonly watcher: Watcher,
  ) {
    this.index = previous ? previous.index + 1 : 0
    this.log = new CallLog(() => watcher.onProgress?.(this))
    this.places = new Places({ ...feed, wrapped, previous, index: this.index }, watcher.nameOf ?? (() => '<snippet>'))
    this.handedOut = previous?.handedOut.copy() ?? new HandedOut()
  }

  /** @param code other code to run afterwards with the same host */
  async run(
    { runner, host: hostWorker, objects }: Workers,
    limits: Limits,
    code = this.wrapped.code,
  ): Promise<FeedEnd> {
    const { feed, log, handedOut, previous, usage, watcher } = this
    const { signal, skipWaits, onGenerated, onReturned } = watcher
    this.startedAt = performance.now()
    const catalog = Catalog.of(feed.stubs)
    const setting: HostSetting = {
      ...{ catalog, log, objects, handedOut, onGenerated, onReturned },
      bodies: new Bodies(hostWorker, objects, catalog, signal, onGenerated),
      behaviours: feed.settings.behaviours,
      locate: (site) => this.places.ofSite(site),
      decide: (call, problem) => this.decide(call, problem),
    }
    this.hosted = feed.profile.start(setting, watcher.tools === 'fakes' ? null : this.toolUser())
    const inputs = await new StubHost(setting).refreshedInputs((name) => hasBound(previous, name))
    const onPrint = (print: Print) => this.output.add(print) && watcher.onProgress?.(this)
    return runFeed(
      runner,
      { kind: 'feed', code, inputs },
      { host: this.hosted.host, limits, usage, signal, skipWaits, pauseAt: PAUSE, onPrint },
    )
  }

  /** The result so far, with the error that the feed ended in, if any. */
  report(end: FeedEnd | null, rest: Partial<Result> = {}): Result {
    const { output, log, places } = this
    const failure =
      end?.kind === 'error' ? end.exception : end?.kind === 'died' ? { ...deathError(end), frames: [] } : null
    return {
      ...EMPTY_RESULT,
      ...(failure && { status: 'error', error: places.error(failure) }),
      output: output.segments,
      truncated: output.truncated,
      calls: log.calls,
      callCount: log.count,
      findings: log.breaches.map((breach) => contractFinding(breach, this.feed)),
      durationMs: performance.now() - this.startedAt,
      ...rest,
      notices: [...(rest.notices ?? []), ...log.notices, ...(this.passedDefaultLimit() ? [PAST_DEFAULT_LIMIT] : [])],
    }
  }

  private passedDefaultLimit(): boolean {
    const isUnlimited = this.feed.settings.limits.max_suspensions === undefined
    const before = this.previous?.usage.suspensions ?? 0
    return isUnlimited && before <= DEFAULT_HOST_SUSPENSIONS && this.usage.suspensions > DEFAULT_HOST_SUSPENSIONS
  }

  /** A replay repeats what the user decided the first time. */
  private decide(call: Call, problem: string | null): Promise<Decision> | undefined {
    const { decisions } = this.feed
    const recorded = problem === null ? decisions.get(call.number) : undefined
    if (recorded) return Promise.resolve(recorded)
    return this.watcher.decide?.(call, problem)?.then((decision) => {
      decisions.set(call.number, decision)
      return decision
    })
  }

  private toolUser(): UseTool {
    const { toolAnswers } = this.feed
    const unused = [...toolAnswers]
    return async (key, call) => {
      const at = unused.findIndex((each) => each.key === key)
      const [recorded] = at < 0 ? [] : unused.splice(at, 1)
      if (recorded) return recorded.answer
      if (this.watcher.tools !== 'real') return { outcome: raised('RuntimeError', NOT_REPLAYED) }
      const answer = call(this.watcher.signal)
      toolAnswers.push({ key, answer })
      return answer
    }
  }
}

function contractFinding({ code, message, site }: ContractBreach, { entryId, source }: Feed): Finding {
  if (site?.entryId === entryId) return finding('contract', 'warning', code, message, site)
  const dynamic = site?.entryId === null ? /\b(eval|exec)\b/.exec(source) : null
  const at = dynamic ? rangeAt(source, dynamic.index, dynamic.index + dynamic[0].length) : START
  return finding('contract', 'warning', code, site ? `${message} (called in ${site.file})` : message, at)
}
