// `check`: verdicts on a file's snippets, each as if the accepted ones before it had completed. No real tool is called.
import { type Assessment, isRefusal } from '@shared/findings'
import { type DiagnosticFormat, typeCheckOf } from '@shared/settings'
import { isReset } from '@shared/transcript'
import { isRejected, type StartingPoint } from '../analysis/analyser'
import { type AssessOptions, assess } from '../analysis/verdict'
import { Outline } from '../python/outline'
import { bindingsOf } from '../python/session-names'
import { Execution } from '../run/execution'
import { conditionsAfter, type RunRequest } from '../run/record'
import type { Session } from './session'

export interface Forecast extends Assessment {
  /** Among all the session's cells. */
  index: number
  isRefused: boolean
  /** Monty's own text for ty's diagnostics, if it was asked for. */
  rendered?: string
}

const BUDGET_MS = 2_000

/** @param revise gives the source to use in place of a snippet's own */
export async function* forecast(
  session: Session,
  rendering?: { format: DiagnosticFormat; color?: boolean },
  revise?: (index: number, start: StartingPoint, options: AssessOptions) => Promise<string>,
): AsyncGenerator<Forecast> {
  const { analyser, transcript } = session
  const snippets = [...transcript.cells.entries()].filter(([, { kind }]) => kind !== 'note')
  const unfinished: string[] = []
  /** For each name that has been bound, whether a snippet that bound it was seen to complete. */
  const isProved = new Map<string, boolean>()
  let done: Pick<StartingPoint, 'after' | 'history'> = { after: null, history: null }
  for (const [index, cell] of snippets) {
    const { skipCheck, id } = cell
    const own = { ...session.startBefore(id).conditions, settings: transcript.state.settings }
    const conditions = conditionsAfter(done.after, own)
    if (isReset(cell.kind)) {
      const reset: RunRequest = { ...conditions, cellId: id, source: cell.source, check: 'off', resets: cell.kind }
      const after = await analyser.pipeline.run(reset, done.after, { answers: 'replay', keep: true })
      if (cell.kind === 'restart') isProved.clear()
      done = { after, history: cell.kind === 'restart' ? null : done.history }
      continue
    }
    const settings = skipCheck ? { ...conditions.settings, typeCheck: 'off' as const } : conditions.settings
    const start = { ...done, conditions: { ...conditions, settings } }
    const trying = { budgetMs: BUDGET_MS, unfinished }
    const source = (await revise?.(index, start, trying)) ?? cell.source
    const assessment = await assess(analyser, start, source, trying)
    const { findings } = assessment
    const isRefused = isRejected(findings, typeCheckOf(settings))
    const rendered =
      rendering && findings.some(isRefusal)
        ? await analyser.render(start, source, rendering.format, rendering.color)
        : undefined
    const mayBeRefused = assessment.verdict === 'runs' && !isRefused && typeCheckOf(settings) === 'block'
    const reason = assessment.reason ?? (mayBeRefused ? doubtAboutNames(source, isProved) : null)
    yield { ...assessment, reason, index, isRefused, rendered }
    const cannotParse = findings.some((found) => found.source === 'parser' || found.code === 'invalid-syntax')
    if (isRefused || cannotParse || cell === snippets.at(-1)?.[1]) continue

    // It runs again, to be kept, since the trial may have gone on to call its functions.
    const request: RunRequest = { ...conditions, cellId: id, source, check: skipCheck ? 'skipped' : 'passed' }
    const options = { answers: 'replay', keep: true, skipsWaits: true, signal: AbortSignal.timeout(BUDGET_MS) } as const
    const record = assessment.isUnfinished ? null : await analyser.pipeline.run(request, done.after, options)
    if (!conditions.profile.keepsState) {
      done = { after: record ?? done.after, history: null }
      continue
    }
    const hasCompleted = record?.result.status === 'ok'
    if (!hasCompleted) unfinished.push(source)
    for (const { name } of bindingsOf(source)) isProved.set(name, hasCompleted || Boolean(isProved.get(name)))
    const { feed } = new Execution(request, done.after, options)
    done = {
      after: record ?? done.after,
      history: { ...feed, before: done.history, completed: true, isPresumed: !hasCompleted, failedLine: null },
    }
  }
}

/** A real checker forgets a snippet that does not complete, and would then refuse a use of what only that one bound. */
function doubtAboutNames(source: string, isProved: Map<string, boolean>): string | null {
  const doubted = [...isProved].flatMap(([name, proved]) => (!proved && source.includes(name) ? name : []))
  if (doubted.length === 0) return null
  const outline = new Outline(source)
  const name = doubted.find((each) => outline.variableOf(each)?.bindings.length === 0)
  return name
    ? `it will be refused unless the snippet that sets ${name} completes, which it did not in its trial`
    : null
}
