// The host of one `execute` call. The errors are in FastMCP's own words, since the model reads them.
import { limitsOf } from '@shared/settings'
import type { CallResult } from '../../host/backend'
import type { CallArguments, FunctionCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { reprString } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned, type Thrown } from '../../monty/requests'
import { pairsOf, typeName, type Value } from '../../monty/values'
import { Bridge, type BridgedCall, reshaped } from '../bridge'
import { callTool } from '../frameworks/call-tool'
import { parametersOf, validateCall, type Wording } from '../frameworks/validation'
import { describeErrors, type Invalid } from '../frameworks/validation-errors'
import { CALL_TOOL, keyOf, type Tool } from '../tool-table'
import { forSandbox, resultForm } from './results'

const FULL_NAME = `CodeMode._make_execute_tool.<locals>.execute.<locals>.${CALL_TOOL}`
const PARAMETERS = ['tool_name', 'params']
const AS_ARGUMENTS: Wording = {
  missing: ['missing_argument', 'Missing required argument'],
  extra: ['unexpected_keyword_argument', 'Unexpected keyword argument'],
}

export class FastMcpBridge extends Bridge {
  private count = 0

  override async call(call: FunctionCall): Promise<Answer> {
    return call.name === CALL_TOOL ? { ...(await super.call(call)), isAsync: true } : { outcome: MISSING }
  }

  protected async answer({ given = { args: [], kwargs: [] }, site, refuse }: BridgedCall): Promise<Answer> {
    const { router } = this
    const misfit = misfitOf(given)
    if (misfit) return refuse('TypeError', `${FULL_NAME}() ${misfit}`)
    const [name = null, params = null] = PARAMETERS.map((key, at) => given.args[at] ?? new Map(given.kwargs).get(key))
    const { max_tool_calls: budget = Infinity } = limitsOf(router.parts.settings)
    if (++this.count > budget)
      return refuse(
        'Exception',
        `Tool call limit exceeded: at most ${budget} call_tool() invocations are allowed per execute().`,
      )
    const tool = this.table.tools.get(String(name))
    if (!tool) return refuse('Exception', `Unknown tool: ${name}`)
    const invalid = problemsWith(params)
    if (invalid.length > 0) return refuse('ValueError', describeErrors('CallToolRequestParams', invalid))

    const signature = tool.target.signatures.at(-1)
    const parameterFor = (key: string) =>
      signature?.parameters.find((each) => keyOf(tool, each.name) === key)?.name ?? key
    const sent = pairsOf(params).map(([key, value]): [string, Value] => [String(key), value])
    const named = sent.map(([key, value]): [string, Value] => [parameterFor(key), value])
    const answer = await callTool(router, tool, site, {
      given: named,
      sent,
      validate: () => validateCall(tool, named, AS_ARGUMENTS),
      refusal: ({ errors }) => raised('Exception', `${failed(tool)}${invalidText(tool, errors)}`),
      asStubAnswer: (delivered) => asStubAnswer(tool, delivered),
    })
    const shaped = (outcome: Outcome) => {
      const { original, isVerbatim, exceptionName } = answer.result() ?? {}
      if (isVerbatim) return outcome
      if (outcome.kind === 'value') return returned(forSandbox(original ?? outcome.value, signature?.returns))
      return outcome.kind === 'raise' ? toolError(tool, outcome, exceptionName === 'ToolError') : outcome
    }
    return reshaped(answer, shaped)
  }
}

/** What is wrong with `params` as a whole. */
function problemsWith(params: Value): Invalid[] {
  if (params !== null && typeName(params) !== 'dict')
    return [{ path: ['arguments'], type: 'dict_type', message: 'Input should be a valid dictionary', input: params }]
  return pairsOf(params).flatMap(([key]) => {
    const path = ['arguments', String(key), '[key]']
    return typeof key === 'string'
      ? []
      : { path, type: 'string_type', message: 'Input should be a valid string', input: key }
  })
}

/** The stub's answer that FastMCP would deliver so. Where there is none, it stays marked as delivered. */
function asStubAnswer(tool: Tool, delivered: CallResult): CallResult {
  const { outcome, isVerbatim } = delivered
  const unmarked = { ...delivered, isVerbatim: false }
  if (!isVerbatim) return delivered
  if (outcome.kind === 'raise')
    return outcome.type === 'Exception' && outcome.message.startsWith(failed(tool)) ? unmarked : delivered
  if (outcome.kind !== 'value') return delivered
  const [only, other] = pairsOf(outcome.value)
  if (resultForm(tool.target.signatures.at(-1)?.returns) === 'wrapped')
    return only?.[0] === 'result' && !other ? { ...unmarked, outcome: returned(only[1]) } : delivered
  return ['dict', 'str'].includes(typeName(outcome.value)) ? unmarked : delivered
}

function failed({ name }: Tool): string {
  return `${CALL_TOOL}(${reprString(name)}) failed: `
}

/** Every failure arrives as `Exception`. One from a recording, or from validation, has been put so already. */
function toolError(tool: Tool, { type, message }: Thrown, isForTheModel: boolean): Outcome {
  if (message.startsWith(failed(tool))) return raised('Exception', message)
  if (isForTheModel) return raised('Exception', failed(tool) + message)
  const text = type === 'KeyError' && !/^\d+$/.test(message) ? reprString(message) : message
  return raised('Exception', `${failed(tool)}Error calling tool ${reprString(tool.name)}: ${text}`)
}

function invalidText(tool: Tool, errors: Invalid[]): string {
  const names = parametersOf(tool).map(({ name, required }) => keyOf(tool, name) + (required ? '*' : ''))
  const valid = names.length > 0 ? `\nValid parameters for ${tool.name} (* = required): ${names.join(', ')}` : ''
  return errors.map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`).join('; ') + valid
}

/** As CPython words it. */
function misfitOf({ args, kwargs }: CallArguments): string | null {
  const unknown = kwargs.find(([key]) => !PARAMETERS.includes(key))?.[0]
  if (unknown) return `got an unexpected keyword argument '${unknown}'`
  if (args.length > PARAMETERS.length) return `takes 2 positional arguments but ${args.length} were given`
  const missing = PARAMETERS.slice(args.length).filter((name) => !kwargs.some(([key]) => key === name))
  if (missing.length === 0) return null
  return `missing ${missing.length} required positional argument${missing.length > 1 ? 's' : ''}: ${missing.map(reprString).join(' and ')}`
}
