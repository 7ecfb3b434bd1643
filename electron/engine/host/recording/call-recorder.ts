// Writes one run's host calls as the lines that a session file keeps, within the limits of a file.

import { createHash, type Hash } from 'node:crypto'
import { MAX_ANSWER_CHARS, MAX_CALL_ARGUMENT_CHARS, MAX_CALL_LINES, MAX_CALL_LINES_CHARS } from '@shared/bounds'
import type { Call } from '@shared/results'
import { formatCount } from '@shared/text'
import { CALL_NOTES, type CallLine, writeCallLine } from '../../files/call-lines'
import type { CallArguments } from '../../monty/events'
import { forKinds, repr, reprArguments, reprString, type SourceRules, toPythonSource } from '../../monty/repr'
import { type Compound, isCompound, list, mapValue, type Value } from '../../monty/values'
import type { CallResult, StubCall } from '../backend'
import { LOGGED_CHARS } from '../call-log'

/** Their text cannot be read back. */
const UNREADABLE: Compound['kind'][] = ['type', 'function', 'module', 'file', 'builtin', 'repr', 'cycle']

const WITH_EXACT_TYPES: SourceRules = {
  // As the text that a host gets.
  ...forKinds(UNREADABLE, (part) => reprString(repr(part, LOGGED_CHARS).replace(/ at 0x\w+/, ''))),
  // Its own repr looks like an object's.
  namedtuple: ({ name, fields, items }, write) =>
    `namedtuple(${write(name)}, ${write(list(fields))})(${write(list(items)).slice(1, -1)})`,
}

const MORE_CALLS = '...(more_calls='

export const PAST_THE_LIMITS = `This snippet's recording is past the limit of what a session file holds (${formatCount(MAX_CALL_LINES)} calls a snippet, ${MAX_ANSWER_CHARS / 1e6} MB an answer), so it cannot be replayed to its end.`

/** Whether the line stands for answers that were too many or too large to record. */
export function isPastTheLimits(line: string): boolean {
  return line.startsWith(MORE_CALLS) || line.endsWith(`# ${CALL_NOTES.tooLarge}`)
}

/** What a line needs of a call. */
export interface RecordedCall extends Pick<StubCall, 'arguments' | 'isFaked'> {
  target: { name: string }
  logged: Pick<Call, 'name' | 'arguments' | 'result' | 'answeredBy'>
}

export class CallRecorder {
  /** Why the file will not hold every answer that cannot be had again. */
  notice: string | null = null
  hasUsedTools = false
  private readonly calls = new Map<RecordedCall, CallLine>()
  private chars = 0
  /** Calls past the limits are only counted and summed, so that `test` still notices a change in them. */
  private more: { count: number; checksum: Hash } | null = null

  get lines(): string[] {
    const lines = [...this.calls.values()].map(writeCallLine)
    if (!this.more) return lines
    return [...lines, `${MORE_CALLS}${this.more.count}, checksum='${digestOf(this.more.checksum.copy())}')`]
  }

  open(call: RecordedCall): void {
    const { name } = call.target
    const given = recordedArgumentsText(call)
    this.chars += given.length
    if (!this.more && this.calls.size < MAX_CALL_LINES && this.chars < MAX_CALL_LINES_CHARS) {
      this.calls.set(call, { name, arguments: given })
      return
    }
    this.more ??= { count: 0, checksum: createHash('sha1') }
    this.more.count++
    this.more.checksum.update(`${name}(${given})\n`)
  }

  /** @param isDecided the user gave the answer at a pause @returns whether the answer is within a file's limits */
  close(call: RecordedCall, served: CallResult, isDecided: boolean): boolean {
    const { outcome, original, cut, isDenied, isEdgeCase, exceptionName, isVerbatim } = served
    const line = this.calls.get(call)
    const { answeredBy, result, name } = call.logged
    this.hasUsedTools ||= answeredBy === 'tool'
    const room = Math.min(MAX_ANSWER_CHARS, MAX_CALL_LINES_CHARS - this.chars)
    const isRaised = outcome.kind === 'raise'
    const text = !line
      ? null
      : isRaised
        ? `${exceptionName ?? outcome.type}(${outcome.message ? reprString(outcome.message) : ''})`
        : outcome.kind === 'value'
          ? recordedValueText(original ?? outcome.value, result, room)
          : null
    if (!line || (text && text.length >= room)) {
      if (line) line.note = CALL_NOTES.tooLarge
      if (answeredBy === 'tool')
        this.notice = `An answer from ${name} is past what a session file records (${MAX_ANSWER_CHARS / 1e6} MB for one, ${formatCount(MAX_CALL_LINES)} calls a snippet), so it is not saved.`
      return false
    }
    if (text === null) return true
    this.chars += text.length
    line.answer = { isRaised, text }
    if (call.isFaked) line.note = CALL_NOTES.stub
    else if (isDecided) line.note = isEdgeCase ? CALL_NOTES.edgeCase : CALL_NOTES.user
    else if (isDenied) line.note = CALL_NOTES.denied
    else if (isVerbatim) line.note = CALL_NOTES.verbatim
    else if (cut) line.note = CALL_NOTES.cut
    return true
  }
}

/** Arguments that are too long are known by their checksum. */
export function recordedArgumentsText({ arguments: given, logged }: RecordedCall): string {
  if (logged.arguments.length < LOGGED_CHARS - 1 && !hasParts(given)) return logged.arguments
  const text = reprArguments(given, MAX_ANSWER_CHARS, WITH_EXACT_TYPES)
  return text.length > MAX_CALL_ARGUMENT_CHARS ? `long_arguments='${digestOf(createHash('sha1').update(text))}'` : text
}

/** @param logged the log's text, which will do for most values @returns null if it could not be read back */
export function recordedValueText(value: Value, logged: string | null, maxChars: number): string | null {
  if (!isCompound(value)) return logged && logged.length < LOGGED_CHARS - 1 ? logged : repr(value, maxChars)
  let isReadable = true
  mapValue(value, (part) => {
    isReadable &&= !UNREADABLE.includes(part.kind)
    return part
  })
  return isReadable ? toPythonSource(value, WITH_EXACT_TYPES, maxChars) : null
}

function hasParts({ args, kwargs }: CallArguments): boolean {
  return args.some(isCompound) || kwargs.some(([, value]) => isCompound(value))
}

function digestOf(hash: Hash): string {
  return hash.digest('hex').slice(0, 12)
}
