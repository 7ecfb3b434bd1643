// The least that `run --json` could be: a new process that parses each snippet, feeds it and prints what came of it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { ROOT } from '../playground'

const PROGRAM = `import { readFileSync } from 'node:fs'
import { runFeed } from '../../electron/engine/monty/feed'
import { repr } from '../../electron/engine/monty/repr'
import { Worker } from '../../electron/engine/monty/worker'
import { Outline } from '../../electron/engine/python/outline'
import { loadParser } from '../../electron/engine/python/syntax'
await loadParser()
const worker = new Worker(${JSON.stringify(join(ROOT, '.runtime/monty/bin/monty'))})
worker.send({ kind: 'configure', protocol: 9 })
const results = []
for (const code of JSON.parse(readFileSync(0, 'utf8'))) {
  new Outline(code)
  const output = []
  const end = await runFeed(worker, { kind: 'feed', code }, { limits: {}, onPrint: (print) => output.push(...print.read()) })
  results.push({ output, value: repr(end.read()) })
}
console.log(JSON.stringify(results, null, 2))
worker.kill()`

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
