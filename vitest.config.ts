import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

const EVERY_TEST = '{electron,shared,renderer,scripts}/**/*.test.{ts,mjs}'
/** These run whole commands, or compare with CPython, the official client or a framework. `test:quick` leaves them out. */
const WHOLE_PROGRAMS = [
  'electron/cli/*.test.ts',
  'electron/engine/{learn,port,runtimes}/**/*.test.ts',
  'electron/engine/**/{official-*,frameworks,python-tools}.test.ts',
]

export default defineConfig(({ mode }) => ({
  resolve: { alias: { '@shared': resolve('shared') } },
  test: {
    include: [EVERY_TEST],
    exclude: mode === 'quick' ? WHOLE_PROGRAMS : [],
    // The reference is measured once in a run, and the user's own cache is left alone.
    env: { XDG_CACHE_HOME: mkdtempSync(join(tmpdir(), 'monty-playground-cache-')) },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Loading the engine afresh for each file would take longer than most files' tests.
    isolate: false,
    chaiConfig: { truncateThreshold: 600 },
  },
}))
