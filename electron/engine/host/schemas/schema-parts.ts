// Reading a JSON Schema: its references, the parts that it is made of, and what they say together.
import { weakMemo } from '../../memo'
import { isObject, type Json, type JsonObject } from './json-values'
import { oneLine } from './python-text'

/** An argument's type takes all that the schema allows. A result's says exactly what comes. */
export type Role = 'argument' | 'result'

export interface Property {
  key: string
  schema: Json
  isRequired: boolean
  description: string
}

export const arrayOf = (json: Json | undefined): Json[] => (Array.isArray(json) ? json : [])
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
export function partsOf(schema: Json, root: Json): JsonObject[] {
  const parts = new Set<Json | undefined>([schema])
  for (const part of parts) {
    if (isObject(part)) for (const more of [referent(textOf(part.$ref), root), ...arrayOf(part.allOf)]) parts.add(more)
  }
  return [...parts].filter(isObject)
}

/** The same two always give the same object, since a cycle is found by identity. */
const both = weakMemo((first: JsonObject) =>
  weakMemo(
    (second: JsonObject): JsonObject => ({
      description: first.description ?? second.description ?? '',
      allOf: [first, second],
    }),
  ),
)

export function propertiesOf(schema: Json, root: Json, role: Role): Property[] {
  const parts = partsOf(schema, root)
  const required = new Set(parts.flatMap((part) => arrayOf(part.required)))
  const all = new Map<string, Json>()
  for (const [key, own] of parts
    .toReversed()
    .flatMap(({ properties }) => Object.entries(isObject(properties) ? properties : {}))) {
    // Where two parts declare a property, both hold.
    const known = all.get(key)
    all.set(key, isObject(known) && isObject(own) ? both(own)(known) : own)
  }
  const tag = parts.map((part) => tagsIn(root).get(part)).find(Boolean)
  const isFixed = (own: Json | undefined) =>
    partsOf(own ?? null, root).some((part) => 'const' in part || arrayOf(part.enum).length === 1)
  if (tag && !isFixed(all.get(tag.key))) all.set(tag.key, { enum: tag.values })
  if (tag) required.add(tag.key)
  return [...all].map(([key, own]) => ({
    key,
    schema: own,
    isRequired: required.has(key) && (role === 'result' || !isMarked(own, 'readOnly', root)),
    description: oneLine(isObject(own) ? textOf(own.description) : ''),
  }))
}

/** Only an HTTP API means these as said: pydantic marks a secret as `writeOnly`, and sends it masked. */
export function isMarked(schema: Json, mark: 'readOnly' | 'writeOnly', root: Json): boolean {
  const isApi = isObject(root) && ('openapi' in root || 'swagger' in root)
  return isApi && partsOf(schema, root).some((part) => part[mark] === true)
}

/** A tool's arguments. Where its schema offers alternatives, those of all of them, each required only if all do. */
export function toolArguments(schema: Json): Property[] {
  const own = propertiesOf(schema, schema, 'argument')
  const variants = partsOf(schema, schema)
    .flatMap(({ anyOf, oneOf }) => [...arrayOf(anyOf), ...arrayOf(oneOf)])
    .map((variant) => propertiesOf(variant, schema, 'argument'))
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

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems']
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems']

/** One schema that says what all the parts do. It is for those with no properties. */
export function intersection(parts: JsonObject[]): JsonObject {
  const whole: JsonObject = {}
  for (const [key, value] of parts.toReversed().flatMap((part) => Object.entries(part))) {
    const known = whole[key]
    const bound = LOWER_BOUNDS.includes(key) ? Math.max : UPPER_BOUNDS.includes(key) ? Math.min : null
    if (bound && typeof known === 'number' && typeof value === 'number') whole[key] = bound(known, value)
    else if (known !== undefined && (key === 'enum' || key === 'type')) {
      const [a, b] = [[known].flat(), [value].flat()]
      const isIn = (list: Json[]) => (each: Json) =>
        list.includes(each) || (key === 'type' && each === 'integer' && list.includes('number'))
      whole[key] = [...new Set([...a.filter(isIn(b)), ...b.filter(isIn(a))])]
    } else if (known !== undefined && key === 'items' && isObject(known) && isObject(value))
      whole[key] = both(known)(value)
    else if (key !== '$ref' && key !== 'allOf') whole[key] = value
  }
  return whole
}

/** Its alternatives, also those of a part. A base that lists its subclasses gives none to one of them. */
export function variantsOf(schema: JsonObject, root: Json): Json[] {
  for (const part of partsOf(schema, root)) {
    const listed = [...arrayOf(part.anyOf), ...arrayOf(part.oneOf)]
    const variants =
      listed.length > 0 || part !== schema ? listed : [...new Set(mappingOf(part, root).map(([, target]) => target))]
    const isBase = variants.some((variant) => partsOf(variant, root).includes(part))
    if (variants.length > 0 && !variants.includes(schema) && (part === schema || !isBase)) return variants
  }
  return []
}

function mappingOf({ discriminator }: JsonObject, root: Json): [tag: string, target: JsonObject][] {
  const mapping = isObject(discriminator) && isObject(discriminator.mapping) ? discriminator.mapping : {}
  return Object.entries(mapping).flatMap(([tag, name]): [string, JsonObject][] => {
    const target = referent(textOf(name), root) ?? referent(`#/components/schemas/${name}`, root)
    return isObject(target) ? [[tag, target]] : []
  })
}

/** For each schema that a discriminator picks: the property, and the values that pick it. */
export function tagsIn(root: Json): ReadonlyMap<JsonObject, { key: string; values: string[] }> {
  // The roots of one API's operations share its components.
  return isObject(root) ? tagsByDocument(documents.get(root) ?? root) : new Map()
}

const documents = new WeakMap<JsonObject, JsonObject>()

/** The schema as a root, whose references lead into the document. */
export function rootedIn(document: JsonObject, schema: JsonObject): JsonObject {
  const root = { ...document, ...schema }
  documents.set(root, document)
  return root
}

const tagsByDocument = weakMemo((root: JsonObject) => {
  const tags = new Map<JsonObject, { key: string; values: string[] }>()
  const all: Json[] = [root]
  for (const part of all) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) all.push(inner)
    const key = isObject(part) && isObject(part.discriminator) && textOf(part.discriminator.propertyName)
    if (!key || !isObject(part)) continue
    const mapped = mappingOf(part, root)
    // One that the mapping leaves out goes by its name.
    const named = [...arrayOf(part.oneOf), ...arrayOf(part.anyOf)].flatMap((variant): typeof mapped => {
      const reference = isObject(variant) ? textOf(variant.$ref) : ''
      const target = referent(reference, root)
      return isObject(target) && !mapped.some(([, other]) => other === target)
        ? [[reference.split('/').at(-1) ?? '', target]]
        : []
    })
    for (const [tag, target] of [...mapped, ...named])
      tags.set(target, { key, values: [...new Set([...(tags.get(target)?.values ?? []), tag])] })
  }
  return tags
})
