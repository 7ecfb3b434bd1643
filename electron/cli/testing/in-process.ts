// The command line's own `main`, run in the test's process. Starting Node and the bundle takes most of a short
// command's time, and most tests are not about that.
import { Readable } from 'node:stream'
import { vi } from 'vitest'
import { cpython } from '../../engine/testing/cpython'
import { main } from '../main'

let previous = Promise.resolve()

/** One at a time, since a process has one working folder and one output. */
export function runInProcess(args, options) {
  const ended = previous.then(() => run(args, options))
  previous = ended.catch(() => {})
  return ended
}

async function run(args, { input = '', cwd, env = {} } = {}) {
  const written = { stdout: '', stderr: '' }
  const keep = (stream) => (text) => {
    written[stream] += text
    return true
  }
  const folderBefore = process.cwd()
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation(keep('stdout')),
    vi.spyOn(process.stderr, 'write').mockImplementation(keep('stderr')),
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])),
  ]
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  process.chdir(cwd ?? folderBefore)
  try {
    const code = await main(args, () => cpython)
    return { code, ...written, json: () => JSON.parse(written.stdout) }
  } finally {
    process.chdir(folderBefore)
    vi.unstubAllEnvs()
    for (const spy of spies) spy.mockRestore()
  }
}
