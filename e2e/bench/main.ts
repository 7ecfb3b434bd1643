// `npm run bench [PART...]`. docs/performance.md has the method.
import { mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { runnerImport } from 'vite'
import { ROOT } from '../playground'
import { commands } from './commands'
import { debugging } from './debugging'
import { launch } from './launch'
import { recordings } from './recordings'
import { marking, reports } from './reports'
import { floods, scale, typing } from './window'

/** The engine imports its Python files in Vite's way. */
const inEngine = (name) => async (scratch) => {
  const resolve = { alias: { '@shared': join(ROOT, 'shared') } }
  await (await runnerImport(join(import.meta.dirname, `${name}.ts`), { resolve })).module[name](scratch)
}

const PARTS = {
  engine: inEngine('engine'),
  authoring: inEngine('authoring'),
  porting: inEngine('porting'),
  commands,
  recordings,
  reports,
  marking,
  launch,
  typing,
  floods,
  debugging,
  scale,
}
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)
const scratch = mkdtempSync(join(tmpdir(), 'monty-bench-'))
console.log(
  `${cpus().length} x ${cpus()[0].model}\n\n| Measure | Playground | Baseline; ratio | Goal |\n|---|---|---|---|`,
)
for (const name of wanted) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}, not ${name}.`)
  await PARTS[name](scratch)
}
rmSync(scratch, { recursive: true })
