import { formatCount } from '@shared/text'
import { type Layout, PANELS } from '@shared/workspace'
import { Tabs } from 'radix-ui'
import { CallsPanel } from '../calls/calls-panel'
import { CheckerPanel } from '../context/checker-panel'
import { ContextPanel } from '../context/context-panel'
import { otherProblemsOf, ProblemsPanel, problemsOf } from '../problems/problems-panel'
import { setLayout } from '../state/changes'
import { useTab } from '../state/store'

const VIEWS = {
  context: { label: 'Context', View: ContextPanel },
  checker: { label: "Checker's view", View: CheckerPanel },
  calls: { label: 'Host calls', View: CallsPanel },
  problems: { label: 'Problems', View: ProblemsPanel },
}

export function SidePanels() {
  const tabId = useTab(({ info }) => info.id)
  const panel = useTab(({ layout }) => layout.panel)
  const counts: Partial<Record<Layout['panel'], number>> = {
    calls: useTab(({ view }) => view.cells.reduce((sum, { result }) => sum + (result?.callCount ?? 0), 0)),
    problems: useTab((tab) => problemsOf(tab).length + Object.values(otherProblemsOf(tab)).flat().length),
  }
  const { label, View } = VIEWS[panel]
  return (
    <Tabs.Root
      className="column side"
      value={panel}
      onValueChange={(chosen) => setLayout({ panel: chosen as Layout['panel'] })}
    >
      <div className="strip">
        <Tabs.List className="tab-list" aria-label="Side panels">
          {PANELS.map((name) => (
            <Tabs.Trigger key={name} className="tab" value={name} data-panel={name}>
              {VIEWS[name].label}
              {Boolean(counts[name]) && <span className="badge">{formatCount(counts[name] ?? 0)}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      <Tabs.Content className="panel contained" value={panel}>
        <section aria-label={label}>
          <View key={tabId} />
        </section>
      </Tabs.Content>
    </Tabs.Root>
  )
}
