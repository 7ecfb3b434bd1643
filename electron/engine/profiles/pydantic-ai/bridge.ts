// The host of one `run_code` call.
import { limitsOf } from '@shared/settings'
import type { FunctionCall, OsCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import { dict, type Value } from '../../monty/values'
import { Bridge, type BridgedCall, reshaped } from '../bridge'
import { callTool } from '../frameworks/call-tool'
import { asJsonData } from '../frameworks/json-text'
import { describeErrors } from '../frameworks/validation'

export interface StartedCall {
  name: string
  arguments: Value
  /** Undefined unless it returned. */
  result?: Value
}

export class PydanticAiBridge extends Bridge {
  readonly settlesTogether = true
  readonly started: StartedCall[] = []
  isOverBudget = false
  private sleptSecs = 0

  protected async answer({ given, site, refuse }: BridgedCall, call: FunctionCall): Promise<Answer> {
    const { router } = this
    // A host module's function is called as it is.
    if (call.name.includes('.') || !given) return router.call(call)
    const tool = [...this.table.tools.values()].find(({ target }) => target.name === call.name)
    if (!tool) return refuse('NameError', `Unknown function: ${call.name}`)
    if (given.args.length > 0)
      return refuse('TypeError', `${call.name}() does not accept positional arguments; use keyword arguments`)
    const { max_tool_calls: budget = Infinity } = limitsOf(router.parts.settings)
    this.isOverBudget ||= this.started.length >= budget
    if (this.isOverBudget)
      return refuse(
        'RuntimeError',
        `Code mode allows ${budget} nested tool calls per \`run_code\` call and this snippet asked for more. Call fewer tools, for example by filtering the inputs first, or split the work across several \`run_code\` calls.`,
      )

    const started: StartedCall = { name: tool.name, arguments: dict(given.kwargs) }
    this.started.push(started)
    const answer = await callTool(router, tool, given.kwargs, site, {
      words: { missing: ['missing', 'Field required'], extra: ['extra_forbidden', 'Extra inputs are not permitted'] },
      refusal: (errors) => raised('ValueError', describeErrors(tool.name, errors)),
    })
    const shaped = (outcome: Outcome) => {
      if (outcome.kind !== 'value') return outcome
      started.result = asJsonData(answer.original() ?? outcome.value, true)
      return returned(started.result)
    }
    return reshaped(answer, shaped)
  }

  /** Not even a tool is a value. */
  override async lookup(): Promise<Outcome> {
    return MISSING
  }

  override os(call: OsCall): Promise<Outcome> {
    return this.router.os(call)
  }

  refuseSleep(seconds: number): Outcome | null {
    const { max_feed_duration_secs: allowed = Infinity } = limitsOf(this.router.parts.settings)
    const left = allowed - this.sleptSecs
    const short = (secs: number) => Number(secs.toPrecision(6))
    if (seconds > left)
      return raised(
        'TimeoutError',
        `sleeping ${short(seconds)}s would exceed the ${short(allowed)}s this code may sleep (max_duration_seconds); ${short(left)}s left`,
      )
    this.sleptSecs += seconds
    return null
  }
}
