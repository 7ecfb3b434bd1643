// Identifies a `monty` binary: its version, and the newest protocol that both it and this client speak.

import { existsSync } from 'node:fs'
import { outputOf, startChild, userEnvironment } from '../child-process'
import { STOP_BEFORE_RUNNING } from './requests'
import { Worker } from './worker'

export interface Runtime {
  path: string
  version: string
  protocol: number
}

/** The binary cannot be used. The message names the cause and the remedy. */
export class RuntimeUnusable extends Error {}

const OLDEST_PROTOCOL = 5
const FIRST_WITH_HOST_MODULES = 6
const NEWEST_PROTOCOL = 9
const PATIENCE_MS = 5_000
const REMEDY = 'Run `npm run setup` to restore the bundled worker, or name a Monty 1.x binary with --monty PATH.'

export async function identifyRuntime(path: string): Promise<Runtime> {
  if (!existsSync(path)) throw new RuntimeUnusable(`There is no Monty worker at ${path}. ${REMEDY}`)
  const [banner, newest] = await Promise.all([versionBanner(path), refusalOf(path, NEWEST_PROTOCOL)])
  const version = /^monty\S* (\d+\.\d+\.\d+\S*)/.exec(banner)?.[1]
  if (!version) throw new RuntimeUnusable(`${path} is not a Monty worker: \`--version\` gave "${banner}". ${REMEDY}`)
  if (newest === null) return { path, version, protocol: NEWEST_PROTOCOL }
  for (let protocol = NEWEST_PROTOCOL - 1; protocol >= OLDEST_PROTOCOL && newest.includes('protocol'); protocol--) {
    if ((await refusalOf(path, protocol)) === null) return { path, version, protocol }
  }
  throw new RuntimeUnusable(
    `Monty ${version} at ${path} cannot be driven: the playground speaks protocols ${OLDEST_PROTOCOL} to ` +
      `${NEWEST_PROTOCOL}, and the worker's answer was "${newest}". ${REMEDY}`,
  )
}

export function whyNoHostModules({ version, protocol }: Runtime): string | null {
  return protocol < FIRST_WITH_HOST_MODULES ? `Monty ${version} has no host modules; they came in 1.2.` : null
}

/** The first line that `--version` prints, or why there is none. */
export async function versionBanner(path: string): Promise<string> {
  const child = startChild(path, ['--version'], { env: userEnvironment(), signal: AbortSignal.timeout(PATIENCE_MS) })
  const { output, error } = await outputOf(child)
  return (output.trim() || error?.message || child.stderrTail.trim()).split('\n')[0]?.slice(0, 200) ?? ''
}

/** Why the worker cannot be used with this protocol, if it cannot. */
async function refusalOf(path: string, protocol: number): Promise<string | null> {
  const worker = new Worker(path)
  let hasRun = false
  const onPrint = () => {
    hasRun = true
  }
  const [configured, checked] = await Promise.all([
    worker.send({ kind: 'configure', protocol }, { timeoutMs: PATIENCE_MS }),
    worker.send({ kind: 'feed', code: 'print(1)', inputs: STOP_BEFORE_RUNNING }, { timeoutMs: PATIENCE_MS, onPrint }),
  ])
  worker.kill()
  if (configured.kind !== 'ok') return configured.kind === 'died' ? configured.detail || 'silence' : configured.kind
  if (hasRun || checked.kind !== 'error') {
    throw new RuntimeUnusable(
      `${path} cannot be used: it does not stop between checking code and running it, so it would run what you are still typing. ${REMEDY}`,
    )
  }
  return null
}
