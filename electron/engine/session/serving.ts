// Runs an agent's calls for `serve`, as one chain of records, so that a recording of them replays to the same results.
import { SERVED_AT_ONCE } from '@shared/bounds'
import { type ModelReply, recordOf } from '@shared/results'
import type { Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import { normalizeSource } from '@shared/text'
import { type Cell, snippet } from '@shared/transcript'
import pLimit from 'p-limit'
import { Analyser } from '../analysis/analyser'
import type { Toolbox } from '../host/tools/toolbox'
import { weakMemo } from '../memo'
import { PROFILE_RULES } from '../profiles'
import { BRIDGE } from '../profiles/code-mode/tool-table'
import type { Profile } from '../profiles/profile'
import { recordWithoutEffect } from '../run/ending'
import { Pipeline } from '../run/pipeline'
import type { Conditions, RunRecord } from '../run/record'
import { withFindings } from './queue'
import type { Services } from './services'

const CELL_ID = 'served'

export class Serving {
  private readonly analyser: Analyser
  private readonly hostOf
  private readonly withRoom = pLimit(SERVED_AT_ONCE)
  private readonly inOrder = pLimit(1)
  /** The last call that changed the stubs' state. */
  private head: RunRecord | null = null

  /** @param nextSeed that of the first call. Each call after it gets one more, as each cell of a file does */
  constructor(
    services: Services,
    stubs: Stubs,
    toolbox: Toolbox,
    private nextSeed: number,
  ) {
    this.analyser = new Analyser(services.checker, services.probes, new Pipeline(services, () => {}))
    this.hostOf = weakMemo((profile: Profile) => profile.offer(stubs, toolbox))
  }

  /** Calls that share the stubs' state run in the order in which they came. The others run side by side. */
  answer(source: string, settings: Settings, signal: AbortSignal): Promise<{ reply: ModelReply; cell: Cell }> {
    const profile = PROFILE_RULES[settings.profile]
    const conditions = { profile, host: this.hostOf(profile), settings, seed: this.nextSeed++ }
    // Even a body with no variable of its own may draw from `random`.
    const { catalog } = conditions.host
    const sharesState = catalog.summaries().some(({ name, answeredBy }) => answeredBy === 'body' && name !== BRIDGE)
    const run = () => this.withRoom(() => this.run(snippet(normalizeSource(source)), conditions, sharesState, signal))
    return sharesState ? this.inOrder(run) : run()
  }

  private async run(cell: Cell, conditions: Conditions, keep: boolean, signal: AbortSignal) {
    const after = keep ? this.head : null
    const nameOf = () => '<snippet 1>'
    const {
      request,
      findings,
      result: refusal,
    } = await this.analyser.admit({ conditions, after, history: null }, { ...cell, id: CELL_ID }, nameOf)
    const record = refusal
      ? recordWithoutEffect(request, after, { result: refusal })
      : await this.analyser.pipeline.run(request, after, {
          answers: 'live',
          keep,
          signal,
          nameOf,
          annotate: (ran) => withFindings(ran, findings, CELL_ID),
        })
    if (keep && record.hasEffect) this.head = record
    return { reply: record.result.reply ?? { ok: false }, cell: { ...cell, recorded: recordOf(record.result) } }
  }
}
