// The host that a snippet talks to. It works out what a call is to, logs it, holds it to its contract, and leaves the
// answer to the first backend that takes it.
import { createHash } from 'node:crypto'
import type { Call, Place } from '@shared/results'
import { behaviourOf, type Settings } from '@shared/settings'
import type { CallArguments, FunctionCall, NameLookup, OsCall } from '../monty/events'
import type { FeedHost } from '../monty/feed'
import type { Answer } from '../monty/futures'
import { readIfSmall, ValueTooLarge } from '../monty/read-values'
import { repr, reprArguments } from '../monty/repr'
import { MISSING, type Outcome, raised, returned } from '../monty/requests'
import { typeName, type Value } from '../monty/values'
import type { Backend, BackendReply, CallResult, StubCall } from './backend'
import type { Bodies } from './bodies/bodies'
import { type HostObjects, idOf } from './bodies/objects'
import { type CallLog, LOGGED_CHARS } from './call-log'
import { type Catalog, isKind, isPrivate, type Member, placeOf, qualifiedName } from './declarations/catalog'
import { classInfo, type DeclaredClass, isProperty, methodsNamed } from './declarations/class-info'
import { matchCall, newContract } from './declarations/signature'
import { methodTarget, type Target, targetOf } from './declarations/targets'
import type { ExchangeLog } from './exchanges'
import type { StubNames } from './stub-names'

interface RouterParts {
  backends: Backend[]
  catalog: Catalog
  settings: Settings
  names: StubNames
  bodies: Bodies
  objects: HostObjects
  log: CallLog
  exchanges: ExchangeLog
  /** Their stubs are in no text that the user can open. */
  realTools: ReadonlyMap<string, unknown>
  /** The session has real tools, or answers that real ones gave. */
  expectsRealAnswers: boolean
}

const NO_ARGUMENTS: CallArguments = { args: [], kwargs: [] }
const MAX_IDENTIFYING_CHARS = 1_000_000
/** A flood of different calls must not fill the memory. Past this, repeats of a new call share one id. */
const MAX_COUNTED_CALLS = 100_000

export class Router implements FeedHost {
  private readonly timesCalled = new Map<string, number>()

  constructor(readonly parts: RouterParts) {}

  async call(call: FunctionCall): Promise<Answer> {
    const { catalog, names, log } = this.parts
    const site = log.locate(call.site)
    const given = readIfSmall(call)
    const refuse = (outcome: Outcome, error?: string): Answer => {
      const shown = reprArguments(given ?? NO_ARGUMENTS, LOGGED_CHARS)
      log.close(log.open({ name: call.name, arguments: shown, site, error }), outcome, 0)
      return { outcome }
    }
    if (!given) return refuse(raised('RuntimeError', `the arguments cannot cross: ${new ValueTooLarge().message}`))

    const { members, owner, receiver } = this.callee(call)
    const target = owner ? methodTarget(catalog, owner, call.name) : targetOf(catalog, members)
    if (target) return this.answer(target, given, site, { receiver })
    const last = members.at(-1)
    if (isKind(last, 'broken'))
      return refuse(raised('RuntimeError', `the stub '${call.name}' has a syntax error at line ${placeOf(last).line}`))
    // A `NewType` is called to mark a value.
    if (isKind(last, 'alias')) return { outcome: returned(given.args[0] ?? null) }
    if (last) {
      const outcome = await names.valueOfMember(last, site)
      if (outcome.kind !== 'value') return refuse(outcome)
      return refuse(raised('TypeError', `'${typeName(outcome.value)}' object is not callable`))
    }
    if (!call.objectId) return refuse(MISSING, `NameError: name '${call.name}' is not defined`)
    const holder = owner ? `'${owner.declaration.name}' object` : 'this host object'
    return refuse(raised('AttributeError', `${holder} has no attribute '${call.name}'`))
  }

  async lookup({ name, objectId, site }: NameLookup): Promise<Outcome> {
    const { catalog, names, bodies } = this.parts
    const { locate } = this.parts.log
    if (isPrivate(name)) return MISSING
    if (!objectId) return names.global(name, locate(site))
    const { owner, receiver } = this.objectWithId(objectId)
    const method = owner && methodsNamed(classInfo(catalog, owner), name).at(-1)
    const getter = owner && method && isProperty(method.declaration) && methodTarget(catalog, owner, name)
    if (getter && receiver) return (await this.answer(getter, NO_ARGUMENTS, locate(site), { receiver })).outcome
    if (method || !(owner || receiver)) return MISSING
    const { outcome } = await (receiver
      ? bodies.attribute(receiver, name)
      : bodies.constant(owner?.scope.module ?? null, [owner?.declaration.name ?? '', name]))
    return outcome.kind === 'raise' && outcome.type === 'AttributeError' ? MISSING : outcome
  }

  async os(call: OsCall): Promise<Outcome> {
    const outcome = await this.serveOs(call)
    if (!outcome) this.parts.log.addOsCall(call, MISSING, 0)
    return outcome ?? MISSING
  }

  /** For a host whose modules only hold tools, and cannot be imported. A file in a mount can be. */
  async osWithoutModules(call: OsCall): Promise<Outcome> {
    if (call.operation !== 'importModule') return this.os(call)
    const isHostModule = this.parts.catalog.moduleNames.includes(call.args.name)
    return (!isHostModule && (await this.serveOs(call))) || MISSING
  }

  /** null if no backend takes it. */
  private async serveOs(call: OsCall): Promise<Outcome | null> {
    const { backends, log } = this.parts
    for (const backend of backends) {
      const outcome = await backend.os?.(call, log.locate(call.site))
      if (outcome) return outcome
    }
    return null
  }

  /**
   * @param how.shownName what the log calls it, where that is not the stub's own name
   * @returns also a way to get the result as the host has it, with every attribute, once it is there
   */
  async answer(
    target: Target,
    given: CallArguments,
    site: Place | null,
    how: { receiver?: Value; shownName?: string } & Pick<StubCall, 'converted' | 'refusal' | 'direct'>,
  ): Promise<Answer & { logged: Call; result(): CallResult | undefined }> {
    const { catalog, settings, bodies, log, exchanges } = this.parts
    const { name, place, isAsync } = target
    const shown = reprArguments(given, LOGGED_CHARS)
    const stub = this.parts.realTools.has(name) ? null : place
    const logged = log.open({ name: how.shownName ?? name, arguments: shown, site, stub })
    const { converted, refusal } = how
    const match = matchCall(catalog, target.signatures, converted ?? given)
    // A host that validates the arguments says itself what is wrong with them.
    const breaches =
      converted || refusal
        ? []
        : [...match.breaches.map((problem) => `${name}(): ${problem}`), match.misfit ?? []].flat()
    for (const message of breaches) log.breach({ code: 'argument-type', message, site })
    bodies.onPrint = (print) => log.addOutput(logged, print)

    const call: StubCall = {
      id: this.idOf(name, shown, given),
      target,
      receiver: how.receiver,
      arguments: given,
      converted,
      refusal,
      direct: how.direct,
      match,
      logged,
    }
    exchanges.openCall(call)
    const reply = await this.ask(call)
    const { answeredBy, served, onSettled, startedAt, isDecided = false } = reply
    logged.answeredBy = answeredBy
    this.markIfNotReal(call, reply)
    let concluded: CallResult | undefined
    const result = () => concluded
    const conclude = (given: CallResult, since: number) => {
      concluded = given
      const outcome = this.conclude(call, given, since)
      exchanges.closeCall(call, given, isDecided)
      return outcome
    }
    if (served instanceof Promise)
      return { logged, result, isAsync, onSettled, outcome: served.then((late) => conclude(late, startedAt)) }
    const setDelayMs = answeredBy === 'tool' ? 0 : (behaviourOf(settings, name).delay_ms ?? 0)
    const delayMs = setDelayMs + (served.delayMs ?? 0)
    const outcome = conclude(served, startedAt - delayMs)
    // Calling a coroutine function with the wrong arguments fails at the call, not at the await.
    return {
      logged,
      result,
      outcome,
      delayMs,
      isAsync: isAsync && (refusal !== undefined || !(match.misfit && outcome.kind === 'raise')),
    }
  }

  private async ask(call: StubCall): Promise<BackendReply & { startedAt: number }> {
    for (const backend of this.parts.backends) {
      // Time spent at a pause is not the call's.
      const startedAt = performance.now()
      const reply = await backend.call?.(call)
      if (reply) return { ...reply, startedAt: reply.answeredBy === 'user' ? performance.now() : startedAt }
    }
    throw new Error(`No backend took the call to ${call.target.name}.`)
  }

  /** Where real answers are expected, one that a stub made up must not pass for one. */
  private markIfNotReal(call: StubCall, { answeredBy, isDecided }: BackendReply): void {
    const { settings, log } = this.parts
    if (answeredBy === 'recording' || answeredBy === 'tool' || isDecided) call.isFaked = false
    else if (answeredBy === 'none' && !call.isFaked) call.isFaked = false
    else if (call.isFaked)
      log.note(
        `${answeredBy === 'none' ? "The stub's own check of the arguments" : 'A generated value'} stood in for ${call.logged.name}: a replay never calls a real tool, and this call is new. Run All makes it for real.`,
      )
    else if (settings.answers === 'recorded' && answeredBy !== 'user') log.noteUnrecorded(call.logged)
    if (call.isFaked !== false && this.parts.expectsRealAnswers) call.isFaked = true
    if (call.isFaked && answeredBy !== 'user') call.logged.isMadeUp = true
  }

  private conclude({ target, match, logged, direct }: StubCall, served: CallResult, startedAt: number): Outcome {
    const { catalog, log } = this.parts
    const { outcome, original, raisedAt, partial, cut } = served
    // A framework does not hold a result to the stub that it rendered: it declares `str`, and delivers bytes.
    const isFact = logged.answeredBy === 'generated' || (direct && logged.answeredBy === 'recording')
    const mayLie = original !== undefined && !isFact && !match.misfit
    const breach = mayLie ? newContract(catalog).check(original, match.signature.returns) : null
    if (breach) {
      const message = `${target.name}(): result${breach.path}: ${breach.problem}`
      log.breach({ code: 'result-type', message, site: logged.site })
    }
    if (served.breach)
      log.breach({ code: 'result-type', message: `${target.name}(): ${served.breach}`, site: logged.site })
    if (served.isDenied) logged.isDenied = true
    if (served.printed) logged.output = served.printed
    if (raisedAt) logged.stub = raisedAt
    if (partial !== undefined) logged.result = repr(partial, LOGGED_CHARS)
    if (cut) log.noteCut(logged, cut)
    log.close(logged, outcome, performance.now() - startedAt)
    return outcome
  }

  /** The call's name and arguments, and how many such calls came before it. */
  private idOf(name: string, shown: string, given: CallArguments): string {
    const isWhole = shown.length < LOGGED_CHARS - 1
    const formatted = isWhole
      ? shown
      : createHash('sha1').update(reprArguments(given, MAX_IDENTIFYING_CHARS)).digest('hex')
    const key = `${name}(${formatted})`
    const earlier = this.timesCalled.get(key) ?? 0
    if (earlier > 0 || this.timesCalled.size < MAX_COUNTED_CALLS) this.timesCalled.set(key, earlier + 1)
    return `${key} ${earlier}`
  }

  private callee({ name, objectId }: FunctionCall): { members: Member[]; owner?: DeclaredClass; receiver?: Value } {
    if (!objectId) {
      const isHidden = name.split('.').some(isPrivate)
      return { members: isHidden ? [] : this.parts.catalog.membersNamed(name) }
    }
    const { owner, receiver } = this.objectWithId(objectId)
    if (name === '__call__' && owner && !receiver) return { members: [owner] }
    return isPrivate(name) ? { members: [] } : { members: [], owner, receiver }
  }

  /** An instance and its class, or a class alone. */
  private objectWithId(id: string): { owner?: DeclaredClass; receiver?: Value } {
    const { catalog, objects } = this.parts
    const object = objects.find(id)
    const candidates = object ? catalog.membersNamed(object.className) : [...catalog.all()]
    const classes = candidates.filter((member) => isKind(member, 'class'))
    return { owner: classes.find((member) => object || idOf(qualifiedName(member)) === id), receiver: object?.instance }
  }
}
