// Runs snippets on @pydantic/monty, which can crash its process and so gets one of its own. It reads one JSON job from
// standard input. Monty prints straight to standard output, so each result follows there too, after the job's token.
import { readFileSync, writeSync } from 'node:fs'
import { MontyError, MontyRepl } from '@pydantic/monty'

/** @type {{ token: string, maxMemory?: number, snippets: string[] }} */
const { token, maxMemory, snippets } = JSON.parse(readFileSync(0, 'utf8'))
const repl = new MontyRepl({ limits: { maxMemory } })

for (const code of snippets) {
  let result
  try {
    const value = repl.feed(code)
    result = { value: typeof value === 'string' && value !== 'None' ? value : null, error: null }
  } catch (error) {
    result = { value: null, error: error instanceof MontyError ? error.message.slice(0, 5_000) : `Error: ${error}` }
  }
  // Printed by Monty, so that it also flushes an unfinished line of the snippet's.
  new MontyRepl().feed(`print('${token}')`)
  writeSync(1, `${JSON.stringify(result)}\n`)
}
