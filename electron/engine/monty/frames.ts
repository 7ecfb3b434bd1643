import { WireError } from './wire'

const MAX_FRAME_BYTES = 256 * 2 ** 20
const PREFIX_BYTES = 4

/** Splits a byte stream into length-prefixed frames. A large frame is filled as it arrives, not joined at the end. */
export class FrameSplitter {
  private partial = Buffer.alloc(PREFIX_BYTES)
  private filled = 0
  private inBody = false

  constructor(private readonly onFrame: (frame: Uint8Array) => void) {}

  push(chunk: Buffer): void {
    let at = 0
    while (at < chunk.length || this.filled === this.partial.length) {
      const copied = chunk.copy(this.partial, this.filled, at)
      at += copied
      this.filled += copied
      if (this.filled < this.partial.length) return
      const whole = this.partial
      const nextLength = this.inBody ? PREFIX_BYTES : whole.readUInt32LE(0)
      if (nextLength > MAX_FRAME_BYTES) throw new WireError(`a frame claims ${nextLength} bytes`)
      this.partial = Buffer.allocUnsafe(nextLength)
      this.filled = 0
      this.inBody = !this.inBody
      if (!this.inBody) this.onFrame(whole)
    }
  }
}
