// A session as it would be under other tools or stubs: their declarations, and the recorded answers fitted to them.
import type { StubDifference } from '@shared/authoring'
import type { Recorded } from '@shared/results'
import { NO_STUBS, type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { LRUCache } from 'lru-cache'
import { stubsOfTools } from '../../authoring/drift'
import { differencesBetween, saysLittle } from '../../authoring/drift/differences'
import { AnswerFitter } from '../../authoring/drift/fit-answers'
import { withDeclarations } from '../../authoring/drift/update-stubs'
import { CALL_NOTES, readCallLine, writeCallLine } from '../../files/call-lines'
import { holdsRealAnswers, type SessionDocument } from '../../files/document'
import { isRealAnswer } from '../../files/real-answers'
import { Catalog, isKind, isPrivate } from '../../host/declarations/catalog'
import { type Signature, signaturesOf } from '../../host/declarations/signature'
import { recordedValueText } from '../../host/recording/call-recorder'
import { readRecordedValue } from '../../host/recording/playback'
import type { Toolbox } from '../../host/tools/toolbox'
import { REFUSED_ARGUMENTS, REFUSED_BY_A_VALIDATOR } from '../report/error-texts'

/** Only what the tools declare is used. None of them is called. */
export type HostChange = { toolbox: Toolbox } | { stubs: string }

export interface ChangedDocument {
  document: SessionDocument
  /** The functions that are new, gone or not known to be as they were. */
  touched: ReadonlySet<string>
  /** The functions whose recorded answers were changed to fit, each with the fields that had to be made up. */
  fitted: Map<string, Set<string>>
}

interface ChangedStubs extends Pick<ChangedDocument, 'touched'> {
  stubs: Stubs
  /** The functions whose result may be of another type now. */
  retyped: Set<string>
  /** Those whose parameters are known to differ. */
  withOtherParameters: Set<string>
}

export class ChangedHost {
  /** The runs of one agent have the same stubs. */
  private readonly known = new LRUCache<string, ChangedStubs>({ max: 200 })
  /** From all the documents that it has been applied to. */
  readonly differences: StubDifference[] = []
  private readonly given: Stubs

  constructor(private readonly change: HostChange) {
    this.given = 'stubs' in change ? withStubFile(NO_STUBS, null, change.stubs) : NO_STUBS
  }

  /** The stubs of the change alone. */
  async stubsFor({ settings }: SessionDocument): Promise<Stubs> {
    if (!('toolbox' in this.change)) return this.given
    await this.change.toolbox.prepare(settings.profile)
    return stubsOfTools(this.change.toolbox, settings.profile)
  }

  async applyTo(document: SessionDocument): Promise<ChangedDocument> {
    const real = await this.stubsFor(document)
    const key = JSON.stringify([document.settings.profile, document.settings.answers, document.stubs])
    const changed = this.known.get(key) ?? this.changeStubs(document, real)
    this.known.set(key, changed)
    const fitted = new Map<string, Set<string>>()
    const refit = (line: string) => refitted(line, changed, fitted)
    const withLines = (recorded: Recorded) => ({
      ...recorded,
      calls: recorded.calls?.flatMap(refit),
      spareCalls: recorded.spareCalls?.flatMap(refit),
    })
    const cells = holdsRealAnswers(document)
      ? document.cells.map((cell) => ({ ...cell, recorded: cell.recorded && withLines(cell.recorded) }))
      : document.cells
    return { ...changed, fitted, document: { ...document, stubs: changed.stubs, cells } }
  }

  private changeStubs(document: SessionDocument, real: Stubs): ChangedStubs {
    const [old, now] = [Catalog.of(document.stubs), Catalog.of(real)]
    const isWhole = 'stubs' in this.change
    // Only in a recording is every stub known to stand for a tool.
    const keepsGone = !isWhole && document.settings.answers !== 'recorded'
    const differences = differencesBetween(old, now).filter(({ isGone }) => !(isGone && keepsGone))
    for (const each of differences)
      if (!this.differences.some(({ message }) => message === each.message)) this.differences.push(each)
    const touched = new Set(differences.map(({ name }) => name))
    const withOtherParameters = new Set(differences.flatMap(({ name, isOfResult }) => (isOfResult ? [] : name)))
    const retyped = new Set(differences.flatMap(({ name, isOfResult }) => (isOfResult ? name : [])))
    for (const name of now.scopes.get(null)?.names.keys() ?? []) {
      const [before, after] = [signatureOf(old, name), signatureOf(now, name)]
      if (!after || (before && !saysLittle(before) && declaredText(before) === declaredText(after))) continue
      touched.add(name)
      if (before?.returns.text !== after.returns.text) retyped.add(name)
    }
    const [own, theirs] = [stubSource(document.stubs, null), stubSource(real, null)]
    const source = isWhole ? theirs : touched.size > 0 ? withDeclarations(own, theirs, touched) : own
    // A body, a constant or a class may differ, and no signature shows that.
    if (isWhole && own.trim() !== theirs.trim())
      for (const name of [old, now].flatMap((each) => [...(each.scopes.get(null)?.names.keys() ?? [])]))
        if (!holdsRealAnswers(document) || !signatureOf(now, name)) touched.add(name)
    return { stubs: withStubFile(document.stubs, null, source), touched, retyped, withOtherParameters }
  }
}

function signatureOf(catalog: Catalog, name: string): Signature | undefined {
  const member = catalog.members(null, name).at(-1)
  return isKind(member, 'function') && !isPrivate(name) ? signaturesOf(catalog, [member])[0] : undefined
}

function declaredText({ parameters, returns }: Signature): string {
  return [...parameters.map(({ name, kind, type }) => `${kind} ${name}: ${type.text}`), returns.text].join()
}

/** @returns no line if the host refused the arguments, since the replay asks that anew */
function refitted(
  line: string,
  { stubs, touched, retyped, withOtherParameters }: ChangedStubs,
  fitted: ChangedDocument['fitted'],
): string[] {
  const name = line.slice(0, line.indexOf('('))
  const call = touched.has(name) && isRealAnswer(line) ? readCallLine(line) : null
  if (!call?.answer) return [line]
  const { isRaised, text } = call.answer
  // The replay cannot run a validator, and nothing says that it is gone.
  const stillStands = REFUSED_BY_A_VALIDATOR.test(text) && !withOtherParameters.has(name)
  if (isRaised && REFUSED_ARGUMENTS.test(text)) return stillStands ? [line] : []
  const catalog = Catalog.of(stubs)
  // What the snippet got in a form of the framework's own is no value of the declared type.
  const isFittable = !isRaised && call.note !== CALL_NOTES.verbatim
  const returns = isFittable && retyped.has(name) && signatureOf(catalog, name)?.returns
  const value = returns ? readRecordedValue(text, catalog, null) : undefined
  const fitter = new AnswerFitter(catalog)
  const fittedText =
    returns && value !== undefined && recordedValueText(fitter.fit(value, returns, name), null, Infinity)
  if (fittedText && fittedText !== text) fitted.set(name, new Set([...(fitted.get(name) ?? []), ...fitter.madeUp]))
  return [writeCallLine({ ...call, answer: { isRaised, text: fittedText || text }, isRechecked: true })]
}
