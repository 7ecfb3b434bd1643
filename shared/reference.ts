// "Can I use…?", lessons and Compare, as the window sees them.
import type { Agreement } from './porting'
import type { Recorded } from './results'

const SECTIONS = ['language', 'builtins', 'methods', 'modules', 'members'] as const
export type Section = (typeof SECTIONS)[number]

export interface ReferenceRow {
  id: string
  title: string
  section: Section
  example: string
  isAccepted: boolean
  runs: boolean
  /** Null where there is nothing to compare. */
  agrees: boolean | null
  /** The example's value or error. */
  monty: string
  cpython: string | null
  substitute: string | null
}

export interface Reference {
  montyVersion: string
  cpythonVersion: string
  rows: ReferenceRow[]
}

export interface Lesson {
  id: string
  title: string
  summary: string
  /** Their titles, which no two exercises share. */
  exercises: string[]
}

export const EXERCISE_PREFIX = 'Exercise: '

export interface RuntimeInfo {
  path: string
  version: string
  isBundled: boolean
  /** Why it cannot serve host modules, if it cannot. */
  noHostModules: string | null
}

export interface Comparison {
  columns: { label: string; note: string | null }[]
  rows: { source: string; results: Recorded[]; differs: boolean; cpython?: Pick<Agreement, 'status' | 'reason'> }[]
}
