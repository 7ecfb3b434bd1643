// The host of one `execute` call. The errors are in FastMCP's own words, since the model reads them.
import { limitsOf } from '@shared/settings'
import type { Signature } from '../../host/declarations/signature'
import type { CallArguments, FunctionCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { reprString } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned, type Thrown } from '../../monty/requests'
import { pairsOf, typeName, type Value } from '../../monty/values'
import { Bridge, type BridgedCall, reshaped } from '../bridge'
import { callTool } from '../frameworks/call-tool'
import { describeErrors, type Invalid } from '../frameworks/validation'
import { CALL_TOOL, keyOf, type Tool } from '../tool-table'
import { forSandbox } from './results'

const FULL_NAME = `CodeMode._make_execute_tool.<locals>.execute.<locals>.${CALL_TOOL}`
const PARAMETERS = ['tool_name', 'params']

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
    if (params !== null && typeName(params) !== 'dict') {
      const invalid = {
        path: ['arguments'],
        type: 'dict_type',
        message: 'Input should be a valid dictionary',
        input: params,
      }
      return refuse('ValueError', describeErrors('CallToolRequestParams', [invalid]))
    }

    const signature = tool.target.signatures.at(-1)
    const parameterFor = (key: Value) =>
      signature?.parameters.find((each) => keyOf(tool, each.name) === key)?.name ?? String(key)
    const answer = await callTool(
      router,
      tool,
      pairsOf(params).map(([key, value]) => [parameterFor(key), value]),
      site,
      {
        words: {
          missing: ['missing_argument', 'Missing required argument'],
          extra: ['unexpected_keyword_argument', 'Unexpected keyword argument'],
        },
        refusal: (errors) => raised('Exception', `${failed(tool)}${invalidText(tool, errors, signature)}`),
      },
    )
    const shaped = (outcome: Outcome) => {
      if (outcome.kind === 'value') return returned(forSandbox(answer.original() ?? outcome.value, signature?.returns))
      return outcome.kind === 'raise' ? toolError(tool, outcome) : outcome
    }
    return reshaped(answer, shaped)
  }
}

function failed({ name }: Tool): string {
  return `${CALL_TOOL}(${reprString(name)}) failed: `
}

/** Every failure arrives as `Exception`. One from a recording, or from validation, has been put so already. */
function toolError(tool: Tool, { type, message }: Thrown): Outcome {
  if (message.startsWith(failed(tool))) return raised('Exception', message)
  const text = type === 'KeyError' && !/^\d+$/.test(message) ? reprString(message) : message
  return raised('Exception', `${failed(tool)}Error calling tool ${reprString(tool.name)}: ${text}`)
}

function invalidText(tool: Tool, errors: Invalid[], signature: Signature | undefined): string {
  const names = signature?.parameters.map(({ name, required }) => keyOf(tool, name) + (required ? '*' : '')) ?? []
  const valid = names.length > 0 ? `\nValid parameters for ${tool.name} (* = required): ${names.join(', ')}` : ''
  return errors.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ') + valid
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
