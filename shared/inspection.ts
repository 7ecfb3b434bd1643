// Bounded views of values that stay in the worker.

export interface ValueNode {
  label: string
  type: string
  preview: string
  expandable: boolean
  /** In the debugger: it has changed since the step before. */
  isChanged?: boolean
  /** In the debugger: another name for the very same object. */
  sameAs?: string
}

export interface ValuePage<T = ValueNode> {
  items: T[]
  total: number
}

/** A cell's result, or a variable of the session. */
export type ValueRoot = { cellId: string } | { variable: string }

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

/** The first items of a long list, as the reprs of some shorter ones. */
export interface ListText {
  parts: string[]
  total: number
}

export interface Variable extends ValueNode {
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
  variables: { name: string; preview: string }[]
  /** How often each has been called. */
  callCounts: Record<string, number>
}
