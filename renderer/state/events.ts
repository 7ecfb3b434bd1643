// Folds what the main process says into the store.
import { describeError, type Result, streamText, wasStopped } from '@shared/results'
import { clip } from '@shared/text'
import { type CellView, reduce, type SessionView, snippetNumbers } from '@shared/transcript'
import type { AppEvent, FolderView, TabSnapshot, WorkspaceSnapshot } from '@shared/workspace'
import { type AppState, NO_LIVE, type TabState, useStore } from './store'

const MAX_ANNOUNCED_CHARS = 300
const MAX_OFFERS = 3

export function receiveWorkspace({ tabs, folders, ...rest }: Omit<WorkspaceSnapshot, 'problems'>): void {
  useStore.setState({
    ...rest,
    folders: Object.fromEntries(folders.map((view) => [view.id, view])),
    startError: null,
    tabs: Object.fromEntries(tabs.map((tab) => [tab.info.id, newTab(tab)])),
  })
}

export function receiveStartError(startError: string): void {
  useStore.setState({ startError })
}

export function receiveEvent(event: AppEvent): void {
  useStore.setState((state) => changeFor(event, state))
}

export function firstFailure(cells: readonly CellView[]): CellView | undefined {
  return cells.find(({ recorded }) => recorded?.error && !wasStopped(recorded))
}

function changeFor(event: AppEvent, { tabs, folders, activeId }: AppState): Partial<AppState> {
  const inTab = (id: string, change: Partial<TabState>) =>
    tabs[id] ? { tabs: { ...tabs, [id]: { ...tabs[id], ...change } } } : {}
  switch (event.type) {
    case 'session': {
      const tab = tabs[event.tabId]
      if (!tab) return {}
      const view = event.events.reduce(reduce, tab.view)
      const isNew = tab.view.contextRevision !== view.contextRevision && event.tabId === activeId
      const changed = event.events.flatMap((each) => (each.type === 'cell' && each.cell.result ? each.cell : []))
      const { id = '', result } = (isNew && changed.at(-1)) || {}
      return {
        ...inTab(event.tabId, { view, failureBanner: bannerFor(view, tab.failureBanner) }),
        ...(result &&
          snippetNumbers(view.cells).has(id) && {
            announcement: `Snippet ${snippetNumbers(view.cells).get(id)}: ${spoken(result)}`,
          }),
      }
    }
    case 'tabInfo':
      return inTab(event.info.id, { info: event.info })
    case 'tabLoaded':
      return { tabs: { ...tabs, [event.tab.info.id]: newTab(event.tab, tabs[event.tab.info.id]) } }
    case 'tabs': {
      const { order, frontId } = event
      const kept = <T>(all: Record<string, T>) =>
        Object.fromEntries(Object.entries(all).filter(([id]) => order.includes(id)))
      const said = event.activeId === activeId ? {} : { announcement: '' }
      return {
        ...said,
        order,
        activeId: event.activeId,
        frontId,
        tabs: kept(tabs),
        folders: kept(folders),
        reveal: null,
      }
    }
    case 'folder': {
      const view = { ...folders[event.view.id], ...event.view }
      // The last news of a tab that has been closed is not a whole view.
      return view.path ? { folders: { ...folders, [view.id]: view as FolderView } } : {}
    }
    case 'hostFileAdded': {
      const earlier = tabs[event.tabId]?.offers.filter(({ path }) => path !== event.path) ?? []
      return inTab(event.tabId, { offers: [...earlier, event].slice(-MAX_OFFERS) })
    }
    case 'recent':
      return { recent: event.recent }
    case 'runtime':
      return { runtime: event.runtime }
    case 'solved':
      return { solved: event.solved }
    case 'referenceProgress':
      return { referenceProgress: event.share }
    case 'fetchProgress':
      return { fetchStep: event.step }
    case 'stubs':
    case 'command':
    case 'problem':
      return {}
  }
}

/** @param before the same tab, if its file has been loaded again */
function newTab({ info, view, layout, stubs, prompt }: TabSnapshot, before?: TabState): TabState {
  return {
    info,
    view,
    layout,
    modules: stubs.flatMap(({ module }) => module ?? []),
    editing: (prompt.edit && view.cells[prompt.edit.index]?.id) ?? null,
    failureBanner: bannerFor(view, before?.failureBanner ?? 'none'),
    live: NO_LIVE,
    askedAbout: null,
    debugging: null,
    porting: null,
    grades: [],
    shownHints: {},
    stubFindings: [],
    summaries: [],
    offers: [],
  }
}

/** A recording that is opened with a failure is followed until it has none, or the banner is dismissed. */
function bannerFor({ cells, settings, isBusy }: SessionView, banner: TabState['failureBanner']) {
  if (banner === 'shown') return firstFailure(cells) || isBusy ? banner : 'none'
  const isOpened = banner === 'none' && settings.answers === 'recorded' && firstFailure(cells)?.phase === 'recorded'
  return isOpened ? 'shown' : banner
}

function spoken({ status, output, value, error, findings }: Result): string {
  const ending =
    status === 'refused' ? `refused. ${findings[0]?.message}` : error ? describeError(error) : (value ?? status)
  return `${clip(streamText(output), MAX_ANNOUNCED_CHARS)} ${clip(ending, MAX_ANNOUNCED_CHARS)}`
}
