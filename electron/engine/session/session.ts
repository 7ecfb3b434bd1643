// One session: its stubs and settings, its cells and their records. The window and the command line drive this.
import { formatTime } from '@shared/clock'
import { type Settings, typeCheckOf } from '@shared/settings'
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
import { EMPTY_DOCUMENT, type GrantedDocument, type SessionDocument } from '../files/document'
import { weakMemo } from '../memo'
import { PROFILE_RULES } from '../profiles'
import { mayUseRandom } from '../python/chance'
import { Pipeline } from '../run/pipeline'
import { conditionsAfter, feedBefore, type RunRecord } from '../run/record'
import { Charts } from './charts'
import { Debugger } from './debugger'
import { DraftChecks } from './draft-checks'
import { SessionFiles } from './files'
import { HiddenReplay } from './hidden-replay'
import { whyResultsAreMixed } from './mixed-results'
import { Queue } from './queue'
import { restsOnTools, startHoldingRealAnswers, withUsedTools } from './real-answers'
import { Revisions, randomSeed } from './revisions'
import type { Services } from './services'
import { SessionHost } from './session-host'
import { SessionTools } from './session-tools'
import { newCell, type SessionCell, Transcript } from './transcript'
import { Variables } from './variables'

/** The session that one branches from, and the cells that it takes along. */
export interface Branching {
  from: Session
  cells: SessionCell[]
}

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
  readonly charts: Charts
  readonly files: SessionFiles
  /** The stubs and the real tools. */
  readonly host: SessionHost
  readonly tools: SessionTools = new SessionTools(this)
  readonly debugger: Debugger = new Debugger(this)
  readonly hiddenReplay: HiddenReplay = new HiddenReplay(this)
  readonly transcript = new Transcript()
  readonly queue: Queue
  readonly analyser: Analyser
  /** What Fix all made its results from, as files/originals.ts describes. */
  readonly originals: Map<string, string>
  isInUse = false
  /** Whether ty is asked about the snippets that the profile's host would not check. */
  wantsAdvice = true
  private savedSeed: number | null
  private restTimer: NodeJS.Timeout | undefined

  constructor(
    readonly services: Services,
    private readonly opened: GrantedDocument = EMPTY_DOCUMENT,
    branched?: Branching,
  ) {
    const { transcript } = this
    this.savedSeed = opened.seed
    this.originals = new Map(opened.originals)
    const pipeline = new Pipeline(services, (records) => this.noteDrift(records), branched?.from.analyser.pipeline)
    const analyser = new Analyser(services.checker, services.probes, pipeline)
    const startOf = (index?: number) => this.startAt(index)
    this.analyser = analyser
    this.host = new SessionHost({ services, transcript, pipeline, start: startOf }, opened.stubs)
    if (branched) this.host.toolbox = branched.from.host.toolbox
    if (branched) this.host.taken = branched.from.host.taken
    this.queue = new Queue({
      services,
      transcript,
      analyser,
      startOf,
      prepare: () => this.host.prepareTools(),
      onRealAnswer: () => startHoldingRealAnswers(transcript),
      afterRun: (cellId) => this.charts.recordPoints(cellId),
      onIdle: () => this.restSoon(),
    })
    this.revisions = new Revisions(transcript, this.queue, branched?.from.revisions.seed ?? opened.seed ?? randomSeed())
    this.drafts = new DraftChecks(analyser, this.hiddenReplay)
    this.variables = new Variables(analyser, transcript, startOf)
    this.charts = new Charts(transcript, this.variables)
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

  whyResultsAreMixed(saved?: SessionDocument | null): string | null {
    return whyResultsAreMixed(this.transcript, saved?.cells)
  }

  /** What a file would hold. It has no real tools, so what they answered is to answer there. */
  get document(): GrantedDocument {
    const own = this.ownDocument
    const answers =
      restsOnTools(this.transcript) && this.opened.settings.answers !== 'live' ? 'recorded' : own.settings.answers
    return this.withSavedTools(answers ? { ...own, settings: { ...own.settings, answers } } : own)
  }

  withSavedTools(document: SessionDocument): SessionDocument {
    const settings = this.host.withTakenSettings(document.settings)
    return withUsedTools({ ...document, settings }, this.transcript, this.tools.offered)
  }

  /** The seed is part of it once a result may depend on it. */
  private get ownDocument(): GrantedDocument {
    const { state, cells } = this.transcript
    const { stubs } = this.host
    const requests = cells.flatMap(({ phase, record }) => (phase === 'done' && record ? record.request : []))
    // Results that are only recorded after a restart were had with it too.
    if (requests.length > 0 && [...requests, ...stubs].some(usesRandom)) this.savedSeed = this.revisions.seed
    return {
      preamble: this.opened.preamble,
      settings: state.settings,
      seed: this.savedSeed,
      stubs,
      files: this.files.own,
      folders: this.files.folders,
      cells: [...cells],
      ...(this.originals.size > 0 && { originals: new Map(this.originals) }),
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

  /** Adds a copy of a snippet that these call lines answer, and runs it. No real tool is called. */
  async keepEdgeCase(cellId: string, title: string, callLines: string[]): Promise<void> {
    const { source = '', skipCheck = false } = this.transcript.find(cellId) ?? {}
    await this.revisions.replayBefore(null)
    const cell = newCell(snippet(source, { title: `Edge case: ${title.replaceAll('`', '')}`, skipCheck }), 'queued')
    await this.revisions.append('Keep Edge Case', { ...cell, mustSucceed: true, callLines, answers: 'replay' })
  }

  setMustSucceed(cellId: string, mustSucceed: boolean): void {
    this.revisions.withUndo('Must Succeed', () => this.transcript.update(cellId, { mustSucceed }))
  }

  /** Puts the files that the snippets have read from a real folder in the folder's place, so that it is needed no more. */
  takeInFiles(mountPath: string): Promise<void> {
    const { settings, mounts } = this.transcript.state
    // A mount that only files bring could be written to.
    this.setSettings({ ...settings, mounts: Object.fromEntries(mounts.map(({ path, mode }) => [path, mode])) })
    return this.files.takeIn(mountPath)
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
    const change = { skipCheck: true, phase: 'queued', answers: 'live', isOneOfMany: false, recorded: null } as const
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
    return new Session(this.services, ...this.branchingAt(cellId))
  }

  setSettings(settings: Settings): void {
    const old = this.transcript.state.settings
    this.transcript.touchContext({ settings })
    if (JSON.stringify(settings.mounts) !== JSON.stringify(old.mounts)) this.files.refresh()
    if (settings.profile !== old.profile) this.host.followTools()
  }

  setPausePoints(pausePoints: string[]): void {
    this.transcript.set({ pausePoints })
  }

  setNotice(notice: string | null): void {
    this.transcript.set({ notice })
  }

  /** A session that is in use keeps its workers and a warm checker. Any other gives its workers back when idle. */
  setInUse(isInUse: boolean): void {
    this.isInUse = isInUse
    this.restSoon()
  }

  async dispose(): Promise<void> {
    this.host.close()
    this.drafts.abandonPreview()
    this.debugger.close()
    await this.queue.interrupt()
    clearTimeout(this.restTimer)
    await this.hiddenReplay.dispose()
    await this.analyser.pipeline.dispose()
  }

  /**
   * What a cell would run from as the session stands; with null, what a new snippet would.
   * @param after in place of the last record above it
   */
  startBefore(cellId: string | null, after?: RunRecord | null): StartingPoint {
    const index = cellId !== null && this.transcript.find(cellId) ? this.transcript.indexOf(cellId) : undefined
    return this.startAt(index, after)
  }

  protected branchingAt(cellId: string): [GrantedDocument, Branching] {
    return [this.ownDocument, { from: this, cells: this.revisions.cellsUpTo(cellId) }]
  }

  private startAt(index = this.transcript.cells.length, after = this.transcript.recordBefore(index)): StartingPoint {
    const { settings } = this.transcript.state
    const profile = PROFILE_RULES[settings.profile]
    const { cells } = this.transcript
    const recording = {
      own: cells[index]?.callLines ?? [],
      others: settings.answers === 'recorded' ? cells.map((cell, at) => (at === index ? [] : cell.callLines)) : [],
    }
    const conditions = {
      profile,
      host: this.host.under(settings, recording.own),
      settings,
      seed: this.seedAt(index),
      mountedFiles: this.files.mountedFiles,
      recording,
    }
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
