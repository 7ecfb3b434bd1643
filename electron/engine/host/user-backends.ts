// Answers that the user chooses: at a pause, or beforehand in a stub's settings.
import type { Call } from '@shared/results'
import type { Settings } from '@shared/settings'
import { behaviourOf } from '@shared/settings'
import type { Decision } from '@shared/transcript'
import type { Backend, CallResult } from './backend'
import type { Bodies } from './bodies/bodies'
import type { ExchangeLog } from './exchanges'

/**
 * Waits for the user's decision, or gives undefined if this stub is not one to pause at.
 * @param problem why their last expression would not do
 */
export type AskUser = (stubName: string, call: Call, problem: string | null) => Promise<Decision> | undefined

/** Whether an exception comes from a mistake in the expression, and is not the one that it asks for. */
export function isSlip(type: string, expression: string): boolean {
  return ['SyntaxError', 'NameError'].includes(type) && !expression.includes(type)
}

export function pauseBackend(bodies: Bodies, exchanges: ExchangeLog, askUser: AskUser | undefined): Backend {
  return {
    async call(call) {
      const { target, logged } = call
      let decision = exchanges.recall(call, 'decision') ?? (await askUser?.(target.name, logged, null))
      while (decision) {
        exchanges.keep(call, { decision })
        if (decision.kind === 'continue') return null
        const { kind, expression } = decision
        const served = await bodies[kind === 'answer' ? 'evaluate' : 'raise'](expression, target.place.module)
        const reply = { answeredBy: 'user', served, isDecided: true } as const
        if (served.outcome.kind !== 'raise') return reply
        const { type, message } = served.outcome
        if (kind === 'raise' && !isSlip(type, expression)) return reply
        decision = await askUser?.(target.name, logged, `${type}: ${message}`)
      }
      return null
    },
  }
}

/** @param counts how often each stub has been called in the session, this call included */
export function scriptedBackend(bodies: Bodies, settings: Settings, counts: ReadonlyMap<string, number>): Backend {
  return {
    async call(call) {
      const { name, place } = call.target
      const { raises, fail_on_call: failingCall, replies } = behaviourOf(settings, name)
      const number = counts.get(name) ?? 1
      const fails = failingCall === undefined ? raises !== undefined : failingCall === number
      const failure = `raise ${raises ?? `RuntimeError('${name} fails on call ${number}, as scripted')`}`
      const reply = fails ? failure : replies?.[number - 1]
      call.isScripted = reply !== undefined
      if (reply === undefined || call.refusal) return null
      return { answeredBy: 'user', served: await serveReply(bodies, reply, place.module) }
    },
  }
}

/** @param reply an expression, or a `raise` statement */
export function serveReply(bodies: Bodies, reply: string, module: string | null): Promise<CallResult> {
  const exception = raisedBy(reply)
  return exception ? bodies.raise(exception, module) : bodies.evaluate(reply, module)
}

export function raisedBy(reply: string): string | undefined {
  return /^raise\s+(.+)$/s.exec(reply)?.[1]
}
