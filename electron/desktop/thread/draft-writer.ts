// Keeps one tab's draft on the disk, a moment behind its last change.
import { messageOf } from '@shared/text'
import type { Draft, Storage } from './storage'

/** With the write itself, well inside the second of typing that a crash may cost. */
const DELAY_MS = 300

export class DraftWriter {
  /** Whether the draft on disk is known to hold the latest change. */
  isCurrent = false
  /** Why the last write failed. */
  error: string | null = null
  private changes = 0
  private timer: NodeJS.Timeout | undefined
  private isClosed = false

  constructor(
    private readonly id: string,
    private readonly storage: Storage,
    private readonly draftNow: () => Draft,
    private readonly onStatus: () => void,
  ) {}

  /** Something that the draft holds has changed. */
  touch(): void {
    this.changes++
    this.isCurrent = false
    this.timer ??= setTimeout(() => void this.write(), DELAY_MS)
    this.onStatus()
  }

  async write(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    if (this.isClosed || this.isCurrent) return
    const { changes } = this
    this.error = await this.storage.writeDraft(this.id, this.draftNow()).then(
      () => null,
      (error: unknown) => `The draft ${messageOf(error)}.`,
    )
    this.isCurrent = !this.error && changes === this.changes
    this.onStatus()
  }

  /** @param isWorthReopening otherwise the draft is deleted */
  close(isWorthReopening: boolean): Promise<void> {
    this.isClosed = true
    return this.storage.closeDraft(this.id, isWorthReopening ? this.draftNow() : null)
  }
}
