// A program while Fix all rewrites it: its source so far, and which rule has changed which lines of the original.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import type { AppliedRewrite } from '@shared/porting'
import { positionAt } from '@shared/positions'
import { type Analyser, outlineOf, type StartingPoint, subjectOf } from '../analysis/analyser'
import type { Edit } from '../python/edits'
import { parse, type Span } from '../python/syntax'
import { ADDED, TrackedSource } from '../python/tracked-source'
import { RULES } from '../rules'
import { batchOf } from '../rules/apply'
import { check, needed } from '../rules/find'
import { sectionsOf } from '../rules/helpers/section'
import type { Hit, Rewrite, Rule, Subject } from '../rules/rule'

export interface Original {
  /** Tells this snippet from the others in the ids of rewrites. */
  label: string
  source: string
}

/** A hit's rewrite, with the rule that wants it. */
export interface Proposal {
  rule: Pick<Rule, 'id' | 'message'>
  hit: Hit
}

/** A rewrite that has been made. `origins` are offsets in the joined originals. */
interface Made extends Omit<AppliedRewrite, 'lines'> {
  origins: Set<number>
}

/** Stands between snippets. It is found again by where it came from, and never by its text. */
const BREAK = '\n#\n'

export class Rewriter {
  private subjectNow: Subject | undefined

  private constructor(
    private readonly analyser: Analyser,
    private readonly start: StartingPoint,
    private readonly originals: (Original & Span)[],
    private readonly leaveOut: ReadonlySet<string>,
    private tracked: TrackedSource,
    private readonly made: Map<string, Made>,
    /** Each rule edits each place of the original at most once. There are only so many, so rewriting always ends. */
    private readonly edited: Set<string>,
  ) {}

  /** Several snippets are rewritten as one program, so that each gets the changes that the others' classes call for. */
  static of(analyser: Analyser, start: StartingPoint, snippets: Original[], leaveOut: ReadonlySet<string>): Rewriter {
    let next = 0
    const originals = snippets.map((snippet) => {
      const span = { start: next, end: next + snippet.source.length }
      next = span.end + BREAK.length
      return { ...snippet, ...span }
    })
    const joined = TrackedSource.of(snippets.map(({ source }) => source).join(BREAK))
    return new Rewriter(analyser, start, originals, leaveOut, joined, new Map(), new Set())
  }

  get source(): string {
    return this.tracked.text
  }

  get subject(): Subject {
    this.subjectNow ??= {
      ...subjectOf(this.start, outlineOf(this.start, this.source), []),
      snippetStarts: this.spans()
        .slice(1)
        .map(({ start }) => start),
    }
    return this.subjectNow
  }

  /** One of the snippets as it now is, to go on with by itself. */
  snippet(index: number, start: StartingPoint): Rewriter {
    const span = this.spans()[index] ?? { start: 0, end: 0 }
    const original = this.originals[index]
    const text = this.source.slice(span.start, span.end)
    // A rewrite at either end may have left blank lines that the snippet did not have.
    const from = original?.source.startsWith('\n') ? 0 : [...text].findIndex((character) => character !== '\n')
    const to = original?.source.endsWith('\n') || text === original?.source ? text.length : text.trimEnd().length
    const own = this.tracked.slice(span.start + Math.max(from, 0), span.start + to)
    return new Rewriter(
      this.analyser,
      start,
      original ? [original] : [],
      this.leaveOut,
      own,
      new Map(this.made),
      new Set(this.edited),
    )
  }

  /** Text that stands for nothing in the original, such as the helpers that a snippet takes with it. */
  add(additions: Edit[]): void {
    this.tracked = this.tracked.edited([], additions)
    this.subjectNow = undefined
  }

  /** The rewrites that have touched a snippet, in the order that they were made. */
  rewritesIn(index = 0): AppliedRewrite[] {
    const { source = '', start = 0, end = 0 } = this.originals[index] ?? {}
    return [...this.made.values()].flatMap(({ origins, ...made }) => {
      const lines = [...origins]
        .filter((origin) => start <= origin && origin <= end)
        .map((origin) => positionAt(source, origin - start).line)
      return lines.length > 0 || origins.size === 0 ? { ...made, lines: [...new Set(lines)].sort((a, b) => a - b) } : []
    })
  }

  /** The line of the first snippet's original that a place in the source came from. A helper came from none. */
  originalLineAt(offset: number): number | undefined {
    const { source = '', start = 0 } = this.originals[0] ?? {}
    const origin = this.tracked.originAt(offset)
    return origin === ADDED ? undefined : positionAt(source, origin - start).line
  }

  /** Makes the rewrites that the source alone calls for. They need neither the checker nor a trial. */
  async applyRules(): Promise<void> {
    if (exceedsBytes(this.source, MAX_LIVE_CHECK_BYTES) || parse(this.source).hasError) return
    const rules = RULES.filter(({ kind }) => kind !== 'explains')
    for (let before = ''; before !== this.source; ) {
      before = this.source
      for (const rule of rules) while (await this.applyRule(rule));
    }
  }

  private async applyRule(rule: Rule): Promise<boolean> {
    const hits = check(rule, this.subject).filter(({ rewrite }) => rewrite)
    const wanted = await needed(hits, rule, (program) => this.analyser.probes.failureOf(program))
    return this.apply(wanted.map((hit) => ({ rule, hit })))
  }

  /** Makes those that are safe, not left out and not made before, and that do not collide. @returns whether any was */
  apply(proposals: Proposal[]): boolean {
    const plans = new Map<Rewrite, { made: Made; keys: string[] }>()
    for (const { rule, hit } of proposals) {
      const { rewrite, node, about } = hit
      if (!rewrite || rewrite.caveat) continue
      const plan = plans.get(rewrite) ?? {
        made: {
          id: this.idOf(rule, node),
          rule: rule.id,
          title: rewrite.title,
          reason: about?.message ?? rule.message,
          origins: this.touchedBy(rewrite),
        },
        keys: rewrite.edits.map((edit) =>
          [rule.id, ...[node.start, edit.start, edit.end].map((offset) => this.placeOf(offset))].join(),
        ),
      }
      plans.set(rewrite, plan)
    }
    const fresh = [...plans].filter(
      ([, { made, keys }]) => !this.leaveOut.has(made.id) && keys.some((key) => !this.edited.has(key)),
    )
    const rewrites = fresh.map(([rewrite]) => rewrite)
    // One that cannot be made must not hold the others back.
    const made =
      rewrites.length > 0 &&
      (this.make(rewrites) ?? (rewrites.length > 1 ? rewrites.find((each) => this.make([each])) : undefined))
    for (const plan of [made || []].flat().flatMap((rewrite) => plans.get(rewrite) ?? [])) {
      for (const key of plan.keys) this.edited.add(key)
      const earlier = this.made.get(plan.made.id)
      this.made.set(plan.made.id, {
        ...(earlier ?? plan.made),
        origins: new Set([...(earlier?.origins ?? []), ...plan.made.origins]),
      })
    }
    return Boolean(made)
  }

  /** @returns those that were made, or null if none was */
  private make(rewrites: Rewrite[]): Rewrite[] | null {
    const batch = batchOf(rewrites, this.subject)
    const next = batch?.made.length ? this.tracked.edited(batch.edits, batch.additions) : null
    if (!batch || !next || (parse(next.text).hasError && !this.subject.outline.hasError)) return null
    this.tracked = next
    this.subjectNow = undefined
    return batch.made
  }

  /** The rule and where in the original it applies, so it is the same whatever other rewrites are left out. */
  private idOf({ id }: Proposal['rule'], { start }: Span): string {
    const origin = this.tracked.originAt(start)
    const original = this.originals.findLast((each) => each.start <= origin)
    if (!original) return `${id}@helpers`
    const { line, column } = positionAt(original.source, origin - original.start)
    return `${id}@${original.label}:${line}:${column}`
  }

  private placeOf(offset: number): string | number {
    const origin = this.tracked.originAt(offset)
    if (origin !== ADDED) return origin
    const definitions = sectionsOf(this.subject.outline).flatMap((section) => section.definitions)
    return definitions.findLast(({ statement }) => statement.start <= offset)?.name ?? 'imports'
  }

  /** Code that is only indented is not touched. */
  private touchedBy({ edits, affects = [] }: Rewrite): Set<number> {
    const changes = edits.filter(({ start, end, text }) => text.trim() || this.source.slice(start, end).trim())
    const spans = [...changes, ...affects].map(({ start, end }) => ({
      start,
      end: Math.max(start, start + this.source.slice(start, end).trimEnd().length),
    }))
    return new Set(spans.flatMap((span) => this.tracked.originsIn(span)))
  }

  /** Where each snippet now is. */
  private spans(): Span[] {
    const marks = this.originals.slice(0, -1).map(({ end }) => this.tracked.offsetOf(end + 1))
    return this.originals.map((_, at) => ({
      start: at === 0 ? 0 : (marks[at - 1] ?? 0) + 2,
      end: Math.max((marks[at] ?? this.source.length + 1) - 1, at === 0 ? 0 : (marks[at - 1] ?? 0) + 2),
    }))
  }
}
