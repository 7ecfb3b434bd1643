import type { Exercise } from '@shared/exercises'
import { reprString } from '../../monty/repr'
import { wordsOf } from '../../python/statements'
import type { Session } from '../../session/session'
import { tryAnswer } from './try-answer'

/**
 * The author's check and, if the solution calls stubs, the demand that an answer calls one of them: a constant can match
 * any stub. A check that reads `host_calls` decides that for itself.
 */
export async function fullCheck(session: Session, at: string | null, { check, solution }: Exercise): Promise<string> {
  const hasStubs = session.host.stubs.some(({ source }) => source.trim())
  if (!solution || !hasStubs || wordsOf(check).has('host_calls')) return check
  const { called } = await tryAnswer(session, solution, at, check)
  const test = called.map((name) => `${reprString(name)} in host_calls`).join(' or ')
  const message = `The answer must come from the host: call ${called.map((name) => `\`${name}\``).join(' or ')}.`
  return called.length > 0 ? `${check}\nassert ${test}, ${reprString(message)}` : check
}
