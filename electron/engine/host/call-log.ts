// One snippet's host calls and the contract findings that they gave, both bounded.
import { posix } from 'node:path'
import { FIRST_LOGGED_CALLS, LAST_LOGGED_CALLS } from '@shared/bounds'
import { type Call, describeError, type Place, type Result, streamText } from '@shared/results'
import { clip, counted } from '@shared/text'
import type { OsCall, Print, Site } from '../monty/events'
import { OS_CALL_NAMES, subjectOf } from '../monty/os-calls'
import { repr } from '../monty/repr'
import type { Outcome } from '../monty/requests'

export interface ContractBreach {
  code: 'argument-type' | 'result-type'
  message: string
  site: Place | null
}

export const LOGGED_CHARS = 500
/** Enough for that many characters, however long each is. */
const LOGGED_BYTES = 4 * (LOGGED_CHARS + 1)
const MAX_BREACHES = 20
const MAX_OUTPUT_CHARS = 2_000

export class CallLog {
  count = 0
  /** What the last call asked for, if the host lacks it. */
  lacked: Result['lacked']
  private readonly notes = new Set<string>()
  private readonly unrecorded: string[] = []
  private readonly first: Call[] = []
  private readonly last: Call[] = []
  private readonly distinctBreaches = new Map<string, ContractBreach>()

  constructor(
    readonly locate: (site: Site | null) => Place | null,
    private readonly onChange: () => void,
  ) {}

  get calls(): Call[] {
    return [...this.first, ...this.last].map((call) => ({ ...call }))
  }

  /** What the user should know about the calls, although the snippet cannot tell. */
  get notices(): string[] {
    const { length } = this.unrecorded
    const names = clip([...new Set(this.unrecorded)].join(', '), LOGGED_CHARS)
    const unrecorded = `The recording has no answer for ${counted(length, 'call')}, so the stubs answered: ${names}.`
    return [...this.notes, ...(length > 0 ? [unrecorded] : [])]
  }

  get hasUnrecordedCalls(): boolean {
    return this.unrecorded.length > 0
  }

  get breaches(): ContractBreach[] {
    return [...this.distinctBreaches.values()]
  }

  open(call: Pick<Call, 'name' | 'arguments' | 'site'> & Partial<Call>): Call {
    const blank = { result: null, error: null, answeredBy: 'none', durationMs: 0, stub: null, output: '' } as const
    const logged: Call = { ...blank, ...call, number: ++this.count }
    this.lacked = undefined
    if (this.first.length < FIRST_LOGGED_CALLS) this.first.push(logged)
    else if (this.last.push(logged) > LAST_LOGGED_CALLS) this.last.shift()
    this.onChange()
    return logged
  }

  close(call: Call, outcome: Outcome, durationMs: number): void {
    if (outcome.kind === 'value')
      call.result = repr(outcome.utf8?.toString('utf8', 0, LOGGED_BYTES) ?? outcome.value, LOGGED_CHARS)
    if (outcome.kind === 'raise') call.error = clip(describeError(outcome), LOGGED_CHARS)
    call.durationMs = durationMs
    this.onChange()
  }

  /** @param outcome `missing` if the host refuses it */
  addOsCall(call: OsCall, outcome: Outcome, durationMs: number): void {
    const { operation, args } = call
    const subject = subjectOf(call)
    const more = operation === 'rename' ? [args.target] : operation === 'open' ? [args.mode] : []
    const given = subject === null ? '' : [subject, ...more].map((each) => repr(each, LOGGED_CHARS)).join(', ')
    const logged = this.open({ name: OS_CALL_NAMES[operation], arguments: given, site: this.locate(call.site) })
    if (outcome.kind === 'missing')
      logged.error =
        operation === 'importModule' ? 'no such host module' : 'refused: this host has no mounts or OS handler'
    else logged.answeredBy = 'os'
    if (outcome.kind === 'moduleFile') logged.result = outcome.path
    this.close(logged, outcome, durationMs)
    const isLacking = outcome.kind === 'missing' || (outcome.kind === 'raise' && outcome.type === 'FileNotFoundError')
    if (isLacking && (operation === 'getenv' || operation === 'environ'))
      this.lacked = { kind: 'variable', name: subject }
    else if (isLacking && subject?.startsWith('/')) {
      const path = posix.resolve(subject)
      const isFolder = ['iterdir', 'scan', 'isDir'].includes(operation)
      const folder = isFolder ? path : posix.dirname(path)
      // What a snippet wants to write needs its folder, and no file.
      const isWrite = /^(write|append|mkdir)/.test(operation) || (operation === 'open' && !args.mode.startsWith('r'))
      this.lacked = { kind: 'file', path: isFolder || isWrite ? null : path, folder }
    }
  }

  addOutput(call: Call, print: Print): void {
    if (call.output.length < MAX_OUTPUT_CHARS)
      call.output = clip(call.output + streamText(print.read()), MAX_OUTPUT_CHARS)
  }

  noteCut(call: Call, how: string): void {
    call.isCut = true
    this.note(`The reply from ${call.name} was cut: ${how}.`)
  }

  noteUnrecorded(call: Call): void {
    call.isUnrecorded = true
    this.unrecorded.push(call.name)
  }

  note(notice: string): void {
    this.notes.add(notice)
  }

  /** A loop that breaks one promise a thousand times gets one finding. */
  breach(breach: ContractBreach): void {
    const key = `${breach.site?.line}:${breach.message.replace(/\[\d+\]/g, '[]')}`
    if (this.distinctBreaches.size < MAX_BREACHES && !this.distinctBreaches.has(key))
      this.distinctBreaches.set(key, breach)
  }
}
