// `npm test`: set-up, then every check, cheapest first. With an argument, one of the long runs that CI leaves out.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { withDisplay } from './setup/display.mjs'
import { orExit, setUpWindow } from './setup/index.mjs'
import { ensureWheels } from './setup/python-packages.mjs'
import { root, runtimeDir } from './setup/steps.mjs'

const [suite = 'test', ...rest] = process.argv.slice(2)
const isTests = ['test', 'quick'].includes(suite)
const fetching = isTests
  ? once(spawn(process.execPath, [join(root, 'scripts/setup/test-packages.mjs')], { stdio: 'inherit' }), 'exit')
  : [0]
const electron = orExit(setUpWindow)
const [fetchStatus] = await fetching
if (fetchStatus !== 0) process.exit(1)
const tool = (/** @type {string} */ path) => join(root, 'node_modules', path)
const ruff = join(runtimeDir, 'official-client/bin/ruff')
const node = process.execPath
const script = (/** @type {string} */ path) => [withDisplay(node, [tool('tsx/dist/cli.mjs'), path, ...rest])]

/** @typedef {[string, string[]]} Command */

const vitest = (/** @type {string[]} */ ...args) =>
  /** @type {Command} */ ([node, [tool('vitest/vitest.mjs'), 'run', ...args]])

/** @type {Command[]} */
const LINTERS_AND_TYPES = [
  [node, [tool('@biomejs/biome/bin/biome'), 'ci', '--error-on-warnings']],
  [ruff, ['check']],
  [ruff, ['format', '--check']],
  [node, [tool('typescript/bin/tsc')]],
  [join(runtimeDir, 'monty/bin/ty'), ['check']],
  [node, [tool('knip/bin/knip.js'), '--no-progress']],
  [node, ['scripts/check-imports.mjs']],
]

/** A check's commands run side by side. @type {Record<string, () => Record<string, Command[]>>} */
const suites = {
  test() {
    return {
      'Linters and types': LINTERS_AND_TYPES,
      Vitest: [vitest()],
      Playwright: [[node, [tool('@playwright/test/cli.js'), 'test']]],
    }
  },
  quick() {
    return { 'Linters and types': LINTERS_AND_TYPES, 'Unit tests': [vitest('--mode=quick')] }
  },
  bench() {
    ensureWheels('bench-baselines.txt', join(runtimeDir, 'baselines'), 'the official Python client and ipykernel')
    return { Benchmarks: script('e2e/bench/main.ts') }
  },
  soak: () => ({ Soak: script('e2e/soak.ts') }),
  install: () => ({ Packaging: [[node, ['scripts/package.mjs']]], Installs: script('e2e/install.ts') }),
}

const chosen = suites[suite]
if (!chosen) throw new Error(`The suites are ${Object.keys(suites).join(', ')}, not ${suite}.`)
const checks = orExit(chosen)
const env = { ...process.env, ELECTRON_EXEC_PATH: electron }
// The tests start thousands of workers, and each start copies the test's page tables. Large pages keep those short.
if (isTests) Object.assign(env, { GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1' })
for (const [name, commands] of Object.entries(checks)) {
  console.log(`\n== ${name}`)
  const endings = commands.map(([command, args]) =>
    once(spawn(command, args, { cwd: root, stdio: 'inherit', env }), 'exit'),
  )
  if ((await Promise.all(endings)).some(([status]) => status !== 0)) {
    console.error(`\n${name} failed.`)
    process.exit(1)
  }
}
