// The host of one Code Mode program. It answers `call_tool`, one call at a time, until a call fails.
import { describeError } from '@shared/results'
import { LOGGED_CHARS } from '../../host/call-log'
import { answerStubCall, type CallSetting } from '../../host/stub-calls'
import { type HostSetting, StubHost } from '../../host/router'
import type { CallArguments, FunctionCall, NameLookup, OsCall } from '../../monty/events'
import type { FeedHost } from '../../monty/feed'
import type { Answer } from '../../monty/futures'
import { IMPORT } from '../../monty/os-calls'
import { ValueTooLarge } from '../../monty/read-values'
import { repr } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import { dict, pairsOf, typeName, type Value } from '../../monty/values'
import type { Hosted } from '../profile'
import { BRIDGE, type Catalogue, callArgumentsOf } from './tool-table'

export class Bridge implements FeedHost, Hosted {
  readonly host = this
  failure: Hosted['failure']
  /** Serves the objects that tools return, and refuses OS calls. */
  private readonly rest: StubHost
  private inFlight: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly catalogue: Catalogue,
    private readonly setting: HostSetting,
    private readonly callTool: CallSetting['callTool'],
  ) {
    this.rest = new StubHost(setting)
  }

  async call(call: FunctionCall): Promise<Answer> {
    if (!call.objectId && call.name !== BRIDGE) return { outcome: MISSING }
    await this.inFlight
    if (this.failure)
      return {
        outcome: raised('RuntimeError', `not run, because an earlier call failed: ${describeError(this.failure)}`),
        isAsync: !call.objectId,
      }
    if (call.objectId) return this.rest.call(call)
    const answer = await this.answer(call)
    const outcome = Promise.resolve(answer.outcome).then((settled) => {
      if (settled.kind === 'raise') this.failure = { type: settled.type, message: settled.message }
      return settled
    })
    this.inFlight = outcome
    return { ...answer, outcome, isAsync: true }
  }

  async lookup(lookup: NameLookup): Promise<Outcome> {
    if (lookup.objectId) return this.rest.lookup(lookup)
    return lookup.name === BRIDGE ? returned({ kind: 'function', name: BRIDGE }) : MISSING
  }

  async os(call: OsCall): Promise<Outcome> {
    return call.name === IMPORT ? MISSING : this.rest.os(call)
  }

  private async answer(call: FunctionCall): Promise<Answer> {
    const { catalogue, setting } = this
    const site = setting.locate(call.site)
    const { args, kwargs } = readOrNothing(call)
    const named = new Map(kwargs)
    const name = args[0] ?? named.get('name')
    const given = args[1] ?? named.get('arguments') ?? dict([])
    const refuse = (message: string): Answer => {
      const outcome = raised('TypeError', message)
      setting.log.close(
        setting.log.open({
          name: typeof name === 'string' ? name : BRIDGE,
          arguments: repr(given, LOGGED_CHARS),
          site,
        }),
        outcome,
        0,
      )
      return { outcome }
    }
    if (typeof name !== 'string' || args.length + kwargs.length > 2)
      return refuse(`${BRIDGE} takes a tool's name and one dict of its arguments, small enough to cross to the host.`)
    const tool = catalogue.tools.get(name)
    if (!tool) return refuse(catalogue.whyUnknown(name))
    const pairs = pairsOf(given).filter((pair): pair is [string, Value] => typeof pair[0] === 'string')
    if (typeName(given) !== 'dict' || pairs.length < pairsOf(given).length)
      return refuse(`Tool '${name}': the arguments must be a dict with str keys.`)
    const problems = catalogue.problems(tool, new Map(pairs), true)
    if (problems.length > 0) return refuse(problems.map(({ message }) => message).join(' '))

    let truncated = false
    const callTool: CallSetting['callTool'] = (stubName, callArguments, logged) => {
      logged.name = name
      return this.callTool?.(stubName, callArguments, logged)?.then((answer) => {
        truncated = answer.cut !== undefined
        return answer
      })
    }
    const answer = await answerStubCall(
      { ...setting, callTool },
      tool.target,
      undefined,
      callArgumentsOf(tool, new Map(pairs)),
      site,
    )
    const wrapped = (outcome: Outcome) =>
      outcome.kind === 'value'
        ? returned(
            dict([
              ['ok', true],
              ['output', outcome.value],
              ['error', null],
              ['truncated', truncated],
            ]),
          )
        : outcome
    return { ...answer, outcome: Promise.resolve(answer.outcome).then(wrapped) }
  }
}

function readOrNothing(call: FunctionCall): CallArguments {
  try {
    return call.read()
  } catch (error) {
    if (error instanceof ValueTooLarge) return { args: [], kwargs: [] }
    throw error
  }
}
