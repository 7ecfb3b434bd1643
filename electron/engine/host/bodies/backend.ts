import type { Backend } from '../backend'
import type { Bodies } from './bodies'

export function bodyBackend(bodies: Bodies): Backend {
  return {
    async call({ target, receiver, arguments: given, converted = given }) {
      // Even a constructor with no body makes its object in the host worker.
      if (!target.hasBody && !target.isConstructor) return null
      return {
        answeredBy: target.hasBody ? 'body' : 'generated',
        served: await bodies.call(target, receiver, converted),
      }
    },
  }
}
