// One snippet's host calls and the contract findings that they gave, both bounded.
import { FIRST_LOGGED_CALLS, LAST_LOGGED_CALLS } from '@shared/bounds'
import { type Call, describeError, type Place } from '@shared/results'
import { clip } from '@shared/text'
import { repr } from '../monty/repr'
import type { Outcome } from '../monty/requests'

export interface ContractBreach {
  code: 'argument-type' | 'result-type'
  message: string
  site: Place | null
}

export const LOGGED_CHARS = 500
const MAX_BREACHES = 20

export class CallLog {
  count = 0
  /** What the user should know about the calls, although the snippet cannot tell. */
  readonly notices = new Set<string>()
  private readonly first: Call[] = []
  private readonly last: Call[] = []
  private readonly distinctBreaches = new Map<string, ContractBreach>()

  constructor(private readonly onChange: () => void = () => {}) {}

  get calls(): Call[] {
    return [...this.first, ...this.last].map((call) => ({ ...call }))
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

  /** A loop that breaks one promise a thousand times gets one finding. */
  breach(breach: ContractBreach): void {
    const key = `${breach.site?.line}:${breach.message.replace(/\[\d+\]/g, '[]')}`
    if (this.distinctBreaches.size < MAX_BREACHES && !this.distinctBreaches.has(key))
      this.distinctBreaches.set(key, breach)
  }
}
