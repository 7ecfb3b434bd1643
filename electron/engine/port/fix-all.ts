// Fix all: rewrites a snippet until it runs and passes the type check, or until no rewrite is left.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { type Assessment, type Finding, type Fix, isRefusal } from '@shared/findings'
import { type Change, isObstacle, type Port } from '@shared/porting'
import { hitsOf, RULES } from '../analysis/advice'
import { SILENCING, silenced } from '../analysis/advice/false-alarms'
import { rewritten } from '../analysis/advice/rewriting'
import type { Hit, Rule, Subject } from '../analysis/advice/rule'
import { type Analyser, outlineOf, type StartingPoint, subjectOf } from '../analysis/analyser'
import { type AssessOptions, assess } from '../analysis/verdict'
import { parse } from '../python/syntax'

/** Each trial shows at most one failure that the source did not foretell. */
const MAX_TRIALS = 25
const MAX_REWRITES = 300
/** A rewrite that has come back this often is undoing another. */
const MAX_REPEATS = 40

export async function fixAll(
  analyser: Analyser,
  start: StartingPoint,
  original: string,
  options: AssessOptions,
): Promise<Port> {
  const fixing = new Rewriter(analyser, start, original)
  for (let trials = 1; ; trials++) {
    await fixing.applyRules()
    const assessment = await assess(analyser, start, fixing.source, options)
    if (trials < MAX_TRIALS && !options.signal?.aborted && fixing.fix(assessment)) continue
    const { verdict, reason, findings } = assessment
    return {
      original,
      source: fixing.source,
      changes: fixing.changes,
      verdict,
      reason,
      left: findings.filter(isObstacle),
    }
  }
}

export class Rewriter {
  readonly changes: Change[] = []
  /** Every text that it has been, so that two rewrites cannot go round in a circle. */
  private readonly seen: Set<string>
  private readonly repeats = new Map<string, number>()

  constructor(
    private readonly analyser: Analyser,
    private readonly start: StartingPoint,
    public source: string,
    /** The part of the source whose changes are listed. */
    private readonly partOf = (source: string) => source,
  ) {
    this.seen = new Set([source])
  }

  /** Makes the rewrites that the source alone calls for. They need neither the checker nor a trial. */
  async applyRules(): Promise<void> {
    if (exceedsBytes(this.source, MAX_LIVE_CHECK_BYTES) || parse(this.source).hasError) return
    const { start, analyser } = this
    let subject = subjectOf(start, outlineOf(start, this.source), [])
    for (let before = ''; before !== this.source; ) {
      before = this.source
      for (const rule of RULES.filter(({ kind }) => kind !== 'explains')) {
        while (this.takeHits(await hitsOf(rule, subject, analyser.probes), rule, subject))
          subject = subjectOf(start, outlineOf(start, this.source), [])
      }
    }
  }

  /** All at once, since each step costs a parse. If that cannot be done, those of the first kind that can. */
  private takeHits(all: Hit[], rule: Rule, subject: Subject): boolean {
    const hits = all.flatMap(({ rewrite, about }) =>
      rewrite ? { rewrite, reason: about?.message ?? rule.message } : [],
    )
    const titles = [...new Set(hits.map(({ rewrite }) => rewrite.title))]
    const kinds = titles.map((title) => hits.filter(({ rewrite }) => rewrite.title === title))
    return [...(kinds.length > 1 ? [hits] : []), ...kinds].some((some) => {
      const source = rewritten(
        subject,
        some.map(({ rewrite }) => rewrite),
      )
      return this.take(
        source,
        some.map(({ rewrite: { title, caveat }, reason }) => ({ title, reason, ...(caveat && { caveat }) })),
      )
    })
  }

  /** Takes one rewrite that the checker or the trial has led to. Silencing the checker comes last. */
  fix({ findings, verdict }: Assessment): boolean {
    const fixable = findings.filter((found) => isObstacle(found) && found.fix && found.fix.title !== SILENCING)
    if (fixable.some(({ fix, message }) => fix && this.takeFix(fix, message))) return true
    const objections = findings.filter((found) => this.maySilence(found) && (found.falseAlarm || verdict !== 'fails'))
    const isUnproven = objections.some(({ falseAlarm }) => !falseAlarm)
    const fix = {
      ...silenced(objections, this.source).fix,
      ...(isUnproven && { caveat: 'The trial run did not reach every such line, so an objection may be right.' }),
    }
    return this.takeFix(fix, "Monty's checker objects to code that Python allows.")
  }

  /** Not a name that may really be missing, nor a call that breaks a stub's contract. */
  private maySilence(found: Finding): boolean {
    if (!isRefusal(found) || found.refuses) return false
    const line = this.source.split('\n')[found.line - 1] ?? ''
    const callsTheHost = [...this.start.conditions.host.catalog.all()].some(({ declaration }) =>
      line.includes(`${declaration.name}(`),
    )
    // What was a property in CPython may be a method here, and then the checker is right.
    if (/Did you mean to call this method|to attribute `\w+` of type `\(.*\) ->/.test(found.message)) return false
    if (callsTheHost && /argument|overload/.test(found.code)) return false
    // The rest of the snippet runs without it, and a probe's finding takes the place of the checker's.
    if (found.code === 'import-not-found' && /^\s/.test(line)) return true
    return found.falseAlarm || !(found.topic || /^(unresolved-reference|import-not-found)$/.test(found.code))
  }

  private takeFix({ source, ...change }: Fix, reason: string): boolean {
    return this.take(source, [{ ...change, reason }])
  }

  private take(source: string | null, changes: Change[]): boolean {
    if (source === null || this.seen.has(source) || this.seen.size > MAX_REWRITES) return false
    const title = changes[0]?.title ?? ''
    const repeats = (this.repeats.get(title) ?? 0) + 1
    if (repeats > MAX_REPEATS || (parse(source).hasError && !parse(this.source).hasError)) return false
    this.repeats.set(title, repeats)
    this.seen.add(source)
    if (this.partOf(source) !== this.partOf(this.source)) for (const change of changes) addChange(this.changes, change)
    this.source = source
    return true
  }
}

export function addChange(changes: Change[], change: Change): void {
  const same = changes.find(({ title }) => title === change.title)
  if (!same) changes.push(change)
  else if (change.caveat && !same.caveat?.includes(change.caveat))
    same.caveat = [same.caveat, change.caveat].filter(Boolean).join(' ')
}
