// The lines in which a file records a snippet's host calls: `send(to='ada') => 'sent'`, or `… !> ValueError('no')`.
import type { CallArguments } from '../monty/events'
import { repr, reprArguments } from '../monty/repr'
import { mapValue, type Pair, type Value } from '../monty/values'
import { type Construct, readArguments, readValue } from '../python/read-value'

/** What the comment at the end of a line says. */
export const CALL_NOTES = {
  user: 'answered at a pause',
  edgeCase: 'an edge case',
  stub: 'not recorded; the stub answered',
  denied: 'the call was not approved',
  absent: 'the host did not offer this tool here',
  cut: 'cut',
  verbatim: 'as the snippet got it',
  tooLarge: 'the answer is too large to record',
} as const

/** Only while a change is being tried. It comes before the line's own note, which keeps its meaning. */
const RECHECKED = '  # if the arguments still fit'

export interface CallLine {
  name: string
  /** Without the parentheses. */
  arguments: string
  answer?: { isRaised: boolean; text: string }
  note?: string
  /** It answers only a call whose arguments the stubs take. */
  isRechecked?: boolean
}

/** The user chose its answer, so it answers whatever Answers is set to. */
export function isChosen(line: string): boolean {
  return line.endsWith(CALL_NOTES.user) || isEdgeCase(line)
}

export function isEdgeCase(line: string): boolean {
  return line.endsWith(`# ${CALL_NOTES.edgeCase}`)
}

/** What must follow `#->` for the comment to be a call line. */
export const CALL_START = /^[\p{ID_Continue}.]+\(/u

export function writeCallLine({ name, arguments: given, answer, note, isRechecked }: CallLine): string {
  const comments = `${isRechecked ? RECHECKED : ''}${note ? `  # ${note}` : ''}`
  return `${name}(${given})${answer ? ` ${answer.isRaised ? '!>' : '=>'} ${answer.text}` : ''}${comments}`
}

/** null if it is not a call, with at most an answer and a comment after it. */
export function readCallLine(line: string): CallLine | null {
  const opening = line.indexOf('(')
  let depth = 0
  const closing = findOutsideStrings(line, opening, (char) => {
    depth += Number(char === '(') - Number(char === ')')
    return depth === 0
  })
  if (closing === line.length) return null
  const comment = findOutsideStrings(line, closing, (char) => char === '#')
  const rest = line.slice(closing + 1, comment).trim()
  if (rest && !/^[=!]>\s*\S/.test(rest)) return null
  const isRechecked = line.startsWith(RECHECKED.trimStart(), comment)
  const note = line.slice(comment + (isRechecked ? RECHECKED.length : 0) + 1).trim()
  return {
    name: line.slice(0, opening),
    arguments: line.slice(opening + 1, closing),
    answer: rest ? { isRaised: rest.startsWith('!'), text: rest.slice(2).trim() } : undefined,
    note: note || undefined,
    ...(isRechecked && { isRechecked }),
  }
}

/** The line's length if there is none. */
function findOutsideStrings(line: string, from: number, isWanted: (char: string) => boolean): number {
  let quote = ''
  for (let at = from; at < line.length; at++) {
    const char = line.charAt(at)
    if (quote && char === '\\') at++
    else if (quote) quote = char === quote ? '' : quote
    else if (char === "'" || char === '"') quote = char
    else if (isWanted(char)) return at
  }
  return line.length
}

/** Takes any call for an object with those attributes, which is how it was written. */
export const asObject: Construct = (name, { args, kwargs }) => ({
  kind: 'instance',
  id: '',
  type: { kind: 'type', name, id: '', origin: 'host', isDataclass: true, attrs: [] },
  attrs: [...args.map((value): Pair => [null, value]), ...kwargs],
})

/** The same for equal arguments, however their keywords, keys and items are ordered. */
export function formatSortedArguments({ args, kwargs }: CallArguments, maxChars: number): string {
  const inOrder = <T>(items: T[], keyOf: (item: T) => Value) =>
    items
      .map((item) => ({ item, key: repr(keyOf(item), maxChars) }))
      .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
      .map(({ item }) => item)
  const sorted = (value: Value) =>
    mapValue(value, (part) => {
      if (part.kind === 'dict') return { ...part, pairs: inOrder(part.pairs, ([key]) => key) }
      const isSet = part.kind === 'set' || part.kind === 'frozenset'
      return isSet ? { ...part, items: inOrder(part.items, (item) => item) } : part
    })
  const keywords = inOrder(kwargs, ([name]) => name).map(([name, value]): [string, Value] => [name, sorted(value)])
  return reprArguments({ args: args.map(sorted), kwargs: keywords }, maxChars)
}

/** The call without its answer, written so that two lines for the same call are equal. */
export function comparableCall(line: string): string {
  const call = readCallLine(line)
  if (!call) return line
  const given = readArguments(call.arguments, asObject)
  return `${call.name}(${given ? formatSortedArguments(given, Infinity) : call.arguments})`
}

/** @param comparable what of a line must be equal */
export function sameCalls(a: readonly string[], b: readonly string[], comparable = comparableCall): boolean {
  const isSame = (line: string, other = '') => line === other || comparable(line) === comparable(other)
  return a.length === b.length && a.every((line, at) => isSame(line, b[at]))
}

/** The same for two spellings of a call with its answer. */
export function comparableWithAnswer(line: string): string {
  const { answer, note } = readCallLine(line) ?? {}
  const value = answer && readValue(answer.text, asObject)
  return JSON.stringify([
    comparableCall(line),
    answer?.isRaised,
    value === undefined ? answer?.text : repr(value, Infinity),
    note,
  ])
}
