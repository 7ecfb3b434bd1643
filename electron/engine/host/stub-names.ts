// What the names in the stubs stand for in the sandbox: constants, classes, functions as values, and host modules.
import type { Place } from '@shared/results'
import { qualify } from '@shared/stubs'
import type { OsCall } from '../monty/events'
import { MISSING, type Outcome, raised, returned } from '../monty/requests'
import type { Pair, Value } from '../monty/values'
import type { Backend } from './backend'
import type { Bodies } from './bodies/bodies'
import { classValue, idOf } from './bodies/objects'
import type { CallLog } from './call-log'
import { type Catalog, isKind, isPrivate, type Member, qualifiedName } from './declarations/catalog'
import { builtinBase, classInfo } from './declarations/class-info'
import type { HandedOut } from './declarations/handed-out'
import { newContract } from './declarations/signature'
import { constantSignature } from './declarations/targets'

export class StubNames implements Backend {
  constructor(
    private readonly catalog: Catalog,
    private readonly bodies: Bodies,
    private readonly log: CallLog,
    private readonly handedOut: HandedOut,
  ) {}

  async global(name: string, site: Place | null): Promise<Outcome> {
    const member = this.catalog.members(null, name).at(-1)
    if (!member) return MISSING
    this.handedOut.noteName(name, this.catalog)
    return this.valueOfMember(member, site)
  }

  /** Serves the import of a host module. */
  async os(call: OsCall, site: Place | null): Promise<Outcome | null> {
    if (call.operation !== 'importModule' || !this.catalog.moduleNames.includes(call.args.name)) return null
    this.handedOut.noteModule(call.args.name, this.catalog)
    return returned(await this.moduleValue(call.args.name, site))
  }

  /** Fresh values for the global names that the session holds from older stubs. */
  async refreshedInputs(isReboundByUser: (name: string) => boolean): Promise<Record<string, Value>> {
    const { catalog, handedOut } = this
    const inputs: [string, Value][] = []
    for (const name of handedOut.staleNames(catalog)) {
      const member = catalog.members(null, name).at(-1)
      const outcome = member && !isReboundByUser(name) ? await this.valueOfMember(member, null) : MISSING
      if (outcome.kind === 'value') inputs.push([name, outcome.value])
      if (outcome.kind !== 'raise') handedOut.noteName(name, catalog)
    }
    return Object.fromEntries(inputs)
  }

  async valueOfMember(member: Member, site: Place | null): Promise<Outcome> {
    const { catalog, bodies, log } = this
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
    const { catalog } = this
    const scope = catalog.scopes.get(module)
    const attrs: Pair[] = []
    for (const name of [...(scope?.names.keys() ?? []), ...(scope?.imports.keys() ?? [])]) {
      const member = isPrivate(name) ? undefined : catalog.members(module, name).at(-1)
      const outcome = member ? await this.valueOfMember(member, site) : MISSING
      if (outcome.kind === 'value') attrs.push([name, outcome.value])
    }
    for (const child of catalog.moduleNames) {
      const name = child.slice(child.lastIndexOf('.') + 1)
      if (child === qualify(module, name)) attrs.push([name, await this.moduleValue(child, site)])
    }
    return { kind: 'module', name: module, id: idOf(`module ${module}`), attrs }
  }
}
