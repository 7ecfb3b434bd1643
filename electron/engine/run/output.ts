import { MAX_OUTPUT_CHARS, MAX_OUTPUT_SEGMENTS } from '@shared/bounds'
import { appendOutput, type Segment } from '@shared/results'
import { head } from '@shared/text'
import type { Print } from '../monty/events'

/** What one snippet prints, up to the limit. The rest is read and dropped: holding the pipe would stall the worker. */
export class OutputBuffer {
  segments: Segment[] = []
  truncated = false
  private unsent: Segment[] = []
  private room = MAX_OUTPUT_CHARS

  /** @returns whether there is news */
  add(print: Pick<Print, 'read'>): boolean {
    if (this.truncated) return false
    const kept: Segment[] = []
    for (const { stream, text } of print.read()) {
      const fits = this.segments.length + kept.length < MAX_OUTPUT_SEGMENTS ? head(text, this.room) : ''
      kept.push({ stream, text: fits })
      this.room -= fits.length
      this.truncated = fits.length < text.length
      if (this.truncated) break
    }
    this.segments = appendOutput(this.segments, kept)
    this.unsent = appendOutput(this.unsent, kept)
    return true
  }

  takeUnsent(): Segment[] {
    return this.unsent.splice(0)
  }
}
