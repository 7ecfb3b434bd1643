// Changes to what has already happened in a session: rewind, edit, delete, restart, and taking those back. Each is
// only a new list of cells, since the cells' records say what the state is.
import { randomInt } from 'node:crypto'
import { wasStopped } from '@shared/results'
import { type Cell, isUnrun, snippet } from '@shared/transcript'
import pLimit from 'p-limit'
import { CALL_NOTES, isEdgeCase } from '../files/call-lines'
import { isRealAnswer } from '../files/real-answers'
import { mayUseRandom } from '../python/chance'
import { FRESH_HOST, type RunRecord } from '../run/record'
import type { Queue } from './queue'
import { isWaiting, newCell, outOfContext, queued, replayed, type SessionCell, type Transcript } from './transcript'
import { cellsAfterUndo, settled, UndoStack } from './undo'

export const randomSeed = (): number => randomInt(1e9)

export class Revisions {
  readonly undoStack: UndoStack
  private readonly oneAtATime = pLimit(1)

  constructor(
    private readonly transcript: Transcript,
    private readonly queue: Queue,
    /** Where the session's `random` starts. */
    public seed: number,
  ) {
    this.undoStack = new UndoStack(transcript)
  }

  /** The session as it was right after this cell. */
  cellsUpTo(cellId: string): SessionCell[] {
    const end = this.transcript.indexOf(cellId) + 1
    return this.withAnswersOf(this.transcript.cells.slice(end), settled(this.transcript.cells.slice(0, end)))
  }

  rewind(cellId: string): Promise<void> {
    return this.revise('Rewind', () => this.cellsUpTo(cellId))
  }

  restart(): Promise<void> {
    return this.revise('Restart', (cells) => cells.map(outOfContext))
  }

  clear(): Promise<void> {
    return this.revise('Clear', () => {
      this.seed = randomSeed()
      return []
    })
  }

  /** @param runsStopped whether to run the snippets that the user stopped, too */
  runAll({ runsStopped = false } = {}): Promise<void> {
    return this.revise('Run All', (cells) =>
      cells.map((cell) =>
        queued(runsStopped && wasStopped(cell.recorded) ? { ...cell, recorded: null } : cell, 'live'),
      ),
    )
  }

  /** Waits for what is queued, so as not to interrupt it. */
  async append(label: string, cell: SessionCell): Promise<void> {
    await this.queue.add([])
    return this.revise(label, (cells) => [...cells, cell])
  }

  /** Runs the snippets in the context again with the answers that they had, so that no real tool is called. */
  replayAll(label: string, onUndo: () => void): Promise<void> {
    return this.revise(
      label,
      (cells) => cells.map((cell) => (cell.phase === 'recorded' ? cell : replayed(cell))),
      onUndo,
    )
  }

  /** Changes every cell, and replays them all, so that their results follow. */
  rewriteAll(label: string, change: (cell: SessionCell) => SessionCell, onUndo: () => void): Promise<void> {
    return this.revise(label, (cells) => cells.map((cell) => replayed(change(cell))), onUndo)
  }

  /**
   * Brings what is above a cell into the context, unless all of that is in it. What has run without it is replayed too.
   * No real tool is called.
   * @param cellId null for the end
   */
  async replayBefore(cellId: string | null): Promise<void> {
    const above = this.cellsAbove(cellId)
    if (above.some(isUnrun))
      await this.revise('Replay', (all) =>
        all.map((cell, at) => (at < above.length || cell.phase === 'done' ? replayed(cell) : cell)),
      )
  }

  /** Moves a cell up or down by one. The snippets whose context that changes are replayed. */
  move(cellId: string, by: 1 | -1): Promise<void> {
    const index = this.transcript.indexOf(cellId)
    if (!this.transcript.cells[index + by]) return Promise.resolve()
    return this.revise('Move', (cells) => {
      const first = this.transcript.indexOf(cellId) + Math.min(by, 0)
      const pair = cells.slice(first, first + 2)
      const moved = cells.toSpliced(first, 2, ...pair.toReversed())
      const matters = pair.every(({ kind }) => kind !== 'note') || cells.slice(first).some(hasSeedOfItsPlace)
      return moved.map((cell, at) => (matters && at >= first && cell.phase !== 'recorded' ? replayed(cell) : cell))
    })
  }

  /** Runs the snippet afresh and replays those below it. If any above it is not in the context, replays all of them. */
  async edit(cellId: string, change: Pick<Partial<Cell>, 'source' | 'skipCheck' | 'title'>): Promise<void> {
    const old = this.transcript.find(cellId)
    if (old?.kind === 'note') {
      const update = () => this.transcript.update(cellId, change)
      return old.source ? this.withUndo('Edit', update) : update()
    }
    return this.revise('Edit', (cells) => {
      const index = this.transcript.indexOf(cellId)
      const isInContext = cells[index]?.phase !== 'recorded' || !this.cellsAbove(cellId).some(isUnrun)
      return cells.map((cell, at) => {
        // What was answered at a pause is asked again, unless the file's answers are all that there is.
        const { answers } = this.transcript.state.settings
        const callLines = cell.callLines.filter(
          (line) => answers === 'recorded' || isEdgeCase(line) || (answers && !line.endsWith(CALL_NOTES.user)),
        )
        if (at !== index) return !isInContext || at > index ? replayed(cell) : cell
        return queued({ ...cell, skipCheck: false, ...change, recorded: null, callLines }, 'live', {
          isOneOfMany: false,
        })
      })
    })
  }

  remove(cellId: string): Promise<void> {
    return this.revise('Delete', (cells) => {
      const index = this.transcript.indexOf(cellId)
      const record = cells[index]?.phase === 'done' ? cells[index].record : null
      const matters = record && (record.hasEffect || hasSpentOrWritten(record))
      const isAffected = matters || cells.slice(index + 1).some(hasSeedOfItsPlace)
      return this.withAnswersOf(cells.slice(index, index + 1), cells.toSpliced(index, 1)).map((cell, at) =>
        isAffected && at >= index ? replayed(cell) : cell,
      )
    })
  }

  /** Adds a cell that has not run. Editing it runs it. @param afterId null for the end */
  insert(kind: 'snippet' | 'note', source: string, afterId: string | null, title = ''): string {
    const { cells } = this.transcript
    const cell = newCell(snippet(source, { kind, title }))
    this.undoStack.stopOffering()
    this.transcript.replaceAll(cells.toSpliced(afterId ? this.transcript.indexOf(afterId) + 1 : cells.length, 0, cell))
    return cell.id
  }

  async undo(): Promise<void> {
    const { running } = await this.oneAtATime(async () => {
      const step = this.undoStack.pop()
      if (!step) return {}
      await this.queue.interrupt()
      step.takeBack?.()
      this.apply(cellsAfterUndo(step, this.transcript.cells))
      return { running: this.queue.add(this.transcript.cells) }
    })
    await running
  }

  /** Makes a change that needs no replay, and so does not interrupt what is running. */
  withUndo(label: string, change: () => void, takeBack?: () => void): void {
    // A cell that has yet to run counts as later work.
    const atRest = () => this.transcript.cells.filter((cell) => !isWaiting(cell))
    const before = atRest()
    change()
    const ids = new Set(before.map(({ id }) => id))
    this.undoStack.push({ label, before, after: this.transcript.cells.filter(({ id }) => ids.has(id)), takeBack })
  }

  private cellsAbove(cellId: string | null): SessionCell[] {
    return this.transcript.cells.slice(0, cellId === null ? undefined : this.transcript.indexOf(cellId))
  }

  /** A recording's answers cannot be had again, so those of snippets that go stay with the last one, as spare calls. */
  private withAnswersOf(gone: readonly SessionCell[], kept: SessionCell[]): SessionCell[] {
    const lines = gone.flatMap(({ callLines }) => callLines.filter(isRealAnswer))
    const last = kept.findLast(({ kind, recorded }) => kind === 'snippet' && recorded?.calls)
    if (this.transcript.state.settings.answers !== 'recorded' || lines.length === 0 || !last?.recorded) return kept
    const recorded = { ...last.recorded, spareCalls: [...(last.recorded.spareCalls ?? []), ...lines] }
    return kept.with(kept.indexOf(last), { ...last, recorded, callLines: [...last.callLines, ...lines] })
  }

  private async revise(
    label: string,
    change: (cells: readonly SessionCell[]) => SessionCell[],
    onUndo?: () => void,
  ): Promise<void> {
    const { running } = await this.oneAtATime(async () => {
      await this.queue.interrupt()
      const before = { cells: settled(this.transcript.cells), seed: this.seed }
      try {
        const cells = change(this.transcript.cells)
        const takeBack = () => {
          this.seed = before.seed
          onUndo?.()
        }
        this.undoStack.push({ label, before: before.cells, after: [...cells], takeBack })
        this.apply(cells)
      } catch (error) {
        this.apply(before.cells)
        throw error
      }
      return { running: this.queue.add(this.transcript.cells) }
    })
    await running
  }

  private apply(cells: SessionCell[]): void {
    const { transcript } = this
    transcript.replaceAll(cells)
    const suspensions = transcript.recordBefore()?.usage.suspensions ?? 0
    transcript.touchContext({ suspensions, notice: null })
  }
}

function hasSpentOrWritten({ usage, hostState, previous }: RunRecord): boolean {
  const wasFirstFeed = usage.feeds > 0 && !previous?.usage.feeds
  return (
    wasFirstFeed ||
    usage.suspensions !== (previous?.usage.suspensions ?? 0) ||
    hostState !== (previous?.hostState ?? FRESH_HOST)
  )
}

/** A snippet with a sandbox of its own draws other numbers once it has moved up. */
function hasSeedOfItsPlace({ phase, record, source }: SessionCell): boolean {
  return phase === 'done' && record?.request.profile.keepsState === false && mayUseRandom(source)
}
