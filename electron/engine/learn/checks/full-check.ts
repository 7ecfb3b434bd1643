import type { Exercise } from '@shared/exercises'
import { wordsOf } from '../../python/statements'
import type { Session } from '../../session/session'
import { tryAnswer } from './try-answer'

const MUST_ASK_HOST = "assert host_calls, 'It makes no host call. The answer must come from the host.'"

/**
 * The author's check and, if the solution asks the host, the demand that an answer does so too: a constant can match any
 * stub. A check that reads `host_calls` decides that for itself.
 */
export async function fullCheck(session: Session, at: string | null, { check, solution }: Exercise): Promise<string> {
  const hasStubs = session.host.stubs.some(({ source }) => source.trim())
  if (!solution || !hasStubs || wordsOf(check).has('host_calls')) return check
  return (await tryAnswer(session, solution, at, check)).asksHost ? `${check}\n${MUST_ASK_HOST}` : check
}
