// What all the sessions of one runtime share.
import { Checker } from '../analysis/ty/checker'
import { Probes } from '../analysis/probes/probes'
import { StubChecker } from '../analysis/stubs/stub-checker'
import { bundledBinary } from '../locations'
import { Pool } from '../monty/pool'
import { identifyRuntime } from '../monty/runtime'
import { loadParser } from '../python/syntax'
import { CheckpointStore } from '../run/checkpoints'
import type { Profiles } from '../profiles/profile'

export interface Services {
  pool: Pool
  checker: Checker
  stubChecker: StubChecker
  probes: Probes
  checkpoints: CheckpointStore
  /** Those of a session that has been granted no real tool. */
  profiles: Profiles
}

export function defaultWorkerPath(): string {
  return process.env.MONTY_PLAYGROUND_WORKER || bundledBinary('monty')
}

export async function startServices(profiles: Profiles, workerPath = defaultWorkerPath()): Promise<Services> {
  const [runtime] = await Promise.all([identifyRuntime(workerPath), loadParser()])
  const pool = new Pool(runtime)
  const probes = new Probes(pool)
  return {
    pool,
    probes,
    profiles,
    checker: new Checker(pool),
    stubChecker: new StubChecker(pool, probes),
    checkpoints: new CheckpointStore(),
  }
}
