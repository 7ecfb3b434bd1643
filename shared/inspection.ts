// Bounded views of values that stay in the worker.

import type { Part } from './values/graph'

/** A variable, or a part of a value, as a row of the tree. */
export interface ValueRow extends Part {
  /** In the debugger: it has changed since the step before. */
  isChanged?: boolean
  /** In the debugger: other names for the very same object. */
  sameAs?: string
  /** In the debugger: how many parts are left out between this one and the next. */
  omittedAfter?: number
}

export interface ValuePage<T = ValueRow> {
  items: T[]
  total: number
}

/** A cell's result, or a variable of the session or, with `stubModule`, of a stub file. */
export type ValueRoot = { cellId: string } | { variable: string; stubModule?: string | null }

/** A variable as it was at one of the debugger's steps. */
export interface SteppedVariable {
  step: number
  frame: number
  name: string
}

/** A value to open, then child indexes. */
export interface ValuePath {
  root: ValueRoot | SteppedVariable
  steps: number[]
}

export interface Variable extends ValueRow {
  /** The cell that last set it. */
  origin: string | null
  /** Why the checker does not know this name. */
  unknownToChecker: string | null
}

export interface ContextPage extends ValuePage<Variable> {
  /** Names that the checker accepts although they do not exist. */
  checkerOnly: { name: string; origin: string; reason: string }[]
  notice: string | null
}

/** The files that ty reads when it checks the next snippet. */
export type CheckerView = { name: string; text: string }[]

/** A value as it arrives at a host. */
export interface Received {
  type: string
  text: string
}

/** What the host's stubs remember. */
export interface StubState {
  variables: { name: string; module: string | null; preview: string }[]
  /** How often each has been called. */
  callCounts: Record<string, number>
}

/** ty's diagnostics for a snippet, as Monty words them. */
export interface RenderedCheck {
  text: string
  /** Whether the host would refuse the snippet for them. */
  isEnforced: boolean
}
