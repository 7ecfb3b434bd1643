// What the window shows. The text being edited is not here: Monaco's models own it.

import type { NameUses } from '@shared/authoring'
import type { Answer, Params } from '@shared/contract'
import type { Grade } from '@shared/exercises'
import type { Assessment, Finding, StubFinding } from '@shared/findings'
import type { ProvedPort } from '@shared/porting'
import type { RuntimeInfo } from '@shared/reference'
import type { ExportTarget } from '@shared/settings'
import type { SteppedRun, StepView } from '@shared/steps'
import type { StubSummary } from '@shared/stubs'
import type { SessionView } from '@shared/transcript'
import { DEFAULT_PREFERENCES, type FolderView, type Layout, type Preferences, type TabInfo } from '@shared/workspace'
import { create } from 'zustand'

/** What is known of the text in the prompt. */
export interface Live {
  phase: 'empty' | 'question' | 'checked' | 'paused' | 'tooLarge'
  /** The text that the findings are about. */
  source: string
  findings: Finding[]
  /** What the trial run showed: of this text or, for a moment, of the text before. */
  assessed: Pick<Assessment, 'verdict' | 'reason'> | null
}

export interface Debugging {
  /** Tells one opening of the debugger from the next. */
  id: number
  /** It follows a paused host call, whose variables the Context panel shows even while the debugger is not shown. */
  isAtPause: boolean
  isShown: boolean
  /** null while the steps are being recorded. */
  run: SteppedRun | null
  view: StepView | null
  problem: string | null
}

/** Fix all, from when it is asked for until its report is closed. */
export interface Porting {
  /** null while it is at work. */
  port: Answer<'fixAll'> | null
  /** Of that port. null while CPython runs. */
  proof: ProvedPort | null
}

/** A place in the transcript: a cell, one of its lines, its result, or what the find bar has found in it. */
export interface Reveal {
  /** `end` follows new cells. */
  cellId: string
  part: number | 'cell' | 'result' | 'match'
}

export interface TabState {
  info: TabInfo
  view: SessionView
  layout: Layout
  modules: string[]
  /** The cell that the prompt is rewriting. */
  editing: string | null
  /** The banner that leads through a recording's failures. */
  failureBanner: 'none' | 'shown' | 'dismissed'
  live: Live
  /** The name of a `name?` whose answer is shown. */
  askedAbout: string | null
  debugging: Debugging | null
  porting: Porting | null
  /** By the exercise's title: how many hints have been shown. */
  shownHints: Record<string, number>
  grades: Grade[]
  stubFindings: StubFinding[]
  summaries: StubSummary[]
  /** Files that have just been added, each with the code that reads it. */
  offers: { path: string; code: string }[]
}

export type Dialog =
  | {
      kind:
        | 'palette'
        | 'history'
        | 'chooseTab'
        | 'limits'
        | 'preferences'
        | 'shortcuts'
        | 'addModule'
        | 'tools'
        | 'import'
        | 'versus'
        | 'learn'
        | 'runtime'
        | 'compare'
    }
  | { kind: 'export'; target: ExportTarget }
  | { kind: 'exercise'; cellId: string | null }
  | { kind: 'newFile'; path?: string }
  | { kind: 'file'; path: string }
  | { kind: 'renameFile'; path: string }
  | { kind: 'reference'; topic?: string }
  | { kind: 'modelView'; cellId: string | null }
  | { kind: 'closeTab'; tabId: string }
  | { kind: 'removeModule'; module: string }
  | { kind: 'behaviour'; name?: string }
  | { kind: 'table'; variable: string; stubModule?: string | null }
  | { kind: 'edgeCases'; cellId: string }
  | { kind: 'rename' | 'uses'; place: Params<'nameUses'>; found: NameUses }
  | ({ kind: 'fakes' } & Answer<'writeFakes'>)
  | { kind: 'stubDifferences'; differences: string[] }
  | { kind: 'chooseSnippet'; action: 'rewind' | 'branch' | 'edit' | 'delete' | 'moveUp' | 'moveDown' | 'insert' }

export interface Toast {
  id: number
  message: string
  /** Only a problem stays until it is dismissed. */
  kind: 'done' | 'remark' | 'problem'
}

export interface AppState {
  startError: string | null
  runtime: RuntimeInfo | null
  solved: string[]
  referenceProgress: number
  /** What the fetch of a Monty version is doing, while one runs. */
  fetchStep: string | null
  /** How many comparisons with CPython are running or waiting. */
  cpythonJobs: number
  tabs: Record<string, TabState>
  folders: Record<string, FolderView>
  order: string[]
  /** The session in front or, if a folder is, the one that was last. */
  activeId: string
  frontId: string
  preferences: Preferences
  recent: string[]
  toasts: Toast[]
  dialog: Dialog | null
  /** null while the find bar is closed. */
  find: { query: string } | null
  /** The place to scroll to and mark. */
  reveal: Reveal | null
  /** For screen readers. */
  announcement: string
}

export const NO_LIVE: Live = { phase: 'empty', source: '', findings: [], assessed: null }
const TOAST_MS = 2_000
const TOAST_MS_PER_CHAR = 60

export const useStore = create<AppState>(() => ({
  startError: null,
  runtime: null,
  solved: [],
  referenceProgress: 0,
  fetchStep: null,
  cpythonJobs: 0,
  tabs: {},
  folders: {},
  frontId: '',
  order: [],
  activeId: '',
  preferences: DEFAULT_PREFERENCES,
  recent: [],
  toasts: [],
  dialog: null,
  find: null,
  reveal: null,
  announcement: '',
}))

/** Only for use once the workspace has loaded, when there always is one. */
export function activeTab(state: AppState = useStore.getState()): TabState {
  return state.tabs[state.activeId] as TabState
}

export function useTab<T>(select: (tab: TabState) => T): T {
  return useStore((state) => select(activeTab(state)))
}

export function folderInFront({ folders, frontId }: AppState = useStore.getState()): FolderView | undefined {
  return folders[frontId]
}

export function tabLabel(
  { tabs, folders }: AppState,
  id: string,
): { title: string; path: string | null; isDirty?: boolean } | undefined {
  return tabs[id]?.info ?? folders[id]
}

/** The parameter that names the active tab in a request. */
export function activeTabId(): { tabId: string } {
  return { tabId: useStore.getState().activeId }
}

export function updateTab(id: string, change: Partial<TabState>): void {
  useStore.setState(({ tabs }) => (tabs[id] ? { tabs: { ...tabs, [id]: { ...tabs[id], ...change } } } : {}))
}

export function until(isSo: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const look = () => {
      if (!isSo()) return
      unsubscribe()
      resolve()
    }
    const unsubscribe = useStore.subscribe(look)
    look()
  })
}

export function openDialog(dialog: Dialog | null): void {
  useStore.setState({ dialog })
}

export function closeDialog(): void {
  openDialog(null)
}

/** With null the find bar closes, and its mark goes. */
export function setFind(find: AppState['find']): void {
  useStore.setState(find ? { find } : { find, reveal: null })
}

export function setFetchStep(fetchStep: string | null): void {
  useStore.setState({ fetchStep })
}

export function countCPythonJobs(by: number): void {
  useStore.setState(({ cpythonJobs }) => ({ cpythonJobs: cpythonJobs + by }))
}

let toastCount = 0

/** A problem stays until it is dismissed. */
export function toast(message: string, kind: Toast['kind'] = 'done'): void {
  const id = ++toastCount
  useStore.setState(({ toasts }) => ({
    toasts: [...toasts.filter((old) => old.message !== message).slice(-4), { id, message, kind }],
  }))
  if (kind !== 'problem') setTimeout(dismissToast, Math.max(TOAST_MS, message.length * TOAST_MS_PER_CHAR), id)
}

export function dismissToast(id: number): void {
  useStore.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.id !== id) }))
}
