// The host of one session: its stubs and its real tools, and what can be asked about them.
import { isDeepStrictEqual } from 'node:util'
import type { StubFinding } from '@shared/findings'
import type { StubState } from '@shared/inspection'
import { type SettingProblem, type Settings, typeCheckOf } from '@shared/settings'
import { type StubFile, type StubSummary, type Stubs, stubSource } from '@shared/stubs'
import { applyPatch, structuredPatch } from 'diff'
import type { StartingPoint } from '../analysis/analyser'
import { refusalsUnder } from '../analysis/stubs/stub-edits'
import { Catalog } from '../host/declarations/catalog'
import { keepValue } from '../host/generate/keep-value'
import { isReadable } from '../host/recording/playback'
import { withoutAbsentTools } from '../host/tools/absent-tools'
import { Toolbox } from '../host/tools/toolbox'
import { hostFor } from '../profiles'
import type { HostInterface } from '../profiles/profile'
import { staleModuleNotice } from '../run/ending'
import type { Pipeline } from '../run/pipeline'
import { findRecord } from '../run/record'
import { settingProblems, stubState } from './host-checks'
import type { Services } from './services'
import { type TakenSettings, takeSettings, withTaken } from './taken-settings'
import type { Transcript } from './transcript'

interface SessionParts {
  services: Services
  transcript: Transcript
  pipeline: Pipeline
  /** What a new snippet would start from. */
  start(): StartingPoint
}

const RECHECK_AFTER_MS = 400

export class SessionHost {
  toolbox = Toolbox.EMPTY
  /** The settings that came from a connected agent or server. */
  taken: TakenSettings | null = null
  private made: { host: HostInterface; under: Settings } | null = null
  private recheck: AbortController | null = null

  constructor(
    private readonly parts: SessionParts,
    /** The session's own. */
    public stubs: Stubs,
  ) {}

  /**
   * What the profile makes of the stubs, the tools and the inputs. It is the same object until one of them changes.
   * @param callLines a snippet's own, which may say that it ran without some tool
   */
  under(settings: Settings, callLines: readonly string[] = []): HostInterface {
    const stubs = settings.answers === 'recorded' ? withoutAbsentTools(this.stubs, callLines) : this.stubs
    if (stubs !== this.stubs) return hostFor(settings, stubs, this.toolbox)
    const { host, under } = this.made ?? {}
    const isSame = host && under?.profile === settings.profile && isDeepStrictEqual(under.inputs, settings.inputs)
    this.made = { host: isSame ? host : hostFor(settings, this.stubs, this.toolbox), under: settings }
    return this.made.host
  }

  /** After real tools have been granted or taken away. */
  setToolbox(toolbox: Toolbox): void {
    this.toolbox = toolbox
    this.made = null
    this.parts.transcript.touchContext()
    this.followTools()
  }

  /** After the tools or the profile have changed. */
  followTools(): void {
    const { transcript } = this.parts
    const change = takeSettings(transcript.state.settings, this.toolbox, this.taken)
    if (change) {
      this.taken = change.taken
      transcript.touchContext({ settings: change.settings, ...(change.notice && { notice: change.notice }) })
    }
    void this.prepareTools()
  }

  /** Waits until the real tools are known as the profile offers them. Undefined if there are none. */
  prepareTools(): Promise<void> | undefined {
    const { toolbox, parts } = this
    return toolbox.sources.length > 0 ? toolbox.prepare(parts.transcript.state.settings.profile) : undefined
  }

  /** For a file that is to hold this session's results. */
  withTakenSettings(settings: Settings): Settings {
    return this.taken ? withTaken(settings, this.taken, this.parts.transcript.state.settings) : settings
  }

  setStubs(stubs: Stubs): void {
    this.stubs = stubs.map(
      (file) => this.stubs.find((old) => old.module === file.module && old.source === file.source) ?? file,
    )
    this.made = null
    this.parts.transcript.touchContext()
    this.recheck?.abort()
    this.recheck = new AbortController()
    const { signal } = this.recheck
    setTimeout(() => signal.aborted || this.markNowRefused(signal), RECHECK_AFTER_MS).unref()
  }

  /** A change that was not typed into the stubs' editor. @returns how to take it back, and keep what was typed since */
  rewriteStubs(stubs: Stubs): () => void {
    const [before, { transcript }] = [this.stubs, this.parts]
    const show = (shown: Stubs) => {
      this.setStubs(shown)
      transcript.set({ stubsRevision: transcript.state.stubsRevision + 1 })
    }
    const takenBack = ({ module, source }: StubFile) => {
      const patch = structuredPatch('', '', stubSource(stubs, module), stubSource(before, module), '', '', {
        context: 0,
      })
      const isUntouched = source === stubSource(stubs, module)
      return { module, source: isUntouched ? stubSource(before, module) : applyPatch(source, patch) || source }
    }
    show(stubs)
    return () => show(this.stubs.map(takenBack))
  }

  async checkStubs(): Promise<{ findings: StubFinding[]; summaries: StubSummary[] }> {
    const catalog = Catalog.of(this.stubs)
    return { findings: await this.parts.services.stubChecker.check(catalog), summaries: catalog.summaries() }
  }

  /** Tries the expressions and the time zone of these settings, by default the session's own. */
  checkSettings(settings = this.parts.transcript.state.settings): Promise<SettingProblem[]> {
    const { services, pipeline, start } = this.parts
    return settingProblems(services.pool, pipeline, { ...start().conditions, settings })
  }

  /** The call lines that are to answer, and whose answers cannot be read. */
  unreadableCalls(): string[] {
    const { settings, host } = this.parts.start().conditions
    const cells = settings.answers === 'recorded' ? this.parts.transcript.cells : []
    return cells.flatMap(({ callLines }) => callLines).filter((line) => !isReadable(line, host.catalog))
  }

  stubState(): Promise<StubState> {
    return stubState(this.parts.pipeline, this.parts.start())
  }

  /** The names that a stub file declares. */
  namesInStubs(module: string | null): string[] {
    return [...(Catalog.of(this.stubs).scopes.get(module)?.names.keys() ?? [])]
  }

  /** The stub's file with the value that it last generated written in as its body. */
  withLastValueKept(stubName: string): StubFile | { problem: string } {
    const record = findRecord(this.parts.transcript.recordBefore(), ({ generated }) => generated.has(stubName))
    const value = record?.generated.get(stubName)?.at(-1)
    if (value === undefined) return { problem: `${stubName} has not generated a value yet.` }
    return keepValue(Catalog.of(this.stubs), stubName, value)
  }

  close(): void {
    this.recheck?.abort()
  }

  /** Marks the snippets that the edited stubs would no longer let through. */
  private async markNowRefused(signal: AbortSignal): Promise<void> {
    const { services, transcript, start } = this.parts
    const { conditions, history } = start()
    const { host, settings } = conditions
    const refusals = typeCheckOf(settings) === 'off' ? null : await refusalsUnder(services.pool, host, history, signal)
    if (signal.aborted) return
    for (const { id, nowRefused } of transcript.cells) {
      const now = refusals?.get(id) ?? null
      if (nowRefused !== now) transcript.update(id, { nowRefused: now })
    }
    const [staleModule] = history?.handedOut.staleModules(host.catalog) ?? []
    if (staleModule) transcript.set({ notice: staleModuleNotice(staleModule) })
  }
}
