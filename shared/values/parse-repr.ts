// Parses a repr into the value graph. That is all that a saved result leaves, and it is the fast way for plain data too.
import { type ContainerKind, leaf, type Part, type ValueNode } from './graph'

const MAX_DEPTH = 100
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' }
const OPENING = /[\w.]*\(|[[{]/y
const FIELD = /[\p{ID_Start}_]\p{ID_Continue}*=/uy
const ATOM =
  /(b?'[^'\\]*(?:\\.[^'\\]*)*'|b?"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*|-?inf|nan|None|True|False|<[^<>]*(?:<[^<>]*>[^<>]*)*>)(?=, |,\)|[:)\]}]|$)/y
/** What a `__repr__` of the user's may give, such as `3 EUR`. */
const UNKNOWN = /(?:[^,:()[\]{}'"]|,(?![ )]))+/y
const LEAF_CALL = /^(?:datetime\.)?(Decimal|date|datetime|time|timedelta|timezone|PosixPath|range)\($/
const WRAPPERS = /^(Counter|defaultdict|OrderedDict|deque|frozenset|dict_keys|dict_values|dict_items)\($/
const CONSTANTS: Record<string, string> = { None: 'NoneType', True: 'bool', False: 'bool' }

/** The type of a part whose text does not show what it is. */
export const UNKNOWN_TYPE = 'object'

/** Text that has no such shape stays one piece of text. */
export function parseRepr(text: string): ValueNode {
  const reader = new ReprReader(text)
  const node = reader.value(0)
  return node && reader.at === text.length ? node : leaf(UNKNOWN_TYPE, text)
}

class ReprReader {
  at = 0

  constructor(private readonly text: string) {}

  value(depth: number): ValueNode | null {
    const start = this.at
    const atom = this.take(ATOM)
    if (atom) return leaf(typeOfAtom(atom), atom)
    const opening = this.take(OPENING)
    if (!opening) {
      const unknown = this.take(UNKNOWN)
      return unknown ? leaf(UNKNOWN_TYPE, unknown) : null
    }
    const closing = CLOSERS[opening.slice(-1)] ?? ''
    const parts: Part[] = []
    let [fields, keys] = [0, 0]
    while (!this.skip(closing)) {
      const field = closing === ')' && this.take(FIELD)
      const first = depth < MAX_DEPTH ? this.value(depth + 1) : null
      const isKey = closing === '}' && this.skip(': ')
      const part = (isKey ? this.value(depth + 1) : first) as Part | null
      if (!first || !part || !(this.skip(', ') || this.skip(',') || this.text[this.at] === closing)) return null
      part.label = field ? field.slice(0, -1) : isKey ? first.text : String(parts.length)
      fields += Number(Boolean(field))
      keys += Number(isKey)
      parts.push(part)
    }
    const text = this.text.slice(start, this.at)
    const [, leafType] = opening.length > 1 ? (LEAF_CALL.exec(opening) ?? []) : []
    if (leafType) return leaf(leafType, text)
    const inner = opening.length > 1 && WRAPPERS.test(opening) ? parts.find(({ brackets }) => brackets) : undefined
    if (inner?.brackets) {
      const [before = '', after = ''] = text.split(inner.text)
      return {
        ...inner,
        type: opening.slice(0, -1),
        text,
        brackets: [before + inner.brackets[0], inner.brackets[1] + after],
      }
    }
    const labelled = fields + keys
    if (labelled > 0 && labelled < parts.length) return closing === '}' ? null : leaf(opening.slice(0, -1), text)
    const isDict = closing === '}' && keys === parts.length
    const shape: ContainerKind = isDict ? 'mapping' : fields > 0 ? 'record' : 'sequence'
    const type = opening.slice(0, -1) || (isDict ? 'dict' : { ')': 'tuple', ']': 'list' }[closing]) || 'set'
    return { type, text, shape, size: parts.length, parts, brackets: [opening, closing] }
  }

  private take(pattern: RegExp): string | null {
    pattern.lastIndex = this.at
    if (!pattern.test(this.text)) return null
    const taken = this.text.slice(this.at, pattern.lastIndex)
    this.at = pattern.lastIndex
    return taken
  }

  private skip(wanted: string): boolean {
    const isThere = this.text.startsWith(wanted, this.at)
    if (isThere) this.at += wanted.length
    return isThere
  }
}

function typeOfAtom(text: string): string {
  const first = text.charAt(0)
  if (first === "'" || first === '"') return 'str'
  if (first === 'b' || first === '<') return first === 'b' ? 'bytes' : UNKNOWN_TYPE
  return CONSTANTS[text] ?? (/^-?\d+$/.test(text) ? 'int' : 'float')
}
