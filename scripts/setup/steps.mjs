// What every set-up step shares: where things go, how a command runs, and how finished work is recognised.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { accessSync, constants, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = join(dirname(fileURLToPath(import.meta.url)), '..', '..')
export const runtimeDir = join(root, '.runtime')
export const executableSuffix = process.platform === 'win32' ? '.exe' : ''

/** A failure whose message ends with what to do about it. */
export class SetupError extends Error {
  /** @param {string} problem @param {string} remedy */
  constructor(problem, remedy) {
    super(`${problem}\n${remedy}`)
  }
}

/** Progress goes to stderr, so that a first `run --json` still prints only JSON. @param {string} message */
export function announce(message) {
  process.stderr.write(`[setup] ${message}\n`)
}

/**
 * @param {string} command @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {boolean} whether it succeeded
 */
export function run(command, args, options = {}) {
  const shell = process.platform === 'win32' && command === 'npm'
  const result = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], shell, ...options })
  if (result.signal === 'SIGINT') throw new SetupError('Set-up was interrupted.', 'Run the same command to continue.')
  return result.status === 0
}

/** @param {string} name */
export function onPath(name) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, name + executableSuffix), constants.X_OK)
      return true
    } catch {
      return false
    }
  })
}

/** @param {(string | Buffer)[]} parts */
export function fingerprint(...parts) {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex')
}

/**
 * Does `work` unless it has been finished for the same inputs. The stamp is removed first and written last, so an
 * interrupted step is simply done again.
 * @param {{ stamp: string, inputs: () => string, intact: () => boolean, work: () => void }} step
 */
export function once({ stamp, inputs, intact, work }) {
  try {
    if (readFileSync(stamp, 'utf8') === inputs() && intact()) return
  } catch {
    // No stamp yet.
  }
  rmSync(stamp, { force: true })
  work()
  mkdirSync(dirname(stamp), { recursive: true })
  writeFileSync(stamp, inputs())
}
