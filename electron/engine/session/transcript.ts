// A session's cells, each with the record of its last run. Every change is also an event, which the fronts fold.
import { randomUUID } from 'node:crypto'
import type { Progress, Recorded, Result } from '@shared/results'
import { clip } from '@shared/text'
import {
  type Cell,
  EMPTY_VIEW,
  type Entry,
  type SessionEvent,
  type SessionState,
  type SessionView,
  withProgress,
} from '@shared/transcript'
import { weakMemo } from '../memo'
import type { RunRecord } from '../run/record'

export interface Row extends Omit<Entry, 'result'> {
  /** It stays when the row is taken out of the context, so that a replay can use its journal. */
  record: RunRecord | null
  /** The call lines that can answer it. Unlike its recorded result, they outlive an edit. */
  callLines: readonly string[]
  /** How it is to run, while it is queued or running. */
  answers: 'live' | 'replay' | 'resume'
}

const MAX_SHOWN_CALLS = 50
const MAX_SHOWN_CALL_CHARS = 300

const entryOf = weakMemo(
  ({ record, answers: _answers, callLines: _lines, ...entry }: Row): Entry => ({
    ...entry,
    recorded: entry.recorded && withShortCalls(entry.recorded),
    previous: entry.previous && withShortCalls(entry.previous),
    result: entry.phase === 'done' ? (record?.result ?? null) : null,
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
  private all: Row[] = []
  private readonly places = new Map<string, { index: number; number: number }>()
  private snippetCount = 0
  /** What the running snippet has done. */
  private soFar: Result | null = null
  private readonly listeners = new Set<(event: SessionEvent) => void>()

  /** It changes in place, so copy it to keep it. */
  get rows(): readonly Row[] {
    return this.all
  }

  get view(): SessionView {
    const shown = (row: Row) => (row.phase === 'running' ? { ...entryOf(row), result: this.soFar } : entryOf(row))
    return { ...this.state, entries: this.all.map(shown) }
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  reportProgress(entryId: string, progress: Progress): void {
    this.soFar = withProgress(this.soFar, progress)
    this.emit({ type: 'progress', entryId, ...progress })
  }

  set(state: Partial<SessionState>): void {
    this.state = { ...this.state, ...state }
    this.emit({ type: 'state', state })
  }

  /** The context has changed, so what depends on it is asked for again. */
  touchContext(more: Partial<SessionState> = {}): void {
    this.set({ ...more, contextRevision: this.state.contextRevision + 1 })
  }

  replaceAll(rows: readonly Row[]): void {
    this.all = []
    this.places.clear()
    this.snippetCount = 0
    for (const row of rows) this.push(row)
    this.emit({ type: 'entries', entries: this.view.entries })
  }

  append(row: Row): void {
    this.push(row)
    this.emit({ type: 'entry', entry: entryOf(row) })
  }

  update(id: string, change: Partial<Row>): void {
    const old = this.find(id)
    if (!old) return
    if (old.phase === 'running' && change.phase) this.soFar = null
    const row = { ...old, ...change }
    this.all[this.indexOf(id)] = row
    this.emit({ type: 'entry', entry: entryOf(row) })
  }

  find(id: string): Row | undefined {
    return this.all[this.places.get(id)?.index ?? -1]
  }

  entry(id: string): Entry | undefined {
    const row = this.find(id)
    return row && entryOf(row)
  }

  indexOf(id: string): number {
    const place = this.places.get(id)
    if (!place) throw new Error('That entry is no longer in the transcript.')
    return place.index
  }

  /** Snippets count from 1, and notes are passed over. */
  numberOf(id: string): number | undefined {
    return this.places.get(id)?.number
  }

  snippetsBefore(index: number): number {
    return this.numberOf(this.all[index - 1]?.id ?? '') ?? 0
  }

  /** The record whose state the row at this index starts from. By default, the session's present state. */
  recordBefore(index = this.all.length): RunRecord | null {
    for (let above = index - 1; above >= 0; above--) {
      const row = this.all[above]
      if (row?.phase === 'done') return row.record
    }
    return null
  }

  private emit(event: SessionEvent): void {
    for (const listener of this.listeners) listener(event)
  }

  private push(row: Row): void {
    if (row.kind === 'snippet') this.snippetCount++
    this.places.set(row.id, { index: this.all.push(row) - 1, number: this.snippetCount })
  }
}

export function newRow(cell: Cell, phase: Row['phase'] = 'recorded'): Row {
  const { kind, source, title, skipCheck, seed, recorded } = cell
  const id = randomUUID().slice(0, 13)
  return {
    kind,
    source,
    title,
    skipCheck,
    ...(seed !== undefined && { seed }),
    recorded,
    callLines: callLinesIn(recorded),
    id,
    phase,
    previous: null,
    nowRefused: null,
    record: null,
    answers: 'live',
  }
}

/** The row as it is once the session no longer holds what it did. */
export function outOfContext(row: Row): Row {
  return row.phase === 'recorded' ? row : { ...row, phase: 'recorded', previous: null, nowRefused: null }
}

export function isWaiting({ phase }: Row): boolean {
  return phase === 'queued' || phase === 'running'
}
