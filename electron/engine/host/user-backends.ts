// Answers that the user chooses: at a pause, or beforehand in a stub's settings.
import type { Call } from '@shared/results'
import type { Settings } from '@shared/settings'
import { behaviourOf } from '@shared/settings'
import type { Decision } from '@shared/transcript'
import type { Backend } from './backend'
import type { Bodies } from './bodies/bodies'
import type { JournalWriter } from './journal'

/**
 * Waits for the user's decision, or gives undefined if this stub is not one to pause at.
 * @param problem why their last expression would not do
 */
export type AskUser = (stubName: string, call: Call, problem: string | null) => Promise<Decision> | undefined

/** An exception of one of these types is a slip in the expression, unless the user asked for it by name. */
const SLIPS = ['SyntaxError', 'NameError']

export function pauseBackend(bodies: Bodies, journal: JournalWriter, askUser: AskUser | undefined): Backend {
  return {
    async call({ id, target, logged }) {
      let decision = journal.recall(id, 'decision') ?? (await askUser?.(target.name, logged, null))
      while (decision) {
        journal.write(id, { decision })
        if (decision.kind === 'continue') return null
        const { kind, expression } = decision
        const served = await bodies[kind === 'answer' ? 'evaluate' : 'raise'](expression, target.place.module)
        if (served.outcome.kind !== 'raise') return { answeredBy: 'user', served }
        const { type, message } = served.outcome
        if (kind === 'raise' && (!SLIPS.includes(type) || expression.includes(type)))
          return { answeredBy: 'user', served }
        decision = await askUser?.(target.name, logged, `${type}: ${message}`)
      }
      return null
    },
  }
}

export function scriptedBackend(bodies: Bodies, settings: Settings): Backend {
  return {
    async call({ target }) {
      const { raises } = behaviourOf(settings, target.name)
      return raises ? { answeredBy: 'user', served: await bodies.raise(raises, target.place.module) } : null
    },
  }
}
