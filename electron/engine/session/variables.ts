// The values that exist: the variables, who set them and where the checker's picture differs, and the parts of a value.
import type { ContextPage, Received, ValuePage, ValueRoot, Variable } from '@shared/inspection'
import { typeCheckOf } from '@shared/settings'
import type { Part } from '@shared/values/graph'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import { whyUnknown } from '../analysis/unknown-names'
import { inputsOf } from '../host/inputs'
import { NewestWins } from '../newest-wins'
import { wordsOf } from '../python/statements'
import { TOO_LARGE } from '../run/ending'
import { bindingsIn, type Feed, findFeed, historyOf, type RunRecord } from '../run/record'
import { Inspector } from '../values/inspector'
import { stubRows } from './host-checks'
import type { Transcript } from './transcript'

const MAX_CHECKER_ONLY = 100
const EMPTY_CONTEXT: ContextPage = { items: [], total: 0, checkerOnly: [], notice: null }

export class Variables {
  /** What was last listed. The text cannot tell whether a branch was taken; a value's identity can. */
  private seen: { head: Feed; rows: Map<string, { identity?: string; origin: Feed | null }> } | null = null

  private readonly listings = new NewestWins()

  constructor(
    private readonly analyser: Analyser,
    private readonly transcript: Transcript,
    private readonly present: () => StartingPoint,
  ) {}

  /** The first `count`. null if a newer request has replaced this one. */
  list(count: number): Promise<ContextPage | null> {
    return this.listings.run(() => this.listAt(this.present(), count))
  }

  async children(root: ValueRoot, steps: number[], start: number): Promise<ValuePage | null> {
    const inspector = await this.inspectorFor(root)
    const node = await inspector?.children(variableOf(root), steps, start)
    return node ? { items: node.parts ?? [], total: node.size ?? 0 } : null
  }

  /** All of a value that a table or a chart can show, for `readPages`. None if it can no longer be read. */
  async rows(root: ValueRoot): Promise<string[]> {
    if ('variable' in root && root.stubModule !== undefined)
      return stubRows(this.analyser.pipeline, this.present(), root.variable, root.stubModule)
    return (await this.inspectorFor(root))?.rows(variableOf(root)) ?? []
  }

  /** The value as a host would get it. */
  async received(root: ValueRoot): Promise<Received | null> {
    const inspector = await this.inspectorFor(root)
    return inspector ? inspector.received(variableOf(root)) : null
  }

  private async inspectorFor(root: ValueRoot): Promise<Inspector | null> {
    if ('variable' in root) return this.inspectorAt(this.present().after)
    const { phase, record } = this.transcript.find(root.cellId) ?? {}
    return phase === 'done' && record?.lastFeed?.request === record?.request ? this.inspectorAt(record ?? null) : null
  }

  private async inspectorAt(record: RunRecord | null): Promise<Inspector | null> {
    const copy = await this.analyser.pipeline.inspect(record)
    return copy && new Inspector(copy)
  }

  private async listAt(start: StartingPoint, count: number): Promise<ContextPage> {
    const head = start.history
    if (!head) return EMPTY_CONTEXT
    const inspector = await this.inspectorAt(start.after)
    if (!inspector) return { ...EMPTY_CONTEXT, notice: TOO_LARGE }
    const [page, names] = await Promise.all([inspector.variables(count), inspector.names()])
    if (!page) return { ...EMPTY_CONTEXT, notice: 'The variables could not be read within the time and memory limits.' }

    const rows = new Map(page.parts.map((row) => [row.label, { identity: row.id, origin: this.originOf(row, head) }]))
    this.seen = { head, rows }
    const existing = new Set(names)
    const declared = new Map(
      historyOf(head).flatMap((feed) => bindingsIn(feed).map(({ name }) => [name, feed] as const)),
    )
    const absent = [...declared].filter(([name]) => !existing.has(name)).slice(-MAX_CHECKER_ONLY)
    const unknown = await this.unknownToChecker(start, [...rows.keys(), ...absent.map(([name]) => name)])

    const items = page.parts.map((row): Variable => {
      const origin = rows.get(row.label)?.origin ?? null
      const unknownToChecker = unknown?.has(row.label) ? whyUnknown(row.label, origin, existing) : null
      return { ...row, origin: origin?.request.cellId ?? null, unknownToChecker }
    })
    const checkerOnly = absent
      .filter(([name]) => unknown && !unknown.has(name))
      .map(([name, feed]) => ({
        name,
        origin: feed.request.cellId,
        reason: 'The checker accepts it, but the line that binds it never ran or it was unbound again.',
      }))
    return { items, total: page.size, checkerOnly, notice: null }
  }

  private originOf({ label: name, id: identity }: Part, head: Feed): Feed | null {
    const binds = (feed: Feed, certainly: boolean) =>
      bindingsIn(feed).some(
        (bound) =>
          bound.name === name && (!certainly || (bound.isCertain && bound.line < (feed.failedLine ?? Infinity))),
      )
    // The host gives it again with each snippet.
    if (inputsOf(head.request.settings, head.request.source).has(name) && !binds(head, false)) return null
    const before = this.seen?.rows.get(name)
    if (this.seen?.head === head && before) return before.origin
    if (binds(head, true) || (!head.before && !head.handedOut.has(name))) return head
    if (before && this.seen?.head === head.before) return before.identity === identity ? before.origin : head
    const bindsMaybe = (feed: Feed) => binds(feed, feed.failedLine !== null)
    const mentions = (feed: Feed) => !head.handedOut.has(name) && wordsOf(feed.request.source).has(name)
    return findFeed(head, bindsMaybe) ?? findFeed(head, mentions)
  }

  /** Asks ty itself, one name a line. null if it is not being consulted. */
  private async unknownToChecker(start: StartingPoint, names: string[]): Promise<Set<string> | null> {
    if (typeCheckOf(start.conditions.settings) === 'off' || names.length === 0) return null
    const findings = await this.analyser.askTy(start, names.join('\n'))
    return new Set(
      findings.flatMap(({ code, line }) => (code === 'unresolved-reference' ? (names[line - 1] ?? []) : [])),
    )
  }
}

function variableOf(root: ValueRoot): string | null {
  return 'variable' in root ? root.variable : null
}
