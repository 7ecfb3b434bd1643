// One session: its stubs and settings, its cells and their records. The window and the command line drive this.
import type { StubFinding } from '@shared/findings'
import { type Settings, typeCheckOf } from '@shared/settings'
import type { StubFile, StubSummary, Stubs } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { type Decision, type Entry, type SessionEvent, type SessionView, snippet } from '@shared/transcript'
import { Analyser, type StartingPoint } from '../analysis/analyser'
import { refusalsUnder } from '../analysis/stubs/stub-edits'
import { EMPTY_DOCUMENT, type SessionDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import { keepValue } from '../host/generate/keep-value'
import { Toolbox } from '../host/tools/toolbox'
import { weakMemo } from '../memo'
import { PROFILE_RULES } from '../profiles'
import type { HostInterface } from '../profiles/profile'
import { mayUseRandom } from '../python/chance'
import { staleModuleNotice } from '../run/ending'
import { Pipeline } from '../run/pipeline'
import { feedBefore, findRecord, type RunRecord } from '../run/record'
import { DraftChecks } from './draft-checks'
import { Queue } from './queue'
import { Revisions, randomSeed } from './revisions'
import type { Services } from './services'
import { newRow, type Row, Transcript } from './transcript'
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
  readonly transcript = new Transcript()
  readonly queue: Queue
  readonly analyser: Analyser
  /** The session's own. */
  stubs: Stubs
  isInUse = false
  private toolbox = Toolbox.EMPTY
  /** What the profile makes of the stubs and the tools, until one of the three changes. */
  private host: HostInterface | null = null
  private savedSeed: number | null
  private recheck: AbortController | null = null
  private restTimer: NodeJS.Timeout | undefined

  /** @param branched the session that this one branches from, and the rows that it takes along */
  constructor(
    readonly services: Services,
    private readonly opened: SessionDocument = EMPTY_DOCUMENT,
    branched?: { from: Session; rows: Row[] },
  ) {
    const { transcript } = this
    this.stubs = opened.stubs
    this.savedSeed = opened.seed
    const pipeline = new Pipeline(services, (records) => this.noteDrift(records), branched?.from.analyser.pipeline)
    const analyser = new Analyser(services.checker, services.probes, pipeline)
    const startOf = (index?: number) => this.startAt(index)
    this.analyser = analyser
    this.queue = new Queue({ services, transcript, analyser, startOf, onIdle: () => this.restSoon() })
    this.revisions = new Revisions(transcript, this.queue, branched?.from.revisions.seed ?? opened.seed ?? randomSeed())
    this.drafts = new DraftChecks(services.checker, analyser, (editing) => this.startBefore(editing))
    this.variables = new Variables(analyser, transcript, startOf)
    transcript.replaceAll(branched?.rows ?? opened.cells.map((cell) => newRow(cell)))
    transcript.set({ settings: opened.settings, suspensions: transcript.recordBefore()?.usage.suspensions ?? 0 })
  }

  get view(): SessionView {
    return this.transcript.view
  }

  get isBusy(): boolean {
    return this.transcript.state.isBusy
  }

  /** What a file would hold. The seed is part of it once a result may depend on it. */
  get document(): SessionDocument {
    const { state, rows } = this.transcript
    const requests = rows.flatMap(({ phase, record }) => (phase === 'done' && record ? record.request : []))
    // Results that are only recorded after a restart were had with it too.
    if (requests.length > 0 && [...requests, ...this.stubs].some(usesRandom)) this.savedSeed = this.revisions.seed
    const { preamble } = this.opened
    return { preamble, settings: state.settings, seed: this.savedSeed, stubs: this.stubs, cells: this.view.entries }
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    return this.transcript.subscribe(listener)
  }

  /** Queues a snippet, and resolves once it and everything else in the queue has run. */
  async run(source: string, skipCheck = false): Promise<Entry> {
    const row = newRow(snippet(normalizeSource(source), { skipCheck }), 'queued')
    this.revisions.forgetUndo()
    this.transcript.append(row)
    await this.queue.add([row])
    return (
      this.transcript.entry(row.id) ?? {
        ...snippet(row.source),
        id: row.id,
        phase: 'recorded',
        result: null,
        previous: null,
        nowRefused: null,
      }
    )
  }

  /** Runs a refused snippet without the check: in its place if it is the last, else as a new one. */
  async runAnyway(entryId: string): Promise<void> {
    const row = this.transcript.find(entryId)
    if (!row) return
    if (row !== this.transcript.rows.at(-1) || row.phase !== 'done') return void (await this.run(row.source, true))
    this.transcript.update(entryId, { skipCheck: true, phase: 'queued', answers: 'live', recorded: null })
    await this.queue.add(this.transcript.rows.slice(-1))
  }

  stop(): Promise<void> {
    return this.queue.stop()
  }

  /** Answers the call that is paused. */
  decide(decision: Decision): void {
    this.queue.decide(decision)
  }

  /** A new session that starts where this one was right after the entry. */
  branch(entryId: string): Session {
    const branch = new Session(this.services, this.document, { from: this, rows: this.revisions.rowsUpTo(entryId) })
    branch.setToolbox(this.toolbox)
    return branch
  }

  setSettings(settings: Settings): void {
    if (settings.profile !== this.transcript.state.settings.profile) this.host = null
    this.transcript.touchContext({ settings })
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
    await this.queue.interrupt()
    clearTimeout(this.restTimer)
    await this.analyser.pipeline.dispose()
  }

  /** What an entry is checked against when it is rewritten; with null, what a new snippet is. */
  startBefore(entryId: string | null): StartingPoint {
    return this.startAt(
      entryId !== null && this.transcript.find(entryId) ? this.transcript.indexOf(entryId) : undefined,
    )
  }

  private startAt(index = this.transcript.rows.length): StartingPoint {
    const { settings } = this.transcript.state
    const profile = PROFILE_RULES[settings.profile]
    this.host ??= profile.offer(this.stubs, this.toolbox)
    // Fresh sandboxes must not all draw the same numbers, so a snippet's place moves its seed.
    const seed = this.revisions.seed + (profile.keepsState ? 0 : index)
    const conditions = { profile, host: this.host, settings, seed }
    const after = this.transcript.recordBefore(index)
    return { conditions, after, history: feedBefore(after, conditions) }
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
    for (const { id, nowRefused } of this.transcript.rows) {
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
      `The session was rebuilt by replay. ${which} read a clock or gave another result, so values may differ from before.`,
    )
  }
}
