// Checks snippets against one session's stubs and history.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES, MAX_SOURCE_BYTES } from '@shared/bounds'
import { boundFindings, type Finding, finding, isRefusal } from '@shared/findings'
import { START } from '@shared/positions'
import { EMPTY_RESULT, type Result } from '@shared/results'
import { type Settings, type TypeCheckMode, typeCheckOf } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { Cell, Entry } from '@shared/transcript'
import { withAdvice } from './advice'
import type { Checked } from './ty/checker'
import { type CheckContext, contextAfter, contextOf, type Fed, meaningsAfter } from './ty/context'
import { withSilencing } from './advice/false-alarms'
import { withGaps } from './probes/gaps'
import type { Probes } from './probes/probes'
import { stubTypeUses } from './stubs/stub-uses'
import { Catalog } from '../host/declarations/catalog'
import { Outline } from '../python/outline'
import { Places } from '../run/places'
import type { Profile } from '../profiles/profile'
import type { Services } from '../session/services'
import type { State } from '../run/pipeline'
import { historyOf, type Step } from '../run/record'

/** What a snippet is checked against. */
export interface Situation {
  head: Step | null
  /** Those in force under the profile. */
  stubs: Stubs
  settings: Settings
  profile: Profile
  /** The entries above the snippet. */
  earlier: readonly Entry[]
  /** History as the checker is to see it, where that is not what has really run. */
  assumed?: Fed[]
}

/** Either the snippet may run, or this is its result. */
export type Admission = { findings: Finding[]; check: Fed['check'] } | { result: Result }

const MAY_BIND_UNSEEN = /\b(exec|eval|global)\b/
const CONTEXT_INPUTS = ['stubs', 'settings', 'profile', 'assumed'] as const
const TOO_LONG = {
  ...finding(
    'parser',
    'error',
    'too-large',
    `The snippet is larger than the limit of ${MAX_SOURCE_BYTES / 1e6} MB.`,
    START,
  ),
  refuses: true,
}

export function isRejected(findings: Finding[], mode: TypeCheckMode): boolean {
  return findings.some((found) => found.refuses || (mode === 'block' && isRefusal(found)))
}

export class Checking {
  private last: { situation: Situation; context: Promise<CheckContext> } | null = null

  constructor(
    private readonly services: Services,
    private readonly state: State,
  ) {}

  get probes(): Probes {
    return this.services.probes
  }

  /** What ty knows. With type checking off, what it would know. */
  context(situation: Situation): Promise<CheckContext> {
    const { last } = this
    const { head, settings, assumed } = situation
    const isAlike = last && CONTEXT_INPUTS.every((key) => last.situation[key] === situation[key])
    if (isAlike && last.situation.head === head) return last.context
    const isNext =
      isAlike && head && head.previous === last.situation.head && !assumed && typeCheckOf(settings) === 'block'
    this.last = {
      situation,
      context: isNext ? last.context.then((context) => contextAfter(context, head)) : this.buildContext(situation),
    }
    return this.last.context
  }

  /** What ty says of code that we have made up to ask it something. Nothing, if it is not being consulted. */
  async askTy(situation: Situation, source: string): Promise<Finding[]> {
    return typeCheckOf(situation.settings) === 'off'
      ? []
      : (await this.services.checker.check(await this.context(situation), source)).findings
  }

  /** All that can be said without running it. A large snippet gets no outline, probes or advice. */
  async check(situation: Situation, source: string, skipTy = false): Promise<Checked & { outline: Outline | null }> {
    if (exceedsBytes(source, MAX_SOURCE_BYTES)) return { findings: [TOO_LONG], parser: null, outline: null }
    const { stubs, profile, settings } = situation
    const usesTy = !skipTy && typeCheckOf(settings) !== 'off'
    const checked = await this.services.checker.check(usesTy ? await this.context(situation) : null, source)
    const isLarge = exceedsBytes(source, MAX_LIVE_CHECK_BYTES)
    if (isLarge && !profile.validate) return { ...checked, findings: boundFindings(checked.findings), outline: null }

    const outline = new Outline(source, meaningsAfter(situation.assumed ?? historyOf(situation.head)))
    const catalog = Catalog.of(stubs)
    let findings = await withAdvice({ outline, catalog, findings: boundFindings(checked.findings) }, this.probes)
    if (!outline.hasError)
      findings = [...(await withGaps({ outline, catalog, findings }, this.probes)), ...stubTypeUses(catalog, outline)]
    findings =
      (await profile.validate?.({
        outline,
        stubs,
        findings,
        askTy: async (text) => (usesTy ? this.askTy(situation, text) : []),
      })) ?? findings
    return {
      findings: boundFindings(withSilencing(findings, source)),
      parser: checked.parser,
      outline: isLarge ? null : outline,
    }
  }

  /** Starts checking the snippet after `cell`, on the guess that `cell` will be accepted and complete. */
  async lookAhead(situation: Situation, cell: Cell, next: Cell): Promise<void> {
    const { settings, profile } = situation
    const mode = typeCheckOf(settings)
    if (mode !== 'block' || next.skipCheck || [cell, next].some(({ source }) => exceedsBytes(source, MAX_SOURCE_BYTES)))
      return
    const guess: Fed = { source: cell.source, completed: true, check: cell.skipCheck ? 'skipped' : 'passed' }
    const context = await this.context(situation)
    await this.services.checker.check(profile.keepsState ? contextAfter(context, guess) : context, next.source)
  }

  async admit(
    situation: Situation,
    { source, skipCheck }: Cell,
    entryId: string,
    nameOf: (id: string) => string,
  ): Promise<Admission> {
    const mode = typeCheckOf(situation.settings)
    const { findings, parser } = await this.check(situation, source, skipCheck)
    if (isRejected(findings, mode)) return { result: { ...EMPTY_RESULT, status: 'refused', findings } }
    if (!parser)
      return {
        findings,
        check: skipCheck ? 'skipped' : mode === 'off' ? 'off' : findings.some(isRefusal) ? 'objected' : 'passed',
      }
    // The runner never sees it, so its frames have the checker's number for the feed.
    const index = situation.head ? situation.head.index + 1 : 0
    const frames = parser.frames.map((frame) => ({ ...frame, file: `<python-input-${index}>` }))
    const places = new Places({ entryId, source, index, previous: null, wrapped: { code: source, at: null } }, nameOf)
    return { result: { ...EMPTY_RESULT, status: 'error', error: places.error({ ...parser, frames }), findings } }
  }

  private async buildContext({ head, stubs, settings, profile, assumed }: Situation): Promise<CheckContext> {
    const history = assumed ?? historyOf(head)
    const mode = typeCheckOf(settings)
    const needsNames = head && mode !== 'block' && history.some(({ source }) => MAY_BIND_UNSEEN.test(source))
    const liveNames = needsNames ? await (await this.state.inspect(head))?.names() : []
    return contextOf(profile.declare(stubs), history, mode, liveNames)
  }
}
