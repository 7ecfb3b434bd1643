// What a name that the sandbox calls stands for: its signatures, and where in the host worker its body is.
import { qualify, type StubPlace } from '@shared/stubs'
import type { FunctionDeclaration } from '../../python/functions'
import { initFields } from '../bodies/program-classes'
import { type Catalog, type Declared, isKind, type Member, placeOf, qualifiedName } from './catalog'
import { type ClassInfo, classInfo, type DeclaredClass, methodsNamed } from './class-info'
import { type Signature, signaturesOf } from './signature'
import { classType, contextOf, typeOf } from './types'

export interface Target {
  /** As the log shows it, and as behaviours and pauses are keyed. */
  name: string
  /** The piece of the host's program that must have run. */
  pieceName: string
  place: StubPlace
  /** From the stub file's globals. */
  path: string[]
  signatures: Signature[]
  isAsync: boolean
  hasBody: boolean
  isConstructor: boolean
}

export function targetOf(catalog: Catalog, members: Member[]): Target | null {
  const last = members.at(-1)
  if (isKind(last, 'class')) return constructorTarget(catalog, classInfo(catalog, last))
  if (!isKind(last, 'function')) return null
  const variants = members.filter((member) => isKind(member, 'function'))
  return functionTarget(last, [last.declaration.name], signaturesOf(catalog, variants))
}

export function methodTarget(catalog: Catalog, owner: DeclaredClass, name: string): Target | null {
  const variants = methodsNamed(classInfo(catalog, owner), name)
  const last = variants.at(-1)
  if (!last) return null
  const target = functionTarget(last, [last.owner, name], signaturesOf(catalog, variants, owner))
  // An inherited class method must be told the class that it was called on.
  return owner.scope === last.scope ? { ...target, path: [owner.declaration.name, name] } : target
}

/** A constant without a value is generated as if by a call with no arguments. */
export function constantSignature(catalog: Catalog, member: Member | undefined): Signature | null {
  if (!isKind(member, 'variable')) return null
  const { name, annotation } = member.declaration
  return { name, parameters: [], returns: typeOf(annotation, contextOf(catalog, member.scope, [])) }
}

function functionTarget(declared: Declared<FunctionDeclaration>, path: string[], signatures: Signature[]): Target {
  const { isAsync, hasBody } = declared.declaration
  const pieceName = path.join('.')
  const name = qualify(declared.scope.module, pieceName)
  return { name, pieceName, place: placeOf(declared), path, signatures, isAsync, hasBody, isConstructor: false }
}

function constructorTarget(catalog: Catalog, info: ClassInfo): Target {
  const { declared, style } = info
  const { name } = declared.declaration
  const returns = classType(catalog, declared)
  const init = methodTarget(catalog, declared, '__init__')
  return {
    name: qualifiedName(declared),
    pieceName: name,
    place: placeOf(declared),
    path: [name],
    signatures: (init?.signatures ?? fieldSignatures(catalog, info)).map((each) => ({ ...each, name, returns })),
    isAsync: false,
    hasBody: init ? init.hasBody : style !== 'plain',
    isConstructor: true,
  }
}

function fieldSignatures(catalog: Catalog, info: ClassInfo): Pick<Signature, 'parameters'>[] {
  const type = classType(catalog, info.declared)
  const shape = type.shape()
  if (info.style === 'plain' || shape.kind !== 'record') return [{ parameters: [] }]
  const byName = new Map(shape.fields.map((field) => [field.name, field]))
  const parameters = initFields(info).flatMap(({ field, keywordOnly, isParameter, hasDefault }) => {
    const declared = byName.get(field.name)
    if (!declared || !isParameter) return []
    const kind = keywordOnly || info.style === 'typeddict' ? ('keyword' as const) : ('either' as const)
    return [{ ...declared, kind, required: declared.required && !hasDefault }]
  })
  const whole = { name: 'mapping', kind: 'positional' as const, type, required: true }
  return info.style === 'typeddict' ? [{ parameters }, { parameters: [whole] }] : [{ parameters }]
}
