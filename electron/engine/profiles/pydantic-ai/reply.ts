// What the model gets back from `run_code`. These are pydantic-ai's own words, since the model reads them.
import { type ModelReply, streamText } from '@shared/results'
import { jsonText } from '../../host/schemas/write-json'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, mapValue, type Value } from '../../monty/values'
import { hostRepr, pydanticData } from '../frameworks/json-text'
import type { Ending } from '../profile'
import { failureText } from '../replies'
import { PydanticAiBridge, type StartedCall } from './bridge'

export const RESET_ADVICE = {
  time: 'The code ran longer than its time limit and was stopped, so the session was reset. Re-run any imports, recreate any state you need, and make the code do less work per call.',
  memory:
    'The sandbox ran out of memory and the session was reset. Re-run any imports, recreate any state you need, and use less memory: process smaller batches, avoid large intermediate values, and print less output.',
  death: 'The code crashed the sandbox worker and the session was reset. Revise the code and try again.',
}
const SUSPENSIONS_ADVICE =
  "If this reports the sandbox session's `max_suspensions` limit, its cumulative host-interaction budget is exhausted. Further tool calls, OS callbacks, name lookups and future resolutions need a fresh session; revising the snippet does not replenish this budget. Pure Python using existing state may still work. Pass `restart: true` to start a fresh session; that discards all REPL variables, imports and definitions. Check the calls already started before continuing, and do not replay completed side effects."
const PREVIEW_CHARS = 120
const PREVIEW_ITEMS = 5
const MAX_LISTED_CHARS = 2_000

export function pydanticAiReply(ending: Ending): ModelReply {
  const { result, value } = ending
  if (result.status !== 'ok') return { ok: false, text: failure(ending) }
  const output = streamText(result.output)
  // A value that is too large to take in is shown as far as it was described.
  const safe = value === undefined ? result.value : modelSafe(value)
  if (output)
    return {
      ok: true,
      text: jsonText(dict([['output', output], ...(safe === null ? [] : [['result', safe] as [string, Value]])])),
    }
  const isEmptyList = isCompound(value) && value.kind === 'list' && value.items.length === 0
  const isText = typeof safe === 'string'
  return { ok: true, text: safe === null ? '{}' : isEmptyList ? '' : isText ? safe : jsonText(safe) }
}

function modelSafe(value: Value): Value {
  const finite = (part: Value) => (typeof part === 'number' && !Number.isFinite(part) ? repr(part, Infinity) : part)
  const base64 = (bytes: Buffer) => bytes.toString('base64').replaceAll('+', '-').replaceAll('/', '_')
  const data = mapValue(pydanticData(value, { bytes: base64, foreign: hostRepr }), (part) => {
    if ('pairs' in part) return dict(part.pairs.map(([key, item]) => [key, finite(item)]))
    return 'items' in part ? { ...part, items: part.items.map(finite) } : part
  })
  return finite(data)
}

function failure({ result, bridge, interruption }: Ending): string {
  const { error, diagnostics } = result
  if (diagnostics !== undefined) return `Type error in code:\n${diagnostics}`
  if (!error) return failureText(result) ?? ''
  const own = bridge instanceof PydanticAiBridge ? bridge : null
  const started = own?.started.length ? [describeStarted(own.started)] : []
  if (interruption === 'death')
    return [RESET_ADVICE[error.type === 'TimeoutError' ? 'time' : 'death'], ...started].join('\n\n')
  const printed = streamText(result.output).replace(/\n+$/, '')
  const shown = `${printed && `[stdout before error]\n${printed}\n[/stdout before error]\n`}${error.montyText}`
  if (error.type === 'SyntaxError') return `Syntax error in code:\n${shown}`
  const advice = interruption && { ...RESET_ADVICE, suspensions: SUSPENSIONS_ADVICE, sleep: '' }[interruption]
  const namesLimit = /time limit exceeded|memory limit exceeded|suspension limit /.test(error.message)
  return [
    `Runtime error:\n${shown}`,
    ...(own?.isOverBudget || namesLimit || advice ? started : []),
    ...(advice ? [advice] : []),
  ].join('\n\n')
}

function describeStarted(calls: StartedCall[]): string {
  const lines: string[] = []
  let chars = 0
  for (const { name, arguments: given, result } of calls) {
    const outcome =
      result === undefined ? 'did not finish, so it may have applied a partial change' : `returned ${preview(result)}`
    const line = `- ${name}(${preview(given)}) ${outcome}`
    chars += line.length
    lines.push(chars > MAX_LISTED_CHARS ? `- ... and ${calls.length - lines.length} more not shown` : line)
    if (chars > MAX_LISTED_CHARS) break
  }
  return `${calls.length} nested tool calls started before execution stopped:\n${lines.join('\n')}\nAccount for all ${calls.length} before retrying; repeating a call repeats whatever it already did.`
}

function preview(value: Value, isNested = false): string {
  const rest = (count: number, shown: number, unit: string) => (count > shown ? ` ... (${count} ${unit} total)` : '')
  if (typeof value === 'string') {
    const letters = [...value]
    return repr(letters.slice(0, PREVIEW_CHARS).join(''), Infinity) + rest(letters.length, PREVIEW_CHARS, 'chars')
  }
  if (value instanceof Uint8Array)
    return repr(value.subarray(0, PREVIEW_CHARS), Infinity) + rest(value.length, PREVIEW_CHARS, 'bytes')
  if (!isCompound(value)) return repr(value, Infinity)
  const isDict = 'pairs' in value
  if (!isDict && value.kind !== 'list' && value.kind !== 'tuple') return `<${value.kind}>`
  const [opening, closing] = isDict ? '{}' : '[]'
  const parts = isDict ? value.pairs : itemsOf(value).map((item) => [item])
  if (isNested) return `${opening}${parts.length} items${closing}`
  const shown = parts.slice(0, PREVIEW_ITEMS).map((part) => part.map((each) => preview(each, true)).join(': '))
  return `${opening}${shown.join(', ')}${closing}${rest(parts.length, PREVIEW_ITEMS, 'items')}`
}
