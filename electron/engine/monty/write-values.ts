// Encodes values as an arena, children before their containers, each shared part once.
import { SEQUENCE_FIELDS, TEMPORAL_FIELDS, TEMPORAL_PARTS, TEXT_FIELDS, TYPE_ORIGINS } from './node-fields'
import { type Writer, writeMessage, writeSint64 } from './protobuf'
import { type Compound, isCompound, type Pair, type Value } from './values'

/** Writes the arena as `field`, and returns each root's index in it. */
export function writeArena(writer: Writer, field: number, roots: Value[]): number[] {
  let indexes: number[] = []
  writeMessage(writer, field, () => {
    const arena = new ArenaWriter(writer)
    indexes = roots.map((root) => arena.add(root))
  })
  return indexes
}

class ArenaWriter {
  private count = 0
  private readonly written = new Map<Compound, number>()

  constructor(private readonly writer: Writer) {}

  add(value: Value): number {
    const known = isCompound(value) ? this.written.get(value) : undefined
    if (known !== undefined) return known
    writeMessage(this.writer, 2, isCompound(value) ? this.prepare(value) : () => this.writeScalar(value))
    if (isCompound(value)) this.written.set(value, this.count)
    return this.count++
  }

  private writeScalar(value: Exclude<Value, Compound>): void {
    const { writer } = this
    if (value === null) writeMessage(writer, 2)
    else if (typeof value === 'boolean') writer.writeBooleanField(4, value)
    else if (typeof value === 'number') writer.writeDoubleField(7, value)
    else if (typeof value === 'string') writer.writeStringField(8, value)
    else if (value instanceof Uint8Array) writer.writeBytesField(9, value)
    else if (BigInt.asIntN(64, value) === value) writeSint64(writer, 5, value)
    else {
      const hex = (value < 0n ? -value : value).toString(16)
      writeMessage(writer, 6, () => {
        writer.writeBooleanField(1, value < 0n)
        writer.writeBytesField(2, Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex'))
      })
    }
  }

  /** Writes the value's children, and returns what writes the value itself. */
  private prepare(value: Compound): () => void {
    const { writer } = this
    const message = (field: number, write?: () => void) => () => writeMessage(writer, field, write)
    const uuid = (id: string) => writeMessage(writer, 2, () => writer.writeBytesField(1, Buffer.from(id, 'hex')))
    if ('text' in value) return () => writer.writeStringField(TEXT_FIELDS[value.kind], value.text)
    if ('parts' in value) {
      return message(TEMPORAL_FIELDS[value.kind], () => {
        for (const [index, name] of TEMPORAL_PARTS[value.kind].entries()) {
          const part = value.parts[name]
          if (typeof part === 'string') writer.writeStringField(index + 1, part)
          else if (part !== undefined) writer.writeVarintField(index + 1, part)
        }
      })
    }
    if ('items' in value) {
      const items = value.items.map((item) => this.add(item))
      if (value.kind !== 'namedtuple')
        return message(SEQUENCE_FIELDS[value.kind], () => writer.writePackedVarint(1, items))
      return message(13, () => {
        writer.writeStringField(1, value.name)
        for (const name of value.fields) writer.writeStringField(2, name)
        writer.writePackedVarint(3, items)
      })
    }
    switch (value.kind) {
      case 'ellipsis':
        return message(1)
      case 'notImplemented':
        return message(3)
      case 'dict':
        return message(14, this.preparePairs(value.pairs))
      case 'function':
        return message(25, () => writer.writeStringField(1, value.name))
      case 'exception':
        return message(22, () => {
          writer.writeStringField(1, value.type)
          if (value.message !== null) writer.writeStringField(2, value.message)
        })
      case 'complex':
        return message(31, () => {
          writer.writeDoubleField(1, value.real)
          writer.writeDoubleField(2, value.imag)
        })
      case 'type': {
        const attrs = this.preparePairs(value.attrs)
        return message(23, () => {
          writer.writeStringField(1, value.name)
          if (value.id) uuid(value.id)
          writer.writeVarintField(3, TYPE_ORIGINS.indexOf(value.origin) + 1)
          writer.writeBooleanField(4, value.isDataclass)
          if (value.attrs.length > 0) writeMessage(writer, 5, attrs)
        })
      }
      case 'instance':
      case 'module': {
        const type = value.kind === 'instance' ? this.add(value.type) : 0
        const attrs = this.preparePairs(value.attrs)
        return message(value.kind === 'instance' ? 24 : 32, () => {
          if (value.kind === 'module') writer.writeStringField(1, value.name)
          else writer.writeVarintField(1, type)
          uuid(value.id)
          writeMessage(writer, 3, attrs)
        })
      }
    }
  }

  private preparePairs(pairs: Pair[]): () => void {
    const indexes = pairs.map(([key, value]) => [this.add(key), this.add(value)] as const)
    return () => {
      for (const [key, value] of indexes) {
        writeMessage(this.writer, 1, () => {
          this.writer.writeVarintField(1, key)
          this.writer.writeVarintField(2, value)
        })
      }
    }
  }
}
