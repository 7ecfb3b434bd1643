// `npm test`: set-up, then every check, cheapest first.
import { join } from 'node:path'
import { withDisplay } from './setup/display.mjs'
import { orExit, setUpWindow } from './setup/index.mjs'
import { ensureTestWheels } from './setup/python-packages.mjs'
import { root, run } from './setup/steps.mjs'

const electron = orExit(setUpWindow)
orExit(ensureTestWheels)
const tool = (/** @type {string} */ path) => join(root, 'node_modules', path)
const node = process.execPath

/** @type {Record<string, [string, string[]]>} */
const checks = {
  Biome: [node, [tool('@biomejs/biome/bin/biome'), 'ci', '--error-on-warnings']],
  tsc: [node, [tool('typescript/bin/tsc')]],
  'Import rules': [node, ['scripts/check-imports.mjs']],
  'Unit tests': [node, [tool('vitest/vitest.mjs'), 'run']],
  Playwright: withDisplay(node, [tool('@playwright/test/cli.js'), 'test']),
}

for (const [name, [command, args]] of Object.entries(checks)) {
  console.log(`\n== ${name}`)
  if (!run(command, args, { stdio: 'inherit', env: { ...process.env, ELECTRON_EXEC_PATH: electron } })) {
    console.error(`\n${name} failed.`)
    process.exit(1)
  }
}
