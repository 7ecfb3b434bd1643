// Turns values into an arena: children before their containers, each shared part once.
import type { DeepPartial } from 'pbf'
import { type Node, writeArena } from './generated/protocol'
import { type Compound, isCompound, type Pair, TYPE_ORIGINS, type Value } from './values'
import { asBytes, asSint64, asString, hexToId } from './wire'

export class ArenaBuilder {
  private readonly nodes: DeepPartial<Node>[] = []
  private readonly added = new Map<Compound, number>()

  /** @returns the value's index */
  add(value: Value): number {
    if (!isCompound(value)) return this.nodes.push(scalarNode(value)) - 1
    const index = this.added.get(value) ?? this.nodes.push(this.compoundNode(value)) - 1
    this.added.set(value, index)
    return index
  }

  /** Adds a string that is encoded already. */
  addText(utf8: Uint8Array): number {
    return this.nodes.push({ str: asString(utf8) }) - 1
  }

  /** undefined if nothing was added. */
  finish(): Uint8Array | undefined {
    const { nodes } = this
    return nodes.length > 0 ? asBytes((writer) => writeArena({ nodeCount: nodes.length, nodes }, writer)) : undefined
  }

  private compoundNode(value: Compound): DeepPartial<Node> {
    const items = (values: Value[]) => values.map((item) => this.add(item))
    const pairs = (from: Pair[]) => ({
      pairs: from.map(([key, item]) => ({ key: this.add(key), value: this.add(item) })),
    })
    if ('text' in value) return { [value.kind]: value.text }
    if ('parts' in value) return { [value.kind]: value.parts }
    switch (value.kind) {
      case 'dict':
        return { dict: pairs(value.pairs) }
      case 'exception':
        return { exception: { type: value.type, text: value.message ?? undefined } }
      case 'type': {
        const id = value.id ? hexToId(value.id) : undefined
        const attrs = value.attrs.length > 0 ? pairs(value.attrs) : undefined
        return { type: { ...value, id, origin: TYPE_ORIGINS.indexOf(value.origin) + 1, attrs } }
      }
      case 'instance':
        return { instance: { type: this.add(value.type), id: hexToId(value.id), attrs: pairs(value.attrs) } }
      case 'module':
        return { module: { name: value.name, id: hexToId(value.id), attrs: pairs(value.attrs) } }
      default:
        return { [value.kind]: 'items' in value ? { ...value, items: items(value.items) } : value }
    }
  }
}

function scalarNode(value: Exclude<Value, Compound>): DeepPartial<Node> {
  if (value === null) return { none: {} }
  if (typeof value === 'boolean') return { boolean: value }
  if (typeof value === 'number') return { float: value }
  if (typeof value === 'string') return { str: value }
  if (value instanceof Uint8Array) return { bytes: value }
  if (BigInt.asIntN(64, value) === value) return { int: asSint64(value) }
  const hex = (value < 0n ? -value : value).toString(16)
  return { bigInteger: { isNegative: value < 0n, magnitude: Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex') } }
}
