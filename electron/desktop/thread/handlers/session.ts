// Running, revising and looking into a session.
import { exceedsBytes, MAX_LIVE_CHECK_BYTES } from '@shared/bounds'
import { clip, normalizeSource } from '@shared/text'
import { viewOf } from '../../../engine/analysis/ty/context'
import { hintsIn } from '../../../engine/analysis/ty/diagnostics'
import { assess, PREVIEW_BUDGET_MS } from '../../../engine/analysis/verdict'
import type { Desktop, Handlers } from './types'

const MAX_VIEW_CHARS = 200_000

export function sessionOf({ tabId }: { tabId: string }, { workspace }: Desktop) {
  return workspace.tab(tabId).session
}

export const sessionHandlers = {
  run({ tabId, source, skipCheck }, { workspace }) {
    const { session, trial } = workspace.tab(tabId)
    trial.abort()
    void session.run(source, skipCheck)
  },
  runAnyway: (params, desktop) => sessionOf(params, desktop).runAnyway(params.entryId),
  stop: (params, desktop) => sessionOf(params, desktop).loop.stop(),
  decide: (params, desktop) => sessionOf(params, desktop).loop.decide(params.decision),
  runAll: (params, desktop) => sessionOf(params, desktop).revisions.runAll(),
  restart: (params, desktop) => sessionOf(params, desktop).revisions.restart(),
  clear: (params, desktop) => sessionOf(params, desktop).revisions.clear(),
  undoRevision: (params, desktop) => sessionOf(params, desktop).revisions.undo(),
  rewind: (params, desktop) => sessionOf(params, desktop).revisions.rewind(params.entryId),
  editEntry: ({ entryId, source, skipCheck, ...tab }, desktop) =>
    sessionOf(tab, desktop).revisions.edit(entryId, { source: normalizeSource(source), skipCheck }),
  deleteEntry: (params, desktop) => sessionOf(params, desktop).revisions.remove(params.entryId),
  addNote: (params, desktop) => sessionOf(params, desktop).revisions.addNote('', params.afterId),
  setSettings: (params, desktop) => sessionOf(params, desktop).setSettings(params.settings),
  setPausePoints: (params, desktop) => sessionOf(params, desktop).transcript.set({ pausePoints: params.names }),
  dismissNotice: (params, desktop) => sessionOf(params, desktop).transcript.set({ notice: null }),

  check({ tabId, source, editing }, { workspace }) {
    const { session, live, trial } = workspace.tab(tabId)
    trial.abort()
    if (exceedsBytes(source, MAX_LIVE_CHECK_BYTES)) return []
    return live.check.run(
      async () => (await session.checking.check(session.situationBefore(editing), normalizeSource(source))).findings,
    )
  },
  assess({ tabId, source, editing }, { workspace }) {
    const tab = workspace.tab(tabId)
    tab.trial.abort()
    tab.trial = new AbortController()
    const {
      session,
      trial: { signal },
    } = tab
    return tab.live.assess.run(async () => {
      const setting = {
        state: session.state,
        checking: session.checking,
        situation: session.situationBefore(editing),
        budgetMs: PREVIEW_BUDGET_MS,
        signal,
      }
      const assessment = signal.aborted
        ? null
        : await assess({ ...setting, wantsPreviews: workspace.preferences.showsPreviews }, normalizeSource(source))
      return signal.aborted ? null : assessment
    })
  },
  async renderCheck({ source, editing, format, color, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const context = await session.checking.context(session.situationBefore(editing))
    return clip(await session.services.checker.render(context, normalizeSource(source), format, color), MAX_VIEW_CHARS)
  },
  received: ({ root, ...tab }, desktop) => sessionOf(tab, desktop).received(root),
  async hints({ source, editing, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    const context = await session.checking.context(session.situationBefore(editing))
    return hintsIn(await session.services.checker.render(context, normalizeSource(source), 'full'))
  },
  context({ tabId, count }, { workspace }) {
    const { session, live } = workspace.tab(tabId)
    return live.context.run(() => session.context(count))
  },
  children: ({ root, steps, start, ...tab }, desktop) => sessionOf(tab, desktop).children({ root, steps }, start),
  async checkerView(params, desktop) {
    const { checking, situation } = sessionOf(params, desktop)
    const cut = (text: string) =>
      text.length > MAX_VIEW_CHARS ? `${clip(text, MAX_VIEW_CHARS)}\n# The rest is not shown.` : text
    return viewOf(await checking.context(situation)).map(({ name, text }) => ({ name, text: cut(text) }))
  },
} satisfies Partial<Handlers>
