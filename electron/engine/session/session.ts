// One session: its stubs and settings, its cells and their records. The window and the command line drive this.
import { isDeepStrictEqual } from 'node:util'
import { formatTime } from '@shared/clock'
import type { StubFinding } from '@shared/findings'
import type { StubState } from '@shared/inspection'
import { type SettingProblem, type Settings, typeCheckOf } from '@shared/settings'
import type { StubFile, StubSummary, Stubs } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import {
  type CellView,
  type Decision,
  type ResetKind,
  type SessionEvent,
  type SessionView,
  snippet,
} from '@shared/transcript'
import { Analyser, type StartingPoint } from '../analysis/analyser'
import { refusalsUnder } from '../analysis/stubs/stub-edits'
import { EMPTY_DOCUMENT, type GrantedDocument, type SessionDocument } from '../files/document'
import { markedAsMadeUp } from '../files/real-answers'
import { Catalog } from '../host/declarations/catalog'
import { keepValue } from '../host/generate/keep-value'
import { isReadable } from '../host/recording/playback'
import { isNamedIn, withSavedTools } from '../host/tools/saved-tools'
import { Toolbox } from '../host/tools/toolbox'
import { weakMemo } from '../memo'
import { hostFor, PROFILE_RULES } from '../profiles'
import type { HostInterface } from '../profiles/profile'
import { mayUseRandom } from '../python/chance'
import { staleModuleNotice } from '../run/ending'
import { Pipeline } from '../run/pipeline'
import { conditionsAfter, feedBefore, findRecord, type RunRecord } from '../run/record'
import { Debugger } from './debugger'
import { DraftChecks } from './draft-checks'
import { SessionFiles } from './files'
import { settingProblems, stubState } from './host-checks'
import { Queue } from './queue'
import { Revisions, randomSeed } from './revisions'
import type { Services } from './services'
import { SessionTools } from './session-tools'
import { newCell, type SessionCell, Transcript } from './transcript'
import { Variables } from './variables'

const RECHECK_AFTER_MS = 400
/** Long enough for the result to be drawn first. */
const REST_AFTER_MS = 25
const MAX_NAMED_SNIPPETS = 5

const usesRandom = weakMemo(({ source }: { source: string }) => mayUseRandom(source))

export class Session {
  readonly revisions: Revisions
  /** Questions about text that has not been run. */
  readonly drafts: DraftChecks
  /** Questions about the values that exist. */
  readonly variables: Variables
  readonly files: SessionFiles
  readonly tools = new SessionTools(this, () => this.toolbox)
  readonly debugger: Debugger = new Debugger(this)
  readonly transcript = new Transcript()
  readonly queue: Queue
  readonly analyser: Analyser
  /** The session's own. */
  stubs: Stubs
  isInUse = false
  /** Whether ty is asked about the snippets that the profile's host would not check. */
  wantsAdvice = true
  private toolbox = Toolbox.EMPTY
  /** What the profile makes of the stubs, the tools and the inputs, until one of them changes. */
  private host: HostInterface | null = null
  private savedSeed: number | null
  private recheck: AbortController | null = null
  private restTimer: NodeJS.Timeout | undefined

  /** @param branched the session that this one branches from, and the cells that it takes along */
  constructor(
    readonly services: Services,
    private readonly opened: GrantedDocument = EMPTY_DOCUMENT,
    branched?: { from: Session; cells: SessionCell[] },
  ) {
    const { transcript } = this
    this.stubs = opened.stubs
    this.savedSeed = opened.seed
    const pipeline = new Pipeline(services, (records) => this.noteDrift(records), branched?.from.analyser.pipeline)
    const analyser = new Analyser(services.checker, services.probes, pipeline)
    const startOf = (index?: number) => this.startAt(index)
    this.analyser = analyser
    this.queue = new Queue({
      services,
      transcript,
      analyser,
      startOf,
      onRealAnswer: () => this.startHoldingRealAnswers(),
      onIdle: () => this.restSoon(),
    })
    this.revisions = new Revisions(transcript, this.queue, branched?.from.revisions.seed ?? opened.seed ?? randomSeed())
    this.drafts = new DraftChecks(analyser, (editing) => this.startBefore(editing))
    this.variables = new Variables(analyser, transcript, startOf)
    transcript.replaceAll(branched?.cells ?? opened.cells.map((cell) => newCell(cell)))
    transcript.set({ settings: opened.settings, suspensions: transcript.recordBefore()?.usage.suspensions ?? 0 })
    this.files = new SessionFiles(transcript, opened.files, opened.folders ?? [], (label, takeBack) => {
      // The session holds its files as they are at its start, so the snippets that used any must run again.
      if (transcript.cells.some(({ phase, record }) => phase === 'done' && record?.hasUsedFiles))
        return this.revisions.replayAll(label, takeBack)
      return Promise.resolve(this.revisions.withUndo(label, () => {}, takeBack))
    })
  }

  get view(): SessionView {
    return this.transcript.view
  }

  get isBusy(): boolean {
    return this.transcript.state.isBusy
  }

  /** Whether real tools have answered in this very session. */
  get hasUsedTools(): boolean {
    return this.transcript.cells.some(({ record }) => record?.hasUsedTools)
  }

  /** What a file would hold. It has no real tools, so what they answered is to answer there. */
  get document(): GrantedDocument {
    const own = this.ownDocument
    const answers = this.hasUsedTools && this.opened.settings.answers !== 'live' ? 'recorded' : own.settings.answers
    return this.withSavedTools(answers ? { ...own, settings: { ...own.settings, answers } } : own)
  }

  /** The document with the stubs of the real tools that this session has called, and set to answer from its lines. */
  withSavedTools(document: SessionDocument): SessionDocument {
    const toolboxes = new Set(
      this.transcript.cells.flatMap(({ record }) => (record?.hasUsedTools ? record.request.host.toolbox : [])),
    )
    const tools = new Map([...toolboxes].flatMap((toolbox) => [...toolbox.tools]))
    return withSavedTools(
      document,
      [...tools.values()].filter((tool) => isNamedIn(document.cells, tool)),
    )
  }

  /** The seed is part of it once a result may depend on it. */
  private get ownDocument(): GrantedDocument {
    const { state, cells } = this.transcript
    const requests = cells.flatMap(({ phase, record }) => (phase === 'done' && record ? record.request : []))
    // Results that are only recorded after a restart were had with it too.
    if (requests.length > 0 && [...requests, ...this.stubs].some(usesRandom)) this.savedSeed = this.revisions.seed
    const { stubs, savedSeed: seed } = this
    return {
      preamble: this.opened.preamble,
      settings: state.settings,
      seed,
      stubs,
      files: this.files.own,
      folders: this.files.folders,
      cells: [...cells],
    }
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    return this.transcript.subscribe(listener)
  }

  /** Queues a snippet, and resolves once it and everything else in the queue has run. */
  async run(source: string, skipCheck = false): Promise<CellView> {
    const cell = newCell(snippet(normalizeSource(source), { skipCheck }), 'queued')
    this.revisions.undoStack.stopOffering()
    this.transcript.append(cell)
    await this.queue.add([cell])
    return (
      this.transcript.viewOf(cell.id) ?? {
        ...snippet(cell.source),
        id: cell.id,
        phase: 'recorded',
        result: null,
        previous: null,
        nowRefused: null,
      }
    )
  }

  /** Adds a cell that starts a new Monty session, or that takes the stubs' state back to its start. */
  reset(kind: ResetKind): Promise<void> {
    const cell = newCell(snippet('', { kind }), 'queued')
    return this.revisions.append(kind === 'restart' ? 'Restart' : 'Reset', cell)
  }

  /** Stops the clock at this moment, and replays the snippets so that their results are the ones that it gives. */
  freezeClock(): Promise<void> {
    const { settings } = this.transcript.state
    this.setSettings({ ...settings, osPolicy: { ...settings.osPolicy, datetime: formatTime(new Date()) } })
    return this.revisions.replayAll('Freeze the Clock', () =>
      this.setSettings({ ...this.transcript.state.settings, osPolicy: settings.osPolicy }),
    )
  }

  /** Runs a refused snippet without the check: in its place if it is the last, else as a new one. */
  async runAnyway(cellId: string): Promise<void> {
    const cell = this.transcript.find(cellId)
    if (!cell) return
    if (cell !== this.transcript.cells.at(-1) || cell.phase !== 'done') return void (await this.run(cell.source, true))
    const change = { skipCheck: true, phase: 'queued', answers: 'live', recorded: null } as const
    this.revisions.withUndo('Run Anyway', () => this.transcript.update(cellId, change))
    this.revisions.undoStack.stopOffering()
    await this.queue.add(this.transcript.cells.slice(-1))
  }

  stop(): Promise<void> {
    return this.queue.stop()
  }

  /** Answers the call that is paused. */
  decide(decision: Decision): void {
    this.queue.decide(decision)
  }

  /** A new session that starts where this one was right after the cell. */
  branch(cellId: string): Session {
    const branch = new Session(this.services, this.ownDocument, { from: this, cells: this.revisions.cellsUpTo(cellId) })
    branch.setToolbox(this.toolbox)
    return branch
  }

  setSettings(settings: Settings): void {
    const old = this.transcript.state.settings
    if (settings.profile !== old.profile || !isDeepStrictEqual(settings.inputs, old.inputs)) this.host = null
    this.transcript.touchContext({ settings })
    if (JSON.stringify(settings.mounts) !== JSON.stringify(old.mounts)) this.files.refresh()
  }

  /** Tries the expressions and the time zone of these settings, by default the session's own. */
  checkSettings(settings = this.transcript.state.settings): Promise<SettingProblem[]> {
    return settingProblems(this.services.pool, this.analyser.pipeline, { ...this.startAt().conditions, settings })
  }

  /** The call lines that are to answer, and whose answers cannot be read. */
  unreadableCalls(): string[] {
    const { settings, host } = this.startAt().conditions
    const lines = settings.answers === 'recorded' ? this.transcript.cells.flatMap(({ callLines }) => callLines) : []
    return lines.filter((line) => !isReadable(line, host.catalog))
  }

  stubState(): Promise<StubState> {
    return stubState(this.analyser.pipeline, this.startAt())
  }

  setPausePoints(pausePoints: string[]): void {
    this.transcript.set({ pausePoints })
  }

  setNotice(notice: string | null): void {
    this.transcript.set({ notice })
  }

  /** After real tools have been granted or taken away. */
  setToolbox(toolbox: Toolbox): void {
    this.toolbox = toolbox
    this.host = null
    this.transcript.touchContext()
  }

  setStubs(stubs: Stubs): void {
    this.stubs = stubs.map(
      (file) => this.stubs.find((old) => old.module === file.module && old.source === file.source) ?? file,
    )
    this.host = null
    this.transcript.touchContext()
    this.recheck?.abort()
    this.recheck = new AbortController()
    const { signal } = this.recheck
    setTimeout(() => signal.aborted || this.markNowRefused(signal), RECHECK_AFTER_MS).unref()
  }

  async checkStubs(): Promise<{ findings: StubFinding[]; summaries: StubSummary[] }> {
    const catalog = Catalog.of(this.stubs)
    return { findings: await this.services.stubChecker.check(catalog), summaries: catalog.summaries() }
  }

  /** The names that a stub file declares. */
  namesInStubs(module: string | null): string[] {
    return [...(Catalog.of(this.stubs).scopes.get(module)?.names.keys() ?? [])]
  }

  /** The stub's file with the value that it last generated written in as its body. */
  withLastValueKept(stubName: string): StubFile | { problem: string } {
    const value = findRecord(this.transcript.recordBefore(), ({ generated }) => generated.has(stubName))?.generated.get(
      stubName,
    )
    if (value === undefined) return { problem: `${stubName} has not generated a value yet.` }
    return keepValue(Catalog.of(this.stubs), stubName, value)
  }

  /** A session that is in use keeps its workers and a warm checker. Any other gives its workers back when idle. */
  setInUse(isInUse: boolean): void {
    this.isInUse = isInUse
    this.restSoon()
  }

  async dispose(): Promise<void> {
    this.recheck?.abort()
    this.drafts.abandonPreview()
    this.debugger.close()
    await this.queue.interrupt()
    clearTimeout(this.restTimer)
    await this.analyser.pipeline.dispose()
  }

  /** What a cell is checked against when it is rewritten; with null, what a new snippet is. */
  startBefore(cellId: string | null): StartingPoint {
    return this.startAt(cellId !== null && this.transcript.find(cellId) ? this.transcript.indexOf(cellId) : undefined)
  }

  private startAt(index = this.transcript.cells.length): StartingPoint {
    const { settings } = this.transcript.state
    const profile = PROFILE_RULES[settings.profile]
    this.host ??= hostFor(settings, this.stubs, this.toolbox)
    const { cells } = this.transcript
    const recording = {
      own: cells[index]?.callLines ?? [],
      others: settings.answers === 'recorded' ? cells.map((cell, at) => (at === index ? [] : cell.callLines)) : [],
    }
    const conditions = {
      profile,
      host: this.host,
      settings,
      seed: this.seedAt(index),
      mountedFiles: this.files.mountedFiles,
      recording,
    }
    const after = this.transcript.recordBefore(index)
    return {
      conditions: conditionsAfter(after, conditions, this.wantsAdvice ? 'warn' : 'off'),
      after,
      history: feedBefore(after, conditions),
    }
  }

  /** Fresh sandboxes must not all draw the same numbers, so a snippet's place moves its seed. */
  private seedAt(index: number): number {
    const { transcript, revisions } = this
    if (PROFILE_RULES[transcript.state.settings.profile].keepsState) return revisions.seed
    return transcript.cells[index]?.seed ?? revisions.seed + transcript.snippetsBefore(index)
  }

  /** From now on a call line with no comment is a real answer, so those that stubs gave before must say so. */
  private startHoldingRealAnswers(): void {
    const { transcript } = this
    if (transcript.state.settings.answers) return
    transcript.set({ settings: { ...transcript.state.settings, answers: 'live' } })
    for (const { id, recorded, callLines } of transcript.cells) {
      if (!recorded?.calls?.length) continue
      const calls = recorded.calls.map(markedAsMadeUp)
      transcript.update(id, { recorded: { ...recorded, calls }, callLines: callLines.map(markedAsMadeUp) })
    }
  }

  private restSoon(): void {
    clearTimeout(this.restTimer)
    this.restTimer = setTimeout(() => void this.rest(), REST_AFTER_MS).unref()
  }

  private async rest(): Promise<void> {
    if (this.isBusy) return
    const start = this.startAt()
    if (this.isInUse && typeCheckOf(start.conditions.settings) !== 'off')
      void this.analyser
        .context(start)
        .then((context) => (this.isBusy ? undefined : this.services.checker.warm(context)))
    await this.analyser.pipeline.rest(start.after, () => this.isInUse || this.isBusy)
  }

  private async markNowRefused(signal: AbortSignal): Promise<void> {
    const { conditions, history } = this.startAt()
    const { host, settings } = conditions
    const refusals =
      typeCheckOf(settings) === 'off' ? null : await refusalsUnder(this.services.pool, host, history, signal)
    if (signal.aborted) return
    for (const { id, nowRefused } of this.transcript.cells) {
      const now = refusals?.get(id) ?? null
      if (nowRefused !== now) this.transcript.update(id, { nowRefused: now })
    }
    const [staleModule] = history?.handedOut.staleModules(host.catalog) ?? []
    if (staleModule) this.setNotice(staleModuleNotice(staleModule))
  }

  private noteDrift(records: RunRecord[]): void {
    const numbers = records.flatMap(({ request }) => this.transcript.numberOf(request.cellId) ?? [])
    if (numbers.length === 0) return
    const more = numbers.length > MAX_NAMED_SNIPPETS ? ' and more' : ''
    const which = `${numbers.length === 1 ? 'Snippet' : 'Snippets'} ${numbers.slice(0, MAX_NAMED_SNIPPETS).join(', ')}${more}`
    this.setNotice(
      `The session was rebuilt by replay. ${which} read a clock or a file that has changed, or gave another result, so values may differ from before.`,
    )
  }
}
