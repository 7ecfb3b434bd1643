// The host that a snippet talks to: it serves the stubs' functions, classes, constants and modules, and refuses the
// rest as a real host with no mounts does.
import type { Place } from '@shared/results'
import { qualify } from '@shared/stubs'
import type { CallArguments, FunctionCall, NameLookup, OsCall, Site } from '../monty/events'
import type { FeedHost } from '../monty/feed'
import type { Answer } from '../monty/futures'
import { IMPORT } from '../monty/os-calls'
import { ValueTooLarge } from '../monty/read-values'
import { reprArguments } from '../monty/repr'
import { MISSING, type Outcome, raised, returned } from '../monty/requests'
import { type Pair, typeName, type Value } from '../monty/values'
import { LOGGED_CHARS } from './call-log'
import { isKind, isPrivate, type Member, placeOf, qualifiedName } from './declarations/catalog'
import { builtinBase, classInfo, type DeclaredClass, isProperty, methodsNamed } from './declarations/class-info'
import type { HandedOut } from './declarations/handed-out'
import { classValue, type HostObjects, idOf } from './bodies/objects'
import { newContract } from './declarations/signature'
import { answerStubCall, type CallSetting } from './stub-calls'
import { constantSignature, methodTarget, targetOf } from './declarations/targets'

export interface HostSetting extends CallSetting {
  objects: HostObjects
  handedOut: HandedOut
  locate(site: Site | null): Place | null
}

const NO_ARGUMENTS: CallArguments = { args: [], kwargs: [] }

export class StubHost implements FeedHost {
  constructor(private readonly setting: HostSetting) {}

  async call(call: FunctionCall): Promise<Answer> {
    const { catalog, log, locate } = this.setting
    const site = locate(call.site)
    const refuse = (outcome: Outcome, shown: CallArguments, error?: string): Answer => {
      log.close(log.open({ name: call.name, arguments: reprArguments(shown, LOGGED_CHARS), site, error }), outcome, 0)
      return { outcome }
    }
    let callArguments: CallArguments
    try {
      callArguments = call.read()
    } catch (error) {
      if (!(error instanceof ValueTooLarge)) throw error
      return refuse(raised('RuntimeError', `the arguments cannot cross: ${error.message}`), NO_ARGUMENTS)
    }

    const { members, owner, receiver } = this.callee(call)
    const target = owner ? methodTarget(catalog, owner, call.name) : targetOf(catalog, members)
    if (target) return answerStubCall(this.setting, target, receiver, callArguments, site)
    const last = members.at(-1)
    if (isKind(last, 'broken')) {
      const message = `the stub '${call.name}' has a syntax error at line ${placeOf(last).line}`
      return refuse(raised('RuntimeError', message), callArguments)
    }
    // A `NewType` is called to mark a value.
    if (isKind(last, 'alias')) return { outcome: returned(callArguments.args[0] ?? null) }
    if (last) {
      const outcome = await this.valueOf(last, site)
      const notCallable =
        outcome.kind === 'value' && raised('TypeError', `'${typeName(outcome.value)}' object is not callable`)
      return refuse(notCallable || outcome, callArguments)
    }
    if (!call.objectId) return refuse(MISSING, callArguments, `NameError: name '${call.name}' is not defined`)
    const holder = owner ? `'${owner.declaration.name}' object` : 'this host object'
    return refuse(raised('AttributeError', `${holder} has no attribute '${call.name}'`), callArguments)
  }

  async lookup({ name, objectId, site }: NameLookup): Promise<Outcome> {
    const { catalog, bodies, handedOut, locate } = this.setting
    if (isPrivate(name)) return MISSING
    if (!objectId) {
      const member = catalog.members(null, name).at(-1)
      if (member) handedOut.noteName(name, catalog)
      return member ? this.valueOf(member, locate(site)) : MISSING
    }
    const { owner, receiver } = this.objectWithId(objectId)
    const method = owner && methodsNamed(classInfo(catalog, owner), name).at(-1)
    const getter = owner && method && isProperty(method.declaration) && methodTarget(catalog, owner, name)
    if (getter && receiver)
      return (await answerStubCall(this.setting, getter, receiver, NO_ARGUMENTS, locate(site))).outcome
    if (method || !(owner || receiver)) return MISSING
    const path = [owner?.declaration.name ?? '', name]
    const { outcome } = await (receiver
      ? bodies.attribute(receiver, name)
      : bodies.constant(owner?.scope.module ?? null, path))
    return outcome.kind === 'raise' && outcome.type === 'AttributeError' ? MISSING : outcome
  }

  async os(call: OsCall): Promise<Outcome> {
    const { catalog, log, handedOut, locate } = this.setting
    const [subject = ''] = call.strings
    const site = locate(call.site)
    if (call.name === IMPORT && catalog.moduleNames.includes(subject)) {
      handedOut.noteModule(subject, catalog)
      return returned(await this.moduleValue(subject, site))
    }
    const error = call.name === IMPORT ? 'no such host module' : 'refused: this host has no mounts or OS handler'
    log.open({
      name: call.name,
      arguments: reprArguments({ args: call.strings, kwargs: [] }, LOGGED_CHARS),
      site,
      error,
    })
    return MISSING
  }

  /** Fresh values for the global names that the session holds from older stubs. */
  async refreshedInputs(reboundByUser: (name: string) => boolean): Promise<Record<string, Value>> {
    const { catalog, handedOut } = this.setting
    const inputs: [string, Value][] = []
    for (const name of handedOut.staleNames(catalog)) {
      const member = catalog.members(null, name).at(-1)
      const outcome = member && !reboundByUser(name) ? await this.valueOf(member, null) : MISSING
      if (outcome.kind === 'value') inputs.push([name, outcome.value])
      if (outcome.kind !== 'raise') handedOut.noteName(name, catalog)
    }
    return Object.fromEntries(inputs)
  }

  private callee({ name, objectId }: FunctionCall): { members: Member[]; owner?: DeclaredClass; receiver?: Value } {
    if (!objectId) {
      const isHidden = name.split('.').some(isPrivate)
      return { members: isHidden ? [] : this.setting.catalog.membersNamed(name) }
    }
    const { owner, receiver } = this.objectWithId(objectId)
    if (name === '__call__' && owner && !receiver) return { members: [owner] }
    return isPrivate(name) ? { members: [] } : { members: [], owner, receiver }
  }

  /** An instance and its class, or a class alone. */
  private objectWithId(id: string): { owner?: DeclaredClass; receiver?: Value } {
    const { catalog, objects } = this.setting
    const object = objects.find(id)
    const candidates = object ? catalog.membersNamed(object.className) : [...catalog.all()]
    const classes = candidates.filter((member) => isKind(member, 'class'))
    return { owner: classes.find((member) => object || idOf(qualifiedName(member)) === id), receiver: object?.instance }
  }

  private async valueOf(member: Member, site: Place | null): Promise<Outcome> {
    const { catalog, bodies, log } = this.setting
    const name = qualifiedName(member)
    if (isKind(member, 'class')) {
      const info = classInfo(catalog, member)
      if (info.style === 'exception') {
        const base = builtinBase(info)
        return raised(
          'NameError',
          `name '${name}' is not defined: a host cannot supply an exception class; it arrives as ${base}`,
        )
      }
      return returned(classValue(catalog, member))
    }
    const signature = constantSignature(catalog, member)
    if (!signature) return returned({ kind: 'function', name })
    const { outcome, original } = await bodies.constant(member.scope.module, [member.declaration.name])
    const breach = original === undefined ? null : newContract(catalog).check(original, signature.returns)
    if (breach) log.breach({ code: 'result-type', message: `${name}${breach.path}: ${breach.problem}`, site })
    const isTypeAlias = outcome.kind === 'raise' && isKind(member, 'variable') && member.declaration.mayBeAlias
    return isTypeAlias ? returned({ kind: 'function', name }) : outcome
  }

  private async moduleValue(module: string, site: Place | null): Promise<Value> {
    const { catalog } = this.setting
    const scope = catalog.scopes.get(module)
    const attrs: Pair[] = []
    for (const name of [...(scope?.names.keys() ?? []), ...(scope?.imports.keys() ?? [])]) {
      const member = isPrivate(name) ? undefined : catalog.members(module, name).at(-1)
      const outcome = member ? await this.valueOf(member, site) : MISSING
      if (outcome.kind === 'value') attrs.push([name, outcome.value])
    }
    for (const child of catalog.moduleNames) {
      const name = child.slice(child.lastIndexOf('.') + 1)
      if (child === qualify(module, name)) attrs.push([name, await this.moduleValue(child, site)])
    }
    return { kind: 'module', name: module, id: idOf(`module ${module}`), attrs }
  }
}
