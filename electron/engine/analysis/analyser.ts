// All that can be said of a snippet without running it: ty, Monty's parser, probes, advice and the profile's own checks.
import { setImmediate as requestsSent } from 'node:timers/promises'
import { exceedsBytes, MAX_LIVE_CHECK_BYTES, MAX_OUTPUT_CHARS, MAX_SOURCE_BYTES } from '@shared/bounds'
import { boundFindings, type Finding, finding, isRefusal } from '@shared/findings'
import { START } from '@shared/positions'
import { EMPTY_RESULT, type Result } from '@shared/results'
import { type DiagnosticFormat, type TypeCheckMode, typeCheckOf } from '@shared/settings'
import { clip } from '@shared/text'
import type { Cell } from '@shared/transcript'
import { inputsOf, ownInputs } from '../host/inputs'
import { topLevelName } from '../python/imports'
import { Outline } from '../python/outline'
import { scopesOf } from '../python/scopes'
import { SessionNames } from '../python/session-names'
import { parse } from '../python/syntax'
import type { Subject } from '../rules/rule'
import { InstrumentedCode } from '../run/instrument'
import type { Pipeline } from '../run/pipeline'
import { Places } from '../run/places'
import { type Conditions, type Feed, findFeed, historyOf, type RunRecord, type RunRequest } from '../run/record'
import { Inspector } from '../values/inspector'
import { withAdvice } from './advice'
import { withSilencing } from './advice/false-alarms'
import { mountedModules, withMountAdvice } from './mounted-modules'
import { needsOf, withGaps } from './probes/gaps'
import type { Probes } from './probes/probes'
import { stubTypeUses } from './stubs/stub-uses'
import { type Checked, type Checker, LANE_COUNT } from './ty/checker'
import { type CheckContext, contextFor, contextOf, contextWith, isCommitted } from './ty/context'
import { withUnknownNamesExplained } from './unknown-names'

/** What a snippet is checked against, and would run from. */
export interface StartingPoint {
  conditions: Conditions
  after: RunRecord | null
  /** The snippets that the checker is to see. Only `check` makes them other than those that have really run. */
  history: Feed | null
}

const WORTH_PARSING_MEANWHILE_CHARS = 500
/** The checker's second lane takes as long to start as dozens of checks do in a short session. */
const WORTH_CHECKING_AHEAD_FEEDS = 20
const MAY_BIND_UNSEEN = /\b(exec|eval|global)\b/
const TOO_LONG: Finding = {
  ...finding(
    'parser',
    'error',
    'too-large',
    `The snippet is larger than the limit of ${MAX_SOURCE_BYTES / 1e6} MB.`,
    START,
  ),
  refuses: true,
}

const isShort = ({ source }: Cell) => !exceedsBytes(source, MAX_LIVE_CHECK_BYTES)

export function isRejected(findings: Finding[], mode: TypeCheckMode): boolean {
  return findings.some((found) => found.refuses || (mode === 'block' && isRefusal(found)))
}

/** The snippet's syntax, with what its names mean after the snippets before it. */
export function outlineOf({ conditions, history }: StartingPoint, source: string): Outline {
  return new Outline(source, namesAfter(history).after('', [...inputsOf(conditions.settings, source).keys()]))
}

const namesByFeed = new WeakMap<Feed, SessionNames>()

function namesAfter(last: Feed | null): SessionNames {
  const unseen: Feed[] = []
  const seen = findFeed(last, (feed) => namesByFeed.has(feed) || !unseen.push(feed))
  let names = (seen && namesByFeed.get(seen)) ?? SessionNames.NONE
  for (const feed of unseen.reverse()) {
    const { source } = feed.request
    names = names.after(
      source,
      ownInputs(source).map(([name]) => name),
    )
    namesByFeed.set(feed, names)
  }
  return names
}

export function subjectOf({ conditions }: StartingPoint, outline: Outline, findings: Finding[]): Subject {
  return { outline, catalog: conditions.host.catalog, findings }
}

export class Analyser {
  private last: { start: StartingPoint; context: Promise<CheckContext> } | null = null

  constructor(
    private readonly checker: Checker,
    readonly probes: Probes,
    readonly pipeline: Pipeline,
  ) {}

  /** What ty knows. With type checking off, what it would know. */
  context(start: StartingPoint): Promise<CheckContext> {
    const { last } = this
    const { history, conditions } = start
    const mode = typeCheckOf(conditions.settings)
    const isAlike =
      last?.start.conditions.host === conditions.host && typeCheckOf(last.start.conditions.settings) === mode
    if (isAlike && last.start.history === history) return last.context
    const isNext =
      isAlike && history && history.before === last.start.history && !history.isPresumed && mode === 'block'
    const context = isNext
      ? last.context.then((before) =>
          isCommitted(history) ? contextWith(before, history.request.source, history.request.host.catalog) : before,
        )
      : this.buildContext(start)
    this.last = { start, context }
    return context
  }

  /** What ty says of code that we have made up to ask it something. Nothing, if it is not being consulted. */
  async askTy(start: StartingPoint, source: string): Promise<Finding[]> {
    if (typeCheckOf(start.conditions.settings) === 'off') return []
    const context = contextFor(await this.context(start), source, start.conditions.host.catalog)
    return (await this.checker.check(context, source)).findings
  }

  /** A large snippet gets no outline, probes or advice. */
  async check(start: StartingPoint, source: string, skipsTy = false): Promise<Checked & { outline: Outline | null }> {
    if (exceedsBytes(source, MAX_SOURCE_BYTES)) return { findings: [TOO_LONG], parser: null, outline: null }
    const { host, profile, settings } = start.conditions
    const usesTy = !skipsTy && typeCheckOf(settings) !== 'off'
    const checking = this.checker.check(
      usesTy ? contextFor(await this.context(start), source, host.catalog) : null,
      source,
    )
    const isLarge = exceedsBytes(source, MAX_LIVE_CHECK_BYTES)
    // Parsed here while the worker checks.
    if (source.length > WORTH_PARSING_MEANWHILE_CHARS) await requestsSent()
    const outline = isLarge && !profile.validate ? null : outlineOf(start, source)
    const { parser, findings: reported } = await checking
    const isAdvisory = typeCheckOf(settings) !== 'block'
    let findings = boundFindings(reported).map((found) => (isAdvisory ? { ...found, isAdvisory } : found))
    if (!outline) return { findings, parser, outline }

    const { catalog } = host
    findings = await withAdvice(subjectOf(start, outline, findings), this.probes)
    findings = await withUnknownNamesExplained(findings, outline, start, this.pipeline)
    const mounted = mountedModules(start, outline)
    findings = withMountAdvice(findings, outline, mounted)
    if (!outline.hasError) {
      const needs = needsOf(outline).filter(({ name }) => !mounted.has(topLevelName(name)))
      findings = [
        ...(await withGaps({ outline, catalog, findings }, this.probes, needs)),
        ...stubTypeUses(catalog, outline),
      ]
    }
    const askTy = async (text: string) => (usesTy ? this.askTy(start, text) : [])
    findings = (await profile.validate?.({ outline, host, findings, askTy })) ?? findings
    return { findings: boundFindings(withSilencing(findings, source)), parser, outline: isLarge ? null : outline }
  }

  /** Monty's own text for ty's diagnostics. */
  async render(start: StartingPoint, source: string, format: DiagnosticFormat, color = false): Promise<string> {
    const context = contextFor(await this.context(start), source, start.conditions.host.catalog)
    return this.checker.render(context, source, format, color)
  }

  /**
   * Works on the snippets that are to follow `cell` while that one runs.
   * @param upcoming gives at most this many of them
   */
  async lookAhead(start: StartingPoint, cell: Cell, upcoming: (count: number) => Cell[]): Promise<void> {
    const { settings, profile } = start.conditions
    const [next] = upcoming(1)
    if (!next || !isShort(next)) return
    const mode = next.skipCheck ? 'off' : typeCheckOf(settings)
    const sources = (count: number) => upcoming(count).flatMap((each) => (isShort(each) ? each.source : []))
    if (mode === 'off') this.checker.parseAhead(next.source, sources)
    else if (mode === 'block' && !profile.isChecked && (start.history?.number ?? 0) >= WORTH_CHECKING_AHEAD_FEEDS)
      await this.checkAhead(start, cell, upcoming(LANE_COUNT))
    await requestsSent()
    scopesOf(parse(next.source).root)
  }

  /** Guesses that each snippet will fail only if it did the last time. A wrong guess costs a lane a new start. */
  private async checkAhead(start: StartingPoint, running: Cell, upcoming: Cell[]): Promise<void> {
    const { profile, host } = start.conditions
    let context = await this.context(start)
    let before = running
    for (const cell of upcoming) {
      if (cell.skipCheck || !isShort(cell)) return
      const willBeCommitted = profile.keepsState && !before.skipCheck && !before.recorded?.error
      if (willBeCommitted) context = contextWith(context, before.source, host.catalog)
      void this.checker.check(contextFor(context, cell.source, host.catalog), cell.source)
      before = cell
    }
  }

  /** The request to run a cell, and the result that it has instead if it must not run. */
  async admit(
    start: StartingPoint,
    { id, source, skipCheck }: Cell & { id: string },
    nameOf: (cellId: string) => string,
  ): Promise<{ request: RunRequest; findings: Finding[]; result?: Result }> {
    const mode = typeCheckOf(start.conditions.settings)
    const { findings, parser } = await this.check(start, source, skipCheck)
    const check = skipCheck ? 'skipped' : mode === 'off' ? 'off' : findings.some(isRefusal) ? 'objected' : 'passed'
    const request: RunRequest = { cellId: id, source, check, ...start.conditions }
    if (isRejected(findings, mode)) {
      const isPassedOn = start.conditions.profile.isChecked && findings.some(isRefusal)
      const diagnostics = isPassedOn ? clip(await this.render(start, source, 'full'), MAX_OUTPUT_CHARS) : undefined
      return { request, findings, result: { ...EMPTY_RESULT, status: 'refused', findings, diagnostics } }
    }
    if (!parser) return { request, findings }
    // The runner never sees it, so its frames have the checker's number for the feed.
    const number = start.history ? start.history.number + 1 : 0
    const hostNumber = (request.profile.keepsState && start.after?.usage.feeds) || 0
    const frames = parser.frames.map((frame) => ({ ...frame, file: `<python-input-${number}>` }))
    const places = new Places(
      { request, number, hostNumber, before: null, code: new InstrumentedCode(source, []) },
      nameOf,
    )
    const error = places.error({ ...parser, frames })
    return { request, findings, result: { ...EMPTY_RESULT, status: 'error', error, findings } }
  }

  private async buildContext({ after, history, conditions }: StartingPoint): Promise<CheckContext> {
    const mode = typeCheckOf(conditions.settings)
    const needsNames = mode !== 'block' && findFeed(history, ({ request }) => MAY_BIND_UNSEEN.test(request.source))
    const copy = needsNames ? await this.pipeline.inspect(after) : null
    return contextOf(conditions.host.declared, historyOf(history), mode, copy ? await new Inspector(copy).names() : [])
  }
}
