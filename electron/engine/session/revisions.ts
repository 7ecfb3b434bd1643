// Changes to what has already happened in a session: rewind, edit, delete, restart, and taking those back.
import { type Entry, snippet } from '@shared/transcript'
import { Serial } from '../queues'
import type { RunLoop } from './queue'
import { freshPosition, NO_USAGE, type Position, type State } from '../run/pipeline'
import { findStep } from '../run/record'
import { entryOf, outOfContext, type Transcript } from './transcript'

interface Revision {
  entries: readonly Entry[]
  position: Position
}

const MAX_UNDO = 20

export class Revisions {
  private undoStack: (Revision & { label: string })[] = []
  private readonly serial = new Serial()

  constructor(
    private readonly transcript: Transcript,
    private readonly state: State,
    private readonly loop: RunLoop,
  ) {}

  /** The session as it was right after this entry. */
  upTo(entryId: string): Revision {
    const end = this.indexOf(entryId) + 1
    return { entries: this.transcript.entries.slice(0, end), position: this.positionBefore(end) }
  }

  rewind(entryId: string): Promise<void> {
    return this.revise('Rewind', () => this.upTo(entryId))
  }

  restart(): Promise<void> {
    return this.revise('Restart', (entries) => ({
      entries: entries.map(outOfContext),
      position: freshPosition(this.state.position.seed),
    }))
  }

  clear(): Promise<void> {
    return this.revise('Clear', () => ({ entries: [], position: freshPosition() }))
  }

  runAll(): Promise<void> {
    return this.revise('Run All', (entries) => this.replayFrom(entries, 0))
  }

  /** Editing a snippet replays from it or, if earlier ones are not in the context either, from the start. */
  edit(entryId: string, change: Pick<Partial<Entry>, 'source' | 'skipCheck'>): Promise<void> {
    if (this.transcript.find(entryId)?.kind === 'note') return Promise.resolve(this.transcript.update(entryId, change))
    return this.revise('Edit', (entries) => {
      const index = this.indexOf(entryId)
      const edited = entries.map((entry, at) =>
        at === index ? { ...entry, skipCheck: false, ...change, recorded: null } : entry,
      )
      const isLive = entries[index]?.phase === 'done'
      this.loop.markAsReplays(edited.filter(({ id }) => id !== entryId))
      return this.replayFrom(edited, isLive ? index : 0, isLive)
    })
  }

  remove(entryId: string): Promise<void> {
    return this.revise('Delete', (entries) => {
      const index = this.indexOf(entryId)
      const rest = entries.toSpliced(index, 1)
      this.loop.markAsReplays(rest)
      const hasEffect = findStep(this.state.head, (step) => step.entryId === entryId)
      return hasEffect ? this.replayFrom(rest, index, true) : { entries: rest, position: this.state.position }
    })
  }

  /** @param afterId null for the end */
  addNote(source: string, afterId: string | null): string {
    const { entries } = this.transcript
    const note = entryOf(snippet(source, { kind: 'note' }))
    this.forgetUndo()
    this.transcript.replaceAll(entries.toSpliced(afterId ? this.indexOf(afterId) + 1 : entries.length, 0, note))
    return note.id
  }

  undo(): Promise<void> {
    return this.serial.run(async () => {
      await this.loop.stop()
      const revision = this.undoStack.pop()
      if (revision) this.apply(revision)
    })
  }

  /** After new work, an undo would throw that work away. */
  forgetUndo(): void {
    if (this.undoStack.length === 0) return
    this.undoStack = []
    this.transcript.set({ undoable: null })
  }

  private async revise(label: string, change: (entries: readonly Entry[]) => Revision): Promise<void> {
    await this.serial.run(async () => {
      await this.loop.stop()
      const { entries } = this.transcript
      const revision = change(entries)
      this.undoStack = [...this.undoStack.slice(1 - MAX_UNDO), { label, entries, position: this.state.position }]
      this.apply(revision)
    })
    await this.loop.drain()
  }

  private apply({ entries, position }: Revision): void {
    this.state.moveTo(position)
    this.transcript.replaceAll(entries)
    this.transcript.set({
      undoable: this.undoStack.at(-1)?.label ?? null,
      suspensions: position.usage.suspensions,
      notice: null,
    })
    this.transcript.touchContext()
  }

  private replayFrom(entries: readonly Entry[], start: number, onlyLive = false): Revision {
    const requeue = (entry: Entry, at: number): Entry => {
      if (at < start || entry.kind === 'note' || (onlyLive && entry.phase === 'recorded')) return entry
      // It had no effect the first time, and may never end.
      if (entry.recorded?.error === 'stopped') return entry
      return { ...outOfContext(entry), phase: 'queued' }
    }
    return { entries: entries.map(requeue), position: this.positionBefore(start) }
  }

  positionBefore(index: number): Position {
    const earlier = new Set(this.transcript.entries.slice(0, index).map(({ id }) => id))
    const head = findStep(this.state.head, (step) => earlier.has(step.entryId))
    return { head, usage: head?.usage ?? NO_USAGE, seed: this.state.position.seed }
  }

  private indexOf(entryId: string): number {
    const index = this.transcript.entries.findIndex(({ id }) => id === entryId)
    if (index < 0) throw new Error('That entry is no longer in the transcript.')
    return index
  }
}
