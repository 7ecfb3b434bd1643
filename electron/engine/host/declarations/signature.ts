// Matches a call's arguments to a stub's parameters and their declared types.
import type { CallArguments } from '../../monty/events'
import { repr } from '../../monty/repr'
import { dict, mapValue, type Value } from '../../monty/values'
import { type FunctionDeclaration, isRequired, type Parameter } from '../../python/functions'
import { type Literal, literalOf } from '../../python/literals'
import { generate } from '../generate/generate'
import { type Catalog, type Declared, isKind, isOverload } from './catalog'
import { classInfo, type DeclaredClass } from './class-info'
import { Contract } from './contract'
import { contextOf, type Type, typeOf } from './types'

/** One overload of a function, a method or a constructor. */
export interface Signature {
  name: string
  parameters: (Pick<Parameter, 'name' | 'kind'> & { type: Type; required: boolean; fallback?: Literal })[]
  returns: Type
}

export interface Match {
  signature: Signature
  given: Map<string, Value>
  /** Python's TypeError, if the arguments do not fit the parameters at all. */
  misfit: string | null
  /** `city: declared str, got int` */
  breaches: string[]
  contract: Contract
}

const MAX_SEED_CHARS = 2_000
const signatures = new WeakMap<Catalog, WeakMap<FunctionDeclaration, Signature>>()

/** What callers see: the overloads if there are any, not their implementation. */
export function signaturesOf(catalog: Catalog, variants: Declared<FunctionDeclaration>[], self?: DeclaredClass) {
  const overloads = variants.filter(({ declaration }) => isOverload(declaration))
  const known = signatures.get(catalog) ?? new WeakMap<FunctionDeclaration, Signature>()
  signatures.set(catalog, known)
  return (overloads.length > 0 ? overloads : variants).map((variant) => {
    const signature = (!self && known.get(variant.declaration)) || readSignature(catalog, variant, self)
    if (!self) known.set(variant.declaration, signature)
    return signature
  })
}

function readSignature(catalog: Catalog, { declaration, scope }: Declared<FunctionDeclaration>, self?: DeclaredClass) {
  const context = contextOf(catalog, scope, declaration.typeParameters, self)
  const hasReceiver = self && !declaration.decorators.includes('staticmethod')
  const parameters = declaration.parameters.slice(hasReceiver ? 1 : 0).map((each) => ({
    name: each.name,
    kind: each.kind,
    type: typeOf(each.annotation?.includes('Unpack[') ? null : each.annotation, context),
    required: isRequired(each),
    fallback: literalOf(each.node.get('value')),
  }))
  return { name: declaration.name, parameters, returns: typeOf(declaration.returns, context) }
}

/** The first overload that the arguments satisfy, else the nearest. */
export function matchCall(catalog: Catalog, overloads: Signature[], call: CallArguments): Match {
  const matches = overloads.map((signature) => matchOne(catalog, signature, call))
  const distance = ({ misfit, breaches }: Match) => (misfit ? 1_000 : breaches.length)
  return matches.reduce((best, match) => (distance(match) < distance(best) ? match : best))
}

export function newContract(catalog: Catalog): Contract {
  return new Contract((actual, declared) => {
    if (actual === declared) return true
    const classes = [...catalog.all()].filter((member) => isKind(member, 'class'))
    const lineages = classes.flatMap((member) =>
      member.declaration.name === actual ? classInfo(catalog, member).lineage : [],
    )
    return lineages.some(({ declaration }) => declaration.name === declared)
  })
}

/** @param identity what else tells this call from others, such as the function's name */
export function generateResult({ signature, given: passed, contract }: Match, identity: string, isData = false): Value {
  const defaults = signature.parameters.flatMap(({ name, fallback }): [string, Value][] =>
    fallback === undefined || passed.has(name) ? [] : [[name, fallback]],
  )
  const given = new Map([...passed, ...defaults].sort(([a], [b]) => a.localeCompare(b, 'en')))
  const formatted = [...given].map(([name, value]) => `${name}=${repr(withSortedKeys(value), MAX_SEED_CHARS)}`)
  return generate(signature.returns, signature.name, { seed: `${identity}(${formatted})`, given, contract, isData })
}

/** Equal dicts are the same argument, whatever the order of their keys. */
function withSortedKeys(value: Value): Value {
  return mapValue(value, (part) =>
    part.kind === 'dict' ? dict(part.pairs.toSorted(([a], [b]) => String(a).localeCompare(String(b), 'en'))) : part,
  )
}

function matchOne(catalog: Catalog, signature: Signature, { args, kwargs }: CallArguments): Match {
  const { name, parameters } = signature
  const match: Match = { signature, given: new Map(), misfit: null, breaches: [], contract: newContract(catalog) }
  const misfit = (problem: string) => ({ ...match, misfit: `${name}() ${problem}` })
  const accept = (label: string, value: Value, type: Type) => {
    match.given.set(label, value)
    const breach = match.contract.check(value, type)
    if (breach) match.breaches.push(`${label}${breach.path}: ${breach.problem}`)
  }
  const ofKind = (...kinds: Parameter['kind'][]) => parameters.filter(({ kind }) => kinds.includes(kind))

  const positional = ofKind('positional', 'either')
  const [rest] = ofKind('args')
  for (const [index, value] of args.entries()) {
    const parameter = positional[index]
    if (parameter) accept(parameter.name, value, parameter.type)
    else if (rest) accept(`${rest.name}[${index - positional.length}]`, value, rest.type)
    else {
      const takes = `${positional.length} positional argument${positional.length === 1 ? '' : 's'}`
      return misfit(`takes ${takes} but ${args.length} ${args.length === 1 ? 'was' : 'were'} given`)
    }
  }
  for (const [keyword, value] of kwargs) {
    const parameter = ofKind('either', 'keyword').find((other) => other.name === keyword)
    const type = (parameter ?? ofKind('kwargs')[0])?.type
    if (!type) return misfit(`got an unexpected keyword argument '${keyword}'`)
    if (parameter && match.given.has(keyword)) return misfit(`got multiple values for argument '${keyword}'`)
    accept(keyword, value, type)
  }
  const missing = parameters.find((parameter) => parameter.required && !match.given.has(parameter.name))
  if (!missing) return match
  return misfit(
    `missing a required ${missing.kind === 'keyword' ? 'keyword-only' : 'positional'} argument: '${missing.name}'`,
  )
}
