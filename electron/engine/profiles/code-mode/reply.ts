import { MAX_REPLY_CHARS } from '@shared/bounds'
import { type ModelReply, streamText } from '@shared/results'
import type { Json } from '../../host/schemas/json-values'
import { NotJson, toJson } from '../../host/schemas/write-json'
import type { Ending } from '../profile'
import { cutToSize, failureText } from '../replies'

const MAX_LOGGED_CALLS = 50
const RETRY_HINTS = {
  validation: 'Nothing ran. Correct the program and submit it again.',
  runtime: 'The calls in tool_log have happened. Look at them and at the workspace before you retry.',
  tool: 'A tool failed, and no later call ran. Look at tool_log and at the workspace before you retry.',
}

export function codeModeReply(ending: Ending): ModelReply {
  const { result, bridge } = ending
  const failure = bridge?.failure
  const output = cutToSize(streamText(result.output))
  const text = failureText(result)
  if (text === null) return { ok: true, output, value: jsonValue(ending), error: null }
  const neverStarted =
    result.status === 'refused' ||
    result.findings.some(({ source, severity }) => source === 'parser' && severity === 'error')
  const phase = neverStarted ? 'validation' : failure ? 'tool' : 'runtime'
  const message =
    failure && !text.includes(failure.message) ? `${failure.type}: ${failure.message}\n\nAfter that:\n${text}` : text
  const tool_log = result.calls.slice(-MAX_LOGGED_CALLS).map((call) => ({
    name: call.name,
    arguments: call.arguments,
    ok: call.error === null && call.result !== null,
    output: call.result,
    error: call.error,
  }))
  return {
    ok: false,
    output,
    value: null,
    error: { phase, message: cutToSize(message), tool_log, retry_hint: RETRY_HINTS[phase] },
  }
}

/** As JSON if that fits, else as its repr, cut. */
function jsonValue({ value, result }: Ending): Json {
  try {
    const json = value === undefined ? undefined : toJson(value, MAX_REPLY_CHARS)
    if (json !== undefined) return json
  } catch (error) {
    if (!(error instanceof NotJson)) throw error
  }
  return result.value && cutToSize(result.value)
}
