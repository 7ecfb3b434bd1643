// What a cell would run from when the snippets above it have not run, as in a file that has just been opened. Those are
// replayed in a branch that nobody sees, so the session's own results stay as they are. No real tool is called.
import { once } from 'node:events'
import { isUnrun } from '@shared/transcript'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import type { RunRecord } from '../run/record'
import type { Queue } from './queue'
import type { Revisions } from './revisions'
import { isWaiting, type Transcript } from './transcript'

/** What it needs of a session, and of a branch. */
interface Session {
  transcript: Transcript
  queue: Queue
  revisions: Revisions
  analyser: Analyser
  startBefore(cellId: string | null, after?: RunRecord | null): StartingPoint
  branch(cellId: string): Session
  dispose(): Promise<void>
}

const MAX_REPLAY_SECS = 20
const STILL_RUNNING = 'the snippets above it are still running'
const TOO_SLOW = `the snippets above it take more than ${MAX_REPLAY_SECS} s to replay. Run them first`

interface Replay {
  cellId: string
  /** Of the session's context. */
  revision: number
  /** It holds the checkpoint, and so is kept. */
  branch: Session
  /** The last record above the cell, or why there is none. */
  outcome: RunRecord | null | string
  /** A question has been turned away, and is to be asked again. */
  isAwaited: boolean
  ended: Promise<void>
}

export class HiddenReplay {
  private last: Replay | null = null

  constructor(private readonly session: Session) {}

  /**
   * @param cellId null for a new snippet, which runs from the session as it is
   * @param signal aborting ends the wait, and gives the session as it is
   */
  async startBefore(cellId: string | null, signal?: AbortSignal): Promise<StartingPoint> {
    if (cellId === null || signal?.aborted || !this.isNeededFor(cellId)) return this.session.startBefore(cellId)
    const replay = this.replayFor(cellId)
    await Promise.race([replay.ended, ...(signal ? [once(signal, 'abort')] : [])])
    if (signal?.aborted) {
      if (this.last === replay && !replay.isAwaited) await this.dispose()
      return this.session.startBefore(cellId)
    }
    if (typeof replay.outcome === 'string') throw new Error(`This cannot be tried: ${replay.outcome}.`)
    return this.session.startBefore(cellId, replay.outcome)
  }

  /** For what follows typing: the start, or at once why there is none. The context changes when the replay ends. */
  startIfReady(cellId: string | null): StartingPoint | string {
    if (cellId === null || !this.isNeededFor(cellId)) return this.session.startBefore(cellId)
    if (this.session.transcript.state.isBusy) return STILL_RUNNING
    const replay = this.replayFor(cellId)
    replay.isAwaited = true
    return typeof replay.outcome === 'string' ? replay.outcome : this.session.startBefore(cellId, replay.outcome)
  }

  async dispose(): Promise<void> {
    const { last } = this
    this.last = null
    await last?.branch.dispose()
  }

  /** A snippet that has run without those above it is edited without them too. */
  private isNeededFor(cellId: string): boolean {
    const { transcript } = this.session
    const cell = transcript.find(cellId)
    const above = cell?.kind === 'snippet' && cell.phase !== 'done' ? transcript.indexOf(cellId) : 0
    return transcript.cells.slice(0, above).some((each) => isUnrun(each) || isWaiting(each))
  }

  private replayFor(cellId: string): Replay {
    const { last, session } = this
    const revision = session.transcript.state.contextRevision
    if (last?.cellId === cellId && last.revision === revision) return last
    void this.dispose()
    const branch = session.branch(cellId)
    const ended = replayBefore(cellId, branch).then((outcome) => {
      // It may have been replaced before it began, and then has run all the same.
      if (this.last !== replay) return branch.dispose()
      replay.outcome = outcome
      if (!replay.isAwaited || revision !== session.transcript.state.contextRevision) return
      replay.revision++
      session.transcript.touchContext()
    })
    const replay: Replay = { cellId, revision, branch, outcome: STILL_RUNNING, isAwaited: false, ended }
    this.last = replay
    return replay
  }
}

async function replayBefore(cellId: string, branch: Session): Promise<Replay['outcome']> {
  let isCutShort = false
  const timer = setTimeout(() => {
    isCutShort = true
    void branch.queue.stop()
  }, MAX_REPLAY_SECS * 1000)
  await branch.revisions.replayBefore(cellId).finally(() => clearTimeout(timer))
  const { after } = branch.startBefore(cellId)
  await branch.analyser.pipeline.rest(after, () => false)
  return isCutShort ? TOO_SLOW : after
}
