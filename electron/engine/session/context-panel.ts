// The Context panel's data: the variables that exist, who set them, and where the checker's picture differs.
import type { ContextPage, Variable } from '@shared/inspection'
import { typeCheckOf } from '@shared/settings'
import { bindingsIn, isCommitted } from '../analysis/ty/context'
import { wordsOf } from '../python/statements'
import type { Row } from '../inspect/inspector'
import type { Checking, Situation } from '../analysis/analyser'
import { type State, TOO_LARGE } from '../run/pipeline'
import { findStep, historyOf, type Step } from '../run/record'

const MAX_CHECKER_ONLY = 100
export const EMPTY_CONTEXT: ContextPage = { items: [], total: 0, checkerOnly: [], notice: null }

export class Variables {
  /** What was last listed. The text cannot tell whether a branch was taken; a value's identity can. */
  private seen: { head: Step; rows: Map<string, { identity: string; origin: Step | null }> } | null = null

  constructor(
    private readonly state: State,
    private readonly checking: Checking,
  ) {}

  /** The first `count`. */
  async list(situation: Situation, count: number): Promise<ContextPage> {
    const { head } = situation
    if (!head) return EMPTY_CONTEXT
    const inspector = await this.state.inspect(head)
    if (!inspector) return { ...EMPTY_CONTEXT, notice: TOO_LARGE }
    const [page, names] = await Promise.all([inspector.variables(0, count), inspector.names()])
    if (!page) return { ...EMPTY_CONTEXT, notice: 'The variables could not be read within the time and memory limits.' }

    const rows = new Map(
      page.items.map((row) => [row.label, { identity: row.identity, origin: this.originOf(row, head) }]),
    )
    this.seen = { head, rows }
    const existing = new Set(names)
    const declared = new Map(
      historyOf(head).flatMap((step) => bindingsIn(step).map(({ name }) => [name, step] as const)),
    )
    const absent = [...declared].filter(([name]) => !existing.has(name)).slice(-MAX_CHECKER_ONLY)
    const unknown = await this.unknownToChecker(situation, [...rows.keys(), ...absent.map(([name]) => name)])

    const items = page.items.map(({ identity: _, ...row }): Variable => {
      const origin = rows.get(row.label)?.origin ?? null
      const unknownToChecker = unknown?.has(row.label) ? whyUnknown(row.label, origin, existing) : null
      return { ...row, origin: origin?.entryId ?? null, unknownToChecker }
    })
    const checkerOnly = absent
      .filter(([name]) => unknown && !unknown.has(name))
      .map(([name, step]) => ({
        name,
        origin: step.entryId,
        reason: 'The checker accepts it, but the line that binds it never ran or it was unbound again.',
      }))
    return { items, total: page.total, checkerOnly, notice: null }
  }

  private originOf({ label: name, identity }: Row, head: Step): Step | null {
    const binds = (step: Step, certainly: boolean) =>
      bindingsIn(step).some(
        (bound) =>
          bound.name === name && (!certainly || (bound.isCertain && bound.line < (step.failedLine ?? Infinity))),
      )
    const before = this.seen?.rows.get(name)
    if (this.seen?.head === head && before) return before.origin
    if (binds(head, true) || (!head.previous && !head.handedOut.has(name))) return head
    if (before && this.seen?.head === head.previous) return before.identity === identity ? before.origin : head
    const bindsMaybe = (step: Step) => binds(step, step.failedLine !== null)
    const mentions = (step: Step) => !head.handedOut.has(name) && wordsOf(step.source).has(name)
    return findStep(head, bindsMaybe) ?? findStep(head, mentions)
  }

  /** Asks ty itself, one name a line. null if it is not being consulted. */
  private async unknownToChecker(situation: Situation, names: string[]): Promise<Set<string> | null> {
    if (typeCheckOf(situation.settings) === 'off' || names.length === 0) return null
    const findings = await this.checking.askTy(situation, names.join('\n'))
    return new Set(
      findings.flatMap(({ code, line }) => (code === 'unresolved-reference' ? (names[line - 1] ?? []) : [])),
    )
  }
}

function whyUnknown(name: string, origin: Step | null, existing: Set<string>): string {
  if (!origin) return 'The stubs no longer declare it.'
  if (name.startsWith('_'))
    return 'The checker sees earlier snippets through a star import, which skips names that start with an underscore.'
  if (!origin.completed) return 'The snippet that set it raised, and the checker keeps only snippets that complete.'
  if (origin.check === 'skipped')
    return 'The snippet that set it was run anyway, and the checker keeps only snippets that it checked.'
  if (!isCommitted(origin)) return 'The snippet that set it ran without passing the type check.'
  if (existing.has('__all__'))
    return 'The checker sees earlier snippets through a star import, and __all__ leaves this name out.'
  return 'It was bound where the checker cannot see: by exec, or through a global statement.'
}
