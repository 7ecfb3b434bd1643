// Stands between one snippet and the router, under a profile whose stubs are tools and not plain functions.
import type { Place } from '@shared/results'
import { LOGGED_CHARS } from '../host/call-log'
import type { Router } from '../host/router'
import type { CallArguments, FunctionCall, NameLookup, OsCall } from '../monty/events'
import type { FeedHost } from '../monty/feed'
import type { Answer } from '../monty/futures'
import { readIfSmall } from '../monty/read-values'
import { reprArguments } from '../monty/repr'
import { MISSING, type Outcome, raised, returned, type Thrown } from '../monty/requests'
import { CALL_TOOL, type ToolTable } from './tool-table'

export interface BridgedCall {
  /** Undefined if they are too large to cross. */
  given: CallArguments | undefined
  site: Place | null
  /** Logs the call as one that the host did not pass on, and raises. */
  refuse(type: string, message: string, shown?: { name: string; arguments: string }): Answer
}

/** Each profile says how a call names its tool, what it refuses, and in what form the result comes back. */
export abstract class Bridge implements FeedHost {
  /** A call that has failed the snippet, even if the snippet caught its exception. */
  failure?: Thrown

  constructor(
    protected readonly table: ToolTable,
    protected readonly router: Router,
  ) {}

  protected abstract answer(call: BridgedCall, original: FunctionCall): Promise<Answer>

  call(call: FunctionCall): Promise<Answer> {
    const { log } = this.router.parts
    const [given, site] = [readIfSmall(call), log.locate(call.site)]
    const refuse: BridgedCall['refuse'] = (type, message, shown) => {
      const outcome = raised(type, message)
      const logged = shown ?? { name: call.name, arguments: given ? reprArguments(given, LOGGED_CHARS) : '' }
      log.close(log.open({ ...logged, site }), outcome, 0)
      return { outcome }
    }
    return this.answer({ given, site, refuse }, call)
  }

  async lookup(lookup: NameLookup): Promise<Outcome> {
    if (lookup.objectId) return this.router.lookup(lookup)
    return lookup.name === CALL_TOOL ? returned({ kind: 'function', name: CALL_TOOL }) : MISSING
  }

  os(call: OsCall): Promise<Outcome> {
    return this.router.osWithoutModules(call)
  }
}

/** The answer with another outcome, now or once it has come. */
export function reshaped(answer: Answer, change: (outcome: Outcome) => Outcome): Answer {
  const { outcome } = answer
  return { ...answer, outcome: outcome instanceof Promise ? outcome.then(change) : change(outcome) }
}
