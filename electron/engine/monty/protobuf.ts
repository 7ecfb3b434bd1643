// The little that the wire codec needs beyond pbf: reading that cannot run off a damaged frame, and exact int64s.
import { PbfReader, PbfWriter } from 'pbf'

export { PbfReader as Reader, PbfWriter as Writer }

export class WireError extends Error {}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })

/** Calls `read` for each field up to `end`. A field that `read` leaves alone is skipped. */
export function readFields(reader: PbfReader, end: number, read: (field: number) => void): void {
  try {
    while (reader.pos < end) {
      const key = reader.readVarint()
      const start = reader.pos
      reader.type = key & 7
      read(key >>> 3)
      if (reader.pos === start) reader.skip(key)
    }
  } catch (error) {
    // pbf reports a bad varint or wire type as a plain Error, and a short float as a RangeError.
    const isDamage = error instanceof RangeError || (error instanceof Error && error.constructor === Error)
    throw isDamage ? new WireError(error.message) : error
  }
  if (reader.pos !== end) throw new WireError('a field runs past the end of its message')
}

/** Reads a length prefix and returns where that field ends. */
export function readEnd(reader: PbfReader): number {
  const end = reader.readVarint() + reader.pos
  if (end > reader.length) throw new WireError('a field is longer than its frame')
  return end
}

export function readMessage(reader: PbfReader, read: (field: number) => void): void {
  readFields(reader, readEnd(reader), read)
}

export function readBytes(reader: PbfReader): Uint8Array {
  const end = readEnd(reader)
  const bytes = reader.buf.subarray(reader.pos, end)
  reader.pos = end
  return bytes
}

export function readString(reader: PbfReader): string {
  return utf8.decode(readBytes(reader))
}

/** Appends a repeated uint32 field's values, packed or not. */
export function readIndexes(reader: PbfReader, into: number[]): void {
  const isPacked = reader.type === 2
  if (!isPacked) return void into.push(reader.readVarint())
  for (const end = readEnd(reader); reader.pos < end; ) into.push(reader.readVarint())
}

/** A message that holds only `bytes data = 1`, as hex. */
export function readUuid(reader: PbfReader): string {
  let id = ''
  readMessage(reader, (field) => {
    if (field === 1) id = Buffer.from(readBytes(reader)).toString('hex')
  })
  return id
}

export function readSint64(reader: PbfReader): bigint {
  let zigzag = 0n
  for (let shift = 0n; shift < 70n; shift += 7n) {
    const byte = reader.buf[reader.pos++] ?? 0
    zigzag |= BigInt(byte & 0x7f) << shift
    if (byte < 0x80) return (zigzag >> 1n) ^ -(zigzag & 1n)
  }
  throw new WireError('an integer is longer than ten bytes')
}

export function writeSint64(writer: PbfWriter, field: number, value: bigint): void {
  writer.writeTag(field, 0)
  writer.realloc(10)
  let zigzag = (value << 1n) ^ (value >> 63n)
  for (; zigzag >= 0x80n; zigzag >>= 7n) writer.buf[writer.pos++] = Number(zigzag & 0x7fn) | 0x80
  writer.buf[writer.pos++] = Number(zigzag)
}

export function writeMessage(writer: PbfWriter, field: number, write: () => void = () => {}): void {
  writer.writeMessage(field, write, null)
}
