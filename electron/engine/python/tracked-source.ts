// Source that is being rewritten, and that knows for each of its characters where in the original it came from.
import { applyEdits, type Edit, inOrder } from './edits'
import type { Span } from './syntax'

/** The origin of text that stands for nothing in the original, such as a helper. */
export const ADDED = -1

export class TrackedSource {
  private constructor(
    readonly text: string,
    /** For each character, its offset in the original. New text has the offset of the place where it was put. */
    private readonly origins: Int32Array,
  ) {}

  static of(original: string): TrackedSource {
    return new TrackedSource(
      original,
      new Int32Array(original.length).map((_, offset) => offset),
    )
  }

  /** @param additions edits whose text has no origin. None of either list may overlap another. */
  edited(edits: Edit[], additions: Edit[] = []): TrackedSource {
    const all = inOrder([...additions, ...edits])
    const text = applyEdits(this.text, all)
    const origins = new Int32Array(text.length)
    let [from, to] = [0, 0]
    const keep = (start: number, end: number) => {
      origins.set(this.origins.subarray(start, end), to)
      to += end - start
    }
    for (const edit of all) {
      keep(from, edit.start)
      const { length } = edit.text
      if (edit.copiedFrom !== undefined) keep(edit.copiedFrom, edit.copiedFrom + length)
      else {
        origins.fill(additions.includes(edit) ? ADDED : this.originAt(edit.start), to, to + length)
        to += length
      }
      from = edit.end
    }
    keep(from, this.text.length)
    return new TrackedSource(text, origins)
  }

  slice(start: number, end = this.text.length): TrackedSource {
    return new TrackedSource(this.text.slice(start, end), this.origins.slice(start, end))
  }

  /** The end of the text counts as its last character. */
  originAt(offset: number): number {
    return this.origins[Math.min(offset, this.origins.length - 1)] ?? ADDED
  }

  /** The original offsets of what is in a span, or of what follows an empty one. */
  originsIn({ start, end }: Span): number[] {
    return [...new Set([this.originAt(start), ...this.origins.subarray(start, end)])].filter((each) => each !== ADDED)
  }

  /** Where a character of the original now is. Text that was inserted before it does not count. */
  offsetOf(origin: number): number {
    return this.origins.lastIndexOf(origin)
  }
}
