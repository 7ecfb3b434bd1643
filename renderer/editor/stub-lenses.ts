// The line of controls above each function in the stubs.
import type { StubSummary } from '@shared/stubs'
import { counted } from '@shared/text'
import type { Entry } from '@shared/transcript'
import { setPausePoint } from '../state/changes'
import { openDialog, type TabState, useStore } from '../state/store'
import { ownerOf } from './documents'
import { monaco } from './monaco'
import { PYTHON } from './python'
import { keepLastValue, stubsCursorLine } from './stub-editor'

/** Monaco lays out every lens, visible or not, so a large file gets those nearest the cursor. */
const MAX_LENSES = 150
const RUN = 'playground.lens'

export function registerStubLenses(): void {
  const changed = new monaco.Emitter<monaco.languages.CodeLensProvider>()
  const provider: monaco.languages.CodeLensProvider = {
    onDidChange: changed.event,
    provideCodeLenses(model) {
      const owner = ownerOf(model)
      const tab = owner?.documents.tab
      if (!owner || !tab) return { lenses: [] }
      const counts = callCounts(tab.view.entries)
      const cursor = stubsCursorLine()
      const nearest = tab.summaries
        .filter(({ module }) => module === owner.module)
        .sort((a, b) => Math.abs(a.line - cursor) - Math.abs(b.line - cursor))
        .slice(0, MAX_LENSES)
      const lenses = nearest.flatMap((summary) =>
        controls(summary, tab, counts.get(summary.name) ?? 0).map(([title, action]) => ({
          range: new monaco.Range(summary.line, 1, summary.line, 1),
          command: { id: action ? RUN : '', title, arguments: [action] },
        })),
      )
      return { lenses }
    },
  }
  monaco.editor.registerCommand(RUN, (_, action: () => void) => action())
  monaco.languages.registerCodeLensProvider(PYTHON, provider)
  useStore.subscribe(({ tabs, activeId }, before) => {
    const [tab, old] = [tabs[activeId], before.tabs[activeId]]
    const parts = (state?: TabState) => [
      state?.summaries,
      state?.view.settings,
      state?.view.pausePoints,
      state?.view.contextRevision,
    ]
    if (parts(tab).some((part, at) => part !== parts(old)[at])) changed.fire(provider)
  })
}

function controls({ name, answeredBy }: StubSummary, { view }: TabState, calls: number): [string, (() => void)?][] {
  const { raises, delay_ms: delayMs } =
    (Object.hasOwn(view.settings.behaviours, name) && view.settings.behaviours[name]) || {}
  const isPaused = view.pausePoints.includes(name)
  const status = raises ? 'Always raises' : answeredBy === 'body' ? 'Runs its body' : 'Generated values'
  const facts = [status, delayMs && `after ${delayMs} ms`, calls > 0 && counted(calls, 'call')].filter(Boolean)
  return [
    [facts.join(' · ')],
    [isPaused ? '● Pauses here' : 'Pause here', () => setPausePoint(name, !isPaused)],
    ['Raise or delay…', () => openDialog({ kind: 'behaviour', name })],
    ...(answeredBy === 'generated' && calls > 0
      ? [['Keep last value', () => void keepLastValue(name)] as [string, () => void]]
      : []),
  ]
}

function callCounts(entries: readonly Entry[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { result } of entries)
    for (const { name } of result?.calls ?? []) counts.set(name, (counts.get(name) ?? 0) + 1)
  return counts
}
