import type { Settings } from '@shared/settings'
import { returned } from '../../monty/requests'
import { dict } from '../../monty/values'
import type { Backend } from '../backend'
import type { CallLog } from '../call-log'

/** Serves the session's variables. This computer's own are never read. */
export function environmentBackend({ env }: Settings, log: CallLog): Backend {
  return {
    async os(call) {
      if (!env || (call.operation !== 'environ' && call.operation !== 'getenv')) return null
      const variables = Object.entries(env)
      const outcome = returned(
        call.operation === 'environ'
          ? dict(variables)
          : (new Map(variables).get(call.args.name) ?? call.valueAt(call.args.fallback)),
      )
      log.addOsCall(call, outcome, 0)
      return outcome
    },
  }
}
