// One session: its stubs and settings, its transcript and its live state. The window and the command line drive this.
import type { ContextPage, Received, ValuePage, ValuePath } from '@shared/inspection'
import { type Settings, typeCheckOf } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { type Entry, type SessionView, snippet } from '@shared/transcript'
import { EMPTY_DOCUMENT, type SessionDocument } from '../files/document'
import { Catalog } from '../host/declarations/catalog'
import type { HostObjects } from '../host/bodies/objects'
import { Checking, type Situation } from '../analysis/analyser'
import type { Profiles } from '../profiles/profile'
import { Revisions } from './revisions'
import { RunLoop } from './queue'
import type { Services } from './services'
import { freshPosition, type Position, State, staleModuleNotice } from '../run/pipeline'
import { findStep, type Step } from '../run/record'
import { refusalsUnder } from '../analysis/stubs/stub-edits'
import { entryOf, Transcript } from './transcript'
import { Variables } from './context-panel'

interface Inheritance {
  entries: readonly Entry[]
  position: Position
  objects: HostObjects
}

const RECHECK_AFTER_MS = 400

export class Session {
  readonly transcript = new Transcript()
  readonly state: State
  readonly checking: Checking
  readonly loop: RunLoop
  readonly revisions: Revisions
  /** The session's own. */
  stubs: Stubs
  private profiles: Profiles
  private readonly variables: Variables
  private savedSeed: number | null
  isInUse = false
  private recheck: AbortController | null = null

  constructor(
    readonly services: Services,
    private readonly opened: SessionDocument = EMPTY_DOCUMENT,
    inherited?: Inheritance,
  ) {
    const { transcript } = this
    this.stubs = opened.stubs
    this.profiles = services.profiles
    this.savedSeed = opened.seed
    const position = inherited?.position ?? freshPosition(opened.seed)
    const state = new State(services, position, (steps) => this.noteDrift(steps), inherited?.objects)
    const checking = new Checking(services, state)
    this.state = state
    this.checking = checking
    this.loop = new RunLoop({
      services,
      transcript,
      state,
      checking,
      situationOf: (entryId) => ({ ...this.situation, earlier: this.entriesBefore(entryId) }),
      onIdle: () => this.settle(),
    })
    this.revisions = new Revisions(transcript, state, this.loop)
    this.variables = new Variables(state, checking)
    transcript.replaceAll(inherited?.entries ?? opened.cells.map((cell) => entryOf(cell)))
    transcript.set({ settings: opened.settings, suspensions: position.usage.suspensions })
  }

  get view(): SessionView {
    return this.transcript.view
  }

  get situation(): Situation {
    const { settings, entries } = this.view
    const profile = this.profiles[settings.profile]
    return {
      head: profile.keepsState ? this.state.head : null,
      stubs: profile.stubsFor(this.stubs),
      settings,
      profile,
      earlier: entries,
    }
  }

  /** What an entry is checked against when it is rewritten; with null, what a new snippet is. */
  situationBefore(entryId: string | null): Situation {
    const { situation } = this
    if (entryId === null) return situation
    const earlier = this.entriesBefore(entryId)
    return { ...situation, earlier, head: situation.head && this.revisions.positionBefore(earlier.length).head }
  }

  /** What a file would hold. The seed is part of it once a result may depend on it. */
  get document(): SessionDocument {
    const { seed } = this.state.position
    const { settings, entries } = this.view
    const ran = entries.filter(({ phase }) => phase === 'done')
    const isSeedUsed = ran.length > 0 && [...ran, ...this.stubs].some(({ source }) => source.includes('random'))
    // Results that are only recorded after a restart were had with it too.
    if (isSeedUsed) this.savedSeed = seed
    return {
      preamble: this.opened.preamble,
      settings,
      seed: this.savedSeed,
      stubs: this.stubs,
      cells: entries,
    }
  }

  /** Queues a snippet, and resolves once it and everything else in the queue has run. */
  async run(source: string, skipCheck = false): Promise<Entry> {
    const entry = entryOf(snippet(normalizeSource(source), { skipCheck }), 'queued')
    this.revisions.forgetUndo()
    this.transcript.emit({ type: 'entry', entry })
    await this.loop.drain()
    return this.transcript.find(entry.id) ?? entry
  }

  /** Runs a refused snippet without the check: in its place if it is the last, else as a new one. */
  async runAnyway(entryId: string): Promise<void> {
    const entry = this.transcript.find(entryId)
    if (!entry) return
    if (entry !== this.view.entries.at(-1)) return void (await this.run(entry.source, true))
    this.transcript.update(entryId, { skipCheck: true, phase: 'queued', result: null, recorded: null })
    await this.loop.drain()
  }

  setSettings(settings: Settings): void {
    this.transcript.set({ settings })
    this.transcript.touchContext()
  }

  /** After real tools have been granted or taken away. */
  setProfiles(profiles: Profiles): void {
    this.profiles = profiles
    this.transcript.touchContext()
  }

  setStubs(stubs: Stubs): void {
    this.stubs = stubs.map(
      (file) => this.stubs.find((old) => old.module === file.module && old.source === file.source) ?? file,
    )
    this.transcript.touchContext()
    this.recheck?.abort()
    this.recheck = new AbortController()
    const { signal } = this.recheck
    setTimeout(() => signal.aborted || this.markNowRefused(signal), RECHECK_AFTER_MS).unref()
  }

  /** A new session that starts where this one was right after the entry. */
  branch(entryId: string): Session {
    const { entries, position } = this.revisions.upTo(entryId)
    const settled = entries.filter(({ phase }) => phase !== 'queued' && phase !== 'running')
    return new Session(this.services, this.document, { entries: settled, position, objects: this.state.objects })
  }

  context(count: number): Promise<ContextPage> {
    return this.variables.list(this.situation, count).finally(() => this.settle())
  }

  async children({ root, steps }: ValuePath, start: number): Promise<ValuePage | null> {
    return (
      (await (await this.inspectorFor(root))?.children('variable' in root ? root.variable : null, steps, start)) ?? null
    )
  }

  /** The value as a host would get it. */
  async received(root: ValuePath['root']): Promise<Received | null> {
    return (await (await this.inspectorFor(root))?.received('variable' in root ? root.variable : null)) ?? null
  }

  /** A session that is in use keeps its workers and a warm checker. Any other gives its workers back when idle. */
  setInUse(isInUse: boolean): void {
    this.isInUse = isInUse
    this.settle()
  }

  async dispose(): Promise<void> {
    this.recheck?.abort()
    await this.loop.stop()
    this.state.dispose()
  }

  private entriesBefore(entryId: string): readonly Entry[] {
    const { entries } = this.view
    const index = entries.findLastIndex(({ id }) => id === entryId)
    return index < 0 ? entries : entries.slice(0, index)
  }

  private inspectorFor(root: ValuePath['root']) {
    const { head } = this.state
    const step = 'entryId' in root ? findStep(head, ({ entryId }) => entryId === root.entryId) : head
    return step && this.state.inspect(step)
  }

  private settle(): void {
    if (this.view.isBusy) return
    if (!this.isInUse) this.state.rest()
    else if (typeCheckOf(this.view.settings) !== 'off') {
      setImmediate(
        async () => this.view.isBusy || this.services.checker.warm(await this.checking.context(this.situation)),
      )
    }
  }

  private async markNowRefused(signal: AbortSignal): Promise<void> {
    const { head, stubs, settings } = this.situation
    const refusals =
      typeCheckOf(settings) === 'off' ? null : await refusalsUnder(this.services.pool, stubs, head, signal)
    if (signal.aborted) return
    for (const { id, nowRefused } of this.view.entries) {
      if (nowRefused !== (refusals?.get(id) ?? null))
        this.transcript.update(id, { nowRefused: refusals?.get(id) ?? null })
    }
    const [staleModule] = this.state.head?.handedOut.staleModules(Catalog.of(stubs)) ?? []
    if (staleModule) this.transcript.set({ notice: staleModuleNotice(staleModule) })
  }

  private noteDrift(steps: Step[]): void {
    const numbers = steps.slice(0, 5).map(({ entryId }) => this.transcript.numberOf(entryId))
    const which = `${steps.length === 1 ? 'Snippet' : 'Snippets'} ${numbers.join(', ')}${steps.length > 5 ? ' and more' : ''}`
    const notice = `The session was rebuilt by replay. ${which} read a clock or gave another result, so values may differ from before.`
    this.transcript.set({ notice })
  }
}
