// Runs and checks the reference's examples on a worker.
import { isRefusal } from '@shared/findings'
import { describeError } from '@shared/results'
import { clip, countNewlines } from '@shared/text'
import { contextOf } from '../analysis/ty/context'
import { checkerFindings } from '../analysis/ty/diagnostics'
import type { Lane } from '../analysis/ty/lane'
import { deathError, runFeed } from '../monty/feed'
import type { Pool } from '../monty/pool'
import { lastExpression } from '../python/statements'
import type { Example } from './cpython'

export interface Tried {
  runs: boolean
  /** It is there, although the example may have failed. */
  exists: boolean
  result: string
}

const LIMITS = { max_feed_duration_secs: 1, max_memory: 64 * 2 ** 20 }
const MAX_RESULT_CHARS = 400
const ABSENT = /^(Attribute|Name|Import|ModuleNotFound)Error/

/** They share one sandbox. */
export async function runExamples(pool: Pool, examples: Example[]): Promise<Tried[]> {
  let worker = pool.acquire({ limits: LIMITS })
  const tried: Tried[] = []
  for (const each of examples) {
    const end = await runFeed(worker, { kind: 'feed', code: withRepr(each) }, { limits: LIMITS, skipWaits: true })
    if (end.kind === 'complete')
      tried.push({ runs: true, exists: true, result: clip(String(end.read() ?? 'None'), MAX_RESULT_CHARS) })
    else {
      const result =
        end.kind === 'error'
          ? describeError(end.exception)
          : end.kind === 'died'
            ? describeError(deathError(end))
            : end.kind
      const exists = !ABSENT.test(result)
      // A method that is only named is called with no arguments, and may object to that.
      tried.push({
        runs: exists && each.cpython === null && result.startsWith('TypeError'),
        exists,
        result: clip(result, MAX_RESULT_CHARS),
      })
    }
    if (end.kind === 'died') worker = pool.acquire({ limits: LIMITS })
  }
  pool.release(worker)
  return tried
}

function withRepr({ example: written, group, isMethod }: Example): string {
  const example = isMethod ? `${written}()` : written
  const lastLine = example.lastIndexOf('\n') + 1
  const last =
    group === null
      ? lastExpression(example)
      : /^import \S+$/.test(example)
        ? null
        : { start: lastLine, end: example.length }
  return last ? `${example.slice(0, last.start)}repr((${example.slice(last.start, last.end)}\n))` : example
}

/** Whether ty accepts each. Several are checked as one program, each in a function of its own. */
export async function checkExamples(lane: Lane, examples: Example[]): Promise<boolean[]> {
  const texts = examples.map(({ example, group }, at) =>
    group === null ? example : `def example_${at}():\n    ${example.replaceAll('\n', '\n    ')}`,
  )
  const raw = await lane.check(contextOf({ globals: '', modules: new Map() }, [], 'block'), texts.join('\n'))
  const refusedLines = checkerFindings(raw)
    .filter(isRefusal)
    .map(({ line }) => line)
  let next = 1
  return texts.map((text) => {
    const first = next
    next += countNewlines(text) + 1
    return !refusedLines.some((line) => first <= line && line < next)
  })
}
