// Changes to what has already happened in a session: rewind, edit, delete, restart, and taking those back. Each is
// only a new list of rows, since the rows' records say what the state is.
import { randomInt } from 'node:crypto'
import { isExercise } from '@shared/exercises'
import { wasStopped } from '@shared/results'
import { type Cell, snippet } from '@shared/transcript'
import pLimit from 'p-limit'
import { CALL_NOTES, readCallLine } from '../files/call-lines'
import { mayUseRandom } from '../python/chance'
import { FRESH_HOST, type RunRecord } from '../run/record'
import type { Queue } from './queue'
import { isWaiting, newRow, outOfContext, type Row, type Transcript } from './transcript'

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

  /** The session as it was right after this entry. */
  rowsUpTo(entryId: string): Row[] {
    const end = this.transcript.indexOf(entryId) + 1
    return this.withAnswersOf(this.transcript.rows.slice(end), settled(this.transcript.rows.slice(0, end)))
  }

  rewind(entryId: string): Promise<void> {
    return this.revise('Rewind', () => this.rowsUpTo(entryId))
  }

  restart(): Promise<void> {
    return this.revise('Restart', (rows) => rows.map(outOfContext))
  }

  clear(): Promise<void> {
    return this.revise('Clear', () => {
      this.seed = randomSeed()
      return []
    })
  }

  /** @param runsStopped whether to run the snippets that the user stopped, too */
  runAll({ runsStopped = false } = {}): Promise<void> {
    return this.revise('Run All', (rows) =>
      rows.map((row) => queued(runsStopped && wasStopped(row.recorded) ? { ...row, recorded: null } : row, 'live')),
    )
  }

  /** Waits for what is queued, so as not to interrupt it. */
  async append(label: string, row: Row): Promise<void> {
    await this.queue.add([])
    return this.revise(label, (rows) => [...rows, row])
  }

  /** Runs the snippets in the context again with the answers that they had, so that no real tool is called. */
  replayAll(label: string, onUndo: () => void): Promise<void> {
    return this.revise(label, (rows) => rows.map((row) => (row.phase === 'recorded' ? row : replayed(row))), onUndo)
  }

  /** Brings what is above an exercise, or an entry of a recording, into the context, so that an edit is judged against that. */
  async replayAbove(entryId: string | null): Promise<void> {
    const { rows, state } = this.transcript
    const isUnrunRecording = state.settings.answers === 'recorded' && !rows.some(({ phase }) => phase === 'done')
    const isForAnExercise = rows.some((row) => isExercise(row) && (entryId === null || row.id === entryId))
    if (!state.isBusy && (isUnrunRecording || isForAnExercise)) await this.replayBefore(entryId)
  }

  /** Brings what is above an entry into the context, unless all of that is in it. No real tool is called. @param entryId null for the end */
  async replayBefore(entryId: string | null): Promise<void> {
    const index = entryId === null ? this.transcript.rows.length : this.transcript.indexOf(entryId)
    if (this.transcript.rows.slice(0, index).some(isUnrun))
      await this.revise('Replay', (all) => all.map((row, at) => (at < index ? replayed(row) : row)))
  }

  /** Moves an entry up or down by one. The snippets whose context that changes are replayed. */
  move(entryId: string, by: 1 | -1): Promise<void> {
    const index = this.transcript.indexOf(entryId)
    if (!this.transcript.rows[index + by]) return Promise.resolve()
    return this.revise('Move', (rows) => {
      const first = this.transcript.indexOf(entryId) + Math.min(by, 0)
      const pair = rows.slice(first, first + 2)
      const moved = rows.toSpliced(first, 2, ...pair.toReversed())
      const matters = pair.every(({ kind }) => kind !== 'note') || rows.slice(first).some(hasSeedOfItsPlace)
      return moved.map((row, at) => (matters && at >= first && row.phase !== 'recorded' ? replayed(row) : row))
    })
  }

  /** Runs the snippet afresh and replays those below it. If any above it is not in the context, replays all of them. */
  async edit(entryId: string, change: Pick<Partial<Cell>, 'source' | 'skipCheck' | 'title'>): Promise<void> {
    if (this.transcript.find(entryId)?.kind === 'note') return this.transcript.update(entryId, change)
    return this.revise('Edit', (rows) => {
      const index = this.transcript.indexOf(entryId)
      const isPassedOver = wasStopped(rows[index]?.recorded ?? null) || rows[index]?.source === ''
      const isInContext = rows[index]?.phase !== 'recorded' || (isPassedOver && !rows.slice(0, index).some(isUnrun))
      return rows.map((row, at) => {
        // What was answered at a pause is asked again, unless the file's answers are all that there is.
        const callLines = this.transcript.state.settings.answers === 'recorded' ? row.callLines : []
        if (at === index) return queued({ ...row, skipCheck: false, ...change, recorded: null, callLines }, 'live')
        return !isInContext || at > index ? replayed(row) : row
      })
    })
  }

  remove(entryId: string): Promise<void> {
    return this.revise('Delete', (rows) => {
      const index = this.transcript.indexOf(entryId)
      const record = rows[index]?.phase === 'done' ? rows[index].record : null
      const matters = record && (record.hasEffect || hasSpentOrWritten(record))
      const isAffected = matters || rows.slice(index + 1).some(hasSeedOfItsPlace)
      return this.withAnswersOf(rows.slice(index, index + 1), rows.toSpliced(index, 1)).map((row, at) =>
        isAffected && at >= index ? replayed(row) : row,
      )
    })
  }

  /** Adds an entry that has not run. Editing it runs it. @param afterId null for the end */
  insert(kind: 'snippet' | 'note', source: string, afterId: string | null, title = ''): string {
    const { rows } = this.transcript
    const row = newRow(snippet(source, { kind, title }))
    this.forgetUndo()
    this.transcript.replaceAll(rows.toSpliced(afterId ? this.transcript.indexOf(afterId) + 1 : rows.length, 0, row))
    return row.id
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
  private withAnswersOf(gone: readonly Row[], kept: Row[]): Row[] {
    const isAnswer = (line: string) => readCallLine(line)?.answer && !line.endsWith(CALL_NOTES.stub)
    const lines = gone.flatMap(({ callLines }) => callLines.filter(isAnswer))
    const last = kept.findLast(({ kind, recorded }) => kind === 'snippet' && recorded?.calls)
    if (this.transcript.state.settings.answers !== 'recorded' || lines.length === 0 || !last?.recorded) return kept
    const recorded = { ...last.recorded, spareCalls: [...(last.recorded.spareCalls ?? []), ...lines] }
    return kept.with(kept.indexOf(last), { ...last, recorded, callLines: [...last.callLines, ...lines] })
  }

  private async revise(label: string, change: (rows: readonly Row[]) => Row[], onUndo?: () => void): Promise<void> {
    const { running } = await this.oneAtATime(async () => {
      await this.queue.interrupt()
      const before = { rows: settled(this.transcript.rows), seed: this.seed }
      try {
        const rows = change(this.transcript.rows)
        this.offerUndo(label, async () => {
          await this.queue.interrupt()
          this.seed = before.seed
          onUndo?.()
          this.apply(before.rows)
        })
        this.apply(rows)
      } catch (error) {
        this.apply(before.rows)
        throw error
      }
      return { running: this.queue.add(this.transcript.rows) }
    })
    await running
  }

  private apply(rows: Row[]): void {
    const { transcript } = this
    transcript.replaceAll(rows)
    const suspensions = transcript.recordBefore()?.usage.suspensions ?? 0
    transcript.touchContext({ suspensions, notice: null })
  }
}

function queued(row: Row, answers: Row['answers']): Row {
  const isPassedOver = row.kind === 'note' || wasStopped(row.recorded)
  return isPassedOver ? outOfContext(row) : { ...outOfContext(row), phase: 'queued', answers }
}

/** A row that was waiting for its first run still gets that. */
function replayed(row: Row): Row {
  return isWaiting(row) ? row : queued(row, 'replay')
}

function settled(rows: readonly Row[]): Row[] {
  return rows.map((row) => (isWaiting(row) ? outOfContext(row) : row))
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
function hasSeedOfItsPlace({ phase, record, source }: Row): boolean {
  return phase === 'done' && record?.request.profile.keepsState === false && mayUseRandom(source)
}

function isUnrun({ kind, phase, recorded }: Row): boolean {
  return kind === 'snippet' && phase === 'recorded' && !wasStopped(recorded)
}
