// CPython takes seconds to start in WebAssembly, so set-up starts it once and keeps a snapshot of its memory.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { announce, fingerprint, once, root, run, runtimeDir, SetupError } from './steps.mjs'

export function ensureCPythonSnapshot() {
  const snapshot = join(runtimeDir, 'cpython', 'snapshot.bin')
  const maker = join(root, 'scripts', 'setup', 'make-snapshot.mjs')
  once({
    stamp: join(runtimeDir, 'cpython', '.setup-stamp'),
    inputs: () =>
      fingerprint(readFileSync(createRequire(import.meta.url).resolve('pyodide/package.json')), readFileSync(maker)),
    intact: () => existsSync(snapshot),
    work() {
      announce('Preparing CPython')
      // The snapshot keeps the time zone that it was made in.
      if (!run(process.execPath, [maker, snapshot], { env: { ...process.env, TZ: 'UTC' } }))
        throw new SetupError('CPython could not be prepared.', 'Delete node_modules, and retry.')
    },
  })
}
