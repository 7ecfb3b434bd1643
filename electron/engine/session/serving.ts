// Runs an agent's calls for `serve`, as one chain of records, so that a recording of them replays to the same results.
import { SERVED_AT_ONCE } from '@shared/bounds'
import type { ModelReply } from '@shared/results'
import { isScripted, type Settings } from '@shared/settings'
import { normalizeSource } from '@shared/text'
import { type Cell, snippet } from '@shared/transcript'
import pLimit from 'p-limit'
import { Analyser } from '../analysis/analyser'
import type { GrantedDocument } from '../files/document'
import { mountFiles } from '../host/os/mounted-files'
import type { Toolbox } from '../host/tools/toolbox'
import { weakMemo } from '../memo'
import { hostFor, PROFILE_RULES } from '../profiles'
import type { Profile } from '../profiles/profile'
import { CALL_TOOL } from '../profiles/tool-table'
import { recordOfRefusal } from '../run/ending'
import { Pipeline } from '../run/pipeline'
import { type Conditions, conditionsAfter, FRESH_HOST, feedBefore, type RunRecord, recordedOf } from '../run/record'
import { withFindings } from './queue'
import type { Services } from './services'
import { callLinesIn } from './transcript'

const CELL_ID = 'served'

export class Serving {
  private readonly analyser: Analyser
  private readonly hostOf
  private readonly surroundings: Pick<Conditions, 'mountedFiles' | 'recording'>
  private readonly withRoom = pLimit(SERVED_AT_ONCE)
  private readonly inOrder = pLimit(1)
  /** The last call that changed the stubs' state or the files. */
  private head: RunRecord | null = null

  /** @param nextSeed that of the first call. Each call after it gets one more, as each cell of a file does */
  constructor(
    services: Services,
    { stubs, settings, files, cells, folders = [] }: GrantedDocument,
    private toolbox: Toolbox,
    private nextSeed: number,
  ) {
    this.analyser = new Analyser(services.checker, services.probes, new Pipeline(services, () => {}))
    this.hostOf = weakMemo((tools: Toolbox) => weakMemo((profile: Profile) => hostFor(settings, stubs, tools, profile)))
    toolbox.watch((renewed) => {
      this.toolbox = renewed
    })
    const others = settings.answers === 'recorded' ? cells.map(({ recorded }) => callLinesIn(recorded)) : []
    this.surroundings = { mountedFiles: mountFiles(settings, files, folders), recording: { own: [], others } }
  }

  /** Calls that share the stubs' state run in the order in which they came. The others run side by side. */
  answer(
    source: string,
    settings: Settings,
    signal: AbortSignal,
    restarts = false,
  ): Promise<{ reply: ModelReply; cell: Cell; offered: Toolbox }> {
    const profile = PROFILE_RULES[settings.profile]
    const conditions = {
      ...this.surroundings,
      profile,
      host: this.hostOf(this.toolbox)(profile),
      settings,
      seed: profile.keepsState ? this.nextSeed : this.nextSeed++,
    }
    // Even a body with no variable of its own may draw from `random`.
    const { catalog } = conditions.host
    const sharesState =
      profile.keepsState ||
      catalog.summaries().some(({ name, answeredBy }) => answeredBy === 'body' && name !== CALL_TOOL) ||
      conditions.mountedFiles.mounts.some(({ mode }) => mode === 'rw') ||
      Object.values(settings.behaviours).some(isScripted)
    const run = () =>
      this.withRoom(async () => {
        // An earlier call may have changed which tools are offered.
        await this.toolbox.prepare(settings.profile)
        const host = this.hostOf(this.toolbox)(profile)
        return this.run(snippet(normalizeSource(source)), { ...conditions, host }, sharesState, signal)
      })
    if (restarts) void this.inOrder(() => this.restart(conditions))
    return sharesState ? this.inOrder(run) : run()
  }

  private async restart(conditions: Conditions): Promise<void> {
    const request = { ...conditions, cellId: CELL_ID, source: '', check: 'off', resets: 'restart' } as const
    this.head = await this.analyser.pipeline.run(request, this.head, { answers: 'replay', keep: true })
  }

  private async run(cell: Cell, conditions: Conditions, keep: boolean, signal: AbortSignal) {
    const after = keep ? this.head : null
    const nameOf = () => '<snippet 1>'
    const start = {
      conditions: conditionsAfter(after, conditions, 'off'),
      after,
      history: feedBefore(after, conditions),
    }
    const { request, findings, result: refusal } = await this.analyser.admit(start, { ...cell, id: CELL_ID }, nameOf)
    const record = refusal
      ? recordOfRefusal(request, after, refusal)
      : await this.analyser.pipeline.run(request, after, {
          answers: 'live',
          keep,
          signal,
          nameOf,
          annotate: (ran) => withFindings(ran, findings, start, request),
        })
    if (
      keep &&
      (conditions.profile.keepsState || record.hasEffect || record.hostState !== (after?.hostState ?? FRESH_HOST))
    )
      this.head = record
    return {
      reply: record.result.reply ?? { ok: false },
      cell: { ...cell, recorded: recordedOf(record) },
      offered: conditions.host.toolbox,
    }
  }
}
