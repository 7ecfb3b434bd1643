// The line of controls above each function in the stubs. They are view zones, because Monaco's own code lenses are
// rebuilt after a delay at each change, and take no click meanwhile.
import { behaviourOf } from '@shared/settings'
import type { StubSummary } from '@shared/stubs'
import { counted } from '@shared/text'
import type { CellView } from '@shared/transcript'
import { setPausePoint } from '../state/changes'
import { openDialog, type TabState, useStore } from '../state/store'
import { ownerOf } from './documents'
import type { Editor, monaco } from './monaco'

type Control = [label: string, action?: () => void]
type KeepValue = (name: string) => void

const HEIGHT_PX = 18
/** Monaco lays out every zone, visible or not, so only the viewport's stretch of lines and its neighbours have them. */
const STRETCH_LINES = 100

export function showStubLenses(editor: Editor, keepValue: KeepValue): void {
  let lenses: { id: string; zone: monaco.editor.IViewZone }[] = []
  let stretch = 0
  const stretchInView = () => Math.floor((editor.getVisibleRanges()[0]?.startLineNumber ?? 1) / STRETCH_LINES)

  const update = () => {
    const model = editor.getModel()
    const owner = model && ownerOf(model)
    const tab = owner?.documents.tab
    if (!model || !tab) return
    stretch = stretchInView()
    const lastLine = Math.min(model.getLineCount(), (stretch + 2) * STRETCH_LINES)
    const summaries = tab.summaries.filter(
      ({ module, line }) => module === owner.module && line > (stretch - 1) * STRETCH_LINES && line <= lastLine,
    )
    const counts = callCounts(tab.view.cells)
    changeZonesInPlace(editor, (zones) => {
      for (const { id } of lenses.splice(summaries.length)) zones.removeZone(id)
      summaries.forEach((summary, at) => {
        const lens = lenses[at]
        const zone = lens?.zone ?? { afterLineNumber: 0, heightInPx: HEIGHT_PX, domNode: emptyLens() }
        zone.afterLineNumber = summary.line - 1
        zone.domNode.style.paddingLeft = `${Math.max(0, model.getLineFirstNonWhitespaceColumn(summary.line) - 1)}ch`
        draw(zone.domNode, summary.name, controls(summary, tab, counts.get(summary.name) ?? 0, keepValue))
        if (lens) zones.layoutZone(lens.id)
        else lenses.push({ id: zones.addZone(zone), zone })
      })
    })
  }

  // Monaco drops the zones with the model.
  editor.onDidChangeModel(() => {
    lenses = []
    update()
  })
  editor.onDidScrollChange(() => stretchInView() !== stretch && queueMicrotask(update))
  const unsubscribe = useStore.subscribe(({ tabs, activeId }, before) => {
    const [parts, oldParts] = [shownParts(tabs[activeId]), shownParts(before.tabs[activeId])]
    if (parts.some((part, at) => part !== oldParts[at])) update()
  })
  editor.onDidDispose(unsubscribe)
  update()
}

function shownParts(tab?: TabState): unknown[] {
  return [tab?.summaries, tab?.view.settings, tab?.view.pausePoints, tab?.view.contextRevision]
}

/** Zones come and go without moving the cursor's line or, if that is out of view, the top one. */
function changeZonesInPlace(editor: Editor, change: (zones: monaco.editor.IViewZoneChangeAccessor) => void): void {
  const [scrollTop, visible, cursor] = [editor.getScrollTop(), editor.getVisibleRanges()[0], editor.getPosition()]
  const anchor = cursor && visible?.containsPosition(cursor) ? cursor.lineNumber : (visible?.startLineNumber ?? 1)
  const before = editor.getTopForLineNumber(anchor)
  editor.changeViewZones(change)
  if (scrollTop > 0) editor.setScrollTop(scrollTop + editor.getTopForLineNumber(anchor) - before)
}

function emptyLens(): HTMLElement {
  const element = document.createElement('div')
  element.className = 'stub-lens'
  // A click leaves the focus where it was.
  element.onmousedown = (event) => event.preventDefault()
  return element
}

/** A control whose label has not changed keeps its element, so that a click in progress still lands. */
function draw(lens: HTMLElement, name: string, wanted: Control[]): void {
  if (lens.dataset.stub !== name) lens.replaceChildren()
  lens.dataset.stub = name
  while (lens.children.length > wanted.length) lens.lastElementChild?.remove()
  wanted.forEach(([label, action], at) => {
    const control = (lens.children[at] ?? lens.appendChild(document.createElement('span'))) as HTMLElement
    if (control.textContent !== label) control.textContent = label
    control.onclick = action ?? null
    control.classList.toggle('acts', action !== undefined)
  })
}

function controls({ name, answeredBy }: StubSummary, { view }: TabState, calls: number, keep: KeepValue): Control[] {
  const { raises, delay_ms: delayMs, fail_on_call: failingCall, replies } = behaviourOf(view.settings, name)
  const isPaused = view.pausePoints.includes(name)
  const answerer = answeredBy === 'body' ? 'Runs its body' : 'Generated values'
  const own = view.settings.answers === 'recorded' ? `Recorded answers, else ${answerer.toLowerCase()}` : answerer
  const status = raises && !failingCall ? 'Always raises' : own
  const script = [replies && `${replies.length} scripted first`, failingCall && `fails on call ${failingCall}`]
  const facts = [status, ...script, delayMs && `after ${delayMs} ms`, calls > 0 && counted(calls, 'call')].filter(
    Boolean,
  )
  const all: Control[] = [
    [facts.join(' · ')],
    [isPaused ? '● Pauses here' : 'Pause here', () => setPausePoint(name, !isPaused)],
    ['Raise, script or delay…', () => openDialog({ kind: 'behaviour', name })],
  ]
  if (answeredBy === 'generated' && calls > 0) all.push(['Keep last value', () => keep(name)])
  return all
}

function callCounts(cells: readonly CellView[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { result } of cells)
    for (const { name } of result?.calls ?? []) counts.set(name, (counts.get(name) ?? 0) + 1)
  return counts
}
