// Reads the spans that Logfire's `instrument_monty` makes of the official client's sessions.

import { MAX_VALUE_CHARS } from '@shared/bounds'
import type { Result } from '@shared/results'
import { DEFAULT_SETTINGS } from '@shared/settings'
import { NO_STUBS, withStubFile } from '@shared/stubs'
import { groupBy } from '../../../group-by'
import { field, textAt, unpacked } from '../../../host/schemas/exact-json'
import { repr } from '../../../monty/repr'
import { type Outcome, returned } from '../../../monty/requests'
import { itemsOf, pairsOf, type Value } from '../../../monty/values'
import { PYDANTIC_AI_IMPORTS } from '../../../profiles/pydantic-ai/declarations'
import {
  nameSnippets,
  type ObservedCall,
  type ObservedCell,
  type ObservedRun,
  type ObservedSnippet,
  snippetsOf,
} from '../observed'
import { outcomeOf, type Span } from './spans'

/** What stands for the result of a call that the host answered later. */
const PENDING = /^(pending|future)\b/

export function isFeedSpan({ name, attributes }: Span): boolean {
  return name === 'run code' && typeof field(attributes, 'code') === 'string'
}

export function runOfMontySpans(spans: Span[]): ObservedRun {
  const children = groupBy(spans, ({ parent }) => parent)
  const sessions = [...groupBy(spans.filter(isFeedSpan), ({ parent }) => parent)]
  const declared = sessions.map(([session]) => textAt(session?.attributes, 'type_check_stubs'))
  const stubs = declared.findLast(Boolean) ?? ''
  const profile = stubs.startsWith(PYDANTIC_AI_IMPORTS) ? 'pydantic-ai' : 'repl'
  const cells = sessions.flatMap(([, feeds], at): ObservedCell[] => [
    ...(at > 0 ? [{ kind: 'restart' } as const] : []),
    ...feeds.map((feed) => snippetOf(feed, children.get(feed) ?? [], profile === 'repl')),
  ])
  const snippets = snippetsOf({ cells })
  const unanswered = nameSnippets(snippets, ({ calls }) => calls?.some(({ outcome }) => !outcome))
  const isCut = spans.some(({ attributes }) => field(attributes, 'length_limit_exceeded') === true)
  const gaps = [
    "Monty's spans hold no printed output and no snippet's error, so those are the replay's. Values in them are JSON: a tuple has become a list, and a date text.",
    unanswered &&
      `They lack the results of async calls that the host answered later, in ${unanswered}, so stubs make those up.`,
    isCut && 'Logfire has cut some values at 64 KiB.',
    new Set(declared).size > 1 && 'Its sessions had different stubs. These are the last.',
  ]
  const isChecked = sessions.some(([session]) => field(session?.attributes, 'type_check') === true)
  return {
    settings: { ...DEFAULT_SETTINGS, profile, ...(!isChecked && { typeCheck: 'off' }) },
    seed: null,
    stubs: withStubFile(NO_STUBS, null, stubs),
    files: [],
    cells,
    gaps: gaps.filter((gap) => typeof gap === 'string'),
  }
}

function snippetOf({ attributes }: Span, children: Span[], maySkip: boolean): ObservedSnippet {
  const value = unpacked(field(attributes, 'output'))
  const shown = value === undefined || value === null ? null : repr(value, MAX_VALUE_CHARS)
  // JSON writes a date or a tuple otherwise, but with the same numbers and words.
  const words = shown?.match(/\p{L}{2,}/gu) ?? []
  const digitsOf = (text: string | null) => (text?.match(/\d+/g) ?? []).map(Number).sort().join()
  return {
    kind: 'snippet',
    source: textAt(attributes, 'code'),
    skipCheck: maySkip && field(attributes, 'skip_type_check') === true,
    inputs: new Map(entriesOf(field(attributes, 'inputs'))),
    calls: children.filter((span) => textAt(span.attributes, 'function_name')).map(callOf),
    result: { output: [], value: shown, error: value === undefined ? 'It failed. The trace does not say how.' : null },
    isSameAs: ({ status, value: replayed }: Result) =>
      value === undefined
        ? status !== 'ok'
        : status === 'ok' && digitsOf(replayed) === digitsOf(shown) && words.every((word) => replayed?.includes(word)),
  }
}

function callOf({ attributes, exception }: Span): ObservedCall {
  const result = field(attributes, 'return_value')
  const isPending = result === undefined || PENDING.test(String(result))
  const outcome: Outcome | undefined = exception
    ? outcomeOf(exception)
    : isPending
      ? undefined
      : returned(unpacked(result) ?? null)
  const given = { args: itemsOf(unpacked(field(attributes, 'args'))), kwargs: entriesOf(field(attributes, 'kwargs')) }
  return { name: textAt(attributes, 'function_name'), given, outcome, isAsync: isPending }
}

function entriesOf(json: Value | undefined): [string, Value][] {
  return pairsOf(unpacked(json)).map(([key, value]) => [String(key), value])
}
