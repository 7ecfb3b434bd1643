// How the stubs that a session has differ from those of the real tools. Types are compared by what they hold, since an
// import names a class as it sees fit.
import type { StubDifference } from '@shared/authoring'
import { type Catalog, isKind, isPrivate } from '../../host/declarations/catalog'
import { type Signature, signaturesOf } from '../../host/declarations/signature'
import type { Type } from '../../host/declarations/types'
import { repr } from '../../monty/repr'
import { allowsNone, classNameOf, literalsOf, optionsOf, withoutNone } from '../shapes'

export function differencesBetween(saved: Catalog, real: Catalog): StubDifference[] {
  const found = new Map<string, StubDifference>()
  for (const [name, members] of saved.scopes.get(null)?.names ?? []) {
    const [own, theirs] = [members.at(-1), real.members(null, name).at(-1)]
    if (!isKind(own, 'function') || isPrivate(name)) continue
    const say = (message: string, isOfResult = false) =>
      void found.set(`${name} ${message}`, { name, message, isGone: !theirs, isOfResult })
    // A stub with a body may be one of the user's own, which no tool stands behind.
    if (!isKind(theirs, 'function') && !own.declaration.hasBody) say(`\`${name}\` is gone`)
    if (!isKind(theirs, 'function')) continue
    const [[before], [after]] = [signaturesOf(saved, [own]), signaturesOf(real, [theirs])]
    if (!before || !after) continue
    if (own.declaration.isAsync !== theirs.declaration.isAsync && !saysLittle(before))
      say(`\`${name}\` is ${theirs.declaration.isAsync ? 'now' : 'no longer'} async`)
    compareParameters(name, before, after, new TypeComparison(say), say)
    new TypeComparison((message) => say(message, true)).compare(
      before.returns,
      after.returns,
      `the result of \`${name}\``,
    )
  }
  return [...found.values()]
}

/** A stub that was inferred from a recording takes anything. */
export function saysLittle({ parameters }: Signature): boolean {
  return parameters.some(({ kind, type }) => kind === 'kwargs' && type.shape().kind === 'any')
}

function compareParameters(
  name: string,
  before: Signature,
  after: Signature,
  types: TypeComparison,
  say: (message: string) => void,
): void {
  const named = ({ parameters }: Signature) =>
    new Map(parameters.flatMap((each) => (/args$/.test(each.kind) ? [] : [[each.name, each]])))
  const [old, now] = [named(before), named(after)]
  const takesAny = after.parameters.some(({ kind }) => kind === 'kwargs')
  for (const [parameter, was] of old) {
    const [is, label] = [now.get(parameter), `the parameter \`${parameter}\` of \`${name}\``]
    if (!is && !takesAny) say(`${label} is gone`)
    if (is) types.compare(was.type, is.type, label)
    if (is && is.required !== was.required && !saysLittle(before))
      say(`${label} is ${is.required ? 'now' : 'no longer'} required`)
  }
  for (const [parameter, { required }] of saysLittle(before) ? [] : now)
    if (!old.has(parameter))
      say(`the parameter \`${parameter}\` of \`${name}\` is new${required ? ', and required' : ''}`)
}

class TypeComparison {
  private readonly compared = new Map<unknown, Set<unknown>>()

  constructor(private readonly say: (message: string) => void) {}

  /** @param label of the parameter, the result or the field that has the type */
  compare(before: Type, after: Type, label: string): void {
    if (!this.isAlike(before, after)) this.say(`${label} was \`${plain(before)}\`, and is now \`${plain(after)}\``)
  }

  /** What differs inside a class is said of that class. */
  private isAlike(before: Type, after: Type): boolean {
    const [old, now] = [withoutNone(before).shape(), withoutNone(after).shape()]
    if ([old, now].some(({ kind }) => kind === 'any' || kind === 'unknown' || kind === 'variable')) return true
    if (allowsNone(before) !== allowsNone(after)) return false
    const literals = [before, after].map((type) =>
      literalsOf(type)
        .map((value) => repr(value, 100))
        .sort()
        .join(),
    )
    if (literals.some(Boolean)) return literals[0] === literals[1]
    if (old.kind === 'record' && now.kind === 'record') {
      const seen = this.compared.get(old.info) ?? new Set()
      if (seen.has(now.info)) return true
      this.compared.set(old.info, seen.add(now.info))
      const owner = classNameOf(old)
      for (const { name, type, required } of old.fields) {
        const field = now.fields.find((each) => each.name === name)
        if (!field) this.say(`\`${owner}.${name}\` is gone`)
        else this.compare(type, field.type, `\`${owner}.${name}\``)
        if (field && field.required !== required)
          this.say(`\`${owner}.${name}\` ${required ? 'may now be absent' : 'is now always there'}`)
      }
      for (const { name } of now.fields)
        if (!old.fields.some((each) => each.name === name)) this.say(`\`${owner}.${name}\` is new`)
      const [wasDict, isDict] = [old, now].map(({ info }) => info.style === 'typeddict')
      if (wasDict !== isDict) this.say(`\`${owner}\` is now ${isDict ? 'a dict' : 'an object'}`)
      return true
    }
    // A recording gives a class to what its tool declares as a plain dict.
    if (old.kind === 'record' && now.kind === 'mapping') return old.info.style === 'typeddict'
    if (old.kind === 'collection' && now.kind === 'collection') return this.isAlike(old.item, now.item)
    if (old.kind === 'mapping' && now.kind === 'mapping')
      return this.isAlike(old.key, now.key) && this.isAlike(old.value, now.value)
    if (old.kind !== now.kind) return false
    const [parts = [], others = []] = [before, after].map((type) => {
      const shape = withoutNone(type).shape()
      return shape.kind === 'tuple' ? shape.items : shape.kind === 'union' ? optionsOf(withoutNone(type)) : []
    })
    const isSameScalar = old.kind !== 'scalar' || (now.kind === 'scalar' && old.name === now.name)
    return (
      isSameScalar &&
      parts.length === others.length &&
      parts.every((part, at) => this.isAlike(part, others[at] ?? part))
    )
  }
}

function plain({ text }: Type): string {
  return text.replace(/^(?:Not)?Required\[(.*)\]$/s, '$1').replace(/^Annotated\[(.*), \{.*\}\]$/s, '$1')
}
