// What each command does.
import type { CommandId } from '@shared/commands'
import { cleanPaste } from '@shared/paste'
import { typeCheckOf } from '@shared/settings'
import type { Direction } from '@shared/steps'
import { type Layout, PREFERENCE_RANGES } from '@shared/workspace'
import { closeDebugger, debug, move, showPause } from '../debugger/actions'
import { promptText } from '../editor/documents'
import { formatFocused } from '../editor/language-providers'
import { focusPrompt } from '../editor/prompt-editor'
import { focusStubs, setStubText, shownModule } from '../editor/stub-editor'
import { showUses, writeFakes } from '../host/actions'
import { applyFix, fixAll } from '../porting/actions'
import { summarize } from '../prompt/summary'
import { send } from '../state/bridge'
import { setLayout, setPreferences, setProfile, setSettings } from '../state/changes'
import {
  activeTab,
  activeTabId,
  type Dialog,
  folderInFront,
  openDialog,
  setFind,
  toast,
  updateTab,
  useStore,
} from '../state/store'
import { act, cancelEdit, chartLastValue, copyMarkdown, editCell, editedCell, insertCell, submitPrompt } from './cells'

const ZOOM_STEP = 10

const dialog = (wanted: Dialog) => () => openDialog(wanted)

function onSession(method: 'runAll' | 'restart' | 'clear' | 'undoRevision') {
  return () => {
    void send(method, activeTabId())
    focusPrompt()
  }
}

function onLastSnippet(action: (cellId: string) => unknown) {
  return () => {
    const last = activeTab().view.cells.findLast(({ kind }) => kind === 'snippet')
    return last ? action(last.id) : toast('There is no snippet yet.')
  }
}

function showPanel(panel: Layout['panel']) {
  return () => {
    setLayout({ panel })
    document.querySelector<HTMLElement>(`[data-panel="${panel}"]`)?.focus()
  }
}

function showHostTab(hostTab: Layout['hostTab']) {
  return () => {
    setLayout({ hostTab })
    document.querySelector<HTMLElement>(`[data-panel="${hostTab}"]`)?.focus()
  }
}

function step(kind: 'step' | 'over' | 'out', direction: Direction) {
  return () =>
    activeTab().debugging ? move({ kind, direction }) : toast('Debug a snippet first, and then step through it.')
}

function stepTab(by: number) {
  const { order, frontId } = useStore.getState()
  return send('activateTab', { tabId: order.at((order.indexOf(frontId) + by) % order.length) ?? frontId })
}

function zoom(by: number): void {
  const { min, max } = PREFERENCE_RANGES.zoomPercent
  setPreferences({ zoomPercent: Math.min(Math.max(useStore.getState().preferences.zoomPercent + by, min), max) })
}

const ACTIONS: Record<CommandId, () => unknown> = {
  newTab: () => send('newTab', {}),
  open: () => send('openFile', {}),
  save: () => send('save', { ...activeTabId(), choosePath: false }),
  saveAs: () => send('save', { ...activeTabId(), choosePath: true }),
  async openStubs() {
    const source = await send('openStubs', {})
    if (typeof source === 'string') setStubText({ module: shownModule(), source })
  },
  saveStubs: () => send('saveStubs', { ...activeTabId(), module: shownModule() }),
  linkStubs: () =>
    activeTab().info.stubLink
      ? send('unlinkStubs', activeTabId())
      : send('linkStubs', { ...activeTabId(), module: shownModule() }),
  importStubs: dialog({ kind: 'import' }),
  exportSession: dialog({ kind: 'export', target: 'python' }),
  closeTab: () => closeTab(useStore.getState().frontId),
  openFolder: () => send('openFolder', {}),
  reopenTab: async () => (await send('reopenTab', {})) === false && toast('There is no closed tab to reopen.'),

  find() {
    setLayout({ isPromptFull: false })
    setFind(useStore.getState().find ?? { query: '' })
    document.querySelector<HTMLInputElement>('.find-bar input')?.select()
  },
  searchHistory: dialog({ kind: 'history' }),
  copySession: () => copyMarkdown(null),
  copyLast: onLastSnippet(copyMarkdown),
  addNote: () => insertCell('note', null),
  format: formatFocused,
  applyFix() {
    const { live, view } = activeTab()
    const fix = live.source === promptText() && summarize(live, typeCheckOf(view.settings)).about?.fix
    return fix ? applyFix(fix) : toast('There is no rewrite for what the verdict names.')
  },
  fixAll: () => (promptText().trim() ? fixAll() : onLastSnippet(fixAll)()),
  rename: () => showUses('rename'),
  findUses: () => showUses('uses'),
  writeFakes,
  edgeCases: onLastSnippet((cellId) => openDialog({ kind: 'edgeCases', cellId })),
  addModule() {
    const reason = useStore.getState().runtime?.noHostModules
    return reason ? toast(reason, 'problem') : openDialog({ kind: 'addModule' })
  },
  removeModule() {
    const module = shownModule()
    if (module) openDialog({ kind: 'removeModule', module })
    else toast('The global stubs cannot be removed. Choose a module first.')
  },
  behaviour: dialog({ kind: 'behaviour' }),
  addFiles: () => send('addFiles', { ...activeTabId(), path: null }),
  newFile: dialog({ kind: 'newFile' }),
  mountFolder: () => send('mountFolder', { ...activeTabId(), path: null }),

  run: () => submitPrompt(),
  runAnyway: () => (promptText().trim() ? submitPrompt(true) : onLastSnippet((id) => act('runAnyway', id))()),
  stop() {
    const { view, editing, debugging, askedAbout, porting } = activeTab()
    if (debugging?.isShown) closeDebugger()
    else if (useStore.getState().cpythonJobs > 0) void send('stop', activeTabId())
    else if (porting && !view.isBusy) updateTab(activeTabId().tabId, { porting: null })
    else if (askedAbout && !view.isBusy) updateTab(activeTabId().tabId, { askedAbout: null })
    else if (editing && !view.isBusy) cancelEdit()
    else void send('stop', activeTabId())
  },
  runAll: onSession('runAll'),
  restart: onSession('restart'),
  clear: onSession('clear'),
  undoRevision: () => (activeTab().view.undoable ? onSession('undoRevision')() : toast('There is nothing to undo.')),
  editSnippet: dialog({ kind: 'chooseSnippet', action: 'edit' }),
  deleteSnippet: dialog({ kind: 'chooseSnippet', action: 'delete' }),
  moveSnippetUp: dialog({ kind: 'chooseSnippet', action: 'moveUp' }),
  moveSnippetDown: dialog({ kind: 'chooseSnippet', action: 'moveDown' }),
  insertSnippet: dialog({ kind: 'chooseSnippet', action: 'insert' }),
  rewindTo: dialog({ kind: 'chooseSnippet', action: 'rewind' }),
  branchFrom: dialog({ kind: 'chooseSnippet', action: 'branch' }),
  editLast: onLastSnippet(editCell),
  addRestart: () => send('addReset', { ...activeTabId(), kind: 'restart' }),
  resetStubs: () => send('addReset', { ...activeTabId(), kind: 'reset-stubs' }),
  freezeClock: () => send('freezeClock', activeTabId()),
  limits: dialog({ kind: 'limits' }),
  typeCheckBlock: () => setSettings({ typeCheck: 'block' }),
  typeCheckWarn: () => setSettings({ typeCheck: 'warn' }),
  typeCheckOff: () => setSettings({ typeCheck: 'off' }),

  profileRepl: () => setProfile('repl'),
  profilePythonRepl: () => setProfile('python_repl'),
  profileCodeMode: () => setProfile('code-mode'),
  profilePydanticAi: () => setProfile('pydantic-ai'),
  profileFastMcp: () => setProfile('fastmcp'),
  tools: dialog({ kind: 'tools' }),
  modelView: () =>
    promptText().trim()
      ? openDialog({ kind: 'modelView', cellId: null })
      : onLastSnippet((cellId) => openDialog({ kind: 'modelView', cellId }))(),
  runtime: dialog({ kind: 'runtime' }),
  compare: dialog({ kind: 'compare' }),
  mustSucceed: () => setSettings({ mustSucceed: !activeTab().view.settings.mustSucceed }),
  toggleCPython: () => setPreferences({ comparesWithCPython: !useStore.getState().preferences.comparesWithCPython }),

  chart: chartLastValue,
  debug() {
    const { view, editing } = activeTab()
    const source = editedCell()?.kind === 'note' ? '' : cleanPaste(promptText()).trimEnd()
    if (view.paused) return showPause()
    return source ? debug({ source, editing }) : onLastSnippet((cellId) => debug({ cellId }))()
  },
  step: step('step', 1),
  stepOver: step('over', 1),
  stepOut: step('out', 1),
  stepBack: step('step', -1),
  stepOverBack: step('over', -1),
  stepOutBack: step('out', -1),

  palette: dialog({ kind: 'palette' }),
  focusPrompt: () => focusPrompt(),
  focusStubs: () => focusStubs(),
  focusTranscript: () => document.querySelector<HTMLElement>('[role="log"]')?.focus(),
  showContext: showPanel('context'),
  showChecker: showPanel('checker'),
  showCalls: showPanel('calls'),
  showProblems: showPanel('problems'),
  showFiles: showHostTab('files'),
  showEnvironment: showHostTab('environment'),
  toggleSide() {
    setLayout({ isSideHidden: !activeTab().layout.isSideHidden })
    focusPrompt()
  },
  fillPane() {
    if (activeTab().debugging?.isShown) closeDebugger()
    setLayout({ isPromptFull: !activeTab().layout.isPromptFull })
    focusPrompt()
  },
  chooseTab: dialog({ kind: 'chooseTab' }),
  nextTab: () => stepTab(1),
  previousTab: () => stepTab(-1),
  zoomIn: () => zoom(ZOOM_STEP),
  zoomOut: () => zoom(-ZOOM_STEP),
  zoomReset: () => setPreferences({ zoomPercent: 100 }),
  preferences: dialog({ kind: 'preferences' }),
  togglePreviews: () => setPreferences({ showsPreviews: !useStore.getState().preferences.showsPreviews }),
  themeSystem: () => setPreferences({ theme: 'system' }),
  themeLight: () => setPreferences({ theme: 'light' }),
  themeDark: () => setPreferences({ theme: 'dark' }),

  learn: dialog({ kind: 'learn' }),
  reference: dialog({ kind: 'reference' }),
  versus: dialog({ kind: 'versus' }),
  newLesson: () => send('newLesson', {}),
  addExercise: dialog({ kind: 'exercise', cellId: null }),
  handOut: dialog({ kind: 'export', target: 'handout' }),
  markFolder: () => send('markFolder', activeTabId()),
  shortcuts: dialog({ kind: 'shortcuts' }),
}

/** Every other command is about a session. */
const ABOUT_THE_APP =
  /^(newTab|open|openFolder|(close|reopen|choose|next|previous)Tab|palette|zoom.*|theme.*|preferences|runtime|learn|versus|newLesson|shortcuts)$/

export function appliesNow(id: CommandId): boolean {
  return !folderInFront() || ABOUT_THE_APP.test(id)
}

export function runCommand(id: CommandId): void {
  if (appliesNow(id)) void ACTIONS[id]()
  else if (id === 'stop') void send('stopFolderJob', { tabId: useStore.getState().frontId })
  else toast('That is for a session, and this tab shows a folder.')
}

/** Asks first if work would be lost. */
export async function closeTab(tabId: string): Promise<void> {
  if (await send('hasUnsavedWork', { tabId })) openDialog({ kind: 'closeTab', tabId })
  else await send('closeTab', { tabId })
}
