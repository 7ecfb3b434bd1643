// Changes to what has already happened in a session: rewind, edit, delete, restart, and taking those back. Each is
// only a new list of cells, since the cells' records say what the state is.
import { randomInt } from 'node:crypto'
import { isExercise } from '@shared/exercises'
import { wasStopped } from '@shared/results'
import { type Cell, snippet } from '@shared/transcript'
import pLimit from 'p-limit'
import { CALL_NOTES, readCallLine } from '../files/call-lines'
import { mayUseRandom } from '../python/chance'
import { FRESH_HOST, type RunRecord } from '../run/record'
import type { Queue } from './queue'
import { isWaiting, newCell, outOfContext, type SessionCell, type Transcript } from './transcript'

const MAX_UNDO = 20

export const randomSeed = (): number => randomInt(1e9)

export class Revisions {
  private undoStack: { label: string; takeBack(): Promise<void> | void }[] = []
  private readonly oneAtATime = pLimit(1)

  constructor(
    private readonly transcript: Transcript,
    private readonly queue: Queue,
    /** Where the session's `random` starts. */
    public seed: number,
  ) {}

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

  /** Brings what is above an exercise, or a cell of a recording, into the context, so that an edit is judged against that. */
  async replayAbove(cellId: string | null): Promise<void> {
    const { cells, state } = this.transcript
    const isUnrunRecording = state.settings.answers === 'recorded' && !cells.some(({ phase }) => phase === 'done')
    const isForAnExercise = cells.some((cell) => isExercise(cell) && (cellId === null || cell.id === cellId))
    if (!state.isBusy && (isUnrunRecording || isForAnExercise)) await this.replayBefore(cellId)
  }

  /** Brings what is above a cell into the context, unless all of that is in it. No real tool is called. @param cellId null for the end */
  async replayBefore(cellId: string | null): Promise<void> {
    const index = cellId === null ? this.transcript.cells.length : this.transcript.indexOf(cellId)
    if (this.transcript.cells.slice(0, index).some(isUnrun))
      await this.revise('Replay', (all) => all.map((cell, at) => (at < index ? replayed(cell) : cell)))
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
    if (this.transcript.find(cellId)?.kind === 'note') return this.transcript.update(cellId, change)
    return this.revise('Edit', (cells) => {
      const index = this.transcript.indexOf(cellId)
      const isPassedOver = wasStopped(cells[index]?.recorded ?? null) || cells[index]?.source === ''
      const isInContext = cells[index]?.phase !== 'recorded' || (isPassedOver && !cells.slice(0, index).some(isUnrun))
      return cells.map((cell, at) => {
        // What was answered at a pause is asked again, unless the file's answers are all that there is.
        const callLines = this.transcript.state.settings.answers === 'recorded' ? cell.callLines : []
        if (at === index) return queued({ ...cell, skipCheck: false, ...change, recorded: null, callLines }, 'live')
        return !isInContext || at > index ? replayed(cell) : cell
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
    this.forgetUndo()
    this.transcript.replaceAll(cells.toSpliced(afterId ? this.transcript.indexOf(afterId) + 1 : cells.length, 0, cell))
    return cell.id
  }

  undo(): Promise<void> {
    return this.oneAtATime(async () => {
      const last = this.undoStack.pop()
      await last?.takeBack()
      this.transcript.set({ undoable: this.undoStack.at(-1)?.label ?? null })
    })
  }

  /** Lets Undo take back a change that has just been made. */
  offerUndo(label: string, takeBack: () => Promise<void> | void): void {
    this.undoStack = [...this.undoStack.slice(1 - MAX_UNDO), { label, takeBack }]
    this.transcript.set({ undoable: label })
  }

  /** After new work, an undo would throw that work away. */
  forgetUndo(): void {
    if (this.undoStack.length === 0) return
    this.undoStack = []
    this.transcript.set({ undoable: null })
  }

  /** A recording's answers cannot be had again, so those of snippets that go stay with the last one, as spare calls. */
  private withAnswersOf(gone: readonly SessionCell[], kept: SessionCell[]): SessionCell[] {
    const isAnswer = (line: string) => readCallLine(line)?.answer && !line.endsWith(CALL_NOTES.stub)
    const lines = gone.flatMap(({ callLines }) => callLines.filter(isAnswer))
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
        this.offerUndo(label, async () => {
          await this.queue.interrupt()
          this.seed = before.seed
          onUndo?.()
          this.apply(before.cells)
        })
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

function queued(cell: SessionCell, answers: SessionCell['answers']): SessionCell {
  const isPassedOver = cell.kind === 'note' || wasStopped(cell.recorded)
  return isPassedOver ? outOfContext(cell) : { ...outOfContext(cell), phase: 'queued', answers }
}

/** A cell that was waiting for its first run still gets that. */
function replayed(cell: SessionCell): SessionCell {
  return isWaiting(cell) ? cell : queued(cell, 'replay')
}

function settled(cells: readonly SessionCell[]): SessionCell[] {
  return cells.map((cell) => (isWaiting(cell) ? outOfContext(cell) : cell))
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

function isUnrun({ kind, phase, recorded }: SessionCell): boolean {
  return kind === 'snippet' && phase === 'recorded' && !wasStopped(recorded)
}
