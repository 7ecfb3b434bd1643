// The checkpoints of all sessions, within one budget. Any that is dropped can be had again by replay.
import type { Checkpoint } from '../scratch/checkpoint'
import type { Step } from './record'

export const DEFAULT_BUDGET_BYTES = 256 * 1e6
const NEWEST_KEPT = 4
/** A session whose checkpoints weigh less keeps them all. */
const UNTHINNED_BYTES = 4e6

export class CheckpointStore {
  /** Oldest first. */
  private readonly held = new Map<Step, { checkpoint: Checkpoint; owner: object }>()

  constructor(public budgetBytes = DEFAULT_BUDGET_BYTES) {}

  /** A host dump is shared by the checkpoints between two host calls, and counted once. */
  get bytes(): number {
    const dumps = new Set(
      [...this.held.values()].flatMap(({ checkpoint }) => [checkpoint.runner, checkpoint.host.dump]),
    )
    return [...dumps].reduce((sum, dump) => sum + (dump?.length ?? 0), 0)
  }

  get(step: Step): Checkpoint | undefined {
    return this.held.get(step)?.checkpoint
  }

  /** @returns false if it alone is over the budget */
  add(owner: object, step: Step, checkpoint: Checkpoint): boolean {
    if (checkpoint.runner.length + (checkpoint.host.dump?.length ?? 0) > this.budgetBytes) return false
    this.held.delete(step)
    this.held.set(step, { checkpoint, owner })
    this.thin(owner, step.index)
    this.evict()
    return true
  }

  dropAll(owner: object): void {
    for (const [step, held] of this.held) if (held.owner === owner) this.held.delete(step)
  }

  /** Keeps the newest few, then ever fewer: a rewind replays at most about as many steps as it goes back. */
  private thin(owner: object, newestIndex: number): void {
    const own = [...this.held].filter(([, held]) => held.owner === owner).map(([step]) => step)
    if (own.reduce((sum, step) => sum + (this.get(step)?.runner.length ?? 0), 0) < UNTHINNED_BYTES) return
    const seen = new Set<number>()
    for (const step of own.slice(0, -NEWEST_KEPT).reverse()) {
      const spacing = 2 ** Math.floor(Math.log2(Math.abs(newestIndex - step.index) + 1))
      if (step.index % spacing !== 0 || seen.has(step.index)) this.held.delete(step)
      seen.add(step.index)
    }
  }

  /** Each session's latest goes last. */
  private evict(): void {
    if (this.bytes <= this.budgetBytes) return
    const latest = new Set(new Map([...this.held].map(([step, { owner }]) => [owner, step])).values())
    for (const step of [...this.held.keys()].sort((a, b) => Number(latest.has(a)) - Number(latest.has(b)))) {
      if (this.bytes > this.budgetBytes) this.held.delete(step)
    }
  }
}
