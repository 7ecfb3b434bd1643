// Values on their way to and from a user's Python. resources/playground_tools/crossing.py is the other end.
import { repr } from '../../../monty/repr'
import type { Thrown } from '../../../monty/requests'
import { dict, isCompound, type Pair, type Value } from '../../../monty/values'
import { BUILTIN_EXCEPTIONS } from '../../declarations/class-info'
import { hostRepr, hostTypeName } from '../../schemas/client-objects'

export interface PythonError {
  /** Its class and that one's bases, nearest first. */
  types: string[]
  message: string
  /** A framework's own name for it, where that matters. */
  name?: string
}

export type Crossed =
  | null
  | boolean
  | string
  | ['int' | 'float' | 'bytes' | 'decimal' | 'path', string]
  | ['list' | 'tuple' | 'set' | 'frozenset' | 'complex', Crossed[]]
  | ['namedtuple', Crossed[], name: string, fields: string[]]
  | ['dict' | 'instance', [Crossed, Crossed][]]
  | ['opaque', repr: string, className: string]
  | ['date' | 'time' | 'datetime' | 'timedelta' | 'timezone', Record<string, number | string>]
  | ['exception', PythonError]

const MAX_PARTS = 2_000_000
const MAX_REPR_CHARS = 2_000

/** @param isForAFramework its errors quote an object of the sandbox as the official client hands it over */
export function toPython(root: Value, isForAFramework: boolean): Crossed {
  let parts = 0
  const pairs = (from: Pair[]) => from.map(([key, item]): [Crossed, Crossed] => [cross(key), cross(item)])
  function cross(value: Value): Crossed {
    if (parts++ > MAX_PARTS) throw new Error('the arguments are too large')
    if (typeof value === 'bigint') return ['int', value.toString(16)]
    if (typeof value === 'number') return ['float', repr(value, Infinity)]
    if (value instanceof Uint8Array) return ['bytes', Buffer.from(value).toString('hex')]
    if (!isCompound(value)) return value
    if (value.kind === 'namedtuple') return [value.kind, value.items.map(cross), value.name, value.fields]
    if ('items' in value) return [value.kind, value.items.map(cross)]
    if (value.kind === 'dict') return [value.kind, pairs(value.pairs)]
    if (value.kind === 'exception') return [value.kind, { types: [value.type], message: value.message ?? '' }]
    if (isForAFramework && ['instance', 'builtin', 'type'].includes(value.kind))
      return ['opaque', hostRepr(value), hostTypeName(value)]
    if (value.kind === 'instance') return [value.kind, pairs(value.attrs)]
    if (value.kind === 'complex') return [value.kind, [cross(value.real), cross(value.imag)]]
    if (value.kind === 'decimal' || value.kind === 'path') return [value.kind, value.text]
    if (!('parts' in value)) return repr(value, MAX_REPR_CHARS)
    const { zoneName: _name, ...numbers } = value.parts
    return [value.kind, numbers]
  }
  return cross(root)
}

export function fromPython(crossed: Crossed): Value {
  if (!Array.isArray(crossed)) return crossed
  switch (crossed[0]) {
    case 'int':
      return crossed[1].startsWith('-') ? -BigInt(crossed[1].slice(1)) : BigInt(crossed[1])
    case 'float':
      return Number(crossed[1].replace('inf', 'Infinity'))
    case 'bytes':
      return Buffer.from(crossed[1], 'hex')
    case 'decimal':
    case 'path':
      return { kind: crossed[0], text: crossed[1] }
    case 'complex': {
      const [real, imag] = crossed[1].map(fromPython)
      return { kind: 'complex', real: Number(real), imag: Number(imag) }
    }
    case 'list':
    case 'tuple':
    case 'set':
    case 'frozenset':
      return { kind: crossed[0], items: crossed[1].map(fromPython) }
    case 'namedtuple':
      return { kind: crossed[0], items: crossed[1].map(fromPython), name: crossed[2], fields: crossed[3] }
    case 'dict':
    case 'instance':
      return dict(crossed[1].map(([key, item]) => [fromPython(key), fromPython(item)]))
    case 'opaque':
      return crossed[1]
    case 'exception':
      return { kind: 'exception', ...thrownBy(crossed[1]) }
    default:
      return { kind: crossed[0], parts: crossed[1] }
  }
}

/** As its nearest base that Monty has. */
export function thrownBy({ types, message }: PythonError): Thrown {
  const isMontys = (type: string) => BUILTIN_EXCEPTIONS.has(type) || /\.|^Unicode(De|En)codeError$/.test(type)
  return { type: types.find(isMontys) ?? 'Exception', message }
}
