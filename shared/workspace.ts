// The window's own state: tabs, what is typed but not yet run, layout and preferences.
import type { CommandId } from './commands'
import type { Marks } from './marks'
import type { RuntimeInfo } from './reference'
import type { Report, TriedChange } from './report'
import type { Stubs } from './stubs'
import type { GrantedTools } from './tools'
import type { SessionEvent, SessionView } from './transcript'

export const PANELS = ['context', 'checker', 'calls', 'problems'] as const
export const HOST_TABS = ['stubs', 'files', 'environment'] as const
export const THEMES = ['system', 'light', 'dark'] as const

export interface Layout {
  /** The right column's share of the width, and the stub editor's of that column's height. */
  sidePercent: number
  stubsPercent: number
  panel: (typeof PANELS)[number]
  hostTab: (typeof HOST_TABS)[number]
  stubModule: string | null
  isSideHidden: boolean
  /** In pixels. With null the prompt grows with its text. */
  promptHeight: number | null
  /** The prompt takes the transcript's place. */
  isPromptFull: boolean
}

export interface Prompt {
  text: string
  /** It is the example of a first launch, which the user did not write. */
  isExample?: boolean
  /** An earlier cell that is being rewritten, by its place in the transcript. */
  edit: { index: number; text: string } | null
  /** Text that left the prompt without being run, oldest first. Up recalls it. */
  setAside?: string[]
}

export interface Preferences {
  theme: (typeof THEMES)[number]
  fontSize: number
  zoomPercent: number
  checkpointBudgetMb: number
  showsPreviews: boolean
  comparesWithCPython: boolean
}

export const PREFERENCE_RANGES = {
  fontSize: { min: 9, max: 28 },
  zoomPercent: { min: 50, max: 200 },
  checkpointBudgetMb: { min: 1, max: 16_000 },
}

const MAX_SET_ASIDE = 20

export function withSetAside(earlier: string[] = [], text = ''): string[] {
  return text.trim() ? [...earlier.filter((other) => other !== text), text].slice(-MAX_SET_ASIDE) : earlier
}

export const DEFAULT_LAYOUT: Layout = {
  sidePercent: 38,
  stubsPercent: 55,
  panel: 'context',
  hostTab: 'stubs',
  stubModule: null,
  isSideHidden: false,
  promptHeight: null,
  isPromptFull: false,
}
export const EMPTY_PROMPT: Prompt = { text: '', edit: null }
export const DEFAULT_PREFERENCES: Preferences = {
  theme: 'system',
  fontSize: 13,
  zoomPercent: 100,
  checkpointBudgetMb: 256,
  showsPreviews: true,
  comparesWithCPython: false,
}

/** A stub file that is kept in step with a file on the disk. */
export interface StubLink {
  path: string
  module: string | null
  /** In a conflict the user is asked which side stands. Its text goes on from the file's name. */
  problem: { conflict: string } | { message: string } | null
}

export interface TabInfo {
  id: string
  title: string
  path: string | null
  /** It differs from its file, or has content and no file. */
  isDirty: boolean
  /** Whether the draft on disk is known to hold the latest change. */
  isDraftCurrent: boolean
  /** Why the last write of the file or the draft failed. */
  writeError: string | null
  /** The file changed on disk while the tab had changes of its own. */
  hasConflict: boolean
  /** The file was deleted or moved by another program. */
  isFileMissing: boolean
  tools: GrantedTools
  stubLink: StubLink | null
}

export interface TabSnapshot {
  info: TabInfo
  view: SessionView
  stubs: Stubs
  prompt: Prompt
  layout: Layout
}

export interface WorkspaceSnapshot {
  runtime: RuntimeInfo
  /** The exercises that have been solved, as `progressKey` names them. */
  solved: string[]
  tabs: TabSnapshot[]
  folders: FolderView[]
  order: string[]
  /** The session in front or, if a folder is, the one that was last. */
  activeId: string
  frontId: string
  preferences: Preferences
  recent: string[]
  /** What went wrong while restoring. */
  problems: string[]
}

export type AppEvent =
  | { type: 'session'; tabId: string; events: SessionEvent[] }
  | { type: 'tabInfo'; info: TabInfo }
  /** Their text has changed, other than by typing. */
  | { type: 'stubs'; tabId: string; stubs: Stubs }
  /** A new tab, or one whose file was read again. */
  | { type: 'tabLoaded'; tab: TabSnapshot }
  | { type: 'tabs'; order: string[]; activeId: string; frontId: string }
  /** All of a new folder's tab, or what has changed in one. */
  | { type: 'folder'; view: Partial<FolderView> & { id: string } }
  /** A file was added or a folder mounted. `code` reads it. */
  | { type: 'hostFileAdded'; tabId: string; path: string; code: string }
  | { type: 'recent'; recent: string[] }
  | { type: 'runtime'; runtime: RuntimeInfo }
  | { type: 'solved'; solved: string[] }
  | { type: 'referenceProgress'; share: number }
  | { type: 'fetchProgress'; step: string }
  | { type: 'command'; id: CommandId }
  | { type: 'problem'; message: string }

/** A tab that shows a folder of runs, or of learners' answers. It starts no session. */
export interface FolderView {
  id: string
  title: string
  path: string
  /** The name of the file that the answers are marked against. */
  lesson: string | null
  /** Both are null until it has been read. */
  report: Report | null
  marks: Marks | null
  /** Why it could not be. */
  problem: string | null
  job: { label: string; done: number; total: number; canStop: boolean } | null
  /** `isStale` once files have changed since. */
  tried: (TriedChange & { name: string; isStale: boolean }) | null
}
