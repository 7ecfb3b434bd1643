// Folds what the main process says into the store.
import { describeError, type Result, streamText } from '@shared/results'
import { clip, messageOf } from '@shared/text'
import { reduce } from '@shared/transcript'
import type { AppEvent, TabSnapshot } from '@shared/workspace'
import { runCommand } from '../commands/actions'
import { followRuns } from '../debugger/actions'
import { startEditors } from '../editor'
import { Documents, documentsOf } from '../editor/documents'
import { ask } from '../state/bridge'
import { setLayout } from '../state/changes'
import { NO_LIVE, type TabState, toast, updateTab, useStore } from '../state/store'

const MAX_ANNOUNCED_CHARS = 300
const MAX_OFFERS = 3

export function connect(): void {
  startEditors()
  followRuns()
  // What happens before the snapshot is taken is in it.
  window.playground.onEvent((event) => useStore.getState().activeId && apply(event))
  // A dropped file would otherwise replace the page.
  addEventListener('dragover', (event) => event.preventDefault())
  addEventListener('drop', openDropped, true)
  void loadWorkspace()
}

export async function loadWorkspace(): Promise<void> {
  try {
    const { tabs, problems, ...rest } = await ask('start', {})
    const order = tabs.map(({ info }) => info.id)
    useStore.setState({
      ...rest,
      order,
      startError: null,
      tabs: Object.fromEntries(tabs.map((tab) => [tab.info.id, load(tab)])),
    })
    for (const problem of problems) toast(problem, 'problem')
  } catch (error) {
    useStore.setState({ startError: messageOf(error) })
  }
}

function load(snapshot: TabSnapshot): TabState {
  const { info, view, layout, stubs, prompt } = snapshot
  new Documents(snapshot)
  const editing = (prompt.edit && view.cells[prompt.edit.index]?.id) ?? null
  const modules = stubs.flatMap(({ module }) => module ?? [])
  return {
    info,
    view,
    layout,
    modules,
    editing,
    live: NO_LIVE,
    askedAbout: null,
    debugging: null,
    porting: null,
    attempts: {},
    stubFindings: [],
    summaries: [],
    offers: [],
  }
}

function apply(event: AppEvent): void {
  const { tabs, activeId } = useStore.getState()
  switch (event.type) {
    case 'session': {
      const tab = tabs[event.tabId]
      if (!tab) return
      const view = event.events.reduce(reduce, tab.view)
      updateTab(event.tabId, { view })
      if (tab.editing && !view.cells.some(({ id }) => id === tab.editing))
        documentsOf(event.tabId)?.stopEditingVanished()
      const result =
        tab.view.contextRevision !== view.contextRevision &&
        event.events.findLast((each) => each.type === 'cell')?.cell.result
      if (result && event.tabId === activeId)
        useStore.setState({ announcement: `Snippet ${view.cells.length}: ${spoken(result)}` })
      return
    }
    case 'tabInfo':
      updateTab(event.info.id, { info: event.info })
      return
    case 'tabLoaded':
      useStore.setState({ tabs: { ...tabs, [event.tab.info.id]: load(event.tab) } })
      return
    case 'tabs': {
      const kept = Object.entries(tabs).filter(([id]) => event.order.includes(id))
      useStore.setState({ order: event.order, activeId: event.activeId, tabs: Object.fromEntries(kept), reveal: null })
      for (const id of Object.keys(tabs)) if (!event.order.includes(id)) documentsOf(id)?.dispose()
      return
    }
    case 'hostFileAdded': {
      const earlier = tabs[event.tabId]?.offers.filter(({ path }) => path !== event.path) ?? []
      updateTab(event.tabId, { offers: [...earlier, event].slice(-MAX_OFFERS) })
      if (event.tabId === activeId) setLayout({ hostTab: 'files' })
      return
    }
    case 'recent':
      useStore.setState({ recent: event.recent })
      return
    case 'runtime':
      useStore.setState({ runtime: event.runtime })
      return
    case 'solved':
      useStore.setState({ solved: event.solved })
      return
    case 'referenceProgress':
      useStore.setState({ referenceProgress: event.share })
      return
    case 'fetchProgress':
      useStore.setState({ fetchStep: event.step })
      return
    case 'command':
      runCommand(event.id)
      return
    case 'problem':
      toast(event.message, 'problem')
      return
    default:
      event satisfies never
  }
}

function spoken({ status, output, value, error, findings }: Result): string {
  const ending =
    status === 'refused' ? `refused. ${findings[0]?.message}` : error ? describeError(error) : (value ?? status)
  return `${clip(streamText(output), MAX_ANNOUNCED_CHARS)} ${clip(ending, MAX_ANNOUNCED_CHARS)}`
}

function openDropped(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])]
  if (files.length === 0) return
  event.preventDefault()
  event.stopPropagation()
  window.playground.openDropped(files, event.target instanceof Element && event.target.closest('.host-files') !== null)
}
