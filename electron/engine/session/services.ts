// What all the sessions of one Monty runtime share.
import { Probes } from '../analysis/probes/probes'
import { StubChecker } from '../analysis/stubs/stub-checker'
import { Checker } from '../analysis/ty/checker'
import { bundledBinary } from '../locations'
import { Pool } from '../monty/pool'
import { identifyRuntime, type Runtime } from '../monty/runtime'
import { loadParser } from '../python/syntax'
import { CheckpointStore } from '../run/checkpoints'

export interface Services {
  pool: Pool
  checker: Checker
  stubChecker: StubChecker
  probes: Probes
  checkpoints: CheckpointStore
}

/** It cannot change while we run. Any other may be upgraded, and so is asked each time. */
let bundled: Runtime | undefined

export function defaultWorkerPath(): string {
  return process.env.MONTY_PLAYGROUND_WORKER || bundledBinary('monty')
}

/** Throws `RuntimeUnusable` if the worker is missing or cannot be driven. Close the pool when done. */
export async function startServices(workerPath = defaultWorkerPath()): Promise<Services> {
  const isBundled = workerPath === bundledBinary('monty')
  const [runtime] = await Promise.all([(isBundled && bundled) || identifyRuntime(workerPath), loadParser()])
  if (isBundled) bundled = runtime
  const pool = new Pool(runtime)
  const probes = new Probes(pool)
  return {
    pool,
    probes,
    checker: new Checker(pool),
    stubChecker: new StubChecker(pool, probes),
    checkpoints: new CheckpointStore(),
  }
}
