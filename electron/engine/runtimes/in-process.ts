// `@pydantic/monty`, the in-process generation that many hosts still pin. Its REPL takes no host functions.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { MAX_OUTPUT_CHARS } from '@shared/bounds'
import type { Recorded } from '@shared/results'
import type { Limits } from '@shared/settings'
import { head } from '@shared/text'
import { startChild } from '../child-process'
import { RESOURCES } from '../locations'
import { lastExpression } from '../python/statements'

const START_ALLOWANCE_MS = 1_000
const MAX_SHOWN_VALUE_CHARS = 5_000

export function inProcessVersion(): string {
  const folder = dirname(createRequire(import.meta.url).resolve('@pydantic/monty'))
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version
}

/** One record for each snippet. One that overruns or crashes ends the process, and with it the session. */
export function runInProcess(sources: string[], limits: Limits, signal?: AbortSignal): Promise<Recorded[]> {
  const token = randomUUID()
  const env = { ELECTRON_RUN_AS_NODE: '1' }
  const child = startChild(process.execPath, [join(RESOURCES, 'in-process-monty.mjs')], { env, signal })
  child.stdin.end(JSON.stringify({ token, maxMemory: limits.max_memory, snippets: sources.map(withRepr) }))

  const records: Recorded[] = []
  let failure: string | null = null
  const watchdog = setTimeout(
    () => {
      failure = 'TimeoutError: time limit exceeded; the process was killed'
      child.kill('SIGKILL')
    },
    (limits.max_feed_duration_secs ?? 10) * 1000 + START_ALLOWANCE_MS,
  )

  let [printed, unread] = ['', '']
  const keep = (text: string) => {
    printed += head(text, MAX_OUTPUT_CHARS - printed.length)
  }
  const record = (rest: Omit<Recorded, 'output'>) => {
    records.push({ output: printed ? [{ stream: 'stdout', text: printed }] : [], ...rest })
    printed = ''
  }
  const ending = new RegExp(`${token}\\n(.*)\\n`)
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    unread += chunk
    for (let found = ending.exec(unread); found; found = ending.exec(unread)) {
      keep(unread.slice(0, found.index))
      record(JSON.parse(found[1] ?? ''))
      unread = unread.slice(found.index + found[0].length)
      watchdog.refresh()
    }
    const safe = unread.includes(token) ? 0 : Math.max(unread.length - token.length, 0)
    keep(unread.slice(0, safe))
    unread = unread.slice(safe)
  })
  return new Promise((resolve) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(watchdog)
      keep(unread)
      const cause = /^\w*Error.*/m.exec(child.stderrTail)?.[0] ?? killedBy ?? `exit status ${code}`
      if (records.length < sources.length) record({ value: null, error: failure ?? `WorkerCrashed: ${cause}` })
      while (records.length < sources.length)
        record({ value: null, error: 'not run: an earlier snippet ended the process' })
      resolve(records)
    })
  })
}

/** A value converted to JavaScript no longer tells `2.0` from `2`. */
function withRepr(source: string): string {
  const last = lastExpression(source)
  if (!last) return source
  return `${source.slice(0, last.start)}repr((${source.slice(last.start, last.end)}\n))[:${MAX_SHOWN_VALUE_CHARS}]`
}
