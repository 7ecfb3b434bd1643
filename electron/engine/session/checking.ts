// Checks snippets against one session's stubs and history.
import { exceedsBytes, MAX_SOURCE_BYTES } from '@shared/bounds'
import { boundFindings, type Finding, finding, isRefusal } from '@shared/findings'
import { START } from '@shared/positions'
import { EMPTY_RESULT, type Result } from '@shared/results'
import { type Settings, typeCheckOf } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { Cell } from '@shared/transcript'
import type { Checked } from '../check/checker'
import { type CheckContext, contextOf, type Fed } from '../check/context'
import { stubTypeUses } from '../check/stub-uses'
import { Catalog } from '../host/catalog'
import { declaredStubs } from '../host/declared-text'
import { Places } from './places'
import type { Services } from './services'
import type { State } from './state'
import { hasBound, historyOf, type Step } from './steps'

/** What a snippet is checked against. */
export interface Situation {
  head: Step | null
  stubs: Stubs
  settings: Settings
}

/** Either the snippet may run, or this is its result. */
export type Admission = { findings: Finding[]; check: Fed['check'] } | { result: Result }

const MAY_BIND_UNSEEN = /\b(exec|eval|global)\b/

export class Checking {
  private last: (Situation & { context: Promise<CheckContext> }) | null = null

  constructor(
    private readonly services: Services,
    private readonly state: State,
  ) {}

  /** What ty knows. With type checking off, what it would know. */
  context(situation: Situation): Promise<CheckContext> {
    const { head, stubs, settings } = situation
    if (this.last?.head === head && this.last.stubs === stubs && this.last.settings === settings)
      return this.last.context
    this.last = { ...situation, context: this.buildContext(situation) }
    return this.last.context
  }

  /** What ty and Monty's parser say, and no more. */
  async ask(situation: Situation, source: string, skipTy = false): Promise<Checked> {
    const usesTy = !skipTy && typeCheckOf(situation.settings) !== 'off'
    return this.services.checker.check(usesTy ? await this.context(situation) : null, source)
  }

  async check(situation: Situation, source: string, skipTy = false): Promise<Checked> {
    const { findings, parser } = await this.ask(situation, source, skipTy)
    const isBound = (name: string) => hasBound(situation.head, name)
    return {
      findings: boundFindings([...findings, ...stubTypeUses(Catalog.of(situation.stubs), source, isBound)]),
      parser,
    }
  }

  /** Starts checking the snippet after `cell`, on the guess that `cell` will be accepted and complete. */
  lookAhead(situation: Situation, cell: Cell, next: Cell): void {
    const mode = typeCheckOf(situation.settings)
    if (mode === 'off' || next.skipCheck || [cell, next].some(({ source }) => exceedsBytes(source, MAX_SOURCE_BYTES)))
      return
    const guess: Fed = { source: cell.source, completed: true, check: cell.skipCheck ? 'skipped' : 'passed' }
    const context = contextOf(declaredStubs(Catalog.of(situation.stubs)), [...historyOf(situation.head), guess], mode)
    void this.services.checker.check(context, next.source)
  }

  async admit(
    situation: Situation,
    { source, skipCheck }: Cell,
    entryId: string,
    nameOf: (id: string) => string,
  ): Promise<Admission> {
    if (exceedsBytes(source, MAX_SOURCE_BYTES))
      return { result: { ...EMPTY_RESULT, status: 'refused', findings: [TOO_LONG] } }
    const mode = typeCheckOf(situation.settings)
    const { findings, parser } = await this.check(situation, source, skipCheck)
    const isObjected = findings.some(isRefusal)
    if (isObjected && mode === 'block') return { result: { ...EMPTY_RESULT, status: 'refused', findings } }
    if (!parser)
      return { findings, check: skipCheck ? 'skipped' : mode === 'off' ? 'off' : isObjected ? 'objected' : 'passed' }
    // The runner never sees it, so its frames have the checker's number for the feed.
    const index = situation.head ? situation.head.index + 1 : 0
    const frames = parser.frames.map((frame) => ({ ...frame, file: `<python-input-${index}>` }))
    const places = new Places({ entryId, source, index, previous: null, wrapped: { code: source, at: null } }, nameOf)
    return { result: { ...EMPTY_RESULT, status: 'error', error: places.error({ ...parser, frames }), findings } }
  }

  private async buildContext({ head, stubs, settings }: Situation): Promise<CheckContext> {
    const history = historyOf(head)
    const mode = typeCheckOf(settings)
    const needsNames = head && mode !== 'block' && history.some(({ source }) => MAY_BIND_UNSEEN.test(source))
    const liveNames = needsNames ? await (await this.state.inspect(head))?.names() : []
    return contextOf(declaredStubs(Catalog.of(stubs)), history, mode, liveNames)
  }
}

export const TOO_LONG = finding(
  'parser',
  'error',
  'too-large',
  `The snippet is larger than the limit of ${MAX_SOURCE_BYTES / 1e6} MB.`,
  START,
)
