// The calls that a host answered on the wire, under the names that stubs give them.
import type { ProfileName } from '@shared/settings'
import type { Exchange, FunctionCall, NameLookup } from '../../../monty/events'
import { readIfSmall } from '../../../monty/read-values'
import type { Outcome } from '../../../monty/requests'
import { isCompound, mapValue, pairsOf, type Value } from '../../../monty/values'
import { CALL_TOOL } from '../../../profiles/tool-table'
import type { ObservedCall } from '../observed'
import type { SeenFeed } from './worker-log'

/** What a framework says when it turns a call away before any tool. Its profile says the same. */
const TURNED_AWAY =
  /^(Unknown (function|tool): |Code mode allows \d+ |Tool call limit exceeded: |This code already submitted )|\(\) does not accept positional arg/
const CALL_BUDGET = /^(?:Code mode allows|Tool call limit exceeded: at most) (\d+) /

export class SeenCalls {
  /** Global names and modules' attributes that the host gave a value that is no function. */
  readonly constants = new Map<string | null, Map<string, Value>>()
  callBudget: number | undefined
  /** The class of each host object, and of each class itself. */
  private readonly objects = new Map<string, { className: string; isClass: boolean }>()
  /** By the name under which the sandbox calls them. */
  private readonly moduleFunctions = new Map<string, Pick<ObservedCall, 'name' | 'owner'>>()

  constructor(private readonly profile: ProfileName) {}

  of({ request, exchanges }: SeenFeed): ObservedCall[] {
    for (const value of Object.values(request.inputs ?? {})) this.noteObjects(value)
    // An answer may come after a later call, so all objects are known first.
    for (const { outcome } of exchanges) if (outcome?.kind === 'value') this.noteObjects(outcome.value)
    return exchanges.flatMap((exchange) => this.callOf(exchange) ?? [])
  }

  private callOf({ asked, outcome, isAsync = false }: Exchange): ObservedCall | null {
    if (outcome?.kind === 'missing') return null
    if (asked.kind === 'call') return this.functionCall(asked, outcome, isAsync)
    if (asked.kind === 'lookup') return this.lookup(asked, outcome)
    if (asked.operation === 'importModule' && outcome?.kind === 'value') this.noteModule(asked.args.name, outcome.value)
    return null
  }

  private functionCall(asked: FunctionCall, outcome: Outcome | undefined, isAsync: boolean): ObservedCall | null {
    const given = readIfSmall(asked) ?? { args: [], kwargs: [] }
    const call = { name: asked.name, given, outcome, isAsync }
    const failure = outcome?.kind === 'raise' ? outcome.message : null
    if (this.profile !== 'repl' && failure && TURNED_AWAY.test(failure)) {
      this.callBudget = Number(CALL_BUDGET.exec(failure)?.[1]) || this.callBudget
      return null
    }
    if (this.profile === 'fastmcp' && asked.name === CALL_TOOL) {
      const [name, params = null] = ['tool_name', 'params'].map(
        (key, at) => given.args[at] ?? new Map(given.kwargs).get(key),
      )
      const isTools = typeof name === 'string' && (failure?.startsWith(`${CALL_TOOL}(`) ?? true)
      if (!isTools || (params !== null && !(isCompound(params) && params.kind === 'dict'))) return null
      return { ...call, name, given: { args: [], kwargs: pairsOf(params).map(([key, value]) => [String(key), value]) } }
    }
    const object = this.objects.get(asked.objectId ?? '')
    if (!object) return asked.objectId ? null : { ...call, ...this.moduleFunctions.get(asked.name) }
    if (object.isClass && asked.name === '__call__') return { ...call, name: object.className }
    return { ...call, owner: { kind: 'class', name: object.className } }
  }

  private lookup({ name, objectId }: NameLookup, outcome: Outcome | undefined): ObservedCall | null {
    const object = this.objects.get(objectId ?? '')
    if (objectId && object) {
      const owner = { kind: 'class', name: object.className } as const
      return { name, owner, given: { args: [], kwargs: [] }, outcome, isAsync: false, attributeOf: objectId }
    }
    if (!objectId && outcome?.kind === 'value') this.noteConstant(null, name, outcome.value)
    return null
  }

  private noteConstant(module: string | null, name: string, value: Value): void {
    const known = this.constants.get(module) ?? new Map<string, Value>()
    this.constants.set(module, known)
    if (!known.has(name) && !(isCompound(value) && value.kind === 'function')) known.set(name, value)
  }

  private noteModule(module: string, value: Value): void {
    if (!isCompound(value) || value.kind !== 'module') return
    for (const [key, attribute] of value.attrs) {
      const name = String(key)
      if (isCompound(attribute) && attribute.kind === 'module') this.noteModule(`${module}.${name}`, attribute)
      else this.noteConstant(module, name, attribute)
      if (isCompound(attribute) && attribute.kind === 'function')
        this.moduleFunctions.set(attribute.name, { name, owner: { kind: 'module', name: module } })
    }
  }

  private noteObjects(value: Value): void {
    mapValue(value, (part) => {
      if (part.kind === 'instance') this.objects.set(part.id, { className: part.type.name, isClass: false })
      if (part.kind === 'type') this.objects.set(part.id, { className: part.name, isClass: true })
      return part
    })
  }
}
