// A snippet in a sandbox of its own, as a stateless host runs it. Only the stubs' state carries on.
import type { Result } from '@shared/results'
import { type Limits, limitsOf } from '@shared/settings'
import { EMPTY_WORKER, HostWorker, type WorkerSnapshot } from '../host/bodies/host-worker'
import type { HostObjects } from '../host/bodies/objects'
import { type FeedEnd, runFeed } from '../monty/feed'
import type { Pool } from '../monty/pool'
import { readIfSmall } from '../monty/read-values'
import { Inspector } from '../inspect/inspector'
import { resumeWith, wrapLastExpression } from '../scratch/value-pause'
import { Feeding, type Watcher, type Workers } from '../run/execution'
import { canDump } from '../run/sandbox'
import type { Ran } from '../profiles/profile'
import { returnedValue } from '../run/pipeline'
import type { Feed } from '../run/record'

export interface LoneSetting {
  pool: Pool
  objects: HostObjects
  seed: number
  /** The results above the snippet. The stubs go on from the last one that ran this way. */
  after: Result[]
}

/** By a result's list of calls, so that a rewind or a restart, which drops results, takes the stubs' state back too. */
const hostStates = new WeakMap<object, WorkerSnapshot>()

export async function onFreshWorkers<T>(
  { pool, objects, seed, after }: LoneSetting,
  limits: Limits,
  work: (workers: Workers) => Promise<T>,
): Promise<T> {
  const snapshot = hostStates.get(after.findLast(({ calls }) => hostStates.has(calls))?.calls ?? after)
  const host = new HostWorker(pool, seed, snapshot ?? EMPTY_WORKER)
  return pool.use({ limits, seed }, (runner) => work({ runner, host, objects })).finally(() => host.release())
}

/** Lets the value at which the feed has paused cross the wire. It may break the memory limit on its way. */
export function cross(
  { runner }: Workers,
  end: FeedEnd,
  limits: Limits,
  signal?: AbortSignal,
): Promise<FeedEnd> | FeedEnd {
  return end.kind === 'paused' ? runFeed(runner, resumeWith(end.call.callId, 'eval', 'v'), { limits, signal }) : end
}

export function runAlone(setting: LoneSetting, feed: Feed, watcher: Watcher): Promise<Ran> {
  const limits = limitsOf(feed.settings)
  const feeding = new Feeding(feed, wrapLastExpression(feed.source), null, { suspensions: 0, sleptSecs: 0 }, watcher)
  return onFreshWorkers(setting, limits, async (workers) => {
    const baseBytes = workers.runner.privateBytes()
    const paused = await feeding.run(workers, limits)
    const dump =
      paused.kind === 'paused' && canDump(workers.runner, baseBytes, limits)
        ? await workers.runner.send({ kind: 'dump' })
        : null
    const end = await cross(workers, paused, limits, watcher.signal)
    if (watcher.signal?.aborted) return { result: feeding.report(null, { status: 'stopped' }) }

    const { failure } = feeding.hosted ?? {}
    const isCaught = failure && end.kind === 'complete'
    let result = {
      ...feeding.report(
        end,
        isCaught ? { status: 'error', error: feeding.places.error({ ...failure, frames: [] }) } : {},
      ),
      ...returnedValue(end),
    }
    if (end.kind === 'complete' && paused.kind === 'paused' && dump?.kind === 'dump') {
      const inspector = new Inspector(setting.pool, { runner: dump.state, pausedAt: paused.call.callId })
      result = { ...result, value: (await inspector.lastValue().finally(() => inspector.release())).value }
    }
    result.truncated ||= feeding.output.truncated
    const snapshot = await workers.host.snapshot()
    if (snapshot) hostStates.set(result.calls, snapshot)
    return { result, value: end.kind === 'complete' ? readIfSmall(end) : undefined, failure }
  })
}
