// The least that `run` could be: a new process that parses each snippet, feeds it and prints what came of it. With
// `--checked`, two workers take turns to check the snippets, as fast as they can, and a snippet waits for its check.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { ROOT } from '../playground'

const PROGRAM = `import { readFileSync } from 'node:fs'
import { makeContext } from '../../electron/engine/analysis/ty/context'
import { Lane } from '../../electron/engine/analysis/ty/lane'
import { Pool } from '../../electron/engine/monty/pool'
import { runFeed } from '../../electron/engine/monty/feed'
import { repr } from '../../electron/engine/monty/repr'
import { Outline } from '../../electron/engine/python/outline'
import { loadParser } from '../../electron/engine/python/syntax'
await loadParser()
const pool = new Pool({ path: ${JSON.stringify(join(ROOT, '.runtime/monty/bin/monty'))}, protocol: 9 })
const snippets = JSON.parse(readFileSync(0, 'utf8'))
const [lanes, modules] = [[new Lane(pool), new Lane(pool)], new Map()]
const checks = (process.argv.includes('--checked') ? snippets : []).map((code, index) => {
  const stubs = ['', ...snippets.slice(0, index)].join('\\n')
  return lanes[index % 2].check(makeContext({ stubs, imports: [], modules }), code)
})
const worker = pool.acquire()
const results = []
for (const [index, code] of snippets.entries()) {
  if (checks[index] && (await checks[index]).diagnostics) throw new Error('A snippet was refused.')
  new Outline(code)
  const output = []
  const end = await runFeed(worker, { kind: 'feed', code }, { limits: {}, onPrint: (print) => output.push(...print.read()) })
  results.push({ output, value: repr(end.read()) })
}
console.log(JSON.stringify(results, null, 2))
pool.close()`

/** @returns its script, which reads a JSON list of snippets */
export async function buildBareCommand() {
  const root = join(ROOT, '.runtime/bare-command')
  mkdirSync(root, { recursive: true })
  writeFileSync(join(root, 'program.js'), PROGRAM)
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    resolve: { alias: { '@shared': join(ROOT, 'shared') } },
    build: { ssr: 'program.js', rolldownOptions: { output: { entryFileNames: 'program.mjs' } } },
  })
  return join(root, 'dist/program.mjs')
}
