// A session as the window and the command line see it, and the one reducer that keeps it current. The engine decides
// everything; an event only says what now is.
import type { Mount } from './files'
import { appendOutput, type Call, EMPTY_RESULT, type Progress, type Recorded, type Result, wasStopped } from './results'
import { DEFAULT_SETTINGS, type Settings } from './settings'
import type { ChartChoice } from './values/charts/chart'

/** Cells with no text. A restart starts a new Monty session, and the other takes the stubs' state back to its start. */
export const RESET_KINDS = ['restart', 'reset-stubs'] as const
export type ResetKind = (typeof RESET_KINDS)[number]

/** What an author wrote, and the result that a file holds for it. */
export interface Cell {
  kind: 'snippet' | 'note' | ResetKind
  source: string
  /** What followed `# %%` in the file. */
  title: string
  /** It was run anyway. */
  skipCheck: boolean
  /** `test` fails if it does, even as it is recorded. */
  mustSucceed?: boolean
  /** Under a profile that gives each snippet a new sandbox: where `random` starts, whatever the snippet's place. */
  seed?: number
  /** Its value is shown as this chart. */
  chart?: ChartChoice
  recorded: Recorded | null
}

export interface CellView extends Cell {
  id: string
  /** A `recorded` cell has not run in this session, so nothing of it is in the context. */
  phase: 'recorded' | 'queued' | 'running' | 'done'
  result: Result | null
  /** What it gave before a replay changed that. */
  previous: Recorded | null
  /** Why the stubs as they now are would refuse it. */
  nowRefused: string | null
}

export type Decision = { kind: 'continue' } | { kind: 'answer' | 'raise'; expression: string }

export interface SessionState {
  settings: Settings
  /** Those of the settings, and those that files and granted folders bring. */
  mounts: Mount[]
  isBusy: boolean
  progress: { done: number; total: number } | null
  /** The call that waits for the user, and why their last answer would not do. */
  paused: { call: Call; problem: string | null } | null
  pausePoints: string[]
  suspensions: number
  /** Changes whenever variables or the checker's context may have. */
  contextRevision: number
  /** Changes when the stubs' text does, other than by typing. */
  stubsRevision: number
  /** What Undo would take back. */
  undoable: string | null
  /** Nothing has been added since that change, so it is worth a link. */
  offersUndo: boolean
  notice: string | null
}

export interface SessionView extends SessionState {
  cells: readonly CellView[]
}

export type SessionEvent =
  | { type: 'cells'; cells: readonly CellView[] }
  | { type: 'cell'; cell: CellView }
  | ({ type: 'progress'; cellId: string } & Progress)
  | { type: 'state'; state: Partial<SessionState> }

export const EMPTY_VIEW: SessionView = {
  cells: [],
  settings: DEFAULT_SETTINGS,
  mounts: [],
  isBusy: false,
  progress: null,
  paused: null,
  pausePoints: [],
  suspensions: 0,
  contextRevision: 0,
  stubsRevision: 0,
  undoable: null,
  offersUndo: false,
  notice: null,
}

export function reduce(view: SessionView, event: SessionEvent): SessionView {
  switch (event.type) {
    case 'cells':
      return { ...view, cells: event.cells }
    case 'cell': {
      const index = view.cells.findLastIndex(({ id }) => id === event.cell.id)
      return { ...view, cells: index < 0 ? [...view.cells, event.cell] : view.cells.with(index, event.cell) }
    }
    case 'progress': {
      const cell = view.cells.findLast(({ id }) => id === event.cellId)
      if (cell?.phase !== 'running') return view
      return reduce(view, { type: 'cell', cell: { ...cell, result: withProgress(cell.result, event) } })
    }
    case 'state':
      return { ...view, ...event.state }
    default:
      return event satisfies never
  }
}

export function withProgress(soFar: Result | null, { output, truncated, calls, callCount }: Progress): Result {
  return { ...EMPTY_RESULT, output: appendOutput(soFar?.output ?? [], output), truncated, calls, callCount }
}

export function snippet(source: string, rest: Partial<Cell> = {}): Cell {
  return { kind: 'snippet', source, title: '', skipCheck: false, recorded: null, ...rest }
}

export function isSnippet({ kind }: Cell): boolean {
  return kind === 'snippet'
}

export function isReset(kind: string): kind is ResetKind {
  return RESET_KINDS.some((each) => each === kind)
}

const numberings = new WeakMap<readonly CellView[], Map<string, number>>()

/** Snippets are numbered from 1 in transcript order, which is also their order in the file. */
export function snippetNumbers(cells: readonly CellView[]): Map<string, number> {
  const numbers = numberings.get(cells) ?? new Map<string, number>()
  if (numbers.size === 0) for (const { id, kind } of cells) if (kind === 'snippet') numbers.set(id, numbers.size + 1)
  numberings.set(cells, numbers)
  return numbers
}

/** It is not in the context, and a replay would run it. */
export function isUnrun({ kind, phase, recorded }: Pick<CellView, 'kind' | 'phase' | 'recorded'>): boolean {
  return kind !== 'note' && phase === 'recorded' && !wasStopped(recorded)
}
