// One verdict on a snippet, from ty, Monty's parser, probes and a trial run.
import { type Assessment, boundFindings, type Finding, finding, isRefusal, type Preview } from '@shared/findings'
import { offsetAt, type Range, START } from '@shared/positions'
import { describeError, type RunError } from '@shared/results'
import { hasRunningClock } from '@shared/settings'
import { isRequired, readFunction } from '../python/functions'
import { type Outline, statementOf } from '../python/outline'
import { withShownSetOrder } from '../rules/library/set-order'
import type { Subject } from '../rules/rule'
import { historyOf } from '../run/record'
import { helpFor } from './advice/error-help'
import { asFalseAlarm, withSilencing } from './advice/false-alarms'
import { type Analyser, type StartingPoint, subjectOf } from './analyser'
import { DRAFT_ID, preview } from './preview'
import { withGaps } from './probes/gaps'
import { methodNeeds } from './probes/method-needs'
import { CAUSES, type Cause, UncertainNames } from './uncertain-names'

export interface AssessOptions {
  budgetMs: number
  signal?: AbortSignal
  wantsPreviews?: boolean
  /** Earlier snippets that are taken to have completed, although they did not. */
  unfinished?: string[]
}

const MAX_LATER_CALLS = 10
/** How Monty says that it lacks something, as opposed to a program that meets the wrong data. */
const LOOKS_LIKE_A_GAP = /^(Attribute|Import|ModuleNotFound|NotImplemented|Type|Runtime|Syntax|Permission)Error$/

export async function assess(
  analyser: Analyser,
  start: StartingPoint,
  source: string,
  options: AssessOptions,
): Promise<Assessment> {
  const { wantsPreviews = false, unfinished = [] } = options
  const checked = await analyser.check(start, source)
  const { outline, parser } = checked
  if (parser) return { verdict: 'fails', reason: null, findings: checked.findings, previews: [] }
  if (!outline)
    return { verdict: 'unknown', reason: 'it is too large to try', findings: checked.findings, previews: [] }

  const doubted = checked.findings.filter(
    (found) => isRefusal(found) && !found.falseAlarm && found.code !== 'revealed-type',
  )
  const places = new Map(
    doubted.map((found) => [found, outline.nodeAt(offsetAt(source, found), offsetAt(source, found) + 1)]),
  )
  const previewing = {
    ...options,
    wantsValues: wantsPreviews,
    places: [...new Set(places.values())],
    laterCalls: uncalledFunctions(outline),
  }
  const [tried, needs] = await Promise.all([
    preview(analyser.pipeline, start, outline, previewing),
    outline.hasError ? [] : methodNeeds(outline, (text) => analyser.askTy(start, text)),
  ])
  const subject = subjectOf(start, outline, checked.findings)
  const { faked, isMadeUp } = madeUpAnswers(source, start, tried.generated)
  let findings = await withGaps(subject, analyser.probes, needs)
  const conclude = (verdict: Assessment['verdict'], reason: string | null = null, more: Preview[] = []): Assessment => {
    return {
      verdict,
      reason,
      isUnfinished: tried.unfinished !== null,
      findings: boundFindings(withSilencing(findings, source)),
      previews: [...tried.previews, ...more].map((each) =>
        isMadeUp(each.line) ? { ...each, text: `(made up) ${each.text}` } : each,
      ),
    }
  }
  const isProof = (found: Finding) =>
    found.source === 'probe' && found.severity === 'error' && found.code !== 'missing-builtin'
  if (tried.unfinished) return findings.some(isProof) ? conclude('fails') : conclude('unknown', tried.unfinished)

  if (!tried.error) {
    const hasRun = (found: Finding) => {
      const place = places.get(found)
      const raised = tried.laterErrors.some((error) => isAt(found, placeOf(error)))
      return (
        place &&
        !raised &&
        tried.reached.has(place) &&
        !tried.brokeContract &&
        !found.refuses &&
        found.topic !== 'missing-await'
      )
    }
    findings = findings.map((found) => (hasRun(found) ? asFalseAlarm(found) : afterSuccess(found)))
    findings = withShownSetOrder(findings, outline, tried.shown)
    for (const error of tried.laterErrors.filter((each) => isGap(each, outline)))
      findings = withFailure({ ...subject, findings }, error, 'warning', 'When it is called: ')
    return conclude('runs', faked && `it rests on a made-up answer from ${faked}, since a trial calls no real tool`)
  }
  const { error } = tried
  // A gap that was foreseen at this very place is no matter of chance.
  const wasForeseen = findings.some(
    (found) =>
      found.source === 'probe' &&
      found.topic &&
      !found.differs &&
      isAt(found, placeOf(error)) &&
      LOOKS_LIKE_A_GAP.test(error.type),
  )
  const cause =
    findings.some(isProof) || wasForeseen ? null : doubtBehind(error, source, start, unfinished, tried.generated)
  findings = withFailure({ ...subject, findings }, error, cause ? 'warning' : 'error', '')
  const shown = wantsPreviews
    ? [{ line: placeOf(error).endLine, text: describeError(error).split('\n')[0] ?? '', isError: true }]
    : []
  return cause
    ? conclude(
        'unknown',
        `the trial run raised ${error.type}, which may come from ${cause === 'generated' && faked ? `the made-up answer that stood in for ${faked}` : CAUSES[cause]}`,
        shown,
      )
    : conclude('fails', null, shown)
}

/** The code has run, so what a probe foresaw is at most for another path. */
export function afterSuccess(found: Finding): Finding {
  return found.source === 'probe' && found.severity === 'error' ? { ...found, severity: 'warning' } : found
}

function placeOf({ frames }: RunError) {
  return frames.findLast(({ cellId }) => cellId === DRAFT_ID) ?? START
}

function isAt(found: Finding, at: Range): boolean {
  return found.line <= at.endLine && at.line <= found.endLine && !found.falseAlarm
}

/** A probe's finding on the same line says the same, and more. */
function withFailure(subject: Subject, error: RunError, severity: 'error' | 'warning', prefix: string): Finding[] {
  const { findings } = subject
  const at = placeOf(error)
  const advice = helpFor(error, subject, error.frames.filter(({ cellId }) => cellId === DRAFT_ID).toReversed())
  const isSame = (found: Finding) =>
    isAt(found, at) &&
    (found.source === 'probe'
      ? !found.differs && !found.code.startsWith('ignored')
      : isRefusal(found) && /^(unresolved|import)-/.test(found.code))
  if (!findings.some(isSame))
    return [...findings, { ...finding('preview', severity, error.type, prefix + describeError(error), at), ...advice }]
  return findings.map((found) =>
    isSame(found) && severity === 'error'
      ? { ...found, ...(!found.help && advice), fix: found.fix ?? advice.fix ?? null, severity }
      : found,
  )
}

/** The real tools, or recorded ones, whose made-up answers the snippet rests on, here or in an earlier snippet. */
function madeUpAnswers(source: string, start: StartingPoint, generated: string[]) {
  const { host, settings } = start.conditions
  const standsIn = (name: string) => host.toolbox.tools.has(name) || settings.answers !== undefined
  const history = historyOf(start.history)
  const requests = new Set(history.map(({ request }) => request))
  const earlier: string[] = []
  if (host.toolbox.tools.size > 0 || settings.answers)
    for (let record = start.after; record; record = record.previous)
      if (requests.has(record.request)) earlier.push(...[...record.generated.keys()].filter(standsIn))
  const own = generated.filter(standsIn)
  if (own.length + earlier.length === 0) return { faked: null, isMadeUp: () => false }
  const uncertain = new UncertainNames(host.catalog, [...own, ...earlier])
  for (const { request } of history) uncertain.follow(request.source)
  const statements = uncertain.follow(source)
  const names = new Set([...own, ...(statements.some(({ cause }) => cause === 'generated') ? earlier : [])])
  const isMadeUp = (line: number) => statements.findLast((each) => each.line <= line)?.cause === 'generated'
  return { faked: [...names].join(', ') || null, isMadeUp }
}

function doubtBehind(
  { frames, type, message }: RunError,
  source: string,
  start: StartingPoint,
  unfinished: string[],
  generatedInTrial: string[],
): Cause | null {
  const generated = [...generatedInTrial]
  for (let record = start.after; record; record = record.previous) generated.push(...record.generated.keys())
  const uncertain = new UncertainNames(start.conditions.host.catalog, generated)
  for (const { request } of historyOf(start.history)) uncertain.follow(request.source)
  for (const earlier of unfinished) uncertain.follow(earlier, 'unfinished')
  const statements = uncertain.follow(source)
  const [outermost] = frames
  const isPlaced = outermost?.cellId === DRAFT_ID && (outermost.name ?? '<module>') === '<module>'
  const suspects = isPlaced ? statements.filter(({ line }) => line <= outermost.line).slice(-1) : statements
  const cause = suspects.find((statement) => statement.cause)?.cause ?? null
  const isRefusedByHost = type === 'RuntimeError' && message.endsWith('is not supported in this environment')
  if (isRefusedByHost || (cause === 'clock' && !hasRunningClock(start.conditions.settings))) return null
  // The time of day does not change what a type has.
  return cause === 'clock' && type === 'AttributeError' && !message.includes('NoneType') ? null : cause
}

/** Calls to the functions that the snippet defines and never uses, where no argument has to be made up. */
function uncalledFunctions(outline: Outline): string[] {
  const definitions = outline.root.children.filter(({ type }) => type === 'function_definition').map(readFunction)
  return definitions
    .flatMap(({ name, isAsync, parameters, definition }) => {
      const required = parameters.filter(isRequired)
      const { variables } = outline.scopes.scopeOf(definition.get('body') ?? definition)
      if (outline.reads(name).length > 0 || required.some((each) => variables.get(each.name)?.reads.length)) return []
      const blanks = required.map((each) => (each.kind === 'keyword' ? `${each.name}=None` : 'None'))
      return [`${isAsync ? 'await ' : ''}${name}(${blanks.join(', ')})`]
    })
    .slice(0, MAX_LATER_CALLS)
}

function isGap(error: RunError, outline: Outline): boolean {
  const at = placeOf(error)
  const offset = offsetAt(outline.source, at)
  const isDeliberate =
    statementOf(outline.nodeAt(offset, offset + 1)).type === 'raise_statement' && !/monty/i.test(error.message)
  return at !== START && LOOKS_LIKE_A_GAP.test(error.type) && !isDeliberate && !error.message.includes('NoneType')
}
