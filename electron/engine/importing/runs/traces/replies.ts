// What a snippet did, read back from the reply that the model got.
import { MAX_VALUE_CHARS } from '@shared/bounds'
import { type Recorded, type Result, recordOf } from '@shared/results'
import type { ProfileName } from '@shared/settings'
import { sameResult } from '../../../files/recorded-results'
import { field, isDict, textAt, unpacked } from '../../../host/schemas/exact-json'
import { jsonText } from '../../../host/schemas/write-json'
import { repr } from '../../../monty/repr'
import { pairsOf, type Value } from '../../../monty/values'
import { RESET_ADVICE } from '../../../profiles/pydantic-ai/reply'
import { asPythonShowsIt } from '../../../run/places'
import { type ObservedSnippet, refusalIn } from '../observed'
import type { ToolCall } from './conversation'

const FAILURE = /^(Runtime error:|Syntax error in code:|Type error in code:|Error calling tool '\w+': )/
const PRINTED = /^\[stdout before error\]\n([\s\S]*?\n)\[\/stdout before error\]$/m
const AFTER_THE_ERROR = new RegExp(
  `\n\n(\\d+ nested tool calls started|Fix the errors and try again|If this reports the sandbox|${Object.values(
    RESET_ADVICE,
  )
    .map((advice) => advice.slice(0, 30))
    .join('|')})`,
)

/** A framework's replies can be read. Any other host's format is not known, so the replay's result stands. */
export function resultOfReply(
  reply: ToolCall['reply'],
  profile: ProfileName,
): Pick<ObservedSnippet, 'result' | 'isSameAs'> {
  if (!reply || (profile !== 'pydantic-ai' && profile !== 'fastmcp')) return { result: null, isSameAs: () => true }
  // Some providers are sent an error inside an object.
  const content =
    reply.failed === false
      ? reply.content
      : (textAt(unpacked(reply.content), 'error').match(FAILURE)?.input ?? reply.content)
  const text = typeof content === 'string' ? content : jsonText(content)
  const result =
    (reply.failed ?? FAILURE.test(text))
      ? failureIn(text, profile === 'pydantic-ai' && !FAILURE.test(text))
      : successIn(reply.failed === false ? content : (unpacked(content) ?? null), profile)
  const isSameAs = (replayed: Result) =>
    replayed.reply?.text === text.replace(/\n\nFix the errors and try again\.$/, '') ||
    (replayed.status === 'refused' && /^(Syntax|Type) error in code:/.test(text)) ||
    // What FastMCP's programs print is not in the reply.
    sameResult({ ...recordOf(replayed), ...(profile === 'fastmcp' && { output: [] }) }, result)
  return { result, isSameAs }
}

function successIn(content: Value, profile: ProfileName): Recorded {
  const keys = pairsOf(content).map(([key]) => key)
  const printed =
    profile === 'pydantic-ai' && keys.every((key) => key === 'output' || key === 'result')
      ? textAt(content, 'output')
      : ''
  const isNothing = profile === 'pydantic-ai' ? isDict(content) && keys.length === 0 : content === ''
  const value = printed ? (field(content, 'result') ?? null) : isNothing ? null : content
  return { output: outputOf(printed), value: value === null ? null : repr(value, MAX_VALUE_CHARS), error: null }
}

function failureIn(text: string, isFinal: boolean): Recorded {
  if (text.startsWith('Type error in code:')) return { output: [], value: null, error: refusalIn(text) }
  const [body = ''] = text.replace(PRINTED, '').replace(FAILURE, '').split(AFTER_THE_ERROR)
  const lastLines = body.replace(/^\s*Traceback \(most recent call last\):\n( .*\n)*/, '').trim()
  const [, key] = /^KeyError: (.*)$/s.exec(lastLines) ?? []
  // Only a tool's `ToolFailed` reaches the model with no heading.
  if (isFinal)
    return { output: outputOf(PRINTED.exec(text)?.[1] ?? ''), value: null, error: `Exception: ${body.trim()}` }
  const error = key ? `KeyError: ${asPythonShowsIt({ type: 'KeyError', message: key }).message}` : lastLines
  return { output: outputOf(PRINTED.exec(text)?.[1] ?? ''), value: null, error: error || 'Exception' }
}

function outputOf(text: string): Recorded['output'] {
  return text ? [{ stream: 'stdout', text }] : []
}
