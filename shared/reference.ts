// "Can I use…?" and Compare, as the window sees them.
import type { Agreement } from './porting'
import type { Recorded } from './results'

const SECTIONS = ['language', 'builtins', 'methods', 'modules', 'members'] as const
export type Section = (typeof SECTIONS)[number]

export interface ReferenceRow {
  id: string
  title: string
  section: Section
  /** What it is browsed under: a part of the language, a module or a type. */
  topic: string
  /** What else people call it. */
  words: string[]
  example: string
  isAccepted: boolean
  runs: boolean
  /** Null where there is nothing to compare. */
  agrees: boolean | null
  /** The example's value or error. */
  monty: string
  cpython: string | null
  substitute: string | null
  /** What the host must give for it to run. */
  needs: string | null
  /** The ids of the language rows in which another use of it fails or differs. */
  gaps: string[]
}

/** An example as Fix all leaves it. */
export interface ExampleRewrite {
  /** With the helpers folded into one line. */
  shown: string
  source: string
  caveat: string
}

export function isGap({ runs, agrees, isAccepted }: ReferenceRow): boolean {
  return !runs || agrees === false || !isAccepted
}

export interface Reference {
  montyVersion: string
  cpythonVersion: string
  rows: ReferenceRow[]
}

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
