// The host of one Code Mode program. It answers `call_tool`, one call at a time, until a call fails.
import { describeError } from '@shared/results'
import { LOGGED_CHARS } from '../../host/call-log'
import type { FunctionCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { repr } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import { dict, pairsOf, typeName, type Value } from '../../monty/values'
import { Bridge, type BridgedCall, reshaped } from '../bridge'
import { CALL_TOOL, callArgumentsOf } from '../tool-table'

export class CodeModeBridge extends Bridge {
  private inFlight: Promise<unknown> = Promise.resolve()

  override async call(call: FunctionCall): Promise<Answer> {
    if (!call.objectId && call.name !== CALL_TOOL) return { outcome: MISSING }
    await this.inFlight
    if (this.failure)
      return {
        outcome: raised('RuntimeError', `not run, because an earlier call failed: ${describeError(this.failure)}`),
        isAsync: !call.objectId,
      }
    if (call.objectId) return this.router.call(call)
    const answer = await super.call(call)
    const outcome = Promise.resolve(answer.outcome).then((settled) => {
      if (settled.kind === 'raise') this.failure = { type: settled.type, message: settled.message }
      return settled
    })
    this.inFlight = outcome
    return { ...answer, outcome, isAsync: true }
  }

  protected async answer(call: BridgedCall): Promise<Answer> {
    const { table, router } = this
    const { args = [], kwargs = [] } = call.given ?? {}
    const named = new Map(kwargs)
    const name = args[0] ?? named.get('name')
    const given = args[1] ?? named.get('arguments') ?? dict([])
    const refuse = (message: string) =>
      call.refuse('TypeError', message, {
        name: typeof name === 'string' ? name : CALL_TOOL,
        arguments: repr(given, LOGGED_CHARS),
      })
    if (typeof name !== 'string' || args.length + kwargs.length > 2)
      return refuse(
        `${CALL_TOOL} takes a tool's name and one dict of its arguments, small enough to cross to the host.`,
      )
    const tool = table.tools.get(name)
    if (!tool) return refuse(table.whyUnknown(name))
    const pairs = pairsOf(given).filter((pair): pair is [string, Value] => typeof pair[0] === 'string')
    if (typeName(given) !== 'dict' || pairs.length < pairsOf(given).length)
      return refuse(`Tool '${name}': the arguments must be a dict with str keys.`)
    const problems = table.problems(tool, new Map(pairs), true)
    if (problems.length > 0) return refuse(problems.map(({ message }) => message).join(' '))

    const answer = await router.answer(tool.target, callArgumentsOf(tool, new Map(pairs)), call.site, {
      shownName: name,
    })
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
    return reshaped(answer, wrapped)
  }
}
