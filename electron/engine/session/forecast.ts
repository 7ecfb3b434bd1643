// Verdicts on a file's snippets, each as if the accepted ones before it had completed. No real tool is called.
import type { Assessment } from '@shared/findings'
import { typeCheckOf } from '@shared/settings'
import type { Cell } from '@shared/transcript'
import type { Fed } from '../analysis/ty/context'
import { isRejected, type Situation } from '../analysis/analyser'
import type { Session } from './session'
import { newFeed } from '../run/record'
import { DRAFT_ID } from '../analysis/trial'
import { assess } from '../analysis/verdict'

export interface Forecast extends Assessment {
  isRefused: boolean
  situation: Situation
}

const BUDGET_MS = 2_000

/** It uses the session up: the snippets run in it, for later trials to build on. */
export async function* forecast(session: Session, cells: Cell[]): AsyncGenerator<Forecast> {
  const { state, checking } = session
  let assumed: Fed[] = []
  const unfinished: string[] = []
  for (const { source, skipCheck } of cells) {
    const situation = { ...session.situation, assumed }
    const settings = skipCheck ? { ...situation.settings, typeCheck: 'off' as const } : situation.settings
    const assessment = await assess(
      { state, checking, situation: { ...situation, settings }, budgetMs: BUDGET_MS, unfinished },
      source,
    )
    const isRefused = isRejected(assessment.findings, typeCheckOf(settings))
    yield { ...assessment, isRefused, situation }
    if (
      isRefused ||
      !situation.profile.keepsState ||
      assessment.findings.some((found) => found.source === 'parser' || found.code === 'invalid-syntax')
    )
      continue

    const check = skipCheck ? 'skipped' : 'passed'
    assumed = [...assumed, { source, completed: true, check }]
    const watcher = { signal: AbortSignal.timeout(BUDGET_MS), skipWaits: true, tools: 'fakes' as const }
    const isWorthRunning = !assessment.reason?.includes('did not finish')
    const result = isWorthRunning
      ? await state.execute(newFeed(`${DRAFT_ID} ${assumed.length}`, source, check, situation), watcher)
      : null
    if (result?.status !== 'ok') unfinished.push(source)
  }
}
