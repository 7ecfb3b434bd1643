// What the model gets back from `run_code`. These are pydantic-ai's own words, since the model reads them.
import { type ModelReply, streamText } from '@shared/results'
import { limitsOf } from '@shared/settings'
import { counted } from '@shared/text'
import { applyEdits, format } from 'jsonc-parser'
import { hostRepr } from '../../host/schemas/client-objects'
import { textAt, unpacked } from '../../host/schemas/exact-json'
import { jsonText } from '../../host/schemas/write-json'
import { repr } from '../../monty/repr'
import { dict, isCompound, itemsOf, list, mapValue, type Value } from '../../monty/values'
import { pydanticData } from '../frameworks/json-text'
import type { Ending, Profile, RunMemory } from '../profile'
import { failureText } from '../replies'
import { PydanticAiBridge } from './bridge'
import { splitFiles } from './files'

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

export function pydanticAiReply(ending: Ending, memory: RunMemory): ModelReply {
  const { result, value } = ending
  const output = streamText(result.output)
  const { submission } = bridgeOf(ending) ?? {}
  if (submission?.rejection)
    return {
      ok: false,
      text: output
        ? afterOutput(output, `The output was rejected:\n${indented(submission.rejection)}`)
        : submission.rejection,
    }
  if (submission) return { ok: true, text: jsonText(dict(output ? [['output', output]] : [])) }
  if (result.status !== 'ok') return { ok: false, text: failure(ending) }
  const { files, rest } = splitFiles(value ?? null, filesAfter(ending, memory))
  // With printed output a tuple goes under a key, where its files are data.
  if (files.length > 0 && !(output && isCompound(value) && value.kind === 'tuple')) {
    const data = [...(output ? [output] : []), ...rest].map(modelSafe)
    const whole = data.length > 1 ? list(data) : (data[0] ?? '')
    return { ok: true, text: typeof whole === 'string' ? whole : jsonText(whole) }
  }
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

export const concludeSnippet: Profile['conclude'] = (ending, before, settings) => {
  const { max_retries: allowed = Infinity } = limitsOf(settings)
  const { submission } = bridgeOf(ending) ?? {}
  const { status } = ending.result
  const files = filesAfter(ending, before)
  const isRetry = (status === 'error' || status === 'refused') && !submission && !finalFailure(ending)
  const retries = isRetry ? before.retries + 1 : status === 'ok' ? 0 : before.retries
  const sent = splitFiles(ending.value ?? null, files).files.map((file) => textAt(file, 'media_type'))
  const notices = [
    retries > allowed &&
      `pydantic-ai would have ended the run here, with UnexpectedModelBehavior: ${counted(retries, 'snippet')} failed in a row, and max_retries is ${allowed}.`,
    submission?.rejection === null && 'This is how the final output stops a snippet. pydantic-ai ends the run with it.',
    sent.length > 0 &&
      `Beside the reply, the model receives ${counted(sent.length, 'file')}: ${[...new Set(sent)].join(', ')}.`,
  ]
  return {
    memory: { files, retries: retries > allowed ? 0 : retries },
    notices: notices.filter((notice) => notice !== false),
  }
}

function bridgeOf({ bridge }: Ending): PydanticAiBridge | null {
  return bridge instanceof PydanticAiBridge ? bridge : null
}

function filesAfter(ending: Ending, { files }: RunMemory): ReadonlySet<string> {
  const own = bridgeOf(ending)?.files
  return own?.size ? new Set([...files, ...own]) : files
}

/** Whether the snippet ended in a tool's `ToolFailed`. As pydantic-ai does, this goes by the message. */
function finalFailure(ending: Ending): boolean {
  const { type, message } = ending.result.error ?? {}
  return type === 'Exception' && Boolean(bridgeOf(ending)?.raised.findLast((each) => each.message === message)?.isFinal)
}

/** Validation errors are JSON, and a validator's own words are not. */
function indented(rejection: string): string {
  const isJson = rejection.startsWith('[{') && unpacked(rejection) !== rejection
  return isJson ? applyEdits(rejection, format(rejection, undefined, { tabSize: 2, insertSpaces: true })) : rejection
}

function afterOutput(output: string, text: string): string {
  const printed = output.replace(/\n+$/, '')
  return `${printed && `[stdout before error]\n${printed}\n[/stdout before error]\n`}${text}`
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

function failure(ending: Ending): string {
  const { result, interruption } = ending
  const { error, diagnostics } = result
  if (diagnostics !== undefined) return `Type error in code:\n${diagnostics}`
  if (!error) return failureText(result) ?? ''
  const own = bridgeOf(ending)
  const output = streamText(result.output)
  if (own && finalFailure(ending))
    return [afterOutput(output, error.message), ...(own.started.length > 1 ? [describeStarted(own, true)] : [])].join(
      '\n\n',
    )
  const started = own?.started.length ? [describeStarted(own, false)] : []
  if (interruption === 'death')
    return [RESET_ADVICE[error.type === 'TimeoutError' ? 'time' : 'death'], ...started].join('\n\n')
  // The official client gives a tool's exception a message even if that is empty.
  const isToolsBareError = error.message === '' && own?.raised.some(({ message }) => message === '')
  const shown = afterOutput(output, error.montyText + (isToolsBareError ? ': ' : ''))
  if (error.type === 'SyntaxError') return `Syntax error in code:\n${shown}`
  const advice = interruption && { ...RESET_ADVICE, suspensions: SUSPENSIONS_ADVICE, sleep: '' }[interruption]
  const namesLimit = /time limit exceeded|memory limit exceeded|suspension limit /.test(error.message)
  return [
    `Runtime error:\n${shown}`,
    ...(own?.isOverBudget || namesLimit || advice ? started : []),
    ...(advice ? [advice] : []),
  ].join('\n\n')
}

function describeStarted({ started: calls, raised }: PydanticAiBridge, namesFailures: boolean): string {
  const lines: string[] = []
  let chars = 0
  for (const call of calls) {
    const { name, arguments: given, result } = call
    const failed = namesFailures && raised.find((each) => each.call === call && each.isFinal)
    const outcome = failed
      ? `failed: ${preview(failed.message)}`
      : result === undefined
        ? 'did not finish, so it may have applied a partial change'
        : `returned ${preview(result)}`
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
