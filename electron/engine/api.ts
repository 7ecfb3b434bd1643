// The one door to the engine: the window and the command line import nothing else of it. What passes through is
// plain data, and the sessions that `Engine.open` hands out.

import type { Exercise, Grade } from '@shared/exercises'
import type { Finding } from '@shared/findings'
import type { Completion, Cursor, Definition, Signatures } from '@shared/language'
import type { Agreement, Port } from '@shared/porting'
import type { ExampleRewrite, Reference, ReferenceRow, RuntimeInfo } from '@shared/reference'
import type { Export, ExportTarget } from '@shared/settings'
import type { CellView } from '@shared/transcript'
import { exportPage, exportSession } from './exporting/export'
import type { GrantedDocument, LocatedDocument } from './files/document'
import type { ServerConfig } from './host/tools/mcp/server-config'
import type { ToolSource } from './host/tools/tool'
import type { Toolbox } from './host/tools/toolbox'
import { type ImportedTrace, importTrace } from './importing/runs/traces/import-trace'
import { Language, type Question } from './language/language'
import { flawIn, gradeCell } from './learn/grading'
import { loadReference } from './learn/reference'
import { rewriteOf, versusPage } from './learn/versus'
import { type FixedFile, fixFile } from './port/fix-file'
import { compareCell, compareDraft, compareSession, fixDraft } from './port/porting'
import type { CPython } from './runtimes/cpython/interpreter'
import { findRuntime, runtimeInfo } from './runtimes/find'
import { type MaskedSession, maskSession } from './secrets/mask-session'
import type { Draft } from './session/draft-checks'
import { explainFailure } from './session/explain-failure'
import { type Forecast, forecast } from './session/forecast'
import { type Services, startServices } from './session/services'
import { Serving } from './session/serving'
import { Session as FullSession } from './session/session'
import { type Judgement, judge } from './suite/judge'

export { describeEnvironment, describeTools, listTools } from './exporting/prompt'
export {
  bytesOf,
  isJsonFile,
  isUnchanged,
  type OpenedFile,
  openSessionFile,
  readBytes,
  readText,
  reasonOf,
  saveSessionFile,
  writeBytes,
} from './files/disk'
export {
  displayName,
  FileError,
  type GrantedDocument,
  holdsRealAnswers,
  type SessionDocument,
  withFileNameInErrors,
} from './files/document'
export { decodeText, PLAIN_STYLE } from './files/encoding'
export { findSessions } from './files/find-sessions'
export { codeInNotes, lineOfCall, lineOfSetting, strayBehaviours } from './files/header-lines'
export { readSession } from './files/read-session'
export { diffResults, linesToCompare, sameResult } from './files/recorded-results'
export { OWNER_ONLY } from './files/replace-file'
export { writeSession } from './files/write-session'
export { grantFolder } from './host/os/grant-folder'
export { UNREADABLE } from './host/recording/playback'
export { describeServer, readServers, type Servers, serversFromText } from './host/tools/mcp/server-config'
export { interpreterFor, openPythonTools, pythonOrigin } from './host/tools/python/python-tools'
export { withSavedTools } from './host/tools/saved-tools'
export type { Approver, ToolSource } from './host/tools/tool'
export { Toolbox } from './host/tools/toolbox'
export { openWorkspace } from './host/tools/workspace-tools'
export { importStubs } from './importing/import-stubs'
export { type RecordedFile, Recorder } from './importing/runs/recorder'
export { isTraceFile } from './importing/runs/traces/import-trace'
export { format } from './language/format'
export { firstSession, lessonTemplate, loadLessons } from './learn/lessons'
export { killWithParent } from './monty/reaper'
export { RuntimeUnusable } from './monty/runtime'
export { NewestWins } from './newest-wins'
export { loadParser } from './python/syntax'
export { compare } from './runtimes/compare'
export { DRIVER, installedCPython } from './runtimes/cpython/interpreter'
export { diagnose } from './runtimes/doctor'
export { fetchRuntime, isVersion } from './runtimes/fetch'
export { SessionSecrets } from './secrets/session-secrets'
export { readingCode } from './session/reading-code'
export { randomSeed } from './session/revisions'
export { defaultWorkerPath } from './session/services'
export type { CPython, Forecast }

/** A session, without the parts that only the engine uses. */
export type Session = Omit<FullSession, 'services' | 'transcript' | 'queue' | 'analyser' | 'startBefore'>

/** A place in the prompt or, with `stubModule`, in a stub file. */
type EditorPlace = Draft & Cursor & { stubModule?: string | null }

/** One Monty runtime, with its workers, checkers and checkpoints. */
export class Engine {
  private readonly language: Language
  private versus: Promise<string> | null = null
  private measuring: Promise<Reference> | null = null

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
    return new FullSession(this.services, document)
  }

  serve(document: GrantedDocument, toolbox: Toolbox, firstSeed: number): Serving {
    return new Serving(this.services, document, toolbox, firstSeed)
  }

  forecast(session: Session, rendering?: Parameters<typeof forecast>[1]): AsyncGenerator<Forecast> {
    return forecast(session as FullSession, rendering)
  }

  export(document: GrantedDocument, target: ExportTarget, keepsSecrets?: boolean): Promise<Export> {
    return exportSession(this.services, document, target, keepsSecrets)
  }

  maskSecrets(document: GrantedDocument, options?: Parameters<typeof maskSession>[2]): Promise<MaskedSession> {
    return maskSession(this.services, document, options)
  }

  judge(session: Session, file: LocatedDocument, options?: Parameters<typeof judge>[2]): Promise<Judgement> {
    return judge(session as FullSession, file, options)
  }

  explainFailure(session: Session, cellId: string): Promise<Finding[]> {
    return explainFailure(session as FullSession, cellId)
  }

  fixDraft(session: Session, draft: Draft): Promise<Port & { diff: string }> {
    return fixDraft(session as FullSession, draft)
  }

  fixFile(session: Session): Promise<FixedFile> {
    return fixFile(session as FullSession)
  }

  compareDraft(
    session: Session,
    draft: Draft,
    original: string,
    cpython: CPython,
    signal?: AbortSignal,
  ): Promise<Agreement | null> {
    return compareDraft(session as FullSession, draft, original, cpython, signal)
  }

  compareCell(session: Session, cellId: string, cpython: CPython, signal?: AbortSignal): Promise<Agreement | null> {
    return compareCell(session as FullSession, cellId, cpython, signal)
  }

  compareSession(session: Session, cpython: CPython, originals: string[]): Promise<Agreement[]> {
    return compareSession(session as FullSession, cpython, undefined, originals)
  }

  /** Throws `FileError` if the file is no trace or message history. */
  importTrace(path: string, keepsSecrets?: boolean): Promise<ImportedTrace> {
    return importTrace(this.services, path, keepsSecrets)
  }

  /** Why a host module cannot have this name, if it cannot. */
  moduleNameProblem(module: string): Promise<string | null> {
    return this.services.stubChecker.moduleNameProblem(module)
  }

  complete(session: Session, place: EditorPlace): Promise<Completion[]> {
    return this.language.complete(questionOf(session, place))
  }

  hover(session: Session, place: EditorPlace): Promise<string | null> {
    return this.language.hover(questionOf(session, place))
  }

  signatures(session: Session, place: EditorPlace): Promise<Signatures | null> {
    return this.language.signatures(questionOf(session, place))
  }

  definition(session: Session, place: EditorPlace): Promise<Definition | null> {
    return this.language.definition(questionOf(session, place))
  }

  reference(onProgress: (share: number) => void): Promise<Reference> {
    this.measuring ??= loadReference(this.services.pool, this.cacheFolder, onProgress)
    return this.measuring
  }

  rewriteOf(row: ReferenceRow): Promise<ExampleRewrite | null> {
    return rewriteOf(this.services, row)
  }

  async versusPage(format: 'markdown' | 'html'): Promise<string> {
    this.versus ??= this.reference(() => {}).then((reference) => versusPage(this.services, reference))
    return format === 'html' ? (await import('./exporting/pages/notes')).htmlPage(await this.versus) : this.versus
  }

  asMarkdown(session: Session, cells: readonly CellView[]): Promise<Export> {
    return exportPage(this.services, session.document, cells, 'markdown')
  }

  grade(session: Session, cellId: string | null): Promise<Grade[]> {
    return gradeCell(session as FullSession, cellId)
  }

  flawIn(session: Session, given: string, at: string | null, exercise: Exercise): Promise<string | null> {
    return flawIn(session as FullSession, given, at, exercise)
  }

  close(): void {
    this.language.close()
    this.services.pool.close()
  }
}

/** @param path a `monty` binary, or a project folder that holds one */
export async function describeRuntime(path: string): Promise<RuntimeInfo> {
  return runtimeInfo(await findRuntime(path))
}

/** The MCP SDK is slow to load, so that waits until a server is wanted. */
export async function connectServer(config: ServerConfig): Promise<ToolSource> {
  const client = await import('./host/tools/mcp/mcp-client')
  return client.connectServer(config)
}

function questionOf(session: Session, { editing, ...place }: EditorPlace): Question {
  const full = session as FullSession
  return { ...place, pipeline: full.analyser.pipeline, start: full.startBefore(editing) }
}
