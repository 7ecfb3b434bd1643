// Runs the generated codec. It adds what pbf lacks: reading that cannot run off a damaged frame, and exact int64s.
import { messageOf } from '@shared/text'
import { PbfReader, PbfWriter } from 'pbf'
import type { Id } from './generated/protocol'

export class WireError extends Error {}

export const NO_BYTES: Uint8Array = new Uint8Array()
const LONG_TEXT_CHARS = 200
const UNCOPIED_FROM_BYTES = 65_536
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })

/** @param end where to stop starting fields, to read only the first ones */
export function decode<T>(read: (reader: PbfReader, end?: number) => T, bytes = NO_BYTES, end = bytes.length): T {
  try {
    return read(new StrictReader(bytes), Math.min(end, bytes.length))
  } catch (error) {
    throw new WireError(messageOf(error))
  }
}

/**
 * The message, in pieces that are to be sent in order. Long bytes in it are pieces of their own, and are not copied.
 * @param headroom bytes to leave free at the start of the first
 */
export function encode<T>(write: (message: T, writer: PbfWriter) => void, message: T, headroom = 0): Uint8Array[] {
  const writer = new ExactWriter(Buffer.allocUnsafe(256))
  writer.pos = headroom
  write(message, writer)
  return writer.pieces()
}

export const idToHex = (id: Id | undefined): string => Buffer.from(id?.uuid ?? NO_BYTES).toString('hex')
export const hexToId = (hex: string): Id => ({ uuid: Buffer.from(hex, 'hex') })

/** The generated types say `number` for the one `sint64`, Python's `int`. Here it is a bigint both ways. */
export const asSint64 = (value: bigint): number => value as unknown as number

/** A string field may also be given its UTF-8. */
export const asString = (utf8: Uint8Array): string => utf8 as unknown as string

/** A bytes field that holds a message may be given a function that writes it, which spares a copy of it. */
export const asBytes = (write: (writer: PbfWriter) => void): Uint8Array => write as unknown as Uint8Array

class StrictReader extends PbfReader {
  override nextField(end = this.length): number {
    const field = end <= this.length ? super.nextField(end) : 0
    if (Math.max(end, this.pos) > this.length) throw new Error('a field is longer than its frame')
    if (field === 0 && this.pos < end) throw new Error('a field has no number')
    return field
  }

  override readPackedEnd(): number {
    return Math.min(super.readPackedEnd(), this.length + 1)
  }

  /** pbf's own drops a leading BOM, which is part of a Python string. */
  override readString(): string {
    return utf8.decode(this.readBytes())
  }

  override readSVarint(): number {
    let zigzag = 0n
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.buf[this.pos++] ?? 0
      zigzag |= BigInt(byte & 0x7f) << shift
      if (byte < 0x80) return asSint64((zigzag >> 1n) ^ -(zigzag & 1n))
    }
    throw new Error('an integer is longer than ten bytes')
  }
}

class ExactWriter extends PbfWriter {
  /** Long bytes, each with its place in the buffer. */
  private readonly uncopied: { at: number; bytes: Uint8Array }[] = []
  private uncopiedLength = 0

  pieces(): Uint8Array[] {
    const { uncopied } = this
    const own = this.finish()
    if (uncopied.length === 0) return [own]
    const pairs = uncopied.flatMap(({ at, bytes }, index) => [own.subarray(uncopied[index - 1]?.at, at), bytes])
    return [...pairs, own.subarray(uncopied.at(-1)?.at)]
  }

  /** The length in front of a message must count the bytes that are not in the buffer. */
  override writeRawMessage<T>(write: (message: T, writer: PbfWriter) => void, message: T): void {
    const [start, first, lengthBefore] = [this.pos, this.uncopied.length, this.uncopiedLength]
    this.pos++
    write(message, this)
    const end = this.pos
    const length = end - start - 1 + this.uncopiedLength - lengthBefore
    // One byte was left for it, which holds seven bits.
    const shift = length < 0x80 ? 0 : Math.floor((31 - Math.clz32(length)) / 7)
    this.realloc(shift)
    if (shift > 0) this.buf.copyWithin(start + 1 + shift, start + 1, end)
    for (const each of this.uncopied.slice(first)) each.at += shift
    this.pos = start
    this.writeVarint(length)
    this.pos = end + shift
  }
  /** pbf encodes a character at a time, which is slow for a file's text. */
  override writeString(text: string | Uint8Array): void {
    if (typeof text !== 'string') this.writeBytes(text)
    else if (text.length < LONG_TEXT_CHARS) super.writeString(text)
    else this.writeBytes(Buffer.from(text))
  }

  override writeBytes(bytes: Uint8Array | ((writer: PbfWriter) => void)): void {
    if (typeof bytes === 'function') this.writeRawMessage((write, writer) => write(writer), bytes)
    else if (bytes.length < UNCOPIED_FROM_BYTES) super.writeBytes(bytes)
    else {
      this.writeVarint(bytes.length)
      this.uncopied.push({ at: this.pos, bytes })
      this.uncopiedLength += bytes.length
    }
  }

  override writeSVarint(given: number): void {
    const value = BigInt(given)
    this.realloc(10)
    let zigzag = (value << 1n) ^ (value >> 63n)
    for (; zigzag >= 0x80n; zigzag >>= 7n) this.buf[this.pos++] = Number(zigzag & 0x7fn) | 0x80
    this.buf[this.pos++] = Number(zigzag)
  }
}
