// Answers calls from call lines. A line answers a call with its name and arguments, once, and equal lines take turns.
import { MAX_ANSWER_CHARS } from '@shared/bounds'
import {
  asObject,
  CALL_NOTES,
  type CallLine,
  formatSortedArguments,
  isEdgeCase,
  readCallLine,
} from '../../files/call-lines'
import { isMadeUp } from '../../files/real-answers'
import { raised, type Thrown } from '../../monty/requests'
import type { Value } from '../../monty/values'
import { type Construct, readArguments, readValue } from '../../python/read-value'
import type { CallResult, StubCall } from '../backend'
import type { Bodies } from '../bodies/bodies'
import { classNamed, idOf } from '../bodies/objects'
import { type Catalog, qualifiedName } from '../declarations/catalog'
import { builtinBase, classInfo, FRAMEWORK_EXCEPTIONS, MISSING_EXCEPTIONS } from '../declarations/class-info'
import { matchCall } from '../declarations/signature'
import type { Target } from '../declarations/targets'
import { isAbsence } from '../tools/absent-tools'
import { recordedArgumentsText } from './call-recorder'

const EXCEPTION = /^([\w.]+)(?:\((.*)\)|: (.*))?$/s

export class Playback {
  private flattened: string[] | undefined
  private readonly used = new Set<number>()
  /** Indexes of lines by name, then by arguments. A name's lines are read when it is first called. */
  private readonly waiting = new Map<string, Map<string, number[]>>()

  /** @param groups the lines of each snippet */
  constructor(
    private readonly groups: readonly (readonly string[])[],
    private readonly catalog: Catalog,
  ) {}

  /** What a stub answered in place of a recording is asked of the stub again. */
  private get lines(): string[] {
    this.flattened ??= this.groups.flat().filter((line) => !isMadeUp(line))
    return this.flattened
  }

  /** The lines that hold an answer, and have given it to no call, and those that say what the host lacked. */
  get unused(): string[] {
    return this.lines.filter((line, at) => isAbsence(line) || (!this.used.has(at) && readCallLine(line)?.answer))
  }

  take(call: StubCall): CallLine | null {
    const { target } = call
    const byArguments = this.waiting.get(target.name) ?? this.index(target)
    const turns = (byArguments.size > 0 && byArguments.get(this.keyOf(recordedArgumentsText(call), target))) || []
    const [turn, next] = turns
    if (turn === undefined) return null
    // The last answer of an edge case is given from then on, so that it can keep a loop going.
    if (!isEdgeCase(this.lines[turn] ?? '') || isEdgeCase(this.lines[next ?? -1] ?? '')) turns.shift()
    this.used.add(turn)
    const line = readCallLine(this.lines[turn] ?? '')
    return line?.answer ? line : null
  }

  async serve({ name, answer, note }: CallLine, target: Target, bodies: Bodies): Promise<CallResult> {
    const text = answer?.text ?? ''
    const value = answer?.isRaised ? undefined : readRecordedValue(text, this.catalog, target.place.module)
    const thrown = answer?.isRaised ? readException(text, this.catalog) : null
    const isVerbatim = note === CALL_NOTES.verbatim
    if (thrown) {
      const { type, message, exceptionName } = thrown
      return {
        outcome: raised(type, message),
        exceptionName,
        isVerbatim,
        isEdgeCase: note === CALL_NOTES.edgeCase,
        isDenied: note === CALL_NOTES.denied,
      }
    }
    if (value === undefined)
      return { outcome: raised('RuntimeError', `the recorded answer to ${name}() ${UNREADABLE}`) }
    const served = await bodies.materialize(target.place.module, value)
    return {
      original: value,
      ...served,
      isEdgeCase: note === CALL_NOTES.edgeCase,
      isVerbatim,
      cut: note === CALL_NOTES.cut ? 'it was when it was recorded' : undefined,
    }
  }

  private index(target: Target): Map<string, number[]> {
    const { name } = target
    const byArguments = new Map<string, number[]>()
    for (const [at, line] of this.lines.entries()) {
      if (!line.startsWith(`${name}(`) || isAbsence(line)) continue
      const key = this.keyOf(readCallLine(line)?.arguments ?? '', target)
      const turns = byArguments.get(key) ?? []
      byArguments.set(key, turns)
      turns.push(at)
    }
    this.waiting.set(name, byArguments)
    return byArguments
  }

  /** An argument is the same one by position and by keyword. */
  private keyOf(formatted: string, { signatures }: Target): string {
    const given = readArguments(formatted, asObject)
    if (!given) return formatted
    const match = matchCall(this.catalog, signatures, given)
    return formatSortedArguments(match.misfit ? given : { args: [], kwargs: [...match.given] }, MAX_ANSWER_CHARS)
  }
}

export function readRecordedValue(text: string, catalog: Catalog, module: string | null): Value | undefined {
  return readValue(text, objectsIn(catalog, module))
}

export const UNREADABLE = 'cannot be read: it must be a value as Python shows it'

export function isReadable(line: string, catalog: Catalog): boolean {
  const { answer } = readCallLine(line) ?? {}
  if (!answer) return true
  return answer.isRaised
    ? readException(answer.text, catalog) !== null
    : readRecordedValue(answer.text, catalog, null) !== undefined
}

/** An exception crosses as a builtin type and one string. */
function readException(text: string, catalog: Catalog): (Thrown & Pick<CallResult, 'exceptionName'>) | null {
  const [, name, given = '', plain] = EXCEPTION.exec(text) ?? []
  const message = plain ?? (given ? readValue(given) : '')
  if (!name || typeof message !== 'string') return null
  const declared = classNamed(catalog, name, null)
  if (!declared && FRAMEWORK_EXCEPTIONS.includes(name)) return { type: 'Exception', message, exceptionName: name }
  return { type: declared ? builtinBase(classInfo(catalog, declared)) : (MISSING_EXCEPTIONS[name] ?? name), message }
}

/** An object of a declared class is made by the host worker, so that it has its methods. Any other has only its fields. */
function objectsIn(catalog: Catalog, module: string | null): Construct {
  let count = 0
  return (name, given) => {
    const declared = classNamed(catalog, name, module)
    const style = declared && classInfo(catalog, declared).style
    const [message = null] = given.args
    if (style === 'typeddict') return { kind: 'dict', pairs: given.kwargs }
    if (style === 'namedtuple' && given.args.length === 0)
      return {
        kind: 'namedtuple',
        name,
        fields: given.kwargs.map(([key]) => key),
        items: given.kwargs.map(([, item]) => item),
      }
    if (!declared && /(Error|Exception)$/.test(name) && given.kwargs.length === 0)
      return { kind: 'exception', type: name, message: message === null ? null : String(message) }
    if (given.args.length > 0) return undefined
    const type = { kind: 'type', name, origin: 'host', isDataclass: true, attrs: [] } as const
    return declared
      ? { kind: 'instance', id: '', type: { ...type, attrs: [], id: qualifiedName(declared) }, attrs: given.kwargs }
      : {
          kind: 'instance',
          id: idOf(`${formatSortedArguments(given, MAX_ANSWER_CHARS)} ${count++}`),
          type: { ...type, attrs: [], id: idOf(name) },
          attrs: given.kwargs,
        }
  }
}
