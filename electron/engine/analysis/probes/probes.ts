// Asks a fresh worker what it supports. Monty changes too quickly for a list, so answers are measured and kept.

import { LRUCache } from 'lru-cache'
import { runFeed } from '../../monty/feed'
import type { Pool } from '../../monty/pool'
import type { Thrown } from '../../monty/requests'
import { itemsOf, list } from '../../monty/values'
import WHICH_EXIST from './which_exist.py?raw'

const LIMITS = { max_feed_duration_secs: 1, max_memory: 64 * 2 ** 20, max_suspensions: 100 }

export class Probes {
  private readonly failures = new LRUCache<string, Promise<Thrown | null>>({ max: 2_000 })
  private readonly builtins = new LRUCache<string, boolean>({ max: 20_000 })

  constructor(private readonly pool: Pool) {}

  /** The exception that a small program ends with in a fresh sandbox that has no host. */
  failureOf(code: string): Promise<Thrown | null> {
    const failure =
      this.failures.get(code) ??
      this.pool.use({ limits: LIMITS }, async (worker) => {
        const end = await runFeed(worker, { kind: 'feed', code: `${code}\nNone` }, { limits: LIMITS, skipWaits: true })
        if (end.kind === 'died') this.failures.delete(code)
        return end.kind === 'error' ? { type: end.exception.type, message: end.exception.message } : null
      })
    this.failures.set(code, failure)
    return failure
  }

  /** Those of these identifiers that are builtins. */
  async builtinsAmong(names: Iterable<string>): Promise<Set<string>> {
    const asked = [...new Set(names)]
    const unknown = asked.filter((name) => this.builtins.get(name) === undefined)
    if (unknown.length > 0) {
      const request = { kind: 'feed' as const, code: WHICH_EXIST, inputs: { names: list(unknown) } }
      const end = await this.pool.use({ limits: LIMITS }, (worker) => runFeed(worker, request, { limits: LIMITS }))
      const existing = end.kind === 'complete' ? itemsOf(end.read()) : null
      if (existing) for (const name of unknown) this.builtins.set(name, existing.includes(name))
    }
    return new Set(asked.filter((name) => this.builtins.get(name)))
  }
}
