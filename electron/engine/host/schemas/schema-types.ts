// JSON Schema as Python annotations, with a TypedDict for each object.
import { indent } from '@shared/text'
import { repr, reprString } from '../../monty/repr'
import { fromJson, isObject, type Json, type JsonObject } from './json-values'
import { className, docstring, isPlainName, type Names, oneLine } from './python-text'

export interface Property {
  key: string
  schema: Json
  isRequired: boolean
  description: string
}

const SCALARS = new Map(
  Object.entries({ string: 'str', integer: 'int', number: 'float', boolean: 'bool', null: 'None' }),
)
const TEXT_LIMITS = ['format', 'minLength', 'maxLength', 'example']
const NUMBER_LIMITS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']
const ARRAY_LIMITS = ['minItems', 'maxItems', 'uniqueItems']
/** How the patterns start that pydantic gives a `Decimal`. */
const DECIMAL_PATTERN = '^(?!^[-+.]*$)'
const MAX_DEPTH = 40
/** A longer annotation gets a name, so that definitions which use one another twice cannot double in size each time. */
const MAX_INLINE_CHARS = 100

const arrayOf = (json: Json | undefined): Json[] => (Array.isArray(json) ? json : [])
export const textOf = (json: Json | undefined): string => (typeof json === 'string' ? json : '')

/** Only references within the document are followed. */
export function referent(reference: string, root: Json): Json | undefined {
  if (!reference.startsWith('#')) return undefined
  const unescaped = (step: string) =>
    step
      .replace(/%([0-7][\dA-F])/gi, (code) => decodeURIComponent(code))
      .replaceAll('~1', '/')
      .replaceAll('~0', '~')
  const child = (json: Json | undefined, step: string) =>
    Array.isArray(json) ? json[Number(step)] : isObject(json) && Object.hasOwn(json, step) ? json[step] : undefined
  return reference.split('/').slice(1).map(unescaped).reduce<Json | undefined>(child, root)
}

/** The schema and all that it includes by `$ref` and `allOf`. */
function partsOf(schema: Json, root: Json): JsonObject[] {
  const parts = new Set<Json | undefined>([schema])
  for (const part of parts) {
    if (isObject(part)) for (const more of [referent(textOf(part.$ref), root), ...arrayOf(part.allOf)]) parts.add(more)
  }
  return [...parts].filter(isObject)
}

function propertiesOf(schema: Json, root: Json): Property[] {
  const parts = partsOf(schema, root)
  const required = new Set(parts.flatMap((part) => arrayOf(part.required)))
  const all = new Map(
    parts.toReversed().flatMap(({ properties }) => Object.entries(isObject(properties) ? properties : {})),
  )
  return [...all].map(([key, own]) => ({
    key,
    schema: own,
    isRequired: required.has(key),
    description: oneLine(isObject(own) ? textOf(own.description) : ''),
  }))
}

/** A tool's arguments. Where its schema offers alternatives, those of all of them, each required only if all do. */
export function toolArguments(schema: Json): Property[] {
  const own = propertiesOf(schema, schema)
  const variants = partsOf(schema, schema)
    .flatMap(({ anyOf, oneOf }) => [...arrayOf(anyOf), ...arrayOf(oneOf)])
    .map((variant) => propertiesOf(variant, schema))
  const keys = new Set(variants.flat().map(({ key }) => key))
  for (const { key } of own) keys.delete(key)
  const merged = [...keys].map((key): Property => {
    const all = variants.flat().filter((each) => each.key === key)
    const isRequired = all.length === variants.length && all.every((each) => each.isRequired)
    return {
      key,
      schema: { anyOf: all.map((each) => each.schema) },
      isRequired,
      description: all[0]?.description ?? '',
    }
  })
  return [...own, ...merged]
}

/** The schema of the keys that an object does not name, if it says that it takes any. */
export function extraItemsOf({ additionalProperties, patternProperties }: JsonObject): Json | undefined {
  const all = [
    ...Object.values(isObject(patternProperties) ? patternProperties : {}),
    additionalProperties ?? false,
  ].filter(Boolean)
  return all.length > 1 ? { anyOf: all } : all[0]
}

export class TypeWriter {
  /** Each comes after those that it uses. */
  readonly definitions: string[] = []
  private readonly typing = new Set<string>()
  private readonly knownAs = { argument: new Map<JsonObject, string[]>(), result: new Map<JsonObject, string[]>() }
  /** An argument's type takes all that the schema allows. A result's says exactly what comes. */
  private role: 'argument' | 'result' = 'result'
  /** The schemas being read since the nearest class began. A class has a name to end a cycle with; these do not. */
  private reading = new Set<JsonObject>()

  constructor(private readonly names: Names) {}

  get imports(): string {
    return this.typing.size > 0 ? `from typing import ${[...this.typing].sort().join(', ')}` : ''
  }

  private get known(): Map<JsonObject, string[]> {
    return this.knownAs[this.role]
  }

  argument(schema: Json | undefined, hint: string, root: Json): string {
    this.role = 'argument'
    const type = this.annotation(schema, hint, root)
    this.role = 'result'
    return type
  }

  /** @param hint what to call a class, if the schema does not say */
  annotation(schema: Json | undefined, hint: string, root: Json, depth = 0): string {
    return this.union(this.options(schema, hint, root, depth))
  }

  private use(name: string): string {
    this.typing.add(name)
    return name
  }

  private union(all: string[]): string {
    const options = [...new Set(all)].sort((a, b) => Number(a === 'None') - Number(b === 'None'))
    if (options.length === 0 || options.includes('Any')) return this.use('Any')
    // Python cannot apply `|` to a quoted name.
    return options.length > 1 && options.some((option) => option.startsWith("'"))
      ? `${this.use('Union')}[${options.join(', ')}]`
      : options.join(' | ')
  }

  private options(schema: Json | undefined, hint: string, root: Json, depth: number): string[] {
    if (schema === false) return [this.use('Never')]
    if (!isObject(schema) || depth > MAX_DEPTH) return ['Any']
    const orNone = schema.nullable === true ? ['None'] : []
    if (!this.known.has(schema)) {
      if (this.reading.has(schema)) return ['Any']
      this.reading.add(schema)
      const options = this.read(schema, hint, root, depth + 1)
      this.reading.delete(schema)
      const isLong = options.join().length > MAX_INLINE_CHARS
      this.known.set(schema, isLong ? [this.alias(hint, options)] : options)
    }
    return [...(this.known.get(schema) ?? []), ...orNone]
  }

  private alias(hint: string, options: string[]): string {
    const name = this.names.claim(className(hint))
    this.definitions.push(`${name} = ${this.union(options)}`)
    return name
  }

  private read(schema: JsonObject, hint: string, root: Json, depth: number): string[] {
    const { $ref, allOf, anyOf, oneOf, type, properties } = schema
    if ('const' in schema || arrayOf(schema.enum).length > 0)
      return this.literals('const' in schema ? [schema.const ?? null] : arrayOf(schema.enum))
    if (typeof $ref === 'string' && !properties)
      return this.options(referent($ref, root), $ref.split('/').at(-1) ?? hint, root, depth)
    if (arrayOf(allOf).length === 1 && !properties) return this.options(arrayOf(allOf)[0], hint, root, depth)
    const fields = propertiesOf(schema, root)
    const variants = [...arrayOf(anyOf), ...arrayOf(oneOf)]
    if (variants.length > 0 && fields.length === 0)
      return variants.flatMap((variant) => this.options(variant, hint, root, depth))
    if (variants.some((variant) => propertiesOf(variant, root).length > 0)) {
      // Each alternative is an object with the shared properties and its own.
      const shared = { ...schema, anyOf: null, oneOf: null }
      return variants.flatMap((variant) =>
        this.options({ title: schema.title ?? null, allOf: [shared, variant] }, hint, root, depth),
      )
    }
    const implied =
      fields.length > 0 || extraItemsOf(schema) ? 'object' : schema.items || schema.prefixItems ? 'array' : null
    // Gemini writes types in capitals.
    return [...new Set([type ?? implied].flat().map((each) => textOf(each).toLowerCase()))].map((each) => {
      if (each === 'array') return this.array(schema, singular(hint), root, depth)
      if (each !== 'object')
        return this.limited(
          SCALARS.get(each) ?? 'Any',
          schema,
          each === 'string' ? TEXT_LIMITS : /integer|number/.test(each) ? NUMBER_LIMITS : [],
        )
      if (fields.length > 0) return this.typedDict(schema, fields, hint, root, depth)
      const values = this.annotation(extraItemsOf(schema) ?? schema.additionalProperties, `${hint} value`, root, depth)
      return `${this.role === 'argument' && values !== 'Any' ? this.use('Mapping') : 'dict'}[str, ${values}]`
    })
  }

  private array(schema: JsonObject, hint: string, root: Json, depth: number): string {
    const { prefixItems, items, additionalItems, minItems, maxItems } = schema
    const first = Array.isArray(items) ? items : arrayOf(prefixItems)
    const rest = Array.isArray(items) ? additionalItems : items
    const isClosed = first.length > 0 && (rest === false || Number(maxItems) <= first.length)
    const typeOf = (item: Json | undefined) => this.annotation(item, hint, root, depth)
    if (
      this.role === 'result' &&
      first.length > 0 &&
      (isClosed || rest === undefined) &&
      Number(minItems ?? first.length) <= first.length
    )
      return `${this.use('Annotated')}[tuple[${
        first
          .slice(0, Number(maxItems ?? first.length))
          .map(typeOf)
          .join(', ') || '()'
      }], {'type': 'array'}]`
    const item = this.union(
      [...first, ...(isClosed ? [] : [rest])].flatMap((each) => this.options(each, hint, root, depth)),
    )
    if (this.role === 'result') return this.limited(`list[${item}]`, schema, ARRAY_LIMITS)
    // ty takes a dict in a tuple for a TypedDict only if the tuple is declared as one.
    const holdsRecords = /\b(?!Any|Literal|Mapping|Never|None|Sequence|Union)[A-Z]/.test(
      item.replace(/Literal\[.*?\]/g, ''),
    )
    return holdsRecords ? `list[${item}] | tuple[${item}, ...]` : `${this.use('Sequence')}[${item}]`
  }

  /** With what a generated value must keep to. */
  private limited(type: string, schema: JsonObject, keys: string[]): string {
    const example =
      typeof schema.pattern === 'string' ? [schema.examples, schema.example, schema.default].flat().find(textOf) : null
    const format = schema.format ?? (textOf(schema.pattern).startsWith(DECIMAL_PATTERN) ? 'decimal' : undefined)
    const limits = keys.flatMap((key) => {
      const limit = key === 'example' ? example : key === 'format' ? format : schema[key]
      return limit === undefined || limit === null || typeof limit === 'object'
        ? []
        : `${literal(key)}: ${literal(limit)}`
    })
    return this.role === 'result' && limits.length > 0
      ? `${this.use('Annotated')}[${type}, {${limits.join(', ')}}]`
      : type
  }

  private literals(values: Json[]): string[] {
    const isLiteral = (value: Json) =>
      typeof value === 'string' || typeof value === 'boolean' || Number.isSafeInteger(value)
    const formatted = [...new Set(values.filter(isLiteral).map(literal))]
    const others = values
      .filter((value) => !isLiteral(value))
      .map((value) => (value === null ? 'None' : typeof value === 'number' ? 'float' : 'Any'))
    return [...(formatted.length > 0 ? [`${this.use('Literal')}[${formatted.join(', ')}]`] : []), ...others]
  }

  private typedDict(schema: JsonObject, properties: Property[], hint: string, root: Json, depth: number): string {
    const name = this.names.claim(className(textOf(schema.title) || hint))
    this.known.set(schema, [`'${name}'`])
    const outer = this.reading
    this.reading = new Set()
    const fields = properties.map(({ key, schema: own, isRequired, description }) => {
      const type = this.annotation(own, `${name} ${key}`, root, depth)
      return {
        key,
        type: isRequired ? type : `${this.use('NotRequired')}[${type}]`,
        comment: description && `  # ${description}`,
      }
    })
    const extra = this.role === 'argument' && partsOf(schema, root).map(extraItemsOf).find(Boolean)
    const open = extra ? `, extra_items=${this.annotation(extra, `${name} value`, root, depth)}` : ''
    this.reading = outer
    // In a class body, a field called `list` would hide the type from the fields after it.
    const typeWords = new Set(
      fields.flatMap(({ type }) => type.replace(/Literal\[.*?\]/g, 'Literal').match(/\w+/g) ?? []),
    )
    const description = textOf(schema.description).trim()
    if (fields.every(({ key }) => isPlainName(key) && !typeWords.has(key))) {
      const lines = fields.map(({ key, type, comment }) => `${key}: ${type}${comment}`)
      this.definitions.push(
        `class ${name}(${this.use('TypedDict')}${open}):\n${indent([...(description ? [docstring(description), ''] : []), ...lines].join('\n'))}`,
      )
    } else {
      const lines = fields.map(({ key, type, comment }) => `${literal(key)}: ${type},${comment}`)
      this.definitions.push(`${name} = ${this.use('TypedDict')}('${name}', {\n${indent(lines.join('\n'))}\n}${open})`)
    }
    return name
  }
}

export function literal(json: Json): string {
  return typeof json === 'string' ? reprString(json.toWellFormed()) : repr(fromJson(json), Infinity)
}

function singular(hint: string): string {
  return /ies$/.test(hint) ? hint.replace(/ies$/, 'y') : /[^su]s$/.test(hint) ? hint.slice(0, -1) : `${hint} item`
}
