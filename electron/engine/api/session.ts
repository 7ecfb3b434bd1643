// A session as the window and the command line get it: its own commands, and what the rooms above `session/` do with one.

import type { EdgeCaseSearch, WrittenFakes } from '@shared/authoring'
import type { Exercise, Grade } from '@shared/exercises'
import type { Finding } from '@shared/findings'
import type { Completion, Cursor, Definition, Signatures } from '@shared/language'
import type { Agreement, Port, ProvedPort } from '@shared/porting'
import type { ChangedRun } from '@shared/report'
import type { Export } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { CellView } from '@shared/transcript'
import type { Drift } from '../authoring/drift'
import type { edgeCasesOf } from '../authoring/edge-cases'
import type { NamePlace, Renaming } from '../authoring/rename'
import type { GrantedDocument, LocatedDocument } from '../files/document'
import type { Language, Question } from '../language/language'
import type { Review } from '../learn/review'
import type { FixedFile } from '../port/fix-file'
import type { CPython } from '../runtimes/cpython/interpreter'
import type { Draft } from '../session/draft-checks'
import { explainFailure } from '../session/explain-failure'
import { type Forecast, forecast } from '../session/forecast'
import type { Services } from '../session/services'
import { Session as BareSession, type Branching } from '../session/session'
import type { Judgement } from '../suite/judge'
import { driftOf, fakesFor } from './files'
import { onFirstUse } from './on-first-use'

const compareCell = onFirstUse(async () => (await import('../port/porting')).compareCell)
const fixDraft = onFirstUse(async () => (await import('../port/porting')).fixDraft)
const proveDraft = onFirstUse(async () => (await import('../port/porting')).proveDraft)
const fixFile = onFirstUse(async () => (await import('../port/fix-file')).fixFile)
const stubsOfTools = onFirstUse(async () => (await import('../authoring/drift')).stubsOfTools)
const exportPage = onFirstUse(async () => (await import('../exporting/export')).exportPage)
const judge = onFirstUse(async () => (await import('../suite/judge')).judge)

/** Without the parts that only the engine uses. */
export type Session = Omit<
  OpenSession,
  'services' | 'transcript' | 'queue' | 'analyser' | 'startBefore' | 'hiddenReplay' | 'originals'
>

/** A place in the prompt or, with `stubModule`, in a stub file. */
type EditorPlace = Draft & Cursor & { stubModule?: string | null }

export class OpenSession extends BareSession {
  constructor(
    services: Services,
    private readonly language: Language,
    document?: GrantedDocument,
    branching?: Branching,
  ) {
    super(services, document, branching)
  }

  override branch(cellId: string): OpenSession {
    return new OpenSession(this.services, this.language, ...this.branchingAt(cellId))
  }

  /** What each snippet would do, with nothing kept. */
  forecast(rendering?: Parameters<typeof forecast>[1]): AsyncGenerator<Forecast> {
    return forecast(this, rendering)
  }

  /** Runs the session, and compares it with what its file holds. */
  judge(file: LocatedDocument, options?: Parameters<typeof judge>[2]): Promise<Judgement> {
    return judge(this, file, options)
  }

  /** Writes a body for each stub that has none, as one step that can be undone. */
  async writeFakes(): Promise<WrittenFakes> {
    const fakes = await fakesFor({ ...this.document, stubs: this.host.stubs })
    if (fakes.written.length > 0)
      this.revisions.withUndo('Write the Fakes', () => {}, this.host.rewriteStubs(fakes.stubs))
    return fakes
  }

  /** Throws if the stubs declare nothing at that place. */
  async nameAt(place: NamePlace): Promise<Renaming> {
    return new (await import('../authoring/rename')).Renaming(this, place)
  }

  /** Those of the real tools that it has. */
  toolStubs(): Promise<Stubs> {
    return stubsOfTools(this.host.toolbox, this.view.settings.profile)
  }

  /** How the session's own stubs differ from the real tools that it has. */
  async drift(): Promise<Drift> {
    const { host, view } = this
    await host.prepareTools()
    const real = host.toolbox.tools.size > 0 ? await this.toolStubs() : host.stubs
    return driftOf(host.stubs, real, { keepsGone: view.settings.answers !== 'recorded' })
  }

  /** What the real tools' declarations do to a replay of the session. */
  async tryTools(): Promise<ChangedRun> {
    const { ChangedHost, tryChange } = await import('../suite/change')
    const document = { ...this.document, stubs: this.host.stubs }
    return tryChange(document, { services: this.services, host: new ChangedHost({ toolbox: this.host.toolbox }) })
  }

  async findEdgeCases(cellId: string, options: Parameters<typeof edgeCasesOf>[2] = {}): Promise<EdgeCaseSearch> {
    return (await import('../authoring/edge-cases')).edgeCasesOf(this, cellId, options)
  }

  explainFailure(cellId: string): Promise<Finding[]> {
    return explainFailure(this, cellId)
  }

  fixDraft(draft: Draft): Promise<Port & { diff: string }> {
    return fixDraft(this, draft)
  }

  proveDraft(draft: Draft, cpython: CPython, signal?: AbortSignal): Promise<ProvedPort & { diff: string }> {
    return proveDraft(this, draft, cpython, signal)
  }

  fixFile(cpython: CPython): Promise<FixedFile> {
    return fixFile(this, cpython)
  }

  compareCell(cellId: string, cpython: CPython, signal?: AbortSignal): Promise<Agreement | null> {
    return compareCell(this, cellId, cpython, signal)
  }

  complete(place: EditorPlace): Promise<Completion[]> {
    return this.language.complete(this.languageRequestAt(place))
  }

  hover(place: EditorPlace): Promise<string | null> {
    return this.language.hover(this.languageRequestAt(place))
  }

  describe(place: EditorPlace): Promise<string | null> {
    return this.language.describe(this.languageRequestAt(place))
  }

  signatures(place: EditorPlace): Promise<Signatures | null> {
    return this.language.signatures(this.languageRequestAt(place))
  }

  definition(place: EditorPlace): Promise<Definition | null> {
    return this.language.definition(this.languageRequestAt(place))
  }

  asMarkdown(cells: readonly CellView[]): Promise<Export> {
    return exportPage(this, cells, 'markdown')
  }

  async grades(): Promise<Grade[]> {
    return (await import('../learn/grading')).gradesOf(this)
  }

  /** What is wrong with an exercise that is being written. */
  async reviewExercise(given: string, at: string | null, exercise: Exercise): Promise<Review> {
    return (await import('../learn/review')).reviewExercise(this, given, at, exercise)
  }

  private languageRequestAt({ editing, ...place }: EditorPlace): Question {
    const start = this.hiddenReplay.startIfReady(editing)
    return {
      ...place,
      pipeline: this.analyser.pipeline,
      start: typeof start === 'string' ? this.startBefore(editing) : start,
    }
  }
}
