// How a feed ended on the wire, as a session file records it.
import { MAX_MESSAGE_CHARS, MAX_OUTPUT_CHARS, MAX_VALUE_CHARS } from '@shared/bounds'
import { describeError, type Result, recordOf, streamText } from '@shared/results'
import { clip } from '@shared/text'
import { sameResult } from '../../../files/recorded-results'
import { readIfSmall } from '../../../monty/read-values'
import { repr } from '../../../monty/repr'
import { mapValue, type Value } from '../../../monty/values'
import { asPythonShowsIt } from '../../../run/places'
import { type ObservedSnippet, refusalIn } from '../observed'
import type { SeenFeed } from './worker-log'

/** Our repr of these is Monty's own. */
const PLAIN_KINDS = ['list', 'tuple', 'dict', 'date', 'time', 'datetime', 'timedelta', 'decimal']
/** What Monty's parser refuses comes as one of these. */
const PARSER_ERRORS = ['SyntaxError', 'NotImplementedError']

/** @param mayBeDisguised whether a list or a dict may stand for a type that does not cross, such as a Counter */
export function resultOfFeed(
  { end, output, printedChars }: SeenFeed,
  mayBeDisguised: boolean,
): Pick<ObservedSnippet, 'result' | 'isSameAs'> {
  const printed = streamText(output)
  const printsTheSame = (replayed: Result) =>
    replayed.truncated
      ? printed.startsWith(streamText(replayed.output).slice(0, MAX_OUTPUT_CHARS / 2))
      : streamText(replayed.output) === printed
  const isRefused = ({ status }: Result) => status === 'refused'
  if (end?.kind === 'typingError')
    return { result: { output, value: null, error: refusalIn(end.diagnostics) }, isSameAs: isRefused }
  if (end?.kind === 'error') {
    const { type, message } = end.exception
    const result = {
      output,
      value: null,
      error: describeError(asPythonShowsIt({ type, message: clip(message, MAX_MESSAGE_CHARS) })),
    }
    if (PARSER_ERRORS.includes(type)) return { result, isSameAs: isRefused }
    const isSameAs = (replayed: Result) =>
      printsTheSame(replayed) && sameResult({ ...recordOf(replayed), output }, result)
    return { result, ...(printedChars > MAX_OUTPUT_CHARS && { isSameAs }) }
  }
  if (end?.kind !== 'complete') return { result: { output, value: null, error: 'stopped' } }

  const value = readIfSmall(end)
  const shown = value === undefined ? '…' : value === null ? null : repr(value, MAX_VALUE_CHARS)
  const kinds = kindsIn(value ?? null)
  const isOpaque =
    value === undefined || kinds.has('instance') || kinds.has('repr') || (shown?.length ?? 0) >= MAX_VALUE_CHARS
  const isPlain = [...kinds].every((kind) => PLAIN_KINDS.includes(kind)) && !(mayBeDisguised && kinds.size > 0)
  const isSameAs = (replayed: Result) =>
    replayed.status === 'ok' && printsTheSame(replayed) && (isOpaque || holdsWordsOf(replayed.value ?? '', shown ?? ''))
  return {
    result: { output, value: shown, error: null },
    ...((isOpaque || !isPlain || printedChars > MAX_OUTPUT_CHARS) && { isSameAs }),
  }
}

function kindsIn(value: Value): Set<string> {
  const kinds = new Set<string>()
  mapValue(value, (part) => {
    kinds.add(part.kind)
    return part
  })
  return kinds
}

/** `Counter({'a': 2})` holds those of `{'a': 2}`. */
function holdsWordsOf(whole: string, part: string): boolean {
  const wordsOf = (text: string) => text.match(/[\p{L}\d.-]+/gu) ?? []
  const words = new Set(wordsOf(whole))
  return wordsOf(part).every((word) => words.has(word))
}
