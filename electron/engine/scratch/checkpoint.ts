// A checkpoint is the runner and the host together, as a cache in memory.
import type { Limits } from '@shared/settings'
import type { WorkerSnapshot } from '../host/bodies/host-worker'
import { deathError } from '../monty/feed'
import type { Thrown } from '../monty/requests'
import type { Reply, Worker } from '../monty/worker'
import { KEPT_VALUE, resumeWith } from './value-pause'

export interface Checkpoint {
  runner: Uint8Array
  /** The call at which the dump was taken, if the snippet ended in an expression. */
  pausedAt: number | null
  /** Those in the dump. Loading it can tighten them, never loosen them. */
  limits: Limits
  host: WorkerSnapshot
}

const LOAD_TIMEOUT_MS = 30_000

/** Loads the runner's half into a fresh worker. @returns why it failed, if it did */
export async function loadCheckpoint(
  worker: Worker,
  { runner, pausedAt }: Pick<Checkpoint, 'runner' | 'pausedAt'>,
  keepValue = false,
): Promise<Thrown | null> {
  const replies: Promise<Reply>[] = [worker.send({ kind: 'load', state: runner }, { timeoutMs: LOAD_TIMEOUT_MS })]
  if (pausedAt !== null) {
    const keep = resumeWith(pausedAt, 'exec', `global ${KEPT_VALUE}; ${KEPT_VALUE} = v`)
    replies.push(worker.send(keepValue ? keep : resumeWith(pausedAt, 'eval', 'None'), { timeoutMs: LOAD_TIMEOUT_MS }))
  }
  for (const reply of await Promise.all(replies)) {
    if (reply.kind === 'died') return deathError(reply)
    if (reply.kind === 'error') return reply.exception
  }
  return null
}
