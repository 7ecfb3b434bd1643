// Questions about the text in the prompt. They follow typing, so one that a newer question has replaced gives null.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import type { Assessment, Finding } from '@shared/findings'
import type { CheckerView, RenderedCheck } from '@shared/inspection'
import { type DiagnosticFormat, typeCheckOf } from '@shared/settings'
import { normalizeSource } from '@shared/text'
import type { Analyser } from '../analysis/analyser'
import { viewOf } from '../analysis/ty/context'
import { hintsIn } from '../analysis/ty/diagnostics'
import { assess } from '../analysis/verdict'
import { NewestWins } from '../newest-wins'
import type { HiddenReplay } from './hidden-replay'

export interface Draft {
  source: string
  /** The cell that it rewrites, if any. It is then checked against what came before that. */
  editing: string | null
}

const PREVIEW_BUDGET_MS = 200

export class DraftChecks {
  private readonly checks = new NewestWins()
  private readonly assessments = new NewestWins()
  private previewing = new AbortController()

  constructor(
    private readonly analyser: Analyser,
    private readonly replay: HiddenReplay,
  ) {}

  /** What can be said without running it. */
  async check({ source, editing }: Draft): Promise<Finding[] | null> {
    this.abandonPreview()
    if (exceedsBytes(source, MAX_LIVE_CHECK_BYTES)) return []
    return this.checks.run(async () => {
      const start = this.replay.startIfReady(editing)
      return typeof start === 'string' ? [] : (await this.analyser.check(start, normalizeSource(source))).findings
    })
  }

  /** The verdict, after a trial run on a copy. */
  assess({ source, editing }: Draft, wantsPreviews: boolean): Promise<Assessment | null> {
    this.abandonPreview()
    this.previewing = new AbortController()
    const { signal } = this.previewing
    return this.assessments.run(async () => {
      if (signal.aborted) return null
      const start = this.replay.startIfReady(editing)
      if (typeof start === 'string') return { verdict: 'unknown', reason: start, findings: [], previews: [] }
      const options = { budgetMs: PREVIEW_BUDGET_MS, signal, wantsPreviews }
      const assessment = await assess(this.analyser, start, normalizeSource(source), options)
      return signal.aborted ? null : assessment
    })
  }

  abandonPreview(): void {
    this.previewing.abort()
  }

  /** Monty's own text for the diagnostics, and whether the host would check the snippet at all. */
  async render({ source, editing }: Draft, format: DiagnosticFormat, color = false): Promise<RenderedCheck> {
    const start = await this.replay.startBefore(editing)
    const text = await this.analyser.render(start, normalizeSource(source), format, color)
    return { text, isEnforced: typeCheckOf(start.conditions.settings) === 'block' }
  }

  /** ty's hints, by `line:column`. */
  async hints(draft: Draft): Promise<Record<string, string[]>> {
    return hintsIn((await this.render(draft, 'full')).text)
  }

  async checkerView(editing: string | null = null): Promise<CheckerView> {
    return viewOf(await this.analyser.context(await this.replay.startBefore(editing)))
  }
}
