// One snippet's host calls and the contract findings that they gave, both bounded.
import { FIRST_LOGGED_CALLS, LAST_LOGGED_CALLS } from '@shared/bounds'
import { type Call, describeError, type Place, streamText } from '@shared/results'
import { clip } from '@shared/text'
import type { Print } from '../monty/events'
import { repr } from '../monty/repr'
import type { Outcome } from '../monty/requests'

export interface ContractBreach {
  code: 'argument-type' | 'result-type'
  message: string
  site: Place | null
}

export const LOGGED_CHARS = 500
const MAX_BREACHES = 20
const MAX_OUTPUT_CHARS = 2_000

export class CallLog {
  count = 0
  /** Real tools that were not called, and for which a generated value stood in. */
  readonly fakedTools = new Set<string>()
  private readonly cuts = new Set<string>()
  private readonly first: Call[] = []
  private readonly last: Call[] = []
  private readonly distinctBreaches = new Map<string, ContractBreach>()

  constructor(private readonly onChange: () => void = () => {}) {}

  get calls(): Call[] {
    return [...this.first, ...this.last].map((call) => ({ ...call }))
  }

  /** What the user should know about the calls, although the snippet cannot tell. */
  get notices(): string[] {
    const faked = [...this.fakedTools].map(
      (name) =>
        `A generated value stood in for ${name}: a replay never calls a real tool, and this call is new. Run All makes it for real.`,
    )
    return [...this.cuts, ...faked]
  }

  get breaches(): ContractBreach[] {
    return [...this.distinctBreaches.values()]
  }

  open(call: Pick<Call, 'name' | 'arguments' | 'site'> & Partial<Call>): Call {
    const blank = { result: null, error: null, answeredBy: 'none', durationMs: 0, stub: null, output: '' } as const
    const logged: Call = { ...blank, ...call, number: ++this.count }
    if (this.first.length < FIRST_LOGGED_CALLS) this.first.push(logged)
    else if (this.last.push(logged) > LAST_LOGGED_CALLS) this.last.shift()
    this.onChange()
    return logged
  }

  close(call: Call, outcome: Outcome, durationMs: number): void {
    if (outcome.kind === 'value') call.result = repr(outcome.value, LOGGED_CHARS)
    if (outcome.kind === 'raise') call.error = clip(describeError(outcome), LOGGED_CHARS)
    call.durationMs = durationMs
    this.onChange()
  }

  addOutput(call: Call, print: Print): void {
    if (call.output.length < MAX_OUTPUT_CHARS)
      call.output = clip(call.output + streamText(print.read()), MAX_OUTPUT_CHARS)
  }

  noteCut(call: Call, how: string): void {
    call.isCut = true
    this.cuts.add(`The reply from ${call.name} was cut: ${how}.`)
  }

  /** A loop that breaks one promise a thousand times gets one finding. */
  breach(breach: ContractBreach): void {
    const key = `${breach.site?.line}:${breach.message.replace(/\[\d+\]/g, '[]')}`
    if (this.distinctBreaches.size < MAX_BREACHES && !this.distinctBreaches.has(key))
      this.distinctBreaches.set(key, breach)
  }
}
