// The host of one `run_code` call. The errors are in pydantic-ai's own words, since the model reads them.
import { limitsOf } from '@shared/settings'
import type { CallResult } from '../../host/backend'
import type { FunctionCall, OsCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { MISSING, type Outcome, raised, returned } from '../../monty/requests'
import { dict, type Value } from '../../monty/values'
import { Bridge, type BridgedCall, reshaped } from '../bridge'
import { callTool } from '../frameworks/call-tool'
import { asJsonData } from '../frameworks/json-text'
import { describeErrors } from '../frameworks/validation-errors'
import { filesIn } from './files'
import { isOutputFunction, sandboxNameOf, validateArguments } from './tools'

interface StartedCall {
  name: string
  arguments: Value
  /** Undefined unless it returned. */
  result?: Value
}

interface RaisedCall {
  call: StartedCall
  message: string
  /** It raised `ToolFailed`, which tells the model not to try again. */
  isFinal: boolean
}

const OUTPUT_SUBMITTED = 'The final output was submitted, so the code stopped here.'
const OUTPUT_REJECTED = 'The output was rejected, so the code stopped here.'
const AFTER_THE_OUTPUT =
  'This code already submitted the final output, or had a submission blocked, so it cannot call more functions.'

export class PydanticAiBridge extends Bridge {
  readonly settlesTogether = true
  readonly started: StartedCall[] = []
  /** In the order in which they ended. */
  readonly raised: RaisedCall[] = []
  readonly files = new Set<string>()
  isOverBudget = false
  /** Set once the snippet has called an output function. That decides the reply, whatever the snippet does next. */
  submission: { rejection: string | null } | null = null
  private readonly pending: Promise<Outcome>[] = []
  private sleptSecs = 0

  protected async answer({ given, site, refuse }: BridgedCall, call: FunctionCall): Promise<Answer> {
    const { router } = this
    const isInAModule = call.name.includes('.')
    const tool = [...this.table.tools.values()].find((each) => sandboxNameOf(each) === call.name)
    if (tool && this.submission) return refuse('RuntimeError', AFTER_THE_OUTPUT)
    // A host module's function is called as it is.
    if (isInAModule || !given) return router.call(call)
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
    // A tool that is not awaited runs alone.
    if (!tool.target.isAsync) await Promise.all(this.pending.splice(0))

    const started: StartedCall = { name: tool.name, arguments: dict(given.kwargs) }
    this.started.push(started)
    const answer = await callTool(router, tool, site, {
      given: given.kwargs,
      validate: () => validateArguments(tool, given.kwargs),
      refusal: ({ title = tool.name, errors }) => raised('ValueError', describeErrors(title, errors)),
    })
    const shaped = reshaped(answer, (outcome) =>
      isOutputFunction(tool) ? this.submit(outcome, answer.result()) : this.settle(started, outcome, answer.result()),
    )
    if (shaped.outcome instanceof Promise) this.pending.push(shaped.outcome)
    return shaped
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

  private settle(call: StartedCall, outcome: Outcome, served?: CallResult): Outcome {
    if (outcome.kind === 'raise')
      this.raised.push({ call, message: outcome.message, isFinal: served?.exceptionName === 'ToolFailed' })
    if (outcome.kind !== 'value') return outcome
    call.result = asJsonData(served?.original ?? outcome.value, true)
    for (const digest of filesIn(call.result)) this.files.add(digest)
    return returned(call.result)
  }

  /** A recording of the wire has only the exception that stopped the snippet. */
  private submit(outcome: Outcome, served?: CallResult): Outcome {
    if (outcome.kind === 'raise' && outcome.message !== OUTPUT_SUBMITTED) {
      if (served?.exceptionName !== 'OutputRejected' && outcome.message !== OUTPUT_REJECTED) return outcome
      this.submission = { rejection: outcome.message }
      return raised('RuntimeError', OUTPUT_REJECTED)
    }
    this.submission = { rejection: null }
    return raised('RuntimeError', OUTPUT_SUBMITTED)
  }
}
