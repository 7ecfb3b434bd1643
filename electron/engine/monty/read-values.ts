// Decodes an arena: a flat list of nodes in which a container names its children by their earlier indexes.
import {
  kindsByField,
  SEQUENCE_FIELDS,
  TEMPORAL_FIELDS,
  TEMPORAL_PARTS,
  TEXT_FIELDS,
  TYPE_ORIGINS,
} from './node-fields'
import {
  Reader,
  readBytes,
  readFields,
  readIndexes,
  readMessage,
  readSint64,
  readString,
  readUuid,
  WireError,
} from './protobuf'
import { isCompound, type Pair, type TemporalKind, type TypeValue, type Value } from './values'

/** Decoding blocks the main process, so a larger value has to stay in the worker. */
export const MAX_ARENA_NODES = 500_000

export class ValueTooLarge extends Error {
  constructor() {
    super(`the value has more than ${MAX_ARENA_NODES.toLocaleString('en')} parts, which is the playground's limit`)
  }
}

const SEQUENCES = kindsByField(SEQUENCE_FIELDS)
const TEXTS = kindsByField(TEXT_FIELDS)
const TEMPORALS = kindsByField(TEMPORAL_FIELDS)

export class Arena {
  private readonly nodes: Value[] = []
  private readonly reader: Reader

  constructor(bytes: Uint8Array) {
    const reader = new Reader(bytes)
    this.reader = reader
    readFields(reader, reader.length, (field) => {
      if ((field === 1 ? reader.readVarint() : this.nodes.length) > MAX_ARENA_NODES) throw new ValueTooLarge()
      if (field !== 2) return
      // A kind from a newer protocol, or a file handle.
      let node: Value = { kind: 'repr', text: '<object>' }
      readMessage(reader, (kind) => {
        const known = this.readNode(kind)
        if (known !== undefined) node = known
      })
      this.nodes.push(node)
    })
  }

  at(index: number): Value {
    const node = this.nodes[index]
    if (node === undefined) throw new WireError(`value ${index} is used before it is defined`)
    return node
  }

  private readNode(kind: number): Value | undefined {
    const { reader } = this
    switch (kind) {
      case 1:
        return { kind: 'ellipsis' }
      case 2:
        return null
      case 3:
        return { kind: 'notImplemented' }
      case 4:
        return reader.readBoolean()
      case 5:
        return readSint64(reader)
      case 6:
        return this.readBigInt()
      case 7:
        return reader.readDouble()
      case 8:
        return readString(reader)
      case 9:
        return readBytes(reader)
      case 13:
        return this.readNamedTuple()
      case 14:
        return { kind: 'dict', pairs: this.readPairs() }
      case 22: {
        const [type = '', message = null] = this.readStrings()
        return { kind: 'exception', type, message }
      }
      case 23:
        return this.readType()
      case 24:
      case 32:
        return this.readObject(kind === 24 ? 'instance' : 'module')
      case 25:
        return { kind: 'function', name: this.readStrings()[0] ?? '' }
      case 31:
        return this.readComplex()
    }
    const sequence = SEQUENCES.get(kind)
    if (sequence) return { kind: sequence, items: this.readItems() }
    const text = TEXTS.get(kind)
    if (text) return { kind: text, text: readString(reader) }
    const temporal = TEMPORALS.get(kind)
    return temporal && this.readTemporal(temporal)
  }

  private readItems(): Value[] {
    const indexes: number[] = []
    readMessage(this.reader, (field) => field === 1 && readIndexes(this.reader, indexes))
    if (indexes.length > MAX_ARENA_NODES) throw new ValueTooLarge()
    return indexes.map((index) => this.at(index))
  }

  private readPairs(): Pair[] {
    const pairs: Pair[] = []
    readMessage(this.reader, (field) => {
      if (field !== 1) return
      const [key, value] = readIndexPair(this.reader)
      pairs.push([this.at(key), this.at(value)])
    })
    return pairs
  }

  /** Fields 1 and 2 of a message in which they are strings. */
  private readStrings(): (string | undefined)[] {
    const strings: string[] = []
    readMessage(this.reader, (field) => {
      if (field === 1 || field === 2) strings[field - 1] = readString(this.reader)
    })
    return strings
  }

  private readBigInt(): bigint {
    let sign = 1n
    let hex = '0'
    readMessage(this.reader, (field) => {
      if (field === 1 && this.reader.readBoolean()) sign = -1n
      if (field === 2) hex += Buffer.from(readBytes(this.reader)).toString('hex')
    })
    return sign * BigInt(`0x${hex}`)
  }

  private readComplex(): Value {
    const complex = { kind: 'complex' as const, real: 0, imag: 0 }
    readMessage(this.reader, (field) => {
      if (field === 1 || field === 2) complex[field === 1 ? 'real' : 'imag'] = this.reader.readDouble()
    })
    return complex
  }

  private readNamedTuple(): Value {
    let name = ''
    const fields: string[] = []
    const indexes: number[] = []
    readMessage(this.reader, (field) => {
      if (field === 1) name = readString(this.reader)
      if (field === 2) fields.push(readString(this.reader))
      if (field === 3) readIndexes(this.reader, indexes)
    })
    return { kind: 'namedtuple', name, fields, items: indexes.map((index) => this.at(index)) }
  }

  private readTemporal(kind: TemporalKind): Value {
    const parts: Record<string, number | string> = {}
    readMessage(this.reader, (field) => {
      const part = TEMPORAL_PARTS[kind][field - 1]
      if (part) parts[part] = part === 'zoneName' ? readString(this.reader) : this.reader.readVarint(true)
    })
    return { kind, parts }
  }

  private readType(): TypeValue {
    const { reader } = this
    const type: TypeValue = { kind: 'type', name: '', origin: 'builtin', id: '', isDataclass: false, attrs: [] }
    readMessage(reader, (field) => {
      if (field === 1) type.name = readString(reader)
      if (field === 2) type.id = readUuid(reader)
      if (field === 3) type.origin = TYPE_ORIGINS[reader.readVarint() - 1] ?? 'builtin'
      if (field === 4) type.isDataclass = reader.readBoolean()
      if (field === 5) type.attrs = this.readPairs()
    })
    return type
  }

  /** An instance and a module differ in their first field alone. */
  private readObject(kind: 'instance' | 'module'): Value {
    const object = { name: '', typeIndex: 0, id: '', attrs: [] as Pair[] }
    readMessage(this.reader, (field) => {
      if (field === 1 && kind === 'module') object.name = readString(this.reader)
      if (field === 1 && kind === 'instance') object.typeIndex = this.reader.readVarint()
      if (field === 2) object.id = readUuid(this.reader)
      if (field === 3) object.attrs = this.readPairs()
    })
    const { name, id, attrs } = object
    if (kind === 'module') return { kind, name, id, attrs }
    const type = this.at(object.typeIndex)
    if (!isCompound(type) || type.kind !== 'type') throw new WireError("an instance's class is not a type")
    return { kind, type, id, attrs }
  }
}

export function readIndexPair(reader: Reader): [number, number] {
  const pair: [number, number] = [0, 0]
  readMessage(reader, (field) => {
    if (field === 1 || field === 2) pair[field - 1] = reader.readVarint()
  })
  return pair
}

/** undefined if the value is too large to decode. */
export function readIfSmall(source: { read(): Value }): Value | undefined {
  try {
    return source.read()
  } catch (error) {
    if (error instanceof ValueTooLarge) return undefined
    throw error
  }
}
