// A session's cells, each with the record of its last run. Every change is also an event, which the fronts fold.
import { randomUUID } from 'node:crypto'
import { isBlankRecord, type Progress, type Recorded, type Result, wasStopped } from '@shared/results'
import { clip } from '@shared/text'
import {
  type Cell,
  type CellView,
  EMPTY_VIEW,
  type SessionEvent,
  type SessionState,
  type SessionView,
  withProgress,
} from '@shared/transcript'
import { weakMemo } from '../memo'
import type { RunRecord } from '../run/record'

export interface SessionCell extends Omit<CellView, 'result'> {
  /** It stays when the cell is taken out of the context, so that a replay can use its journal. */
  record: RunRecord | null
  /** The call lines that can answer it. Unlike its recorded result, they outlive an edit. */
  callLines: readonly string[]
  /** How it is to run, while it is queued or running. */
  answers: 'live' | 'replay' | 'resume'
  /** For its present or last run: the user asked for a Run All or a replay, and not for this snippet itself. */
  isOneOfMany: boolean
}

const MAX_SHOWN_CALLS = 50
const MAX_SHOWN_CALL_CHARS = 300

const viewOf = weakMemo(
  ({ record, answers: _answers, isOneOfMany: _many, callLines: _lines, ...cell }: SessionCell): CellView => ({
    result: cell.phase === 'done' ? (record?.result ?? null) : null,
    ...cell,
    recorded: cell.recorded && withShortCalls(cell.recorded),
    // A snippet that had never been run has no result to have changed.
    previous:
      cell.previous && (cell.previous.calls || !isBlankRecord(cell.previous)) ? withShortCalls(cell.previous) : null,
  }),
)

/** A file's call lines can be megabytes long. */
function withShortCalls({ calls, spareCalls: _, ...recorded }: Recorded): Recorded {
  if (!calls?.length) return recorded
  const more = calls.length > MAX_SHOWN_CALLS ? [`… and ${calls.length - MAX_SHOWN_CALLS} more`] : []
  return {
    ...recorded,
    calls: [...calls.slice(0, MAX_SHOWN_CALLS).map((line) => clip(line, MAX_SHOWN_CALL_CHARS)), ...more],
  }
}

export function callLinesIn(recorded: Recorded | null): readonly string[] {
  return recorded?.spareCalls ? [...(recorded.calls ?? []), ...recorded.spareCalls] : (recorded?.calls ?? [])
}

export class Transcript {
  state: SessionState = EMPTY_VIEW
  private all: SessionCell[] = []
  private readonly places = new Map<string, { index: number; number: number }>()
  private snippetCount = 0
  /** What the running snippet has done. */
  private soFar: Result | null = null
  private readonly listeners = new Set<(event: SessionEvent) => void>()

  /** It changes in place, so copy it to keep it. */
  get cells(): readonly SessionCell[] {
    return this.all
  }

  get view(): SessionView {
    const shown = (cell: SessionCell) =>
      cell.phase === 'running' ? { ...viewOf(cell), result: this.soFar } : viewOf(cell)
    return { ...this.state, cells: this.all.map(shown) }
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  reportProgress(cellId: string, progress: Progress): void {
    this.soFar = withProgress(this.soFar, progress)
    this.emit({ type: 'progress', cellId, ...progress })
  }

  set(state: Partial<SessionState>): void {
    this.state = { ...this.state, ...state }
    this.emit({ type: 'state', state })
  }

  /** The context has changed, so what depends on it is asked for again. */
  touchContext(more: Partial<SessionState> = {}): void {
    this.set({ ...more, contextRevision: this.state.contextRevision + 1 })
  }

  replaceAll(cells: readonly SessionCell[]): void {
    this.all = []
    this.places.clear()
    this.snippetCount = 0
    for (const cell of cells) this.push(cell)
    this.emit({ type: 'cells', cells: this.view.cells })
  }

  append(cell: SessionCell): void {
    this.push(cell)
    this.emit({ type: 'cell', cell: viewOf(cell) })
  }

  update(id: string, change: Partial<SessionCell>): void {
    const old = this.find(id)
    if (!old) return
    if (old.phase === 'running' && change.phase) this.soFar = null
    const cell = { ...old, ...change }
    this.all[this.indexOf(id)] = cell
    this.emit({ type: 'cell', cell: viewOf(cell) })
  }

  find(id: string): SessionCell | undefined {
    return this.all[this.places.get(id)?.index ?? -1]
  }

  viewOf(id: string): CellView | undefined {
    const cell = this.find(id)
    return cell && viewOf(cell)
  }

  indexOf(id: string): number {
    const place = this.places.get(id)
    if (!place) throw new Error('That cell is no longer in the transcript.')
    return place.index
  }

  /** Snippets count from 1, and notes are passed over. */
  numberOf(id: string): number | undefined {
    return this.places.get(id)?.number
  }

  snippetsBefore(index: number): number {
    return this.numberOf(this.all[index - 1]?.id ?? '') ?? 0
  }

  /** The record whose state the cell at this index starts from. By default, the session's present state. */
  recordBefore(index = this.all.length): RunRecord | null {
    for (let above = index - 1; above >= 0; above--) {
      const cell = this.all[above]
      if (cell?.phase === 'done') return cell.record
    }
    return null
  }

  private emit(event: SessionEvent): void {
    for (const listener of this.listeners) listener(event)
  }

  private push(cell: SessionCell): void {
    if (cell.kind === 'snippet') this.snippetCount++
    this.places.set(cell.id, { index: this.all.push(cell) - 1, number: this.snippetCount })
  }
}

export function newCell(cell: Cell, phase: SessionCell['phase'] = 'recorded'): SessionCell {
  const { kind, source, title, skipCheck, mustSucceed, seed, chart, recorded } = cell
  const id = randomUUID().slice(0, 13)
  return {
    kind,
    source,
    title,
    skipCheck,
    ...(mustSucceed && { mustSucceed }),
    ...(seed !== undefined && { seed }),
    ...(chart && { chart }),
    recorded,
    callLines: callLinesIn(recorded),
    id,
    phase,
    previous: null,
    nowRefused: null,
    record: null,
    answers: 'live',
    isOneOfMany: false,
  }
}

/** The cell as it is once the session no longer holds what it did. */
export function outOfContext(cell: SessionCell): SessionCell {
  return cell.phase === 'recorded' ? cell : { ...cell, phase: 'recorded', previous: null, nowRefused: null }
}

export function queued(cell: SessionCell, answers: SessionCell['answers'], { isOneOfMany = true } = {}): SessionCell {
  const isPassedOver = cell.kind === 'note' || wasStopped(cell.recorded)
  return isPassedOver ? outOfContext(cell) : { ...outOfContext(cell), phase: 'queued', answers, isOneOfMany }
}

/** A cell that was waiting for its first run still gets that. */
export function replayed(cell: SessionCell): SessionCell {
  return isWaiting(cell) ? cell : queued(cell, 'replay')
}

export function isWaiting({ phase }: SessionCell): boolean {
  return phase === 'queued' || phase === 'running'
}
