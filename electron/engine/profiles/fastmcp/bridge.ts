// The host of one `execute` call. The errors are in FastMCP's own words, since the model reads them.
import { limitsOf } from '@shared/settings'
import { LOGGED_CHARS } from '../../host/call-log'
import type { Signature } from '../../host/declarations/signature'
import type { Router } from '../../host/router'
import type { CallArguments, FunctionCall, NameLookup, OsCall } from '../../monty/events'
import type { Answer } from '../../monty/futures'
import { readIfSmall } from '../../monty/read-values'
import { reprArguments, reprString } from '../../monty/repr'
import { MISSING, type Outcome, raised, returned, type Thrown } from '../../monty/requests'
import { pairsOf, typeName, type Value } from '../../monty/values'
import { callTool } from '../frameworks/call-tool'
import { describeErrors, type Invalid } from '../frameworks/validation'
import type { Bridge } from '../profile'
import { BRIDGE, keyOf, type Tool, type ToolTable } from '../tool-table'
import { forSandbox } from './results'

const FULL_NAME = `CodeMode._make_execute_tool.<locals>.execute.<locals>.${BRIDGE}`
const PARAMETERS = ['tool_name', 'params']

export class FastMcpBridge implements Bridge {
  private count = 0

  constructor(
    private readonly table: ToolTable,
    private readonly router: Router,
  ) {}

  async call(call: FunctionCall): Promise<Answer> {
    const { router } = this
    const { log, settings } = router.parts
    if (call.name !== BRIDGE) return { outcome: MISSING }
    const given = readIfSmall(call) ?? { args: [], kwargs: [] }
    const site = log.locate(call.site)
    const refuse = (type: string, message: string): Answer => {
      const outcome = raised(type, message)
      log.close(log.open({ name: BRIDGE, arguments: reprArguments(given, LOGGED_CHARS), site }), outcome, 0)
      return { outcome, isAsync: true }
    }
    const misfit = misfitOf(given)
    if (misfit) return refuse('TypeError', `${FULL_NAME}() ${misfit}`)
    const [name = null, params = null] = PARAMETERS.map((key, at) => given.args[at] ?? new Map(given.kwargs).get(key))
    const { max_tool_calls: budget = Infinity } = limitsOf(settings)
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
    return {
      ...answer,
      isAsync: true,
      outcome: answer.outcome instanceof Promise ? answer.outcome.then(shaped) : shaped(answer.outcome),
    }
  }

  async lookup({ name }: NameLookup): Promise<Outcome> {
    return name === BRIDGE ? returned({ kind: 'function', name }) : MISSING
  }

  os(call: OsCall): Promise<Outcome> {
    return this.router.osWithoutModules(call)
  }
}

function failed({ name }: Tool): string {
  return `${BRIDGE}(${reprString(name)}) failed: `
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
