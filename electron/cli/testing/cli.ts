// The built command line, run as a user runs it.
import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'

export const LAUNCHER = resolve('scripts/launch.mjs')

export function cli(args, { input = '', cwd, env } = {}) {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 }
    const child = execFile(process.execPath, [LAUNCHER, ...args], options, (_, stdout, stderr) =>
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
