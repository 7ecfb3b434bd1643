// Connects the window to the main process: its events go to the store, and the editors follow.
import type { AppEvent } from '@shared/workspace'
import { runCommand } from '../commands/actions'
import { followRuns } from '../debugger/actions'
import { startEditors } from '../editor'
import { Documents, documentsOf } from '../editor/documents'
import { finishHandover } from '../editor/handover'
import { setLayout } from '../state/changes'
import { receiveEvent, receiveStartError, receiveWorkspace } from '../state/events'
import { toast, useStore } from '../state/store'

export function connect(): void {
  startEditors()
  followRuns()
  // A dropped file would otherwise replace the page.
  addEventListener('dragover', (event) => event.preventDefault())
  addEventListener('drop', openDropped, true)
  loadWorkspace()
}

export function loadWorkspace(): void {
  const reply = window.playground.start(apply)
  if (!reply.ok) {
    receiveStartError(reply.message)
    return
  }
  const { problems, ...workspace } = reply.value
  for (const tab of workspace.tabs) new Documents(tab)
  receiveWorkspace(workspace)
  for (const problem of problems) toast(problem, 'problem')
}

function apply(event: AppEvent): void {
  if (event.type === 'session') {
    finishHandover()
    documentsOf(event.tabId)?.noteArrivals(event.events)
  }
  const before = useStore.getState()
  if (event.type === 'tabLoaded') new Documents(event.tab)
  receiveEvent(event)
  if (event.type === 'session') {
    const { editing, view } = useStore.getState().tabs[event.tabId] ?? {}
    if (editing && !view?.cells.some(({ id }) => id === editing)) documentsOf(event.tabId)?.stopEditingVanished()
  }
  if (event.type === 'tabs')
    for (const id of Object.keys(before.tabs)) if (!event.order.includes(id)) documentsOf(id)?.dispose()
  if (event.type === 'hostFileAdded' && event.tabId === before.activeId) setLayout({ hostTab: 'files' })
  if (event.type === 'stubs') documentsOf(event.tabId)?.showStubs(event.stubs)
  if (event.type === 'command') runCommand(event.id)
  if (event.type === 'problem') toast(event.message, 'problem')
}

function openDropped(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])]
  if (files.length === 0) return
  event.preventDefault()
  event.stopPropagation()
  window.playground.openDropped(files, event.target instanceof Element && event.target.closest('.host-files') !== null)
}
