// Masks a session for a file that may travel, so that it still replays to its recorded results.
import { formatTime } from '@shared/clock'
import type { Recorded } from '@shared/results'
import { hasRunningClock } from '@shared/settings'
import { readCallLine, writeCallLine } from '../files/call-lines'
import { type GrantedDocument, holdsRealAnswers } from '../files/document'
import { isRealAnswer } from '../files/real-answers'
import { sameResult } from '../files/recorded-results'
import { replayCopy } from '../session/replay-copy'
import type { Services } from '../session/services'
import { type SecretOptions, SessionSecrets } from './session-secrets'

export interface MaskedSession {
  document: GrantedDocument
  /** How many secrets were masked, and where. */
  report: string | null
  secrets: SessionSecrets
}

/** Each round puts right the calls whose arguments depend on the answers of the round before. */
const MAX_ROUNDS = 4

/** @param options.ranAs the document with the options that its results were had under, such as --env and --mount */
export async function maskSession(
  services: Services,
  original: GrantedDocument,
  { ranAs = original, ...options }: SecretOptions & { ranAs?: GrantedDocument } = {},
): Promise<MaskedSession> {
  const found = await SessionSecrets.of(ranAs, options)
  const masked = found.mask(original)
  return {
    document: found.hasAny ? await withDerivedValuesRenewed(services, original, masked, found) : masked,
    report: found.report,
    secrets: found,
  }
}

/**
 * Code may work on a secret, as in `token[:8]` or a Basic header. What it made of the real one gives a part of that
 * away, and is not what it makes of the stand-in. So such arguments and results are taken from a replay.
 */
async function withDerivedValuesRenewed(
  services: Services,
  original: GrantedDocument,
  masked: GrantedDocument,
  secrets: SessionSecrets,
): Promise<GrantedDocument> {
  const { settings, seed } = original
  // Both replays get one clock and one seed, so that only the secrets can make them differ.
  const clock = hasRunningClock(settings) && { osPolicy: { ...settings.osPolicy, datetime: formatTime(new Date()) } }
  const answers = holdsRealAnswers(original) && { answers: 'recorded' as const }
  const resultsOf = async (document: GrantedDocument) => {
    const steady = { ...document, seed: seed ?? 0, settings: { ...document.settings, ...clock, ...answers } }
    return (await replayCopy(services, steady)).map((view) => view?.recorded && secrets.maskResult(view.recorded))
  }
  let document = masked
  let withRealSecrets: (Recorded | null | undefined)[] | undefined
  const dependsOnASecret = new Set<number>()
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const results = await resultsOf(document)
    const failing = document.cells.map(({ recorded }, at) => {
      const now = results[at]
      return recorded && now && !sameResult(recorded, now) ? now : null
    })
    if (!failing.some(Boolean)) break
    // A difference that is not due to the masking must stay, for `test` to show.
    withRealSecrets ??= await resultsOf(original)
    for (const [at, real] of withRealSecrets.entries())
      if (real && results[at] && !sameResult(real, results[at])) dependsOnASecret.add(at)
    if (!failing.some((now, at) => now && dependsOnASecret.has(at))) break
    const cells = document.cells.map((cell, at) => {
      const now = dependsOnASecret.has(at) ? failing[at] : null
      return now && cell.recorded ? { ...cell, recorded: renewed(cell.recorded, now) } : cell
    })
    document = { ...document, cells }
  }
  return document
}

/** The new result, and the recorded answers under the new arguments. */
function renewed({ calls, spareCalls }: Recorded, now: Recorded): Recorded {
  // Code that looks at a secret's length may now take another branch.
  if (now.calls?.every(isRealAnswer) && now.calls.length < (calls?.length ?? 0)) return now
  const withNewArguments = (line: string, at: number) => {
    const [before, after] = [line, now.calls?.[at] ?? ''].map(readCallLine)
    return before && before.name === after?.name ? writeCallLine({ ...before, arguments: after.arguments }) : line
  }
  return { ...now, calls: calls?.map(withNewArguments), spareCalls }
}
