// Turns an arena's nodes into values.
import { formatCount } from '@shared/text'
import { type IndexPairs, type Node, readArena } from './generated/protocol'
import { isCompound, type Pair, TYPE_ORIGINS, type Value } from './values'
import { decode, idToHex, NO_BYTES, WireError } from './wire'

/** Decoding holds up everything else, so a larger value has to stay in the worker. */
const MAX_ARENA_NODES = 500_000

export class ValueTooLarge extends Error {
  constructor() {
    super(`the value has more than ${formatCount(MAX_ARENA_NODES)} parts, which is the playground's limit`)
  }
}

/** @returns the value at an index */
export function readValues(arena: Uint8Array | undefined): (index: number) => Value {
  // The count comes first, so an arena that is too large is refused unread.
  if (decode(readArena, arena, 1).nodeCount > MAX_ARENA_NODES) throw new ValueTooLarge()
  const values: Value[] = []
  const at = (index: number): Value => {
    const value = values[index]
    if (value === undefined) throw new WireError(`value ${index} is used before it is defined`)
    return value
  }
  for (const node of decode(readArena, arena).nodes) values.push(valueOfNode(node, at))
  return at
}

/** undefined if it is too large to decode. */
export function readIfSmall<T>(source: { read(): T }): T | undefined {
  try {
    return source.read()
  } catch (error) {
    if (error instanceof ValueTooLarge) return undefined
    throw error
  }
}

function valueOfNode(node: Node, at: (index: number) => Value): Value {
  const items = (indexes: number[] = []) => {
    if (indexes.length > MAX_ARENA_NODES) throw new ValueTooLarge()
    return indexes.map(at)
  }
  const pairs = (from?: IndexPairs) => from?.pairs.map(({ key, value }): Pair => [at(key), at(value)]) ?? []
  const { kind } = node
  switch (kind) {
    case 'none':
      return null
    case 'boolean':
    case 'float':
    case 'str':
      return node[kind]
    case 'int':
      return BigInt(node.int)
    case 'bytes':
      return node.bytes ?? NO_BYTES
    case 'bigInteger': {
      const magnitude = BigInt(`0x0${Buffer.from(node.bigInteger?.magnitude ?? NO_BYTES).toString('hex')}`)
      return node.bigInteger?.isNegative ? -magnitude : magnitude
    }
    case 'ellipsis':
    case 'notImplemented':
      return { kind }
    case 'list':
    case 'tuple':
    case 'set':
    case 'frozenset':
      return { kind, items: items(node[kind]?.items) }
    case 'namedtuple': {
      const { name = '', fields = [], items: indexes } = node.namedtuple ?? {}
      return { kind, name, fields, items: items(indexes) }
    }
    case 'dict':
      return { kind, pairs: pairs(node.dict) }
    case 'builtin':
    case 'path':
    case 'repr':
    case 'cycle':
    case 'decimal':
      return { kind, text: node[kind] }
    case 'date':
    case 'time':
    case 'datetime':
    case 'timedelta':
    case 'timezone':
      return { kind, parts: temporalParts({ ...node[kind] }, kind === 'timezone') }
    case 'exception':
      return {
        kind,
        type: node.exception?.type ?? '',
        message: node.exception?.hasMessage ? node.exception.text : null,
      }
    case 'function':
      return { kind, name: node.function?.name ?? '' }
    case 'complex':
      return { kind, real: node.complex?.real ?? 0, imag: node.complex?.imag ?? 0 }
    case 'file':
      return { kind, path: '', mode: '', position: 0, ...node.file }
    case 'module':
      return { kind, name: node.module?.name ?? '', id: idToHex(node.module?.id), attrs: pairs(node.module?.attrs) }
    case 'type': {
      const { name = '', id, origin = 1, isDataclass = false, attrs } = node.type ?? {}
      return {
        kind,
        name,
        id: idToHex(id),
        origin: TYPE_ORIGINS[origin - 1] ?? 'builtin',
        isDataclass,
        attrs: pairs(attrs),
      }
    }
    case 'instance': {
      const type = at(node.instance?.type ?? 0)
      if (!isCompound(type) || type.kind !== 'type') throw new WireError("an instance's class is not a type")
      return { kind, type, id: idToHex(node.instance?.id), attrs: pairs(node.instance?.attrs) }
    }
    default:
      // A kind from a newer protocol.
      return { kind: 'repr', text: '<object>' }
  }
}

/** Without the zone's fields where it has none: an offset of zero is UTC, and no offset is a naive time. */
function temporalParts(fields: Record<string, number | string | undefined>, isZone: boolean) {
  const { hasOffset, hasZoneName, offsetSeconds = 0, zoneName = '', ...numbers } = fields
  return {
    ...(numbers as Record<string, number>),
    ...((hasOffset || isZone) && { offsetSeconds }),
    ...(hasZoneName && { zoneName }),
  }
}
