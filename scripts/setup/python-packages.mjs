// Monty's worker and ty are native programs that their makers publish as wheels. Python only fetches them.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { announce, executableSuffix, fingerprint, once, onPath, root, run, runtimeDir, SetupError } from './steps.mjs'

export function ensureWorker() {
  ensureWheels('runtime-requirements.txt', join(runtimeDir, 'monty'), 'the Monty worker and ty')
}

/** What tests and benchmarks compare with: older workers, and the official Python client. */
export function ensureTestWheels() {
  for (const version of ['1.0.0', '1.4.0'])
    ensureWheels(`test-monty-${version}.txt`, join(runtimeDir, `monty-${version}`), `Monty ${version}, for the tests`)
  ensureWheels(
    'test-official-client.txt',
    join(runtimeDir, 'official-client'),
    'the official Python client, for the tests',
  )
}

/** @param {string} pins a hash-pinned requirements file in this folder @param {string} target @param {string} what */
export function ensureWheels(pins, target, what) {
  const requirements = join(root, 'scripts', 'setup', pins)
  once({
    stamp: join(target, '.setup-stamp'),
    inputs: () => fingerprint(readFileSync(requirements), process.platform, process.arch),
    intact: () => ['bin', 'Scripts'].some((bin) => existsSync(join(target, bin, `monty${executableSuffix}`))),
    work() {
      const candidates = installers()
      if (candidates.length === 0) {
        throw new SetupError(`Fetching ${what} needs Python or uv.`, 'Install Python 3 with pip, or uv, and retry.')
      }
      announce(`Installing ${what}`)
      const flags = ['--target', target, '--require-hashes', '--no-deps', '--only-binary', ':all:', '-r', requirements]
      const installed = candidates.some(({ command, args }) => {
        rmSync(target, { recursive: true, force: true })
        return run(command, [...args, ...flags], { env: { ...process.env, PIP_ROOT_USER_ACTION: 'ignore' } })
      })
      if (!installed) {
        throw new SetupError(`Could not install ${what}.`, 'Check that pip or uv can reach PyPI, and retry.')
      }
    },
  })
}

function installers() {
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--ignore-requires-python']
  return [
    { command: 'python3', args: pip },
    { command: 'uv', args: ['pip', 'install'] },
    { command: 'python', args: pip },
  ].filter(({ command }) => onPath(command))
}
