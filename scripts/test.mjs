// `npm test`: set-up, then every check, cheapest first. With an argument, one of the long runs that CI leaves out.
import { join } from 'node:path'
import { withDisplay } from './setup/display.mjs'
import { orExit, setUpWindow } from './setup/index.mjs'
import { ensureTestWheels, ensureWheels } from './setup/python-packages.mjs'
import { root, run, runtimeDir } from './setup/steps.mjs'

const [suite = 'test', ...rest] = process.argv.slice(2)
const electron = orExit(setUpWindow)
const tool = (/** @type {string} */ path) => join(root, 'node_modules', path)
const ruff = join(runtimeDir, 'official-client/bin/ruff')
const node = process.execPath
const script = (/** @type {string} */ path) => withDisplay(node, [tool('tsx/dist/cli.mjs'), path, ...rest])

/** @type {Record<string, () => Record<string, [string, string[]]>>} */
const suites = {
  test() {
    ensureTestWheels()
    return {
      Biome: [node, [tool('@biomejs/biome/bin/biome'), 'ci', '--error-on-warnings']],
      Ruff: [ruff, ['check']],
      "Ruff's formatter": [ruff, ['format', '--check']],
      tsc: [node, [tool('typescript/bin/tsc')]],
      ty: [join(runtimeDir, 'monty/bin/ty'), ['check']],
      'Dead code': [node, [tool('knip/bin/knip.js'), '--no-progress']],
      'Import rules': [node, ['scripts/check-imports.mjs']],
      'Unit tests': [node, [tool('vitest/vitest.mjs'), 'run']],
      Playwright: withDisplay(node, [tool('@playwright/test/cli.js'), 'test']),
    }
  },
  bench() {
    ensureWheels('bench-baselines.txt', join(runtimeDir, 'baselines'), 'the official Python client and ipykernel')
    return { Benchmarks: script('e2e/bench/main.ts') }
  },
  soak: () => ({ Soak: script('e2e/soak.ts') }),
  install: () => ({ Packaging: [node, ['scripts/package.mjs']], Installs: script('e2e/install.ts') }),
}

const chosen = suites[suite]
if (!chosen) throw new Error(`The suites are ${Object.keys(suites).join(', ')}, not ${suite}.`)
const checks = orExit(chosen)
for (const [name, [command, args]] of Object.entries(checks)) {
  console.log(`\n== ${name}`)
  if (!run(command, args, { stdio: 'inherit', env: { ...process.env, ELECTRON_EXEC_PATH: electron } })) {
    console.error(`\n${name} failed.`)
    process.exit(1)
  }
}
