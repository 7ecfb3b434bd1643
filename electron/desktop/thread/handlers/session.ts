// Running, revising and looking into a session.
import { clip, normalizeSource } from '@shared/text'
import { stopCPython } from '../cpython'
import type { Desktop, Handlers } from './types'

const MAX_VIEW_CHARS = 200_000

export function sessionOf({ tabId }: { tabId: string }, { workspace }: Desktop) {
  return workspace.tab(tabId).session
}

export const sessionHandlers = {
  run({ source, skipCheck, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    session.drafts.abandonPreview()
    void session.run(source, skipCheck)
  },
  runAnyway: (params, desktop) => sessionOf(params, desktop).runAnyway(params.cellId),
  stop(params, desktop) {
    stopCPython()
    return sessionOf(params, desktop).stop()
  },
  decide: (params, desktop) => sessionOf(params, desktop).decide(params.decision),
  runAll: (params, desktop) => sessionOf(params, desktop).revisions.runAll(),
  restart: (params, desktop) => sessionOf(params, desktop).revisions.restart(),
  clear: (params, desktop) => sessionOf(params, desktop).revisions.clear(),
  undoRevision: (params, desktop) => sessionOf(params, desktop).revisions.undo(),
  rewind: (params, desktop) => sessionOf(params, desktop).revisions.rewind(params.cellId),
  setMustSucceed: ({ cellId, mustSucceed, ...tab }, desktop) =>
    sessionOf(tab, desktop).setMustSucceed(cellId, mustSucceed),
  editCell: ({ cellId, source, skipCheck, ...tab }, desktop) =>
    sessionOf(tab, desktop).revisions.edit(cellId, { source: normalizeSource(source), skipCheck }),
  replayAbove: (params, desktop) => sessionOf(params, desktop).revisions.replayBefore(params.cellId),
  deleteCell: (params, desktop) => sessionOf(params, desktop).revisions.remove(params.cellId),
  moveCell: (params, desktop) => sessionOf(params, desktop).revisions.move(params.cellId, params.by),
  insertCell: (params, desktop) => sessionOf(params, desktop).revisions.insert(params.kind, '', params.afterId),
  setChart: (params, desktop) => sessionOf(params, desktop).charts.set(params.cellId, params.chart),
  setSettings: (params, desktop) => sessionOf(params, desktop).setSettings(params.settings),
  checkSettings: (params, desktop) => sessionOf(params, desktop).host.checkSettings(),
  addReset: (params, desktop) => sessionOf(params, desktop).reset(params.kind),
  freezeClock: (params, desktop) => sessionOf(params, desktop).freezeClock(),
  stubState: (params, desktop) => sessionOf(params, desktop).host.stubState(),
  setPausePoints: (params, desktop) => sessionOf(params, desktop).setPausePoints(params.names),
  dismissNotice: (params, desktop) => sessionOf(params, desktop).setNotice(null),

  check: (draft, desktop) => sessionOf(draft, desktop).drafts.check(draft),
  assess: (draft, desktop) =>
    sessionOf(draft, desktop).drafts.assess(draft, desktop.workspace.user.preferences.showsPreviews),
  async renderCheck({ format, color, ...draft }, desktop) {
    const rendered = await sessionOf(draft, desktop).drafts.render(draft, format, color)
    return { ...rendered, text: clip(rendered.text, MAX_VIEW_CHARS) }
  },
  explainFailure: (params, desktop) => sessionOf(params, desktop).explainFailure(params.cellId),
  hints: (draft, desktop) => sessionOf(draft, desktop).drafts.hints(draft),
  received: ({ root, ...tab }, desktop) => sessionOf(tab, desktop).variables.received(root),
  context: ({ count, ...tab }, desktop) => sessionOf(tab, desktop).variables.list(count),
  children({ root, steps, start, ...tab }, desktop) {
    const session = sessionOf(tab, desktop)
    return 'step' in root ? session.debugger.children(root, steps) : session.variables.children(root, steps, start)
  },
  valueRows: ({ root, ...tab }, desktop) => sessionOf(tab, desktop).variables.rows(root),
  debug: (params, desktop) => sessionOf(params, desktop).debugger.open(params.target),
  moveStep: (params, desktop) => sessionOf(params, desktop).debugger.move(params.from, params.move),
  stepsWhere: (params, desktop) => sessionOf(params, desktop).debugger.stepsWhere(params.condition),
  steppedCalls: (params, desktop) => sessionOf(params, desktop).debugger.calls(),
  lineTable: (params, desktop) => sessionOf(params, desktop).debugger.lineTable(params.snippet, params.at),
  scene: (params, desktop) => sessionOf(params, desktop).debugger.scene(params.step, params.opened),
  closeDebugger: (params, desktop) => sessionOf(params, desktop).debugger.close(),
  async checkerView(params, desktop) {
    const files = await sessionOf(params, desktop).drafts.checkerView(params.editing)
    const cut = (text: string) =>
      text.length > MAX_VIEW_CHARS ? `${clip(text, MAX_VIEW_CHARS)}\n# The rest is not shown.` : text
    return files.map(({ name, text }) => ({ name, text: cut(text) }))
  },
} satisfies Partial<Handlers>
