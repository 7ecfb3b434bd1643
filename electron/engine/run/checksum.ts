// The checksum of a text that is too long to keep. describe.py computes the same for a value that stays in the worker.
import { createHash } from 'node:crypto'

/** It differs between any two runs. */
const ADDRESS = / at 0x[0-9a-f]+>/g
const LONGEST_ADDRESS = 32
/** A flood of output must not keep the engine busy. */
export const MAX_SUMMED_CHARS = 100_000_000

/** The result does not depend on how the text was cut into pieces. */
export class Checksum {
  private readonly hash = createHash('sha1')
  private heldBack = ''
  private chars = 0

  get isFull(): boolean {
    return this.chars > MAX_SUMMED_CHARS
  }

  add(piece: string): this {
    this.chars += piece.length
    const text = (this.heldBack + piece).replace(ADDRESS, '>')
    const end = Math.max(text.length - LONGEST_ADDRESS, 0)
    const safeEnd = /[\uD800-\uDBFF]/.test(text.charAt(end - 1)) ? end - 1 : end
    this.hash.update(text.slice(0, safeEnd))
    this.heldBack = text.slice(safeEnd)
    return this
  }

  /** undefined if there was too much to sum. */
  digest(): string | undefined {
    return this.isFull ? undefined : this.hash.copy().update(this.heldBack).digest('hex').slice(0, 12)
  }
}
