// Runs the transcript's queued entries, one at a time: check, feed, record.
import { boundFindings } from '@shared/findings'
import { type Call, EMPTY_RESULT, type Result, recordOf, sameRecord } from '@shared/results'
import { messageOf } from '@shared/text'
import type { Decision, Entry } from '@shared/transcript'
import type { Value } from '../monty/values'
import type { Checking, Situation } from './checking'
import type { Feeding, Watcher } from './feeding'
import type { Services } from './services'
import { ROLLED_BACK, type State } from './state'
import { outOfContext, type Transcript } from './transcript'

export interface LoopSetting {
  services: Services
  transcript: Transcript
  state: State
  checking: Checking
  situation(): Situation
  onIdle(): void
}

const PROGRESS_EVERY_MS = 50
const STOPPED: Result = { ...EMPTY_RESULT, status: 'stopped', notices: [ROLLED_BACK] }

export class RunLoop {
  /** The last value that each generated stub gave. */
  readonly generated = new Map<string, Value>()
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
    const contextRevision = transcript.view.contextRevision + 1
    transcript.set({ isBusy: false, progress: null, suspensions: state.position.usage.suspensions, contextRevision })
    onIdle()
  }

  private async runEntry(entry: Entry, next: Entry | undefined): Promise<void> {
    const { transcript } = this.setting
    this.current = new AbortController()
    transcript.update(entry.id, { phase: 'running', result: null, previous: null, nowRefused: null })
    const result = await this.resultOf(entry, next, this.current.signal).catch(internalError)
    this.current = null
    this.resume = null
    if (transcript.view.paused) transcript.set({ paused: null })
    // Stopping a replay must not cost the entry its recorded result.
    if (result.status === 'stopped' && entry.recorded)
      return transcript.update(entry.id, { phase: 'recorded', result: null })
    const recorded = recordOf(result)
    const isSame = entry.recorded && sameRecord(entry.recorded, recorded)
    transcript.update(entry.id, {
      phase: 'done',
      result,
      recorded: isSame ? entry.recorded : recorded,
      previous: isSame ? null : entry.recorded,
    })
  }

  private async resultOf(entry: Entry, next: Entry | undefined, signal: AbortSignal): Promise<Result> {
    const { services, transcript, state, checking } = this.setting
    const situation = this.setting.situation()
    const nameOf = (id: string) => `<snippet ${transcript.numberOf(id) ?? '?'}>`
    const admitting = checking.admit(situation, entry, entry.id, nameOf)
    if (next) setImmediate(() => checking.lookAhead(situation, entry, next))
    const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)))
    const admission = await Promise.race([admitting, stopped])
    if (!admission) {
      services.checker.interrupt()
      return STOPPED
    }
    if ('result' in admission) return admission.result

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
    const watcher: Watcher = {
      signal,
      nameOf,
      onProgress: (feeding) => {
        timer ??= setTimeout(report, PROGRESS_EVERY_MS, feeding)
      },
      decide: (call, problem) =>
        problem !== null || transcript.view.pausePoints.includes(call.name) ? this.pause(call, problem) : undefined,
      onGenerated: (name, value) => this.generated.set(name, value),
    }
    const { stubs, settings } = situation
    const feed = {
      entryId: entry.id,
      source: entry.source,
      check: admission.check,
      stubs,
      settings,
      decisions: new Map(),
    }
    const result = await state.execute(feed, watcher).finally(() => clearTimeout(timer))
    return { ...result, findings: boundFindings([...admission.findings, ...result.findings]) }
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
function internalError(error: unknown): Result {
  const message = messageOf(error)
  const traceback = error instanceof Error ? (error.stack ?? message) : message
  const failure = { type: 'PlaygroundError', message, line: null, frames: [], traceback, montyText: message }
  return { ...EMPTY_RESULT, status: 'error', error: failure, notices: [ROLLED_BACK] }
}
