// The engine's public API: the window and the command line import nothing else of it. What passes through is
// plain data, and the sessions that `Engine.open` hands out, which api/session.ts describes.
import type { ExampleRewrite, Reference, ReferenceRow, RuntimeInfo } from '@shared/reference'
import type { ChangedRun } from '@shared/report'
import type { Export, ExportTarget } from '@shared/settings'
import { stubSource } from '@shared/stubs'
import { driftOf } from './api/files'
import { onFirstUse } from './api/on-first-use'
import { OpenSession, type Session } from './api/session'
import type { Drift } from './authoring/drift'
import type { GrantedDocument } from './files/document'
import type { Toolbox } from './host/tools/toolbox'
import type { ImportedTrace } from './importing/runs/traces/import-trace'
import { Language } from './language/language'
import { findRuntime, runtimeInfo } from './runtimes/find'
import type { MaskedSession } from './secrets/mask-session'
import { type Services, startServices } from './session/services'
import { Serving } from './session/serving'
import type { HostChange } from './suite/change'
import type { Marking } from './suite/marking'
import type { Runs } from './suite/runs'

export * from './api/files'
export * from './api/grants'
export { onFirstUse } from './api/on-first-use'
export * from './api/programs'
export { format } from './language/format'
export { NewestWins } from './newest-wins'
export { loadParser } from './python/syntax'
export type { Forecast } from './session/forecast'
export { randomSeed } from './session/revisions'

const exportSession = onFirstUse(async () => (await import('./exporting/export')).exportSession)
const importTrace = onFirstUse(async () => (await import('./importing/runs/traces/import-trace')).importTrace)
const maskSession = onFirstUse(async () => (await import('./secrets/mask-session')).maskSession)
const loadReference = onFirstUse(async () => (await import('./learn/reference')).loadReference)
const rewriteOf = onFirstUse(async () => (await import('./learn/versus')).rewriteOf)
const versusPage = onFirstUse(async () => (await import('./learn/versus')).versusPage)

export type { HostChange, Marking, Runs, Session }

/** One Monty runtime, with its workers, checkers and checkpoints. */
export class Engine {
  private readonly language: Language
  private versusMarkdown: Promise<string> | null = null
  private measuredReference: Promise<Reference> | null = null

  private constructor(
    private readonly services: Services,
    private readonly cacheFolder: string,
  ) {
    this.language = new Language(services.pool, cacheFolder)
  }

  /**
   * Throws `RuntimeUnusable` if the worker is missing or cannot be driven. Close it when done.
   * @param worker a `monty` binary, or a project folder that holds one
   * @param cacheFolder for the reference and ty's typeshed, if they are asked for
   */
  static async start(worker?: string, cacheFolder = ''): Promise<Engine> {
    return new Engine(await startServices(worker && (await findRuntime(worker)).path), cacheFolder)
  }

  get runtime(): RuntimeInfo {
    return runtimeInfo(this.services.pool.runtime)
  }

  setCheckpointBudget(bytes: number): void {
    this.services.checkpoints.budgetBytes = bytes
  }

  open(document?: GrantedDocument): Session {
    return new OpenSession(this.services, this.language, document)
  }

  serve(document: GrantedDocument, toolbox: Toolbox, firstSeed: number): Serving {
    return new Serving(this.services, document, toolbox, firstSeed)
  }

  /** @param toolbox the session's real tools, whose framework writes the prompt */
  export(document: GrantedDocument, target: ExportTarget, keepsSecrets?: boolean, toolbox?: Toolbox): Promise<Export> {
    return exportSession(this.services, document, target, keepsSecrets, toolbox)
  }

  maskSecrets(document: GrantedDocument, options?: Parameters<typeof maskSession>[2]): Promise<MaskedSession> {
    return maskSession(this.services, document, options)
  }

  /** Throws `FileError` if the file is no trace or message history. */
  importTrace(path: string, keepsSecrets?: boolean): Promise<ImportedTrace> {
    return importTrace(this.services, path, keepsSecrets)
  }

  /** @param paths sessions, traces, and folders of them */
  async openRuns(paths: string[]): Promise<Runs> {
    return new (await import('./suite/runs')).Runs(this.services, paths)
  }

  /** @param paths learners' files, and folders of them */
  async openMarking(lesson: string, paths: string[]): Promise<Marking> {
    return new (await import('./suite/marking')).Marking(this.services, lesson, paths)
  }

  /** How a file's stubs differ from these, and what that does to a replay of it. */
  async compareStubs(document: GrantedDocument, change: HostChange): Promise<{ drift: Drift; run: ChangedRun }> {
    const { ChangedHost, tryChange } = await import('./suite/change')
    const host = new ChangedHost(change)
    const keepsGone = 'toolbox' in change && document.cells.length > 0 && document.settings.answers !== 'recorded'
    const drift = await driftOf(document.stubs, await host.stubsFor(document), { keepsGone })
    // A recording's stubs do not show a tool's constraints, so a new one can break it with no difference.
    const updated = 'toolbox' in change ? host : new ChangedHost({ stubs: stubSource(drift.updated, null) })
    return { drift, run: await tryChange(document, { services: this.services, host: updated }) }
  }

  /** Why a host module cannot have this name, if it cannot. */
  moduleNameProblem(module: string): Promise<string | null> {
    return this.services.stubChecker.moduleNameProblem(module)
  }

  reference(onProgress: (share: number) => void): Promise<Reference> {
    this.measuredReference ??= loadReference(this.services.pool, this.cacheFolder, onProgress)
    return this.measuredReference
  }

  rewriteOf(row: ReferenceRow): Promise<ExampleRewrite | null> {
    return rewriteOf(this.services, row)
  }

  async versusPage(format: 'markdown' | 'html'): Promise<string> {
    this.versusMarkdown ??= this.reference(() => {}).then((reference) => versusPage(this.services, reference))
    return format === 'html'
      ? (await import('./exporting/pages/notes')).htmlPage(await this.versusMarkdown)
      : this.versusMarkdown
  }

  close(): void {
    this.language.close()
    this.services.pool.close()
  }
}
