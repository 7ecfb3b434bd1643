// The functions of the stubs as the operations of an API: what each takes, and which records it gives.

import {
  type Catalog,
  type Declared,
  isKind,
  isOverload,
  isPrivate,
  qualifiedName,
} from '../../host/declarations/catalog'
import { type Signature, signaturesOf } from '../../host/declarations/signature'
import type { FieldType, Type } from '../../host/declarations/types'
import { weakMemo } from '../../memo'
import { reprString } from '../../monty/repr'
import type { FunctionDeclaration } from '../../python/functions'
import type { Literal } from '../../python/literals'
import { allowsNone, itemOf, type RecordShape, recordOf, scalarOf, withoutNone } from '../shapes'
import { snakeCase, wordsIn } from './words'

export interface Operation {
  /** With its module. */
  name: string
  declared: Declared<FunctionDeclaration>
  returns: Type
  words: string[]
  /** From a line such as `GET /orders/{id}` in its docstring. */
  route: { method: string; path: string } | null
  inputs: Input[]
  payload: Payload | null
}

/** The records in a result. */
interface Payload {
  record: RecordShape
  isList: boolean
  /** The fields that lead to them, from the outside in. */
  path: string[]
}

/** A parameter, or a field of a parameter such as `body`. */
export interface Input {
  /** In snake case. */
  name: string
  /** Python that gives its value. */
  code: string
  /** Without `None`. */
  type: Type
  /** Python that tells whether it was given. null if it always has a value. */
  guard: string | null
  isRequired: boolean
  fallback?: Literal
  isInBody: boolean
}

const MAX_WRAPPERS = 2
const ID = /^(id|gid|sid|uid|uuid|guid|pk)$/
/** What an envelope says beside its records. */
const ABOUT_THE_REPLY =
  /(^|_)(next|prev|previous|cursor|token|page|pages|paging|pagination|more|last|first|total|count|size|limit|offset|start|end|meta|metadata|links?|href|uri|url|ok|success|status|message|errors?|warnings?|object|kind|code|query|incomplete|truncated|etag)(_|$)/
const PAYLOAD_NAMES = /^(items|data|results?|values?|records|entries|rows|nodes|content|objects|list|hits|elements)$/
const BODY_NAMES =
  /^(body|data|payload|input|request|params|changes|patch|update|updates|fields|values|filters?|options)$/

export function operationsOf(catalog: Catalog): Operation[] {
  return [...catalog.all()].flatMap((member) => {
    if (!isKind(member, 'function') || isPrivate(member.declaration.name) || isOverload(member.declaration)) return []
    const [signature] = signaturesOf(catalog, [member])
    if (!signature) return []
    const { name, docstring } = member.declaration
    const [, method, path = ''] = /^\s*(GET|POST|PUT|PATCH|DELETE) (\/\S*)\s*$/m.exec(docstring ?? '') ?? []
    const payload = payloadOf(signature.returns)
    return {
      name: qualifiedName(member),
      declared: member,
      returns: signature.returns,
      words: wordsIn(name),
      route: method ? { method, path: path.replace(/(\.json|\/)$/, '') } : null,
      inputs: inputsOf(signature, member.declaration),
      payload,
    }
  })
}

export function idFieldOf({ fields }: RecordShape): FieldType | undefined {
  return fields.find(({ name }) => ID.test(snakeCase(name)))
}

/** Whether it says no more than how the call went, as `{'ok': True, 'message': ''}` does. */
export function isOnlyAReply({ fields }: RecordShape): boolean {
  return fields.every(
    ({ name }) => ABOUT_THE_REPLY.test(snakeCase(name)) || /^(id|deleted|data|\w+_id)$/.test(snakeCase(name)),
  )
}

export const namesOfFields = weakMemo(({ fields }: RecordShape) => new Set(fields.map(({ name }) => snakeCase(name))))

function payloadOf(type: Type, path: string[] = []): Payload | null {
  const item = itemOf(type)
  const record = recordOf(item ?? type)
  if (!record) return null
  const main =
    item || idFieldOf(record) || path.length > MAX_WRAPPERS ? undefined : wrappedField(record, path.length > 0)
  return main ? payloadOf(main.type, [...path, main.name]) : { record, isList: Boolean(item), path }
}

/** The field that holds the records, if all the others only say something about the reply. */
function wrappedField({ fields }: RecordShape, isInEnvelope: boolean): FieldType | undefined {
  // As in `{'data': {'accounts': [...], 'revision': 7}}`.
  const isCounter = (type: Type) => isInEnvelope && fields.length === 2 && scalarOf(type) === 'int'
  const isAboutTheReply = ({ name, type }: FieldType) => ABOUT_THE_REPLY.test(snakeCase(name)) || isCounter(type)
  const holders = fields.filter(({ type }) => recordOf(itemOf(type) ?? type))
  const main =
    holders.find(({ name }) => PAYLOAD_NAMES.test(snakeCase(name))) ??
    holders.find((field) => !isAboutTheReply(field)) ??
    holders.find(({ type }) => itemOf(type) && holders.length === 1)
  const others = fields.filter((field) => field !== main && !isAboutTheReply(field))
  const isPlainlyTheList = main && itemOf(main.type) && PAYLOAD_NAMES.test(snakeCase(main.name))
  return others.length <= (isPlainlyTheList ? 1 : 0) ||
    (main && others.every(({ required }) => !required) && others.length < 2)
    ? main
    : undefined
}

function inputsOf({ parameters }: Signature, declaration: FunctionDeclaration): Input[] {
  return parameters.flatMap(({ name, kind, type, required, fallback }, at) => {
    if (kind === 'args' || kind === 'kwargs') return []
    const isUnset = declaration.parameters[at]?.default === '...'
    const guards = [isUnset && `${name} is not ...`, (allowsNone(type) || fallback === null) && `${name} is not None`]
    const guard = guards.filter(Boolean).join(' and ') || null
    const input = {
      name: snakeCase(name),
      code: name,
      type: withoutNone(type),
      guard,
      isRequired: required,
      fallback,
      isInBody: false,
    }
    const isOnlyRecord = parameters.filter((each) => each.required && !/(id|key|number)$/i.test(each.name)).length <= 1
    return recordOf(type) && (BODY_NAMES.test(input.name) || (required && isOnlyRecord))
      ? fieldsAsInputs(input)
      : [input]
  })
}

function fieldsAsInputs(holder: Input): Input[] {
  const { info, fields = [] } = recordOf(holder.type) ?? {}
  return fields.flatMap(({ name, type, required }) => {
    const isDict = info?.style === 'typeddict'
    const code = isDict ? `${holder.code}[${reprString(name)}]` : `${holder.code}.${name}`
    const guards = [
      holder.guard,
      isDict && !required && `${reprString(name)} in ${holder.code}`,
      allowsNone(type) && `${code} is not None`,
    ]
    const guard = guards.filter(Boolean).join(' and ') || null
    const input = {
      name: snakeCase(name),
      code,
      type: withoutNone(type),
      guard,
      isRequired: holder.isRequired && !guard,
      isInBody: true,
    }
    // As in `{'data': {...}}`.
    return fields.length === 1 && recordOf(type) && !holder.isInBody ? fieldsAsInputs(input) : [input]
  })
}
