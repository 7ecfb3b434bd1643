// Runs snippets on CPython, and says whether each did there what it did on Monty.
import { type Agreement, type Coverage, notCompared } from '@shared/porting'
import { appendOutput, describeError, type Recorded, recordOf, type Segment, streamText } from '@shared/results'
import { hasRunningClock } from '@shared/settings'
import { CAUSES, UncertainNames } from '../../analysis/uncertain-names'
import { Catalog } from '../../host/declarations/catalog'
import { isTimeLimit } from '../../monty/limit-errors'
import type { Thrown } from '../../monty/requests'
import { chunksOf } from '../../python/chunks'
import { wordsOf } from '../../python/statements'
import { feedBefore, findRecord, type RunRecord } from '../../run/record'
import { CannotCompare, type CPython } from './interpreter'
import { type ComparedRun, jobFor } from './job'

interface Ran {
  output: Segment[]
  value: string | null
  error: Thrown | null
  /** A host function that it called in a way that Monty did not. */
  unanswered: string | null
  /** A host function that Monty called more often. */
  uncalled?: string | null
  coverage?: Coverage
}

const TIME_LIMIT_SECS = 20
/** How much of a result that was cut is compared. */
const CUT_CHARS = 1_000
/** What tells one interpreter or one run from another. */
const INTERPRETER_SPECIFIC = [
  'id',
  'hash',
  'getsizeof',
  'platform',
  'version',
  'version_info',
  'implementation',
  'urandom',
  'st_mtime',
]
/** An import, a definition, or a variable that is set from a module's function. */
const SHOWS_NOTHING =
  /^(#.*\n|\s)*((import|from|def|class|async def)\b|@|\w+ *= *(time|random|datetime|date)\.[\w.]+\([^()]*\)\s*$)/
const PYODIDE_QUIRK = /ZoneInfoNotFound|ssize_t|index-sized|C long|MemoryError|Pyodide|start new thread/
const HOST_REFUSAL = /^PermissionError|is not supported in this environment$|limit.* exceeded/

/** The runs that a record builds on, oldest first, and then itself. */
export function comparedRunsUpTo(last: RunRecord, source = last.request.source): ComparedRun[] {
  const runs = [{ record: last, source }]
  for (let record: RunRecord | null = last; record && feedBefore(record.previous, record.request); ) {
    record = findRecord(record.previous, ({ hasEffect, request }) => hasEffect && !request.resets)
    if (record) runs.push({ record, source: record.request.source })
  }
  return runs.reverse()
}

export async function agreements(cpython: CPython, runs: ComparedRun[], stop?: AbortSignal): Promise<Agreement[]> {
  const noneCompared = (reason: string) => runs.map(({ record }) => notCompared(reason, recordOf(record.result)))
  // It may never end, and CPython would then compare none of the others either.
  const isSkipped = ({ record: { result, hasEffect } }: ComparedRun, at: number) =>
    result.error && isTimeLimit(result.error) && (!hasEffect || at === runs.length - 1)
  let timeout: AbortSignal | undefined
  try {
    const job = jobFor(runs.map((run, at) => (isSkipped(run, at) ? { ...run, source: '' } : run)))
    await cpython.start?.()
    stop?.throwIfAborted()
    timeout = AbortSignal.timeout(TIME_LIMIT_SECS * 1000)
    const { version, results }: { version: string; results: Ran[] } = JSON.parse(
      await cpython.run(job, AbortSignal.any([timeout, ...(stop ? [stop] : [])])),
    )
    const uncertain = new UncertainNames(Catalog.of([]), [])
    return runs.map((run, at) => {
      if (isSkipped(run, at))
        return {
          ...notCompared('Monty reached its time limit', recordOf(run.record.result)),
          label: `CPython ${version}`,
        }
      const chunks = chunksOf(run.source)
      const chance = uncertain
        .follow(run.source)
        .filter((_, index) => !SHOWS_NOTHING.test(chunks[index]?.text ?? ''))
        .map(({ cause }) => cause)
        .find((cause) => cause && (cause !== 'clock' || hasRunningClock(run.record.request.settings)))
      const ran = results[at] ?? { output: [], value: null, error: null, unanswered: null }
      const theirs = {
        output: appendOutput([], ran.output),
        value: ran.value,
        error: ran.error && describeError(ran.error),
      }
      const [status, reason] = judged(run, ran, theirs, chance ? CAUSES[chance] : null, cpython.isPyodide)
      const monty = recordOf(run.record.result)
      return { status, reason, label: `CPython ${version}`, monty, cpython: theirs, coverage: ran.coverage }
    })
  } catch (error) {
    if (stop?.aborted) return noneCompared('it was stopped')
    if (timeout?.aborted) return noneCompared(`CPython did not finish in ${TIME_LIMIT_SECS} s`)
    if (error instanceof CannotCompare) return noneCompared(error.message)
    throw error
  }
}

function judged(
  { record: { result }, source }: ComparedRun,
  ran: Ran,
  theirs: Recorded,
  chance: string | null,
  isPyodide: boolean,
): [Agreement['status'], string | null] {
  const ours = recordOf(result)
  const [mine, yours] = [comparable(ours), comparable(theirs)]
  const isSameFailure = result.error?.type.replace(/.*\./, '') === ran.error?.type
  const isNoPython =
    /^(Syntax|Indentation|Tab)Error$/.test(ran.error?.type ?? '') &&
    result.findings.some(({ code, source }) => source === 'parser' || code === 'invalid-syntax')
  if (isNoPython) return ['same', null]
  if (!ran.unanswered && looksAlike(ours, theirs)) {
    if (!ran.uncalled) return ['same', null]
    return chance
      ? ['unknown', `it depends on ${chance}`]
      : ['differs', `Monty makes a call to \`${ran.uncalled}\` that CPython does not.`]
  }
  if (ran.unanswered)
    return result.status === 'ok' && !chance
      ? ['differs', `CPython calls \`${ran.unanswered}\` in a way that Monty did not.`]
      : ['unknown', `CPython needs an answer from \`${ran.unanswered}\` that the run on Monty did not get`]
  if (result.status === 'refused') return ['differs', "Monty's type check refuses it."]
  if (result.status === 'stopped' || HOST_REFUSAL.test(ours.error ?? ''))
    return ['unknown', 'the host stopped the run on Monty, or refused what it asked for']
  if (result.truncated && mine.every((text, at) => text.slice(0, CUT_CHARS) === yours[at]?.slice(0, CUT_CHARS)))
    return ['unknown', 'the results start alike, and are too long to compare']
  if (isPyodide && PYODIDE_QUIRK.test(theirs.error ?? ''))
    return ['unknown', 'this CPython is a 32-bit build for browsers, with no threads or time zones']

  const foreseen =
    result.findings.find(({ severity, source }) => result.error && severity === 'error' && source !== 'checker') ??
    result.findings.find(({ differs }) => differs)
  if (foreseen && (result.error || !chance)) return ['differs', foreseen.message]
  const particular = INTERPRETER_SPECIFIC.find(
    (name) => wordsOf(source).has(name) && new RegExp(`\\b${name}\\(|(sys|os|\\))\\.${name}\\b`).test(source),
  )
  // A clock changes numbers. It excuses no other difference.
  const withoutNumbers = (texts: string[]) => texts.join('\0').replace(/ *-?\d[\d.]*(e[+-]?\d+)?/g, '0')
  const isExcused = chance !== CAUSES.clock || withoutNumbers(mine) === withoutNumbers(yours)
  if (((chance && isExcused) || particular) && isSameFailure)
    return ['unknown', `it depends on ${chance ?? `\`${particular}\``}`]
  if (result.error && isSameFailure && mine[0] === yours[0])
    return ['differs', 'Monty words this error in another way.']
  const sorted = (texts: string[]) => [...texts.join('')].sort().join('')
  if (sorted(mine) === sorted(yours) && /\bset\(|\{[^:]*\}/.test(source))
    return [
      'differs',
      "Only the order differs. A Monty set keeps its items in the order that they came, and CPython's does not.",
    ]
  return [
    'differs',
    mine.join() === yours.join().replaceAll('__main__.', '') ? "Monty leaves `__main__.` out of a class's name." : null,
  ]
}

export function looksAlike(one: Recorded, other: Recorded): boolean {
  return comparable(one).join('\0') === comparable(other).join('\0')
}

/** Without what differs between any two runs: an address, and all of a default repr but its name. */
function comparable({ output, value, error }: Recorded): string[] {
  return [
    streamText(output, 'stdout'),
    streamText(output, 'stderr'),
    value ?? '',
    error?.replace(/^[\w.]*\./, '') ?? '',
  ].map((text) => text.replace(/<(?:[^<>\n]|<\w+>)* at 0x[0-9a-fA-F]+>/g, nameIn))
}

/** `Point` in `<__main__.Point object at 0x10>`, and `f` in `<function 'f' at 0x10>`. */
function nameIn(defaultRepr: string): string {
  return `<${/(\w+)\W*(?: object)? at 0x\w+>$/.exec(defaultRepr.replace(/ object (?=at)/, ' '))?.[1]}>`
}
