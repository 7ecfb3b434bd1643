// Runs a snippet on a copy of the session, with fakes for real tools, no waiting and no pauses.
import type { RunError } from '@shared/results'
import { streamText } from '@shared/results'
import { type Limits, limitsOf } from '@shared/settings'
import type { FeedEnd } from '../monty/feed'
import { builtin } from '../monty/values'
import { resumeWith, wrapLastExpression } from '../scratch/value-pause'
import { WATCHER_SET_UP } from '../scratch/watched-run'
import type { Situation } from './analyser'
import { Feeding, type Workers } from '../run/execution'
import { cross, onFreshWorkers } from '../session/lone-run'
import type { State } from '../run/pipeline'
import { newFeed } from '../run/record'

export const DRAFT_ID = 'draft'
/** Loading a larger checkpoint alone would take a preview's whole budget. */
const MAX_BYTES_PER_MS = 50_000

/** For host calls, and for starting the host worker on a busy machine. */
const HOST_ALLOWANCE_MS = 800

export interface TrialSetting {
  state: State
  situation: Situation
  budgetMs: number
  signal?: AbortSignal
}

export type Tried =
  | { kind: 'unfinished'; why: string }
  | { kind: 'ran' | 'raised'; error: RunError | null; brokeContract: boolean; laterErrors: RunError[] }

/** @param laterCalls expressions to try afterwards, each for its exception alone */
export async function tryOut(setting: TrialSetting, source: string, laterCalls: string[]): Promise<Tried> {
  const tried = await onCopy(setting, source, async (feeding, workers, limits, signal): Promise<Tried> => {
    const paused = await feeding.run(workers, limits)
    const end = setting.situation.profile.keepsState ? paused : await cross(workers, paused, limits, signal)
    if (isUnfinished(end))
      return { kind: 'unfinished', why: `the trial run did not finish in ${setting.budgetMs / 1000} s` }
    const { failure } = feeding.hosted ?? {}
    const error = feeding.report(end).error ?? (failure ? feeding.places.error({ ...failure, frames: [] }) : null)
    const brokeContract = feeding.log.breaches.length > 0
    if (end.kind === 'paused' && laterCalls.length > 0)
      await workers.runner.send(resumeWith(end.call.callId, 'eval', 'None'))
    const laterErrors: RunError[] = []
    for (const call of error ? [] : laterCalls) {
      const later = await feeding.run(workers, limits, `${call}\nNone`)
      if (isUnfinished(later) || later.kind === 'died') break
      if (later.kind === 'error') laterErrors.push(feeding.places.error(later.exception))
    }
    return { kind: error ? 'raised' : 'ran', error, brokeContract, laterErrors }
  })
  return tried ?? { kind: 'unfinished', why: 'the session is too large to try it on a copy' }
}

/** @param watched a snippet as `watchedSource` rewrote it @returns what it printed */
export async function watch(setting: TrialSetting, watched: string): Promise<string> {
  const printed = await onCopy(setting, watched, async (feeding, workers, limits) => {
    await workers.runner.send({ kind: 'feed', code: WATCHER_SET_UP, inputs: { __playground_exec__: builtin('exec') } })
    await feeding.run(workers, limits)
    return streamText(feeding.output.segments, 'stdout')
  })
  return printed ?? ''
}

async function onCopy<T>(
  { state, situation, budgetMs, signal: outer }: TrialSetting,
  source: string,
  work: (feeding: Feeding, workers: Workers, limits: Limits, signal: AbortSignal) => Promise<T>,
): Promise<T | null> {
  const { head, settings, profile } = situation
  const checkpoint = head && (await state.checkpointOf(head))
  if (head && (!checkpoint || checkpoint.runner.length > budgetMs * MAX_BYTES_PER_MS)) return null
  const own = limitsOf(settings)
  const limits = { ...own, max_feed_duration_secs: Math.min(own.max_feed_duration_secs ?? Infinity, budgetMs / 1000) }
  const start = async (workers: Workers) => {
    // The worker's own clock stands still during host calls.
    const deadline = new AbortController()
    const stop = () => deadline.abort()
    const timer = setTimeout(stop, budgetMs + HOST_ALLOWANCE_MS)
    if (outer?.aborted) stop()
    outer?.addEventListener('abort', stop)
    const { signal } = deadline
    const usage = { ...(head?.usage ?? { suspensions: 0, sleptSecs: 0 }) }
    const feeding = new Feeding(
      newFeed(DRAFT_ID, source, 'skipped', situation),
      wrapLastExpression(source),
      head,
      usage,
      { signal, skipWaits: true, tools: 'fakes' },
    )
    return work(feeding, workers, limits, signal).finally(() => {
      clearTimeout(timer)
      outer?.removeEventListener('abort', stop)
    })
  }
  return profile.keepsState
    ? state.onCopy(head, limits, start)
    : onFreshWorkers(state.loneSetting(situation.earlier), limits, start)
}

/** Running out of time here proves nothing; running out of memory does. */
function isUnfinished(end: FeedEnd): boolean {
  if (end.kind === 'died') return end.cause !== 'memory'
  return end.kind === 'error' && end.brokenLimit === 'time'
}
