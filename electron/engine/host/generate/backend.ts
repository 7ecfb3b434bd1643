import { raised } from '../../monty/requests'
import type { Backend, CallResult, StubCall } from '../backend'
import type { Bodies } from '../bodies/bodies'
import { generateResult } from '../declarations/signature'
import { CannotGenerate } from './generate'

/** Takes every call that reaches it, so it comes last. */
export function generatedBackend(bodies: Bodies): Backend {
  return { call: async (call) => ({ answeredBy: 'generated', served: await generated(bodies, call) }) }
}

async function generated(bodies: Bodies, { target, match, direct }: StubCall): Promise<CallResult> {
  if (match.misfit) return { outcome: raised('TypeError', match.misfit) }
  try {
    return await bodies.deliver(target, generateResult(match, target.name, direct !== undefined))
  } catch (error) {
    if (!(error instanceof CannotGenerate)) throw error
    const type = match.signature.returns.shape().kind === 'never' ? 'RuntimeError' : 'TypeError'
    return { outcome: raised(type, `${target.name}() cannot return: ${error.message}`) }
  }
}
