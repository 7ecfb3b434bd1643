// A module's annotations and defaults, rewritten so that they need nothing but the standard library and one another.
import type { Losses } from '../../host/schemas/losses'
import { repr } from '../../monty/repr'
import { dict, type Pair } from '../../monty/values'
import { SCHEMA_KEYWORDS } from '../../profiles/frameworks/constraints'
import type { Declaration } from '../../python/declarations'
import { boundName, formatImport, type Import, topLevelName } from '../../python/imports'
import { literalOf, stringOf } from '../../python/literals'
import { readValue } from '../../python/read-value'
import { type Node, parseExpression, unparenthesized } from '../../python/syntax'

/** Types from any other module are not known to the checker. */
const TYPE_MODULES = 'typing typing_extensions collections datetime decimal pathlib uuid enum dataclasses'.split(' ')
const BUILTINS =
  /^(int|float|complex|str|bool|bytes|bytearray|list|dict|tuple|set|frozenset|object|type|None|\w*(Error|Exception))$/
const withFormat = (format: string) => `Annotated[str, {'format': '${format}'}]`
/** pydantic's own types, as what they are in a call or a result. */
const PYDANTIC_TYPES: [RegExp, string][] = [
  [/^(\w*Url|\w+Dsn)$/, withFormat('uri')],
  [/^EmailStr$/, withFormat('email')],
  [/^UUID\d$/, withFormat('uuid')],
  [/Datetime$/, withFormat('date-time')],
  [/^PositiveInt$/, "Annotated[int, {'minimum': 1}]"],
  [/^NonNegativeInt$/, "Annotated[int, {'minimum': 0}]"],
  [/(Int|^conint)$/, 'int'],
  [/(Float|^confloat)$/, 'float'],
  [/(Str|^constr)$/, 'str'],
  [/^StrictBool$/, 'bool'],
]
const MAX_DEPTH = 50

/** What a parameter or a field is declared with: its `Field(…)` calls and its other metadata. */
export function metadataOf(annotation: Node | undefined, fallback: Node | null | undefined): Node[] {
  const annotated = annotation?.find('subscript').filter(isAnnotated) ?? []
  const own = annotated.filter(
    (node) =>
      !node.ancestor('subscript') || /Optional$|Required$/.test(node.ancestor('subscript')?.get('value')?.text ?? ''),
  )
  return [...own.flatMap((node) => node.all('subscript').slice(1)), ...(fallback?.type === 'call' ? [fallback] : [])]
}

export function calleeOf(node: Node): string {
  return (node.type === 'call' ? node.get('function') : node)?.text.split('.').at(-1) ?? ''
}

/** A keyword argument of the last `Field(…)` that has it. */
export function fieldOption(metadata: Node[], key: string): Node | undefined {
  const given = metadata
    .filter((each) => /^[Ff]ield$/.test(calleeOf(each)))
    .flatMap((each) => each.get('arguments')?.children ?? [])
  return given.findLast((each) => each.type === 'keyword_argument' && each.get('name')?.text === key)?.get('value')
}

function isAnnotated(node: Node): boolean {
  return /(^|\.)Annotated$/.test(node.get('value')?.text ?? '')
}

export class ModuleTypes {
  /** The module's own classes and aliases that have been named, in that order. */
  readonly used = new Set<Declaration>()
  readonly imports = new Set<string>()
  private readonly imported: Map<string, Import>

  constructor(
    private readonly declarations: Declaration[],
    imports: Import[],
    private readonly losses: Losses,
  ) {
    this.imported = new Map(imports.map((each) => [boundName(each), each]))
  }

  /** The annotation as a tree, without any quotes around it. */
  parsed(text: string | null): Node | undefined {
    const node = text === null ? undefined : parseExpression(text)
    const quoted = stringOf(node)
    return quoted === undefined ? node : parseExpression(quoted)
  }

  /** What the module binds the name to, if that is an expression. */
  valueOf(node: Node | undefined): Node | undefined {
    const own = node?.type === 'identifier' ? this.declared(node.text) : undefined
    return own && 'value' in own && own.value ? parseExpression(own.value) : node
  }

  /** @param own type parameters that are in force @param metadata adds its ranges and lengths */
  write(node: Node, own: string[] = [], metadata: Node[] = []): string {
    return this.limited(this.rewrite(node, own, 0), metadata)
  }

  /** The default's text; null if there is none. @param metadata as `metadataOf` gives it */
  defaultOf(fallback: Node | null | undefined, metadata: Node[]): string | null {
    const isField = fallback && /^[Ff]ield$/.test(calleeOf(fallback)) && fallback.type === 'call'
    const positional = fallback?.get('arguments')?.children.find(({ type }) => type !== 'keyword_argument')
    const given = (isField ? positional : fallback) ?? fieldOption(metadata, 'default')
    if (!given || (given.type === 'ellipsis' && given !== fallback))
      return fieldOption(metadata, 'default_factory') ? '...' : null
    const value = this.valueOf(given)
    const owner = value?.type === 'attribute' ? this.declared(value.get('object')?.text ?? '') : undefined
    if (value && owner?.kind === 'class' && owner.bases.some((base) => /Enum$/.test(base)))
      return this.known(value.text)
    return value && literalOf(value) !== undefined && !value.text.includes('\n') ? value.text : '...'
  }

  /** null if the name is neither the module's nor the standard library's. */
  known(name: string): string | null {
    const first = topLevelName(name)
    const [own, imported] = [this.declared(first), this.imported.get(first)]
    if (own) {
      const isType = own.kind === 'class' || own.kind === 'alias' || (own.kind === 'variable' && own.mayBeAlias)
      if (!isType || (name !== first && own.kind !== 'class')) return null
      this.used.add(own)
      return name
    }
    if (!imported) return BUILTINS.test(name) ? name : null
    if (!TYPE_MODULES.includes(topLevelName(imported.module))) return null
    this.imports.add(formatImport(imported).replace('typing_extensions', 'typing'))
    return name
  }

  any(because: string, what: string): string {
    this.losses.add(`Any, because ${because}`, what)
    return this.fromTyping('Any')
  }

  private declared(name: string): Declaration | undefined {
    return this.declarations.findLast((each) => 'name' in each && each.name === name && each.kind !== 'function')
  }

  private fromTyping(name: string): string {
    this.imports.add(`from typing import ${name}`)
    return name
  }

  private rewrite(outer: Node, own: string[], depth: number): string {
    const node = unparenthesized(outer)
    const inner = (child: Node) => this.rewrite(child, own, depth + 1)
    const quoted = stringOf(node)
    const named = quoted === undefined ? undefined : parseExpression(quoted)
    if (depth > MAX_DEPTH) return this.any('it is nested too deeply', node.text)
    if (named) return inner(named)
    if (['none', 'ellipsis'].includes(node.type) || node.text === '()' || own.includes(node.text)) return node.text
    if (node.type === 'list') return `[${node.children.map(inner).join(', ')}]`
    if (node.operator === '|') return [...new Set(node.children.map(inner))].join(' | ')
    const [base = node, parts] = [node.get('value') ?? node.get('function'), node.all('subscript')]
    if (isAnnotated(node) && parts[0]) return this.limited(inner(parts[0]), parts.slice(1))
    if (/^(\w+\.)?ToolReturn$/.test(base.text) && parts[0]) return inner(parts[0])
    const name = node.type !== 'call' && this.known(base.text)
    if (!name) return this.foreign(base.text, node)
    if (!/(^|\.)Literal$/.test(name)) return parts.length > 0 ? `${name}[${parts.map(inner).join(', ')}]` : name
    const values = parts.map((part) =>
      literalOf(part) !== undefined || (part.type === 'attribute' && this.known(part.text)) ? part.text : null,
    )
    return values.includes(null)
      ? this.any('its values are worked out when the module runs', node.text)
      : `${name}[${values.join(', ')}]`
  }

  private foreign(name: string, node: Node): string {
    const isPydantics = /^pydantic\b/.test(this.imported.get(topLevelName(name))?.module ?? '')
    const plain = isPydantics
      ? PYDANTIC_TYPES.find(([form]) => form.test(name.split('.').at(-1) ?? ''))?.[1]
      : undefined
    if (plain?.startsWith('Annotated')) this.fromTyping('Annotated')
    return plain ?? this.any('it is not defined in this file', node.text)
  }

  /** A range, a length or a pattern stays, in the words of JSON Schema. */
  private limited(type: string, metadata: Node[]): string {
    const isCollection = /^(\w+\.)?(list|List|set|Set|tuple|Tuple|Sequence)\b/.test(type)
    const keywords = [...SCHEMA_KEYWORDS, ['pattern', 'pattern']].filter(
      ([keyword]) => !String(keyword).endsWith(isCollection ? 'Length' : 'Items'),
    )
    const limits = keywords.flatMap(([keyword = '', key]): Pair[] => {
      const given = this.valueOf(fieldOption(metadata, String(key)))
      const limit = given && readValue(given.text)
      return limit === undefined || limit === null ? [] : [[keyword, limit]]
    })
    return limits.length > 0 ? `${this.fromTyping('Annotated')}[${type}, ${repr(dict(limits), Infinity)}]` : type
  }
}
