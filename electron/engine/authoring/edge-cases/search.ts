// Looks for answers that a snippet's stubs may give, and that break it. Each distinct failure is shrunk to the fewest
// changes and the smallest answers that still cause it.
import type { EdgeCase, EdgeCaseSearch } from '@shared/authoring'
import { clip } from '@shared/text'
import type { Catalog } from '../../host/declarations/catalog'
import { SeededChoices } from '../../host/generate/plausible'
import { repr } from '../../monty/repr'
import type { Value } from '../../monty/values'
import { chunksOf } from '../../python/chunks'
import { bindingsOf } from '../../python/session-names'
import { wordsOf } from '../../python/statements'
import type { Pipeline } from '../../run/pipeline'
import { feedBefore, historyOf } from '../../run/record'
import { applyChange, asChange, type Change, describeChange, EVERY } from './changes'
import { isAllowed } from './constraints'
import { edgeCaseOf, failureKey, isOwnRaise } from './failures'
import { linesFor, type Replacement, type SeenCall, type ToTry, type Trial, Trials } from './trials'
import { Variations } from './variations'

interface CallChange {
  call: SeenCall
  change: Change
}

/** A run that went well, from which more changes are tried. */
interface Start {
  changes: CallChange[]
  calls: SeenCall[]
  next?: CallChange[]
}

export interface SearchOptions {
  signal?: AbortSignal
  onProgress?(tries: number): void
}

const USUAL_TRIES = 200
const MAX_SINGLE_CHANGES = 800
const MAX_SECS = 20
const MAX_SHRINK_TRIES = 80
const MAX_FINDINGS = 10
const MAX_CHANGES = 4
/** Of the calls to one stub, the first few and the last are changed. */
const FIRST_CALLS = 3
/** A snippet that waits for one of these to pass is not at fault. */
const UNDER_WAY = /^'(running|pending|queued|processing|in.?progress|waiting|start(ed|ing))'$/i

export function findEdgeCases(pipeline: Pipeline, toTry: ToTry, options: SearchOptions = {}): Promise<EdgeCaseSearch> {
  return new Search(new Trials(pipeline, toTry, options.signal), toTry, options).run()
}

class Search {
  private readonly catalog: Catalog
  private readonly variations: Variations
  private readonly words: Set<string>
  private readonly choices: SeededChoices
  private readonly tried = new Set<string>()
  private readonly found = new Map<string, EdgeCase>()
  private readonly starts: Start[] = []
  private readonly deadline = performance.now() + MAX_SECS * 1000

  constructor(
    private readonly trials: Trials,
    private readonly toTry: ToTry,
    private readonly options: SearchOptions,
  ) {
    const { request, after } = toTry
    this.catalog = request.host.catalog
    this.variations = new Variations(this.catalog)
    const own = wordsOf(request.source)
    const earlier = historyOf(feedBefore(after, request)).flatMap((feed) => chunksOf(feed.request.source))
    const called = earlier.filter(
      ({ text }) => /^(async |def |class |@)/.test(text) && bindingsOf(text).some(({ name }) => own.has(name)),
    )
    this.words = wordsOf([request.source, ...called.map(({ text }) => text)].join('\n'))
    this.choices = new SeededChoices(request.source)
  }

  private get isOver(): boolean {
    return Boolean(this.options.signal?.aborted) || performance.now() > this.deadline || this.found.size >= MAX_FINDINGS
  }

  async run(): Promise<EdgeCaseSearch> {
    const usual = await this.trials.run([])
    const usualKey = failureKey(usual)
    const first: Start = { changes: [], calls: usual.calls }
    this.starts.push(first)
    const singles = this.changesAfter(first)
    /** The changes that cure a failure under the usual answers. */
    const cures: CallChange[] = []
    for (const single of singles.slice(0, usual.isEndless ? FIRST_CALLS * 4 : MAX_SINGLE_CHANGES)) {
      const trial = await this.attempt([single], usualKey)
      if (trial && failureKey(trial) !== usualKey) cures.push(single)
    }
    if (usualKey && !usual.raisedBy && usual.calls.length > 0 && !this.isOver) await this.noteUsualFailure(usual, cures)

    const enough = this.trials.count + USUAL_TRIES - Math.min(singles.length, USUAL_TRIES / 2)
    for (let repeats = 0; this.trials.count < enough && repeats < USUAL_TRIES && !this.isOver && !usual.isEndless; ) {
      const start = this.choices.pick(this.starts)
      start.next ??= this.changesAfter(start).filter((each) => this.isNamed(each))
      const change = start.next.length > 0 && this.choices.pick(start.next)
      repeats = change && (await this.attempt([...start.changes, change], usualKey)) ? 0 : repeats + 1
    }
    const all = [...this.found.values()].sort((a, b) => (a.error.line ?? 0) - (b.error.line ?? 0))
    const varied = new Set(singles.map(({ call }) => call.name))
    return {
      edgeCases: all.filter(({ kind }) => kind !== 'raise'),
      ownRaises: all.filter(({ kind }) => kind === 'raise'),
      tries: this.trials.count,
      calls: usual.calls.length,
      unvaried: [
        ...new Set(
          usual.calls.filter(({ name, answer }) => !varied.has(name) && answer !== null).map(({ name }) => name),
        ),
      ],
      isCutShort: this.isOver || singles.length > MAX_SINGLE_CHANGES,
    }
  }

  /** Those that touch what the snippet names come first, and the shallow before the deep. */
  private changesAfter({ changes, calls }: Start): CallChange[] {
    const chosen = calls.filter((call) => {
      const same = calls.filter(({ name }) => name === call.name)
      return same.indexOf(call) < FIRST_CALLS || same.at(-1) === call
    })
    const cost = (each: CallChange) => each.change.path.length + (this.isNamed(each) ? 0 : 100)
    return chosen
      .flatMap((seen) => {
        // A call that has been changed keeps the answer that it first had, to which all of its changes are made.
        const call = changes.find((earlier) => earlier.call.id === seen.id)?.call ?? seen
        const all = seen.answer === undefined ? [] : [...this.variations.of(seen.answer, seen.returns, seen.name)]
        return all.map((change) => ({ call, change }))
      })
      .sort((a, b) => cost(a) - cost(b))
  }

  /** Whether the snippet, or a function that it calls, names each field that leads to the changed part. */
  private isNamed({ change }: CallChange): boolean {
    return change.path.every((step) => !('field' in step) || this.words.has(step.field))
  }

  /** @returns undefined if the answers are not allowed, or have been tried */
  private async attempt(changes: CallChange[], usualKey: string | null): Promise<Trial | undefined> {
    const replacements = replacementsOf(changes)
    const lines = linesFor(replacements).join('\n')
    if (this.isOver || this.tried.has(lines) || !this.allows(replacements)) return undefined
    this.tried.add(lines)
    const trial = await this.trials.run(replacements)
    this.options.onProgress?.(this.trials.count)
    const key = failureKey(trial)
    if (!key && changes.length < MAX_CHANGES && changes.every((each) => this.isNamed(each)))
      this.starts.push({ changes, calls: trial.calls })
    const isWaiting =
      trial.isEndless && changes.some(({ change }) => change.kind === 'set' && UNDER_WAY.test(repr(change.value, 20)))
    // A stub that raises, as for an id that it does not know, is no fault of the snippet's.
    if (!key || key === usualKey || this.found.has(key) || trial.raisedBy || isWaiting) return trial
    if (trial.isEndless && !(await this.trials.run(replacements, 4)).isEndless) return trial

    let needed = changes
    for (const dropped of changes.length > 1 ? changes : []) {
      const fewer = needed.filter((each) => each !== dropped)
      if (await this.failsAlike(replacementsOf(fewer), key)) needed = fewer
    }
    const condition = needed
      .map(({ call, change }) => describeChange(callText(call), call.answer ?? null, change))
      .join(' and ')
    await this.note(trial, replacementsOf(needed), `if ${condition}`)
    return trial
  }

  private async noteUsualFailure(usual: Trial, cures: CallChange[]): Promise<void> {
    const cure = cures.findLast((each) => this.isNamed(each) && !each.change.path.includes(EVERY)) ?? cures[0]
    const { call = usual.calls.at(-1), change } = cure ?? {}
    if (call?.answer === undefined) return
    const asItIs = change && asChange(call.answer, change.path)
    const condition = asItIs
      ? `if ${describeChange(callText(call), call.answer, asItIs)}`
      : 'with every answer that was tried'
    await this.note(usual, [{ call, answer: { value: call.answer } }], condition)
  }

  private async note(first: Trial, replacements: Replacement[], condition: string): Promise<void> {
    const key = failureKey(first) ?? ''
    const smallest = first.isEndless ? replacements : await this.shrunk(replacements, key)
    const trial = smallest === replacements ? first : await this.trials.run(smallest)
    const kind = first.isEndless ? 'endless' : isOwnRaise(first, this.toTry) ? 'raise' : 'crash'
    this.found.set(key, edgeCaseOf(failureKey(trial) === key ? trial : first, kind, smallest, condition))
  }

  private async shrunk(replacements: Replacement[], key: string): Promise<Replacement[]> {
    const limit = this.trials.count + MAX_SHRINK_TRIES
    let smallest = replacements
    for (const at of replacements.keys()) {
      const refused = new Set<string>()
      for (let isSmaller = true; isSmaller; ) {
        isSmaller = false
        const { call, answer } = smallest[at] ?? {}
        if (!call || !answer || !('value' in answer)) break
        for (const change of this.variations.shrinkings(answer.value, call.returns)) {
          const value = applyChange(answer.value, change)
          const text = repr(value, Infinity)
          if (refused.has(text) || this.trials.count >= limit) continue
          refused.add(text)
          const smaller = smallest.with(at, { call, answer: { value } })
          isSmaller = await this.failsAlike(smaller, key)
          if (!isSmaller) continue
          smallest = smaller
          break
        }
      }
    }
    return smallest
  }

  private async failsAlike(replacements: Replacement[], key: string): Promise<boolean> {
    if (this.options.signal?.aborted || !this.allows(replacements)) return false
    const trial = await this.trials.run(replacements)
    return failureKey(trial) === key && !trial.raisedBy
  }

  private allows(replacements: Replacement[]): boolean {
    return replacements.every(
      ({ call, answer }) => !('value' in answer) || isAllowed(this.catalog, answer.value, call.returns),
    )
  }
}

function replacementsOf(changes: CallChange[]): Replacement[] {
  const values = new Map<SeenCall, Value>()
  for (const { call, change } of changes)
    values.set(call, applyChange(values.has(call) ? (values.get(call) ?? null) : (call.answer ?? null), change))
  return [...values].map(([call, value]) => ({ call, answer: { value } }))
}

export function callText({ name, arguments: given, turn }: SeenCall): string {
  return `${name}(${clip(given, 40)})${turn > 0 ? ` (call ${turn + 1})` : ''}`
}
