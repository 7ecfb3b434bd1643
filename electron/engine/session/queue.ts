// Runs the transcript's queued snippets, one at a time: check, run, record.

import { once } from 'node:events'
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { boundFindings, type Finding } from '@shared/findings'
import { type Call, EMPTY_RESULT, type Progress, type Recorded, type Result } from '@shared/results'
import { messageOf } from '@shared/text'
import { type Decision, isReset } from '@shared/transcript'
import { withErrorHelp } from '../analysis/advice/error-help'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import { outlineOf, subjectOf } from '../analysis/analyser'
import { afterSuccess } from '../analysis/verdict'
import { comparableWithAnswer, sameCalls } from '../files/call-lines'
import { withRealAnswersKept } from '../files/real-answers'
import { sameResult } from '../files/recorded-results'
import type { ToStep } from '../inspect/record-steps'
import { ROLLED_BACK, recordOfRefusal, recordWithoutEffect } from '../run/ending'
import type { RunRequest } from '../run/record'
import { type RunRecord, recordedOf } from '../run/record'
import { inRecordedOrder } from './call-order'
import type { Services } from './services'
import { callLinesIn, outOfContext, type SessionCell, type Transcript } from './transcript'

interface QueueOwner {
  services: Services
  transcript: Transcript
  analyser: Analyser
  startOf(index: number): StartingPoint
  /** What a snippet must wait for, if anything, before it is checked. */
  prepare(): Promise<void> | undefined
  /** A real tool has answered, and the snippet's result is about to be taken in. */
  onRealAnswer(): void
  afterRun(cellId: string): Promise<void>
  onIdle(): void
}

const PROGRESS_EVERY_MS = 50
const STOPPED: Result = { ...EMPTY_RESULT, status: 'stopped', notices: [ROLLED_BACK] }

export class Queue {
  /** The snippet that is being fed, with the answers that it has had so far. */
  running: (() => Pick<ToStep, 'request' | 'after' | 'journal'>) | null = null
  /** For a session that nobody watches: sleeps and the stubs' delays take no time. */
  skipsWaits = false
  private waiting: string[] = []
  private draining: Promise<void> | null = null
  private current: AbortController | null = null
  private isInterrupted = false
  private resume: ((decision: Decision) => void) | null = null

  constructor(private readonly owner: QueueOwner) {}

  /** Takes on cells that have been marked as queued. Resolves when nothing is queued any more. */
  add(cells: readonly SessionCell[]): Promise<void> {
    for (const { id, phase } of cells) if (phase === 'queued') this.waiting.push(id)
    this.draining ??= Promise.resolve().then(() => this.drain())
    return this.draining
  }

  /** The user's Stop. The running snippet is shown as stopped, and those that were waiting stay, not run. */
  async stop(): Promise<void> {
    const { transcript } = this.owner
    if (this.waiting.splice(0).length > 0)
      transcript.replaceAll(transcript.cells.map((cell) => (cell.phase === 'queued' ? outOfContext(cell) : cell)))
    this.current?.abort()
    await this.draining
  }

  /** Makes way for a change to the transcript. The running snippet is marked as queued again, like those after it. */
  async interrupt(): Promise<void> {
    this.waiting = []
    this.isInterrupted = true
    this.current?.abort()
    await this.draining
    this.isInterrupted = false
  }

  decide(decision: Decision): void {
    this.resume?.(decision)
  }

  private async drain(): Promise<void> {
    const { transcript, onIdle } = this.owner
    transcript.set({ isBusy: true })
    for (let done = 0; this.waiting.length > 0 && !this.isInterrupted; done++) {
      const total = done + this.waiting.length
      if (total > 1) transcript.set({ progress: { done, total } })
      const cell = transcript.find(this.waiting.shift() ?? '')
      if (cell?.phase === 'queued') await this.runCell(cell)
    }
    this.draining = null
    transcript.touchContext({
      isBusy: false,
      progress: null,
      suspensions: transcript.recordBefore()?.usage.suspensions ?? 0,
    })
    onIdle()
  }

  private async runCell(cell: SessionCell): Promise<void> {
    const { transcript, startOf } = this.owner
    this.current = new AbortController()
    transcript.update(cell.id, { phase: 'running', previous: null, nowRefused: null })
    const { signal } = this.current
    const preparing = this.owner.prepare()
    if (preparing) await Promise.race([preparing, once(signal, 'abort')])
    const start = startOf(transcript.indexOf(cell.id))
    const record = signal.aborted
      ? notRun(cell, start, STOPPED)
      : await this.checkAndRun(cell, start, signal).catch((error: unknown) => notRun(cell, start, internalError(error)))
    this.current = null
    this.running = null
    this.resume = null
    if (transcript.state.paused) transcript.set({ paused: null })
    if (record.hasUsedTools) this.owner.onRealAnswer()
    transcript.update(cell.id, this.outcomeOf(cell, record))
    await this.owner.afterRun(cell.id)
  }

  private outcomeOf(cell: SessionCell, record: RunRecord): Partial<SessionCell> {
    const isStopped = record.result.status === 'stopped'
    if (isStopped && this.isInterrupted) {
      // What real tools have answered so far is not asked of them again.
      return cell.answers === 'replay'
        ? { phase: 'queued' }
        : { phase: 'queued', answers: 'resume', record: withJournalOf(cell, record) }
    }
    // Stopping a replay must not cost the cell its recorded result.
    if ((isStopped && cell.recorded) || (isReset(cell.kind) && !record.hasEffect)) return { phase: 'recorded' }
    // A stop that is recorded makes later runs skip the snippet, and this one may only have had its turn just then.
    if (isReset(cell.kind) || (isStopped && cell.isOneOfMany)) return { phase: 'done', record }
    const isLive = record.request.settings.answers === 'live'
    const ordered = inRecordedOrder(recordedOf(record), cell.recorded, record)
    const fresh = isLive ? withRealAnswersKept(ordered, cell.callLines) : ordered
    const isSame = cell.recorded && sameResult(cell.recorded, fresh)
    const recorded = cell.recorded && isSame ? withCallsOf(fresh, cell.recorded) : fresh
    // A replay that fails early must not cost the answers that it did not get to.
    const kept = cell.answers === 'live' ? record : withJournalOf(cell, record)
    return {
      phase: 'done',
      record: kept,
      recorded,
      callLines: callLinesIn(recorded),
      previous: isSame ? null : cell.recorded,
    }
  }

  private async checkAndRun(cell: SessionCell, start: StartingPoint, signal: AbortSignal): Promise<RunRecord> {
    const { services, transcript, analyser } = this.owner
    if (isReset(cell.kind)) {
      const request = { ...start.conditions, cellId: cell.id, source: '', check: 'off', resets: cell.kind } as const
      return analyser.pipeline.run(request, start.after, { answers: 'replay', keep: true, signal })
    }
    const nameOf = (id: string) => `<snippet ${transcript.numberOf(id) ?? '?'}>`
    const stopped = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)))
    const admission = await Promise.race([analyser.admit(start, cell, nameOf), stopped])
    if (!admission) {
      services.checker.interrupt()
      return notRun(cell, start, STOPPED)
    }
    const { request, findings, result } = admission
    if (result) return recordOfRefusal(request, start.after, result)
    // If that fails, so will the next snippet's own check, which reports it.
    analyser.lookAhead(start, cell, (count) => this.upcoming(count)).catch(() => {})

    let timer: NodeJS.Timeout | undefined
    const report = (take: () => Progress) => {
      timer = undefined
      transcript.reportProgress(cell.id, take())
    }
    const running = analyser.pipeline.run(request, start.after, {
      answers: cell.answers === 'replay' ? 'replay' : 'live',
      journal: cell.answers === 'live' ? undefined : cell.record?.journal,
      keep: true,
      signal,
      skipsWaits: this.skipsWaits,
      nameOf,
      onStart: (journalSoFar) => {
        this.running = () => ({ request, after: start.after, journal: new Map(journalSoFar()) })
      },
      onProgress: (take) => {
        timer ??= setTimeout(report, PROGRESS_EVERY_MS, take)
      },
      askUser: (stubName, call, problem) =>
        problem !== null || transcript.state.pausePoints.includes(stubName) ? this.pause(call, problem) : undefined,
      annotate: (ran) => withFindings(ran, findings, start, request),
    })
    return running.finally(() => clearTimeout(timer))
  }

  /** The snippets that wait. What follows a restart or a reset is left out, since it starts from another state. */
  private upcoming(count: number): SessionCell[] {
    const cells = this.waiting.slice(0, count).flatMap((id) => this.owner.transcript.find(id) ?? [])
    const reset = cells.findIndex(({ kind }) => isReset(kind))
    return reset < 0 ? cells : cells.slice(0, reset)
  }

  private pause(call: Call, problem: string | null): Promise<Decision> {
    const { transcript } = this.owner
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

/** @param foreseen what was found before the run */
export function withFindings(
  result: Result,
  foreseen: Finding[],
  start: StartingPoint,
  { cellId, source }: RunRequest,
): Result {
  const subject = () =>
    subjectOf(start, outlineOf(start, exceedsBytes(source, MAX_LIVE_CHECK_BYTES) ? '' : source), foreseen)
  const explained = result.error ? withErrorHelp(subject(), result.error, cellId) : foreseen.map(afterSuccess)
  return { ...result, findings: boundFindings([...explained, ...result.findings]) }
}

/** An equal result keeps the text that the file gave it, and so do its calls unless an answer has changed. */
function withCallsOf(fresh: Recorded, old: Recorded): Recorded {
  const isSame = old.calls && sameCalls(callLinesIn(old), callLinesIn(fresh), comparableWithAnswer)
  const summed = fresh.checksums ? { ...old, checksums: fresh.checksums } : old
  return isSame ? summed : { ...summed, calls: fresh.calls, spareCalls: fresh.spareCalls }
}

/** The record, with the answers of the cell's earlier run behind its own. */
function withJournalOf({ record: earlier, answers }: SessionCell, record: RunRecord): RunRecord {
  if (answers === 'live' || !earlier?.journal.size) return record
  return { ...record, journal: new Map([...earlier.journal, ...record.journal]) }
}

function notRun({ id, source }: SessionCell, { conditions, after }: StartingPoint, result: Result): RunRecord {
  return recordWithoutEffect({ ...conditions, cellId: id, source, check: 'off' }, after, { result })
}

/** A fault of ours costs one snippet, not the session. */
function internalError(error: unknown): Result {
  const message = messageOf(error)
  const traceback = error instanceof Error ? (error.stack ?? message) : message
  const failure = { type: 'PlaygroundError', message, line: null, frames: [], traceback, montyText: message }
  return { ...EMPTY_RESULT, status: 'error', error: failure, notices: [ROLLED_BACK] }
}
