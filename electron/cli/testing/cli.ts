// The command line, and other programs that tests run.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'

export const LAUNCHER = resolve('scripts/launch.mjs')

const PYTHON_PACKAGES = resolve('.runtime/official-client')
/** With this environment, `python3` has the official client and the frameworks. */
export const PYTHON_ENV = { PYTHONPATH: PYTHON_PACKAGES, MONTY_BIN: `${PYTHON_PACKAGES}/bin/monty` }

export const RUFF = `${PYTHON_PACKAGES}/bin/ruff`

export function python(args, options = {}) {
  return command('python3', args, { ...options, env: { ...PYTHON_ENV, ...options.env } })
}

export async function cli(args, options) {
  // `record` hands its own input and output to the command.
  if (args[0] === 'record') return builtCli(args, options)
  // The window's tests use this file too, and cannot load the engine's source.
  return (await import('./in-process')).runInProcess(args, options)
}

/** As a user runs it: the built bundle, in a process of its own. */
export function builtCli(args, options) {
  return command(process.execPath, [LAUNCHER, ...args], options)
}

export function command(program, args, { input = '', cwd, env } = {}) {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 }
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      done({ code: child.exitCode, stdout, stderr, json: () => JSON.parse(stdout) }),
    )
    child.stdin.on('error', () => {}).end(input)
  })
}

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'monty-playground-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}
