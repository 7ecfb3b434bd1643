// Runs the transcript's queued entries, one at a time: check, feed, record.
import { boundFindings } from '@shared/findings'
import { type Call, EMPTY_RESULT, type Result, recordOf } from '@shared/results'
import { messageOf } from '@shared/text'
import type { Decision, Entry } from '@shared/transcript'
import { withErrorHelp } from '../analysis/advice/error-help'
import { sameResult } from '../files/recorded-results'
import type { Value } from '../monty/values'
import type { Checking, Situation } from '../analysis/analyser'
import type { Feeding, Watcher } from '../run/execution'
import { runAlone } from './lone-run'
import type { Ran } from '../profiles/profile'
import type { Services } from './services'
import { ROLLED_BACK, type State } from '../run/pipeline'
import { type Feed, newFeed } from '../run/record'
import { outOfContext, type Transcript } from './transcript'
import { afterSuccess } from '../analysis/verdict'

export interface LoopSetting {
  services: Services
  transcript: Transcript
  state: State
  checking: Checking
  situationOf(entryId: string): Situation
  onIdle(): void
}

const PROGRESS_EVERY_MS = 50
const STOPPED: Result = { ...EMPTY_RESULT, status: 'stopped', notices: [ROLLED_BACK] }

export class RunLoop {
  /** The last value that each generated stub gave. */
  readonly generated = new Map<string, Value>()
  /** Told of the stubs' values. */
  observer: Pick<Watcher, 'onGenerated' | 'onReturned'> = {
    onGenerated: (name, value) => this.generated.set(name, value),
  }
  /** By entry, what real tools answered when it last ran. */
  private readonly toolAnswers = new Map<string, Feed['toolAnswers']>()
  private replays = new Set<string>()
  private draining: Promise<void> | null = null
  private current: AbortController | null = null
  private resume: ((decision: Decision) => void) | null = null

  constructor(private readonly setting: LoopSetting) {}

  /** Resolves when nothing is queued any more. */
  drain(): Promise<void> {
    this.draining ??= Promise.resolve().then(() => this.runQueued())
    return this.draining
  }

  /** Ends the running snippet. Those that were waiting stay in the transcript, not run. */
  async stop(): Promise<void> {
    const { transcript } = this.setting
    if (transcript.entries.some(isQueued)) {
      transcript.replaceAll(transcript.entries.map((entry) => (isQueued(entry) ? outOfContext(entry) : entry)))
    }
    this.current?.abort()
    await this.draining
  }

  /** If these are run before the loop is next idle, it is because of a change above them, so they call no real tool. */
  markAsReplays(entries: readonly Entry[]): void {
    this.replays = new Set(entries.map(({ id }) => id))
  }

  decide(decision: Decision): void {
    this.resume?.(decision)
  }

  private async runQueued(): Promise<void> {
    const { transcript, state, onIdle } = this.setting
    transcript.set({ isBusy: true })
    for (let done = 0; ; done++) {
      const [entry, next, ...rest] = transcript.entries.filter(isQueued)
      if (!entry) break
      if (next || done > 0) transcript.set({ progress: { done, total: done + 1 + (next ? 1 + rest.length : 0) } })
      await this.runEntry(entry, next)
    }
    this.draining = null
    this.replays.clear()
    const contextRevision = transcript.view.contextRevision + 1
    transcript.set({ isBusy: false, progress: null, suspensions: state.position.usage.suspensions, contextRevision })
    onIdle()
  }

  private async runEntry(entry: Entry, next: Entry | undefined): Promise<void> {
    const { transcript } = this.setting
    this.current = new AbortController()
    transcript.update(entry.id, { phase: 'running', result: null, previous: null, nowRefused: null })
    const situation = this.setting.situationOf(entry.id)
    const ran = await this.perform(entry, next, situation, this.current.signal).catch(internalError)
    const result = { ...ran.result, reply: situation.profile.reply?.(ran) }
    this.current = null
    this.resume = null
    if (transcript.view.paused) transcript.set({ paused: null })
    // Stopping a replay must not cost the entry its recorded result.
    if (result.status === 'stopped' && entry.recorded)
      return transcript.update(entry.id, { phase: 'recorded', result: null })
    const recorded = recordOf(result)
    const isSame = entry.recorded && sameResult(entry.recorded, recorded)
    transcript.update(entry.id, {
      phase: 'done',
      result,
      recorded: isSame ? entry.recorded : recorded,
      previous: isSame ? null : entry.recorded,
    })
  }

  private async perform(
    entry: Entry,
    next: Entry | undefined,
    situation: Situation,
    signal: AbortSignal,
  ): Promise<Ran> {
    const { services, transcript, state, checking } = this.setting
    const nameOf = (id: string) => `<snippet ${transcript.numberOf(id) ?? '?'}>`
    const admitting = checking.admit(situation, entry, entry.id, nameOf)
    if (next) void checking.lookAhead(situation, entry, next)
    const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)))
    const admission = await Promise.race([admitting, stopped])
    if (!admission) {
      services.checker.interrupt()
      return { result: STOPPED }
    }
    if ('result' in admission) return admission

    let timer: NodeJS.Timeout | undefined
    const report = ({ output, log }: Feeding) => {
      timer = undefined
      const progress = {
        output: output.takeUnsent(),
        truncated: output.truncated,
        calls: log.calls,
        callCount: log.count,
      }
      transcript.emit({ type: 'progress', entryId: entry.id, ...progress })
    }
    const isReplay = this.replays.has(entry.id)
    const watcher: Watcher = {
      signal,
      tools: isReplay ? undefined : 'real',
      nameOf,
      onProgress: (feeding) => {
        timer ??= setTimeout(report, PROGRESS_EVERY_MS, feeding)
      },
      decide: (call, problem) =>
        problem !== null || transcript.view.pausePoints.includes(call.name) ? this.pause(call, problem) : undefined,
      ...this.observer,
    }
    const feed = newFeed(entry.id, entry.source, admission.check, situation)
    if (isReplay) feed.toolAnswers = this.toolAnswers.get(entry.id) ?? []
    const running: Promise<Ran> = situation.profile.keepsState
      ? state.execute(feed, watcher).then((result) => ({ result }))
      : runAlone(state.loneSetting(situation.earlier), feed, watcher)
    const ran = await running.finally(() => clearTimeout(timer))
    if (feed.toolAnswers.length > 0) this.toolAnswers.set(entry.id, feed.toolAnswers)
    const foreseen = ran.result.error
      ? withErrorHelp(admission.findings, ran.result.error, entry.id)
      : admission.findings.map(afterSuccess)
    return { ...ran, result: { ...ran.result, findings: boundFindings([...foreseen, ...ran.result.findings]) } }
  }

  private pause(call: Call, problem: string | null): Promise<Decision> {
    const { transcript } = this.setting
    return new Promise((resolve) => {
      this.resume = (decision) => {
        this.resume = null
        transcript.set({ paused: null })
        resolve(decision)
      }
      transcript.set({ paused: { call: { ...call }, problem } })
    })
  }
}

function isQueued({ phase }: Entry): boolean {
  return phase === 'queued'
}

/** A fault of ours costs one snippet, not the session. */
function internalError(error: unknown): Ran {
  const message = messageOf(error)
  const traceback = error instanceof Error ? (error.stack ?? message) : message
  const failure = { type: 'PlaygroundError', message, line: null, frames: [], traceback, montyText: message }
  return { result: { ...EMPTY_RESULT, status: 'error', error: failure, notices: [ROLLED_BACK] } }
}
