// The host of one Code Mode program. It answers `call_tool`, one call at a time, until a call fails.
import { describeError } from '@shared/results'
import { LOGGED_CHARS } from '../../host/call-log'
import type { Router } from '../../host/router'
import type { FunctionCall, NameLookup, OsCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { readIfSmall } from '../../monty/read-values'
import { repr } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import { dict, pairsOf, typeName, type Value } from '../../monty/values'
import type { Bridge } from '../profile'
import { BRIDGE, callArgumentsOf, type ToolTable } from '../tool-table'

export class CodeModeBridge implements Bridge {
  failure: Bridge['failure']
  private inFlight: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly table: ToolTable,
    private readonly router: Router,
  ) {}

  async call(call: FunctionCall): Promise<Answer> {
    if (!call.objectId && call.name !== BRIDGE) return { outcome: MISSING }
    await this.inFlight
    if (this.failure)
      return {
        outcome: raised('RuntimeError', `not run, because an earlier call failed: ${describeError(this.failure)}`),
        isAsync: !call.objectId,
      }
    if (call.objectId) return this.router.call(call)
    const answer = await this.answer(call)
    const outcome = Promise.resolve(answer.outcome).then((settled) => {
      if (settled.kind === 'raise') this.failure = { type: settled.type, message: settled.message }
      return settled
    })
    this.inFlight = outcome
    return { ...answer, outcome, isAsync: true }
  }

  async lookup(lookup: NameLookup): Promise<Outcome> {
    if (lookup.objectId) return this.router.lookup(lookup)
    return lookup.name === BRIDGE ? returned({ kind: 'function', name: BRIDGE }) : MISSING
  }

  os(call: OsCall): Promise<Outcome> {
    return this.router.osWithoutModules(call)
  }

  private async answer(call: FunctionCall): Promise<Answer> {
    const { table, router } = this
    const { log } = router.parts
    const site = log.locate(call.site)
    const { args = [], kwargs = [] } = readIfSmall(call) ?? {}
    const named = new Map(kwargs)
    const name = args[0] ?? named.get('name')
    const given = args[1] ?? named.get('arguments') ?? dict([])
    const refuse = (message: string): Answer => {
      const outcome = raised('TypeError', message)
      const shownName = typeof name === 'string' ? name : BRIDGE
      log.close(log.open({ name: shownName, arguments: repr(given, LOGGED_CHARS), site }), outcome, 0)
      return { outcome }
    }
    if (typeof name !== 'string' || args.length + kwargs.length > 2)
      return refuse(`${BRIDGE} takes a tool's name and one dict of its arguments, small enough to cross to the host.`)
    const tool = table.tools.get(name)
    if (!tool) return refuse(table.whyUnknown(name))
    const pairs = pairsOf(given).filter((pair): pair is [string, Value] => typeof pair[0] === 'string')
    if (typeName(given) !== 'dict' || pairs.length < pairsOf(given).length)
      return refuse(`Tool '${name}': the arguments must be a dict with str keys.`)
    const problems = table.problems(tool, new Map(pairs), true)
    if (problems.length > 0) return refuse(problems.map(({ message }) => message).join(' '))

    const answer = await router.answer(tool.target, callArgumentsOf(tool, new Map(pairs)), site, { shownName: name })
    const wrapped = (outcome: Outcome) =>
      outcome.kind === 'value'
        ? returned(
            dict([
              ['ok', true],
              ['output', outcome.value],
              ['error', null],
              ['truncated', answer.logged.isCut ?? false],
            ]),
          )
        : outcome
    return { ...answer, outcome: Promise.resolve(answer.outcome).then(wrapped) }
  }
}
