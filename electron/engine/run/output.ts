import { MAX_OUTPUT_CHARS, MAX_OUTPUT_SEGMENTS } from '@shared/bounds'
import { appendOutput, type Segment } from '@shared/results'
import { head } from '@shared/text'
import type { Print } from '../monty/events'
import { Checksum } from './checksum'

/** What one snippet prints, up to the limit. The rest is only summed: holding the pipe would stall the worker. */
export class OutputBuffer {
  segments: Segment[] = []
  truncated = false
  private unsent: Segment[] = []
  private room = MAX_OUTPUT_CHARS

  private cutOff: Checksum | undefined

  /** Of what was printed past the limit, if anything was. */
  get checksum(): string | undefined {
    return this.cutOff?.digest()
  }

  /** @returns whether there is news */
  add(print: Pick<Print, 'read'>): boolean {
    if (this.cutOff?.isFull) return false
    const kept: Segment[] = []
    for (const { stream, text } of print.read()) {
      const hasRoom = !this.truncated && this.segments.length + kept.length < MAX_OUTPUT_SEGMENTS
      const fits = hasRoom ? head(text, this.room) : ''
      if (!this.truncated) kept.push({ stream, text: fits })
      this.room -= fits.length
      this.truncated ||= fits.length < text.length
      if (this.truncated) this.cutOff = (this.cutOff ?? new Checksum()).add(text.slice(fits.length))
    }
    if (kept.length === 0) return false
    this.segments = appendOutput(this.segments, kept)
    this.unsent = appendOutput(this.unsent, kept)
    return true
  }

  takeUnsent(): Segment[] {
    return this.unsent.splice(0)
  }
}
