// What a snippet asked of its host, and what it was told. A replay's answers, a file's call lines, an exported host's
// values and CPython's answers all come from this one list.
import type { Decision } from '@shared/transcript'
import type { Exchange as WireExchange } from '../monty/events'
import type { FeedHost } from '../monty/feed'
import type { Outcome } from '../monty/requests'
import type { Value } from '../monty/values'
import type { CallResult, StubCall } from './backend'
import { LOGGED_CHARS } from './call-log'
import type { Type } from './declarations/types'
import { CallRecorder } from './recording/call-recorder'

/** What came from outside, and cannot be worked out again. The user may let a call go on to a real tool, so it can have both. */
interface OutsideAnswers {
  decision?: Decision
  toolReply?: CallResult
}

export interface Exchange extends WireExchange {
  delayMs?: number
  /** The stub that the call went to, and its own answer, before the profile reshaped that. */
  stub?: OutsideAnswers & Pick<StubCall, 'id' | 'logged'> & { name: string; returns: Type; outcome?: Outcome }
}

/** By `StubCall.id`. */
export type Journal = ReadonlyMap<string, OutsideAnswers>

export const EMPTY_JOURNAL: Journal = new Map()
/** A flood of calls must not fill the memory. What came from outside is kept all the same. */
const MAX_KEPT = 50_000

export class ExchangeLog {
  readonly lines = new CallRecorder()
  /** The names that the host set before the snippet started. */
  inputs: Record<string, Value> = {}
  /** Some were too many or too large to keep. */
  isPartial = false
  private readonly kept = new Set<Exchange>()
  private readonly ofCall = new WeakMap<StubCall, Exchange>()
  private latest: Exchange | undefined

  /** @param earlier that of an earlier run of the same snippet */
  constructor(private readonly earlier: Journal) {}

  get all(): Exchange[] {
    return [...this.kept]
  }

  /** As it is now. An answer that arrives later, after a stop, is not added to it. */
  get journal(): Journal {
    const answered = this.all.flatMap(({ stub }) => (stub?.decision || stub?.toolReply ? stub : []))
    return answered.length > 0 ? new Map(answered.map((stub) => [stub.id, { ...stub }])) : EMPTY_JOURNAL
  }

  /** Wraps the host, and records its answers. A file's content is left out: the record has the files themselves. */
  listenTo(host: FeedHost, inputs: Record<string, Value>): FeedHost {
    this.inputs = inputs
    return {
      settlesTogether: host.settlesTogether,
      refuseSleep: host.refuseSleep?.bind(host),
      call: async (asked) => {
        const exchange = this.open(asked)
        const answer = await host.call(asked)
        Object.assign(exchange, { isAsync: answer.isAsync, delayMs: answer.delayMs })
        void Promise.resolve(answer.outcome).then((outcome) => Object.assign(exchange, { outcome }))
        return answer
      },
      lookup: async (asked) => Object.assign(this.open(asked), { outcome: await host.lookup(asked) }).outcome,
      os: async (asked) => {
        const outcome = await host.os(asked)
        return asked.operation === 'importModule' ? Object.assign(this.open(asked), { outcome }).outcome : outcome
      },
    }
  }

  /** What the snippet has just asked for goes to this stub. */
  openCall(call: StubCall): void {
    this.lines.open(call)
    if (!this.latest) return
    const { id, target, match, logged } = call
    this.latest.stub = { id, name: target.name, returns: match.signature.returns, logged }
    this.ofCall.set(call, this.latest)
  }

  /** @param isDecided the user gave the answer at a pause */
  closeCall(call: StubCall, result: CallResult, isDecided: boolean): void {
    const isWritten = this.lines.close(call, result, isDecided)
    const exchange = this.ofCall.get(call)
    if (!exchange?.stub) return
    exchange.stub.outcome = result.outcome
    const isLarge = [call.logged.arguments, call.logged.result ?? ''].some(({ length }) => length >= LOGGED_CHARS - 1)
    const isNeeded = exchange.stub.decision || exchange.stub.toolReply
    if (isLarge && !isWritten && !isNeeded && this.kept.delete(exchange)) this.isPartial = true
  }

  /** The earlier run's answer, which becomes this run's too. */
  recall<K extends keyof OutsideAnswers>(call: StubCall, kind: K): OutsideAnswers[K] {
    const answer = this.earlier.get(call.id)?.[kind]
    if (answer) this.keep(call, { [kind]: answer })
    return answer
  }

  keep(call: StubCall, answer: OutsideAnswers): void {
    const exchange = this.ofCall.get(call)
    if (exchange?.stub) Object.assign(exchange.stub, answer)
    if (exchange) this.kept.add(exchange)
  }

  private open(asked: Exchange['asked']): Exchange {
    this.latest = { asked }
    if (this.kept.size < MAX_KEPT) this.kept.add(this.latest)
    else this.isPartial = true
    return this.latest
  }
}
