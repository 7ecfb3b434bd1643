// Questions about the text in the prompt. They follow typing, so one that a newer question has replaced gives null.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import type { Assessment, Finding } from '@shared/findings'
import type { CheckerView } from '@shared/inspection'
import type { DiagnosticFormat } from '@shared/settings'
import { normalizeSource } from '@shared/text'
import type { Analyser, StartingPoint } from '../analysis/analyser'
import { viewOf } from '../analysis/ty/context'
import { hintsIn } from '../analysis/ty/diagnostics'
import { assess } from '../analysis/verdict'
import { NewestWins } from '../newest-wins'
import type { Revisions } from './revisions'

export interface Draft {
  source: string
  /** The cell that it rewrites, if any. It is then checked against what came before that. */
  editing: string | null
}

const PREVIEW_BUDGET_MS = 200
const NOT_JUDGED: Assessment = {
  verdict: 'unknown',
  reason: 'the snippets above it have not run. They run first when you replay it',
  findings: [],
  previews: [],
}

export class DraftChecks {
  private readonly checks = new NewestWins()
  private readonly assessments = new NewestWins()
  private previewing = new AbortController()

  constructor(
    private readonly analyser: Analyser,
    private readonly startBefore: (editing: string | null) => StartingPoint,
    private readonly revisions: Revisions,
  ) {}

  /** What can be said without running it. */
  async check({ source, editing }: Draft): Promise<Finding[] | null> {
    this.abandonPreview()
    if (exceedsBytes(source, MAX_LIVE_CHECK_BYTES) || this.lacksContext(editing)) return []
    const checked = await this.checks.run(() => this.analyser.check(this.startBefore(editing), normalizeSource(source)))
    return checked?.findings ?? null
  }

  /** The verdict, after a trial run on a copy. */
  assess({ source, editing }: Draft, wantsPreviews: boolean): Promise<Assessment | null> {
    this.abandonPreview()
    this.previewing = new AbortController()
    const { signal } = this.previewing
    return this.assessments.run(async () => {
      if (signal.aborted) return null
      if (this.lacksContext(editing)) return NOT_JUDGED
      const options = { budgetMs: PREVIEW_BUDGET_MS, signal, wantsPreviews }
      const assessment = await assess(this.analyser, this.startBefore(editing), normalizeSource(source), options)
      return signal.aborted ? null : assessment
    })
  }

  abandonPreview(): void {
    this.previewing.abort()
  }

  /** Monty's own text for the diagnostics. */
  render({ source, editing }: Draft, format: DiagnosticFormat, color = false): Promise<string> {
    return this.analyser.render(this.startBefore(editing), normalizeSource(source), format, color)
  }

  /** ty's hints, by `line:column`. */
  async hints(draft: Draft): Promise<Record<string, string[]>> {
    return hintsIn(await this.render(draft, 'full'))
  }

  async checkerView(): Promise<CheckerView> {
    return viewOf(await this.analyser.context(this.startBefore(null)))
  }

  private lacksContext(editing: string | null): boolean {
    return editing !== null && this.revisions.lacksWhatIsAbove(editing)
  }
}
