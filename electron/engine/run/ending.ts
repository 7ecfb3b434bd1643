// What happens once a snippet's feed has ended or paused at its last value: the value is described, and the record made.
import { MAX_VALUE_CHARS } from '@shared/bounds'
import { type Call, EMPTY_RESULT, type Result, type RunError } from '@shared/results'
import type { Limits } from '@shared/settings'
import { EMPTY_JOURNAL } from '../host/exchanges'
import { type FeedEnd, NO_USAGE, runFeed } from '../monty/feed'
import { readIfSmall, ValueTooLarge } from '../monty/read-values'
import { repr } from '../monty/repr'
import type { Worker } from '../monty/worker'
import { type Ending, type Interruption, NO_MEMORY } from '../profiles/profile'
import { Checksum, MAX_SUMMED_CHARS } from './checksum'
import { type Execution, type ExecutionOptions, errorOf } from './execution'
import { NO_VALUE, Pause, resumeWith, type ShownValue, UNSHOWN_VALUE } from './pause'
import { FRESH_HOST, type RunRecord, type RunRequest } from './record'
import { spareLinesOf } from './run-host'
import type { Sandbox } from './sandbox'

export interface RunOptions extends ExecutionOptions {
  /** Otherwise it runs on a copy, and the session's own sandbox never knows. */
  keep: boolean
  /** Stricter than the request's own, as for a preview. */
  limits?: Limits
  /** Completes the result with what was known before the run, such as the checker's findings. */
  annotate?(result: Result): Result
  /** Told why a run did not get to its own end: a limit, its worker's death, or a state that cannot be restored. */
  onCutShort?(cause: Interruption | 'restore'): void
  /** On a copy, once the snippet has ended. `feed` runs more code, and gives undefined once no more can run. */
  afterwards?(
    feed: (code: string) => Promise<RunError | null | undefined>,
    result: Result,
    callsSoFar: () => Call[],
  ): Promise<void>
}

export const ROLLED_BACK = 'The session is as it was before this snippet.'
const RESTARTED = 'This host starts a new session after that, so the variables are gone.'
const NO_ROOM_TO_SHOW = "The snippet ran, but showing its value would break the session's limits."
const TOOLS_NOT_UNDONE = 'What its calls to real tools did is not undone.'
export const TOO_LARGE =
  'The session is too large to copy. It keeps running, but its values cannot be opened, and a stop or a rewind replays it.'
/** A quicker snippet cannot have made the session much larger. */
const MAY_GROW_MS = 3

export function staleModuleNotice(module: string): string {
  return `The attributes of ${module} have changed since it was imported. Import it again to see them.`
}

/** The record of a run that changed nothing. */
export function recordWithoutEffect(request: RunRequest, after: RunRecord | null, ending: Ending): RunRecord {
  const { profile, settings } = request
  const before = after?.memory ?? NO_MEMORY
  const { memory = before, notices = [] } = profile.conclude?.(ending, before, settings) ?? {}
  return {
    request,
    memory,
    exchanges: [],
    hasAllExchanges: true,
    inputs: {},
    journal: EMPTY_JOURNAL,
    result: {
      ...ending.result,
      notices: [...ending.result.notices, ...notices],
      reply: profile.reply?.(ending, before, settings),
    },
    previous: after,
    depth: after ? after.depth + 1 : 0,
    hasEffect: false,
    survived: undefined,
    lastFeed: after?.lastFeed ?? null,
    usage: after?.usage ?? NO_USAGE,
    hostState: after?.hostState ?? FRESH_HOST,
    generated: new Map(),
    callLines: [],
    spareLines: spareLinesOf(request),
    hasUsedTools: false,
    hasUsedFiles: false,
    diskFingerprint: '',
    diskPaths: new Map(),
  }
}

/** The record of a snippet that the checker or Monty's parser did not let run. */
export function recordOfRefusal(request: RunRequest, after: RunRecord | null, result: Result): RunRecord {
  const record = recordWithoutEffect(request, after, { result })
  const { profile } = request
  const { usage } = record
  // A host that checks only its first snippet starts afresh after a syntax error in that one.
  const isForgotten = profile.isChecked && usage.feeds === 0 && result.error?.type === 'SyntaxError'
  return result.error && profile.keepsState && !isForgotten
    ? { ...record, usage: { ...usage, feeds: usage.feeds + 1 } }
    : record
}

/** The record of a restart, or of a reset of the stubs. The files stay, as they do on a host's disk. */
export function recordOfReset(request: RunRequest, after: RunRecord | null): RunRecord {
  const record = {
    ...recordWithoutEffect(request, after, { result: EMPTY_RESULT }),
    result: EMPTY_RESULT,
    memory: after?.memory ?? NO_MEMORY,
    hasEffect: true,
  }
  return request.resets === 'restart'
    ? { ...record, lastFeed: null, usage: NO_USAGE }
    : { ...record, hostState: { ...record.hostState, callCounts: FRESH_HOST.callCounts } }
}

/** Ends one run, in one of three ways: kept in the session's runner, crossed to a stateless host, or rolled back. */
export class RunEnding {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly execution: Execution,
    private readonly options: RunOptions,
    private readonly limits: Limits,
  ) {}

  async conclude(fed: FeedEnd, runner: Worker): Promise<RunRecord> {
    const { limits, execution, options } = this
    const { signal, watch } = options
    execution.stopClock()
    if (fed.kind !== 'paused') return this.finish(fed, runner, null)
    const pause = new Pause(runner, fed.call.callId, { limits, signal })
    // A watch describes the values that it wants itself.
    await watch?.onPause?.(null, pause)
    const plain = watch ? NO_VALUE : await pause.describePlain()
    const { keepsState, reply } = execution.request.profile
    const staysInRunner = keepsState && !reply
    if (pause.failure?.kind === 'error' && staysInRunner && !watch && !options.afterwards) return this.unshown(fed)
    if (pause.failure) return this.finish(pause.failure, runner, null)
    if (staysInRunner) {
      // A run that is kept has its value described in its checkpoint.
      const own = plain || options.keep ? null : await this.sandbox.copyAtPause(pause, limits)
      const described = await own?.describeResult().finally(() => own.release())
      return this.finish(fed, runner, plain ?? described ?? null, pause.callId)
    }

    // The value really crosses to the host, and may break the memory limit on its way.
    const copy = plain ? null : await this.sandbox.copyAtPause(pause, limits)
    const end = await runFeed(runner, resumeWith(pause.callId, 'v'), { limits, signal })
    const shown = end.kind === 'complete' ? (plain ?? (await copy?.describeResult())) : null
    copy?.release()
    return this.finish(end, runner, shown ? { ...shown, expandable: false } : null)
  }

  /** The workers are given up, so the next run starts from the state before this one. */
  rollBack(result: Result, notice = ROLLED_BACK): RunRecord {
    this.sandbox.release()
    const isStopped = this.options.signal?.aborted
    const own = this.execution.request.profile.keepsState ? [isStopped ? ROLLED_BACK : notice] : []
    if (result.calls.some(({ answeredBy }) => answeredBy === 'tool')) own.push(TOOLS_NOT_UNDONE)
    const stop = isStopped ? { status: 'stopped' as const, error: null } : {}
    return this.recordOf({ result: { ...result, ...stop, notices: [...own, ...result.notices] } })
  }

  /** Our own code broke a limit, after the snippet had ended well. A replay brings the session back without that code. */
  private unshown(fed: FeedEnd): RunRecord {
    const record = this.withValue(fed, this.execution.result(null), { ...UNSHOWN_VALUE, notice: NO_ROOM_TO_SHOW })
    this.sandbox.release()
    return record
  }

  /** @param pausedAt where the runner waits, if it still has the value in hand */
  private async finish(end: FeedEnd, runner: Worker, shown: ShownValue | null, pausedAt: number | null = null) {
    const { sandbox, execution, options } = this
    const { keepsState, after } = execution.request.profile
    const result = execution.result(errorOf(end) ?? execution.failure ?? null)
    const cause = cutShortBy(end)
    if (cause) options.onCutShort?.(cause)
    if (options.signal?.aborted || (cause && keepsState && !after?.[cause]))
      return { ...this.rollBack(result), ...(cause === 'suspensions' && keepsState && { usage: execution.usage }) }

    const value = shown ?? crossedValue(end)
    const record = this.withValue(end, result, value ?? NO_VALUE)
    if (options.afterwards && !cause) {
      if (pausedAt !== null) void runner.send(resumeWith(pausedAt, 'None'))
      await options.afterwards(
        (code) => this.feedForItsError(runner, code),
        result,
        () => execution.result(null).calls,
      )
    }
    if (!options.keep) return record
    sandbox.settle(record, pausedAt)
    if (pausedAt !== null && !value) return this.withValue(end, result, await this.describeKept(record))
    const mayHaveGrown = keepsState && !cause && result.durationMs > MAY_GROW_MS
    if (!mayHaveGrown || (await runner.isSafeToDump(this.limits.max_memory))) return record
    return this.withValue(end, result, { ...(value ?? NO_VALUE), expandable: false, notice: TOO_LARGE })
  }

  private withValue(end: FeedEnd, ran: Result, { notice, checksum, ...shown }: ShownValue): RunRecord {
    const { request, feed, usage, bridge } = this.execution
    const staleModules = feed.handedOut
      .staleModules(request.host.catalog)
      .filter((name) => request.source.includes(name))
    const notices = [...ran.notices, ...(notice ? [notice] : []), ...staleModules.map(staleModuleNotice)]
    const checksums = checksum ? { checksums: { ...ran.checksums, value: checksum } } : {}
    const result = { ...ran, ...shown, ...checksums, truncated: ran.truncated || shown.truncated, notices }
    const hostState = this.execution.host.state()
    const interruption = cutShortBy(end)
    const value = end.kind === 'complete' && request.profile.reply ? readIfSmall(end) : undefined
    const isRestarted = interruption && request.profile.after?.[interruption] === 'restart'
    if (isRestarted) notices.push(RESTARTED)
    const record = { ...this.recordOf({ result, value, bridge, interruption }), hostState }
    if (!request.profile.keepsState) return { ...record, hasEffect: this.sandbox.hasUsedHost }
    const kept = { ...record, hasEffect: true, survived: interruption ?? undefined }
    if (isRestarted) return { ...kept, lastFeed: null, usage: NO_USAGE }
    const lastFeed = { completed: end.kind !== 'error', failedLine: result.error?.frames[0]?.line ?? null, ...feed }
    return { ...kept, lastFeed, usage }
  }

  /** A value that is large or has its own repr. The dump that it is described in is the record's checkpoint too. */
  private async describeKept(record: RunRecord): Promise<ShownValue> {
    const { sandbox, limits, options } = this
    const dump = (await sandbox.checkpoint())?.runner
    if (dump) return sandbox.resources.copies.of(dump).describeResult()
    // Trying to dump it may have killed the runner.
    const isRestored = await sandbox.restore(record, limits, options.signal).then(
      () => true,
      () => false,
    )
    const shown = isRestored ? await sandbox.describeInPlace(MAX_VALUE_CHARS, options.signal) : UNSHOWN_VALUE
    return { ...shown, expandable: false, notice: TOO_LARGE }
  }

  private recordOf(ending: Ending): RunRecord {
    const { request, after, host } = this.execution
    const result = this.options.annotate?.(ending.result) ?? ending.result
    return { ...recordWithoutEffect(request, after, { ...ending, result }), ...host.report() }
  }

  private async feedForItsError(runner: Worker, code: string): Promise<RunError | null | undefined> {
    const end = await this.execution.feedMore(runner, code)
    if (cutShortBy(end)) return undefined
    return end.kind === 'error' ? this.execution.places.error(end.exception) : null
  }
}

function cutShortBy(end: FeedEnd): Interruption | null {
  if (end.kind === 'died') return end.cause === 'memory' ? 'memory' : 'death'
  return end.kind === 'error' ? end.brokenLimit : null
}

/** A value that has crossed the wire: a simple one, a stateless host's, or that of a top-level `return`. */
function crossedValue(end: FeedEnd): ShownValue | null {
  if (end.kind !== 'complete') return null
  const value = readIfSmall(end)
  if (value === undefined) return { ...NO_VALUE, value: `<${new ValueTooLarge().message}>`, truncated: true }
  const text = value === null ? null : repr(value, MAX_VALUE_CHARS)
  const truncated = text?.length === MAX_VALUE_CHARS
  const checksum = truncated ? new Checksum().add(repr(value, MAX_SUMMED_CHARS + 1)).digest() : undefined
  return { ...NO_VALUE, value: text, truncated, checksum }
}
