// Masks a session for a file that may travel, so that it still replays to its recorded results.
import type { Recorded } from '@shared/results'
import { readCallLine, writeCallLine } from '../files/call-lines'
import type { GrantedDocument } from '../files/document'
import { sameResult } from '../files/recorded-results'
import { replayCopy } from '../session/replay-copy'
import type { Services } from '../session/services'
import { type SecretOptions, SessionSecrets } from './session-secrets'

export interface MaskedSession {
  document: GrantedDocument
  /** How many secrets were masked, and where. */
  report: string | null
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
  const failingIn = async (document: GrantedDocument, comparable: (recorded: Recorded) => Recorded) => {
    const replayed = await replayCopy(services, document)
    return document.cells.map(({ recorded }, at) => {
      const now = replayed[at]?.recorded
      return recorded && now && !sameResult(recorded, comparable(now)) ? comparable(now) : null
    })
  }
  let document = masked
  let failedBefore: (Recorded | null)[] | undefined
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const failing = await failingIn(document, (recorded) => secrets.maskResult(recorded))
    if (!failing.some(Boolean)) break
    // A difference that is not due to the masking must stay, for `test` to show.
    failedBefore ??= await failingIn(original, (recorded) => recorded)
    if (failing.every((now, at) => !now || failedBefore?.[at])) break
    const cells = document.cells.map((cell, at) => {
      const now = failedBefore?.[at] ? null : failing[at]
      return now && cell.recorded ? { ...cell, recorded: renewed(cell.recorded, now) } : cell
    })
    document = { ...document, cells }
  }
  return document
}

/** The new result, and the recorded answers under the new arguments. */
function renewed({ calls, spareCalls }: Recorded, now: Recorded): Recorded {
  const withNewArguments = (line: string, at: number) => {
    const [before, after] = [line, now.calls?.[at] ?? ''].map(readCallLine)
    return before && before.name === after?.name ? writeCallLine({ ...before, arguments: after.arguments }) : line
  }
  return { ...now, calls: calls?.map(withNewArguments), spareCalls }
}
