// JSON Schema as Python annotations, with a TypedDict for each object.
import { indent } from '@shared/text'
import { repr, reprString } from '../../monty/repr'
import { fromJson, isObject, type Json, type JsonObject } from './json-values'
import { Losses } from './losses'
import { className, docstring, isPlainName, type Names } from './python-text'
import {
  arrayOf,
  extraItemsOf,
  intersection,
  isMarked,
  type Property,
  partsOf,
  propertiesOf,
  type Role,
  referent,
  tagsIn,
  textOf,
  variantsOf,
} from './schema-parts'
import { formatOf } from './text-formats'

const SCALARS = new Map(
  Object.entries({ string: 'str', integer: 'int', number: 'float', boolean: 'bool', null: 'None' }),
)
const TEXT_LIMITS = ['format', 'minLength', 'maxLength', 'example']
const NUMBER_LIMITS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']
const ARRAY_LIMITS = ['minItems', 'maxItems', 'uniqueItems']
/** Beside a reference or a lone `allOf`, these add to what it says. */
const NARROWING = [
  'properties',
  'required',
  'anyOf',
  'oneOf',
  'items',
  ...TEXT_LIMITS.slice(0, -1),
  ...NUMBER_LIMITS,
  ...ARRAY_LIMITS,
]
const MAX_DEPTH = 40
/** A longer annotation gets a name, so that definitions which use one another twice cannot double in size each time. */
const MAX_INLINE_CHARS = 100

export class TypeWriter {
  /** Each comes after those that it uses. */
  readonly definitions: string[] = []
  readonly losses = new Losses()
  private readonly typing = new Set<string>()
  private readonly knownAs = { argument: new Map<JsonObject, string[]>(), result: new Map<JsonObject, string[]>() }
  private readonly wholes = new Map<JsonObject, Map<Json, JsonObject>>()
  private role: Role = 'result'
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
    if (depth > MAX_DEPTH) return [this.any('it is nested too deeply', hint)]
    if (!isObject(schema))
      return [schema === undefined || schema === true ? 'Any' : this.any('its schema is malformed', hint)]
    const orNone = schema.nullable === true ? ['None'] : []
    if (!this.known.has(schema)) {
      if (this.reading.has(schema)) return [this.any('it contains itself, and is no object', hint)]
      this.reading.add(schema)
      const options = this.read(schema, hint, root, depth + 1)
      this.reading.delete(schema)
      const isLong = options.join().length > MAX_INLINE_CHARS
      this.known.set(schema, isLong ? [this.alias(hint, options)] : options)
    }
    return [...(this.known.get(schema) ?? []), ...orNone]
  }

  /** @param whole one of the schema's alternatives, with what holds for them all. The first such object is kept, so that a cycle is seen */
  private narrowed(
    schema: JsonObject,
    variant: Json,
    whole: JsonObject,
    hint: string,
    root: Json,
    depth: number,
  ): string[] {
    if (!isObject(variant)) return this.options(variant, hint, root, depth)
    if (this.reading.has(variant)) return [this.any('it contains itself, and is no object', hint)]
    const known = this.wholes.get(schema) ?? new Map<Json, JsonObject>()
    this.wholes.set(schema, known.set(variant, known.get(variant) ?? whole))
    this.reading.add(variant)
    const options = this.options(known.get(variant), hint, root, depth)
    this.reading.delete(variant)
    return options
  }

  private any(because: string, hint: string): string {
    this.losses.add(`Any, because ${because}`, hint.replaceAll(' ', '.'))
    return 'Any'
  }

  private alias(hint: string, options: string[]): string {
    const name = this.names.claim(className(hint))
    this.definitions.push(`${name} = ${this.union(options)}`)
    return name
  }

  private read(schema: JsonObject, hint: string, root: Json, depth: number): string[] {
    const { $ref, allOf, type } = schema
    if ('const' in schema || arrayOf(schema.enum).length > 0)
      return this.literals('const' in schema ? [schema.const ?? null] : arrayOf(schema.enum), hint)
    const target = typeof $ref === 'string' ? referent($ref, root) : undefined
    if (typeof $ref === 'string' && target === undefined && !schema.properties)
      return [this.any('it refers to what is not in this document', `${hint} (${$ref})`.replace(' (', '('))]
    const inner = [...(target === undefined ? [] : [target]), ...arrayOf(allOf)]
    const ownName = typeof $ref === 'string' ? $ref.split('/').at(-1) : undefined
    // Parts that only describe, as in `allOf: [{$ref}, {description}]`, need no class of their own.
    const telling = inner.filter(
      (part) =>
        !isObject(part) ||
        ['$ref', 'allOf', 'type', 'enum', 'const', 'additionalProperties', ...NARROWING].some((key) => key in part),
    )
    const orNone = inner.some((part) => isObject(part) && part.nullable === true) ? ['None'] : []
    if (telling.length === 1 && !NARROWING.some((key) => key in schema) && !tagsIn(root).has(schema))
      return [...this.options(telling[0], ownName ?? hint, root, depth), ...orNone]
    const [fields, variants] = [propertiesOf(schema, root, this.role), variantsOf(schema, root)]
    const parts = partsOf(schema, root)
    if (fields.length === 0 && inner.length > 0) return this.options(intersection(parts), hint, root, depth)
    if (variants.length > 0 && fields.length === 0) {
      // What stands beside the alternatives, such as their type, holds for each.
      const shared = Object.fromEntries(
        Object.entries(schema).filter(([key]) => ['type', 'items', 'required'].includes(key)),
      )
      const needsShared = (variant: Json) =>
        'required' in shared ||
        !partsOf(variant, root).some(
          (part) => 'type' in part || 'properties' in part || 'anyOf' in part || 'oneOf' in part,
        )
      return variants.flatMap((variant) =>
        Object.keys(shared).length > 0 && needsShared(variant)
          ? this.narrowed(schema, variant, { allOf: [shared, variant] }, hint, root, depth)
          : this.options(variant, hint, root, depth),
      )
    }
    if (variants.some((variant) => propertiesOf(variant, root, this.role).length > 0)) {
      // Each alternative is an object with the shared properties and its own. A subclass has both already.
      const shared = {
        properties: Object.fromEntries(fields.map(({ key, schema: own }) => [key, own])),
        required: parts.flatMap((part) => arrayOf(part.required)),
        additionalProperties: parts.map(extraItemsOf).find(Boolean) ?? false,
      }
      return variants.flatMap((variant) => {
        const name = (isObject(variant) && textOf(variant.$ref).split('/').at(-1)) || nameIn(root, variant) || hint
        const isSubclass = partsOf(variant, root).includes(schema)
        return isSubclass
          ? this.options(variant, name, root, depth)
          : this.narrowed(schema, variant, { title: schema.title ?? null, allOf: [variant, shared] }, name, root, depth)
      })
    }
    const implied =
      fields.length > 0 || extraItemsOf(schema) ? 'object' : schema.items || schema.prefixItems ? 'array' : null
    // Gemini writes types in capitals.
    return [...new Set([type ?? implied].flat().map((each) => textOf(each).toLowerCase()))].map((each) => {
      if (each === 'array') return this.array(schema, singular(hint), root, depth)
      if (each !== 'object')
        return this.limited(
          SCALARS.get(each) ?? this.any(each ? 'its type is not one of JSON' : 'its schema gives no type', hint),
          each === 'string' ? { ...schema, format: formatOf(schema, hint) ?? null } : schema,
          each === 'string' ? TEXT_LIMITS : /integer|number/.test(each) ? NUMBER_LIMITS : [],
        )
      if (fields.length > 0) return this.typedDict(schema, fields, hint, root, depth)
      if (!extraItemsOf(schema) && schema.additionalProperties !== false)
        this.any('the schema names no key of this object', `${hint} values`)
      const values = this.annotation(extraItemsOf(schema) ?? schema.additionalProperties, `${hint} value`, root, depth)
      return `${this.role === 'argument' && values !== 'Any' ? this.use('Mapping') : 'dict'}[str, ${values}]`
    })
  }

  private array(schema: JsonObject, hint: string, root: Json, depth: number): string {
    const { prefixItems, items, additionalItems, minItems, maxItems } = schema
    const first = Array.isArray(items) ? items : arrayOf(prefixItems)
    const rest = Array.isArray(items) ? additionalItems : items
    const isClosed = first.length > 0 && (rest === false || Number(maxItems) <= first.length)
    if (rest === undefined && first.length === 0) this.any('the schema gives this list no item type', hint)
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
    const limits = keys.flatMap((key) => {
      const limit = key === 'example' ? example : schema[key]
      return limit === undefined || limit === null || typeof limit === 'object'
        ? []
        : `${literal(key)}: ${literal(limit)}`
    })
    return this.role === 'result' && limits.length > 0
      ? `${this.use('Annotated')}[${type}, {${limits.join(', ')}}]`
      : type
  }

  private literals(values: Json[], hint: string): string[] {
    const isLiteral = (value: Json) =>
      typeof value === 'string' || typeof value === 'boolean' || Number.isSafeInteger(value)
    const formatted = [...new Set(values.filter(isLiteral).map(literal))]
    const others = values
      .filter((value) => !isLiteral(value))
      .map((value) =>
        value === null
          ? 'None'
          : typeof value === 'number'
            ? 'float'
            : this.any('its values are lists or objects', hint),
      )
    return [...(formatted.length > 0 ? [`${this.use('Literal')}[${formatted.join(', ')}]`] : []), ...others]
  }

  private typedDict(schema: JsonObject, properties: Property[], hint: string, root: Json, depth: number): string {
    const name = this.names.claim(className(textOf(schema.title) || hint))
    this.known.set(schema, [`'${name}'`])
    const outer = this.reading
    this.reading = new Set()
    const fields = properties.flatMap(({ key, schema: own, isRequired, description }) => {
      if (this.role === 'result' && isMarked(own, 'writeOnly', root)) {
        this.losses.add('Left out of a result, because it is writeOnly', `${name}.${key}`)
        return []
      }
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
    if (fields.length > 0 && fields.every(({ key }) => isPlainName(key) && !typeWords.has(key))) {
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

function nameIn(root: Json, schema: Json): string | undefined {
  const named = referent('#/components/schemas', root)
  return Object.entries(isObject(named) ? named : {}).find(([, each]) => each === schema)?.[0]
}

function singular(hint: string): string {
  return /ies$/.test(hint) ? hint.replace(/ies$/, 'y') : /[^su]s$/.test(hint) ? hint.slice(0, -1) : `${hint} item`
}
