// The changes that can be taken back, newest last. Undo never costs later work: cells that were added since stay.
import { isWaiting, outOfContext, replayed, type SessionCell, type Transcript } from './transcript'

const MAX_STEPS = 200

export interface UndoStep {
  label: string
  /** The cells before the change, and just after it. */
  before: readonly SessionCell[]
  after: readonly SessionCell[]
  /** Takes back what the change did besides the cells. */
  takeBack?(): void
}

export class UndoStack {
  private steps: UndoStep[] = []

  constructor(private readonly transcript: Transcript) {}

  push(step: UndoStep): void {
    this.steps = [...this.steps.slice(1 - MAX_STEPS), step]
    this.transcript.set({ undoable: step.label, offersUndo: true })
  }

  pop(): UndoStep | undefined {
    const step = this.steps.pop()
    this.transcript.set({ undoable: this.steps.at(-1)?.label ?? null, offersUndo: true })
    return step
  }

  /** After new work the last change is no longer news, though it can still be undone. */
  stopOffering(): void {
    if (this.transcript.state.offersUndo) this.transcript.set({ offersUndo: false })
  }
}

/** The cells from before a change, with those that have been added since, which run again in their new context. */
export function cellsAfterUndo({ before, after }: UndoStep, now: readonly SessionCell[]): SessionCell[] {
  const known = new Map(after.map((cell) => [cell.id, cell]))
  const current = new Map(now.map((cell) => [cell.id, cell]))
  const lastKnown = now.findLastIndex(({ id }) => known.has(id))
  // A note's first text is no step of its own, and nor is the choice of a chart.
  const cells = before.map((cell) => {
    const present = current.get(cell.id)
    if (present?.kind === 'note' && present.source !== known.get(cell.id)?.source) return present
    if (!present || present.chart === cell.chart) return cell
    return { ...cell, chart: present.chart, ...(present.record === cell.record && { recorded: present.recorded }) }
  })
  const restored = new Set(before.map(({ id }) => id))
  let above: string | undefined
  for (const [at, cell] of now.entries()) {
    if (!known.has(cell.id)) {
      const place = at > lastKnown ? cells.length : cells.findIndex(({ id }) => id === above) + 1
      cells.splice(place, 0, cell.phase === 'recorded' ? cell : replayed(cell))
    }
    if (!known.has(cell.id) || restored.has(cell.id)) above = cell.id
  }
  return cells
}

/** The cells as they are once nothing waits to run. */
export function settled(cells: readonly SessionCell[]): SessionCell[] {
  return cells.map((cell) => (isWaiting(cell) ? outOfContext(cell) : cell))
}
