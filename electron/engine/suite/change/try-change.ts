// Replays one run under other tools, stubs or another Monty, and says what that does to it. No real tool is called.
import { type ChangedRun, type ChangedSnippet, OUTCOMES } from '@shared/report'
import { NOTHING_RECORDED, type Recorded, wasStopped } from '@shared/results'
import type { CellView } from '@shared/transcript'
import { type GrantedDocument, holdsRealAnswers, offline } from '../../files/document'
import { isMadeUp } from '../../files/real-answers'
import { diffResults, sameResult } from '../../files/recorded-results'
import { PAST_THE_LIMITS } from '../../host/recording/call-recorder'
import { wordsOf } from '../../python/statements'
import { MAX_REPLAY_SECS, replayCopy } from '../../session/replay-copy'
import type { Services } from '../../session/services'
import { withoutPydanticCodes } from '../report/error-texts'
import type { ChangedDocument, ChangedHost } from './changed-host'

export interface Trial {
  /** Of the Monty that the runs are taken to have had. */
  services: Services
  /** Of another Monty, if that is the change or a part of it. */
  otherMonty?: Services
  host?: ChangedHost
  signal?: AbortSignal
}

const SAME: ChangedRun = { outcome: 'same', reason: null, restsOn: [], snippets: [] }

export async function tryChange(
  given: GrantedDocument,
  { services, otherMonty, host, signal }: Trial,
): Promise<ChangedRun> {
  const original = { ...offline(given), seed: given.seed ?? 0 }
  const changed = await host?.applyTo(original)
  const touchedIn = (text: string) => [...wordsOf(text)].filter((word) => changed?.touched.has(word))
  const texts = original.cells.map(({ kind, source, recorded }) =>
    kind === 'snippet' ? [source, ...(recorded?.calls ?? []).map(nameCalled)].join('\n') : '',
  )
  // The host of all that it uses is just as it was.
  if (!otherMonty && touchedIn(texts.join('\n')).length === 0) return SAME

  const after = await replayCopy(otherMonty ?? services, { ...original, ...changed?.document }, signal)
  const run = original.cells.flatMap(({ kind, recorded }, index) =>
    kind === 'snippet' && !wasStopped(recorded) ? index : [],
  )
  const differing = run.filter((index) => !isAlike(original.cells[index]?.recorded, after[index]?.recorded))
  const last = differing.at(-1)
  if (last === undefined) return SAME

  // A recording need not replay as it ran. Where the change is not plainly the cause, a replay without it shows which is.
  const isPlainlyTheCause = (index: number) => {
    const [before, now] = [original.cells[index]?.recorded, after[index]]
    if (otherMonty || !before || !now?.result || now.result.readsClock || !holdsRealAnswers(original)) return false
    if (now.recorded?.error && !before.error) return false
    const names = touchedIn(texts[index] ?? '')
    return names.some((name) => changed?.fitted.has(name) || (before.error && wordsOf(before.error).has(name)))
  }
  const baseline = differing.every(isPlainlyTheCause)
    ? null
    : await replayCopy(services, { ...original, cells: original.cells.slice(0, last + 1) }, signal)

  const snippets: ChangedSnippet[] = []
  const reasons: string[] = []
  for (const index of differing) {
    const { recorded = null } = original.cells[index] ?? {}
    const before = baseline ? baseline[index]?.recorded : recorded
    const doubt = doubtAbout(recorded, before, after[index])
    const now = after[index]?.recorded ?? NOTHING_RECORDED
    if (!doubt && isAlike(before, now)) continue
    const snippet = original.cells.slice(0, index + 1).filter(({ kind }) => kind === 'snippet').length
    const outcome = doubt
      ? 'unknown'
      : Boolean(before?.error) === Boolean(now.error)
        ? 'changed'
        : now.error
          ? 'broken'
          : 'cured'
    snippets.push({
      snippet,
      outcome,
      diff: diffResults(before ?? recorded ?? NOTHING_RECORDED, now),
      error: now.error,
    })
    if (doubt) reasons.push(`snippet ${snippet} ${doubt}`)
  }
  const outcome = OUTCOMES.find((each) => snippets.some((snippet) => snippet.outcome === each)) ?? 'same'
  const restsOn = outcome === 'same' ? [] : unrecordedParts(after.slice(0, last + 1), changed)
  return { outcome, reason: outcome === 'unknown' ? (reasons[0] ?? null) : null, restsOn, snippets }
}

function isAlike(a: Recorded | null | undefined, b: Recorded | null | undefined): boolean {
  const plain = (recorded: Recorded) => ({ ...recorded, error: recorded.error && withoutPydanticCodes(recorded.error) })
  return Boolean(a && b && sameResult(plain(a), plain(b)))
}

function nameCalled(line: string): string {
  return line.slice(0, line.indexOf('('))
}

/** Why a snippet's outcome cannot be put down to the change. */
function doubtAbout(
  recorded: Recorded | null,
  before: Recorded | null | undefined,
  now: CellView | null | undefined,
): string | null {
  if (!now?.result || !before) return `did not end within the ${MAX_REPLAY_SECS} s that a replay has`
  if (now.result.notices.includes(PAST_THE_LIMITS))
    return 'made more calls, or got larger answers, than a recording holds'
  const { error = null, calls = [] } = now.recorded ?? {}
  // A file that was never run holds no result.
  const hasResult = recorded && !sameResult(recorded, { ...NOTHING_RECORDED, calls: [] })
  if (hasResult && Boolean(recorded.error) !== Boolean(before.error))
    return `does not replay as it was recorded, even without the change: ${before.error?.split('\n')[0] ?? 'it does not fail'}`
  if (Boolean(error) !== Boolean(before.error)) {
    const madeUp = error && calls.find(isMadeUp)
    return madeUp ? `fails on a made-up answer: \`${nameCalled(madeUp)}\` was never called that way` : null
  }
  return now.result.readsClock && !isAlike(before, now.recorded) ? 'reads the clock, so any two runs differ' : null
}

function unrecordedParts(cells: (CellView | null)[], changed?: ChangedDocument): string[] {
  const lines = cells.flatMap((cell) => cell?.recorded?.calls ?? [])
  const parts = lines.map((line) => {
    const name = nameCalled(line)
    const fields = changed?.fitted.get(name)
    if (isMadeUp(line) || fields?.has(name)) return `a made-up answer from \`${name}\``
    const madeUp = [...(fields ?? [])].map((field) => `\`${field}\``).join(', ')
    return fields && `an answer from \`${name}\` that was fitted to its new type${madeUp && `, with ${madeUp} made up`}`
  })
  return [...new Set(parts)].filter((part) => part !== undefined)
}
