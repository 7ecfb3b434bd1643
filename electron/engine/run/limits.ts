// The limits that a worker enforces travel in its dump, and loading one keeps the stricter of its own and the new.
import type { Limits } from '@shared/settings'

const WORKER_DEFAULTS = {
  max_memory: Infinity,
  max_feed_duration_secs: Infinity,
  max_turn_duration_secs: Infinity,
  max_recursion_depth: 1_000,
}
const KEYS = Object.keys(WORKER_DEFAULTS) as (keyof typeof WORKER_DEFAULTS)[]

/** Whether `limits` is nowhere stricter than `other`. */
export function allows(limits: Limits, other: Limits): boolean {
  return KEYS.every((key) => (limits[key] ?? WORKER_DEFAULTS[key]) >= (other[key] ?? WORKER_DEFAULTS[key]))
}

export function loosest(limits: Limits, other: Limits): Limits {
  const result = { ...limits }
  for (const key of KEYS) {
    if ((other[key] ?? WORKER_DEFAULTS[key]) > (limits[key] ?? WORKER_DEFAULTS[key])) result[key] = other[key]
  }
  return result
}
