// Bounded views of values that stay in the worker.

export interface ValueNode {
  label: string
  type: string
  preview: string
  expandable: boolean
}

export interface ValuePage<T = ValueNode> {
  items: T[]
  total: number
}

/** A value to open: an entry's result or a variable, then child indexes. */
export interface ValuePath {
  root: { entryId: string } | { variable: string }
  steps: number[]
}

export interface Variable extends ValueNode {
  /** The entry that last set it. */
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
