// The engine's own copy of a session's view. Every change is an event, so listeners fold the very same ones.
import { randomUUID } from 'node:crypto'
import {
  type Cell,
  EMPTY_VIEW,
  type Entry,
  reduce,
  type SessionEvent,
  type SessionState,
  type SessionView,
  snippetNumbers,
} from '@shared/transcript'

export class Transcript {
  view: SessionView = EMPTY_VIEW
  private readonly listeners = new Set<(event: SessionEvent) => void>()

  get entries(): readonly Entry[] {
    return this.view.entries
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  emit(event: SessionEvent): void {
    this.view = reduce(this.view, event)
    for (const listener of this.listeners) listener(event)
  }

  set(state: Partial<SessionState>): void {
    this.emit({ type: 'state', state })
  }

  replaceAll(entries: readonly Entry[]): void {
    this.emit({ type: 'entries', entries })
  }

  update(id: string, change: Partial<Entry>): void {
    const entry = this.find(id)
    if (entry) this.emit({ type: 'entry', entry: { ...entry, ...change } })
  }

  find(id: string): Entry | undefined {
    return this.entries.findLast((entry) => entry.id === id)
  }

  numberOf(id: string): number | undefined {
    return snippetNumbers(this.entries).get(id)
  }

  /** The context has changed, so what depends on it is asked for again. */
  touchContext(): void {
    this.set({ contextRevision: this.view.contextRevision + 1 })
  }
}

export function entryOf(cell: Cell, phase: Entry['phase'] = 'recorded'): Entry {
  return { ...cell, id: randomUUID().slice(0, 13), phase, result: null, previous: null, nowRefused: null }
}

/** The entry as it is once the session no longer holds what it did. */
export function outOfContext(entry: Entry): Entry {
  return entry.phase === 'recorded'
    ? entry
    : { ...entry, phase: 'recorded', result: null, previous: null, nowRefused: null }
}
