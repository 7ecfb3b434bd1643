// The stubs' types as a framework shows them to a model. It goes through JSON Schema, so a dataclass or a model becomes
// a TypedDict, and a date becomes text.
import { dedent, indent } from '@shared/text'
import type { Shape, Type } from '../../host/declarations/types'
import { withoutAnnotated } from '../../host/schemas/limits-text'
import { repr } from '../../monty/repr'
import { dict, type Pair } from '../../monty/values'
import { stringOf } from '../../python/literals'
import { wordsOf } from '../../python/statements'
import { type RecordShape, slotsOf } from './validation'

type Direction = 'argument' | 'result'

const JSON_SCALARS = ['int', 'float', 'str', 'bool']
const JSON_WORDS = new Set([...JSON_SCALARS, 'None', 'Any', 'list', 'dict', 'Literal', 'NotRequired', 'True', 'False'])
const FORMATS = new Map(
  Object.entries({
    date: 'date',
    datetime: 'date-time',
    time: 'time',
    timedelta: 'duration',
    Decimal: 'decimal',
    UUID: 'uuid',
  }),
)
const MAX_DEPTH = 30

export class JsonTypes {
  /** By name. A class that is being written has no text. */
  private readonly classes = new Map<string, { line: number; text: string }>()

  /** @param keepsLimits for stubs that are to generate values: what a text really is, and the ranges, stay in `Annotated` */
  constructor(private readonly keepsLimits = false) {}

  /** For the types that have been asked for, in the order of the stubs. */
  get definitions(): string[] {
    return [...this.classes.values()].sort((a, b) => a.line - b.line).map(({ text }) => text)
  }

  /** One that is JSON already stays as it is, so that a framework's own stubs stay as they are. */
  annotation(type: Type, direction: Direction, depth = 0): string {
    const formatted = depth > MAX_DEPTH ? 'Any' : this.format(type, direction, depth + 1)
    const words = wordsOf(type.text.replace(/'[^']*'|"[^"]*"/g, ''))
    const isJson = words.size > 0 && [...words].every((word) => JSON_WORDS.has(word) || this.classes.has(word))
    return isJson && !/NotRequired|\b(list|dict)\b(?!\[)|dict\[(?!str)/.test(type.text) ? type.text : formatted
  }

  private format(type: Type, direction: Direction, depth: number): string {
    const shape = type.shape()
    const text = this.bare(shape, type.text, direction, depth)
    const format = 'name' in shape && shape.kind !== 'exception' ? FORMATS.get(shape.name) : undefined
    const limits: Pair[] = [...(format ? [['format', format] as Pair] : []), ...(shape.limits ?? [])]
    if (!this.keepsLimits || limits.length === 0) return text
    const annotated = (inner: string) => `Annotated[${inner}, ${repr(dict(limits), Infinity)}]`
    return format ? text.replace(/str$/, annotated) : annotated(text)
  }

  private bare(shape: Shape, written: string, direction: Direction, depth: number): string {
    const inner = (type: Type) => this.annotation(type, direction, depth)
    switch (shape.kind) {
      case 'scalar':
        if (shape.name === 'Decimal' && direction === 'argument') return 'float | str'
        return JSON_SCALARS.includes(shape.name) ? shape.name : 'str'
      case 'literal':
        return shape.value === null ? 'None' : `Literal[${repr(shape.value, Infinity)}]`
      case 'union': {
        const options = shape.options.map((option) => this.format(option, direction, depth + 1))
        return [...new Set(options)].join(' | ').replaceAll('] | Literal[', ', ')
      }
      case 'collection':
        return `list[${inner(shape.item)}]`
      case 'tuple':
        return 'list[Any]'
      case 'mapping':
        return `dict[str, ${inner(shape.value)}]`
      case 'record':
        return shape.info.style === 'namedtuple' ? 'list[Any]' : this.typedDict(shape, written, direction)
      case 'uncrossable':
        if (shape.asData) return this.bare(shape.asData, written, direction, depth)
        return shape.name === 'UUID' ? 'str' : 'Any'
      default:
        return 'Any'
    }
  }

  private shown(text: string): string {
    return this.keepsLimits ? text : withoutAnnotated(text)
  }

  private typedDict(shape: RecordShape, written: string, direction: Direction): string {
    const { declared, style, lineage } = shape.info
    const { node, name: own } = declared.declaration
    // Each use of a generic class is a class of its own, which pydantic names as in `Page_Row_`.
    const name = written.startsWith(`${own}[`) ? withoutAnnotated(written).replace(/\W/g, '_') : own
    const docstring = stringOf((node.get('definition') ?? node).get('body')?.children[0]?.children[0])
    if (this.classes.has(name)) return name
    const entry = { line: declared.chunk.line, text: '' }
    this.classes.set(name, entry)
    let isAsWritten =
      name === own && style === 'typeddict' && lineage.length === 1 && !declared.declaration.options.total
    const lines = slotsOf(shape).map((field) => {
      const type = this.annotation(field.type, direction)
      const annotation = field.required ? type : `NotRequired[${type}]`
      isAsWritten &&= annotation === this.shown(field.type.text)
      return `${field.name}: ${annotation}`
    })
    const body = [...(docstring ? [frameworkDocstring(docstring)] : []), ...lines].join('\n') || 'pass'
    entry.text = isAsWritten ? this.shown(node.text) : `class ${name}(TypedDict):\n${indent(body)}`
    return name
  }
}

/** One line stays between its quotes; more start on a line of their own. @param more a paragraph to add */
export function frameworkDocstring(text: string, more = ''): string {
  const [first = '', ...rest] = text.split('\n')
  const paragraphs = [`${first.trim()}\n${dedent(rest.join('\n'))}`.trim(), more].filter(Boolean)
  const plain = paragraphs.join('\n\n').replace(/[\\"]/g, '\\$&')
  return plain && (plain.includes('\n') ? `"""\n${plain}\n"""` : `"""${plain}"""`)
}
