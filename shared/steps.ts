// A run as the debugger shows it. The steps stay in the engine, and the window asks for one at a time.
import type { ValueRow } from './inspection'
import type { Call, RunError, Segment } from './results'
import type { Table } from './values/table'

/** `line` is just before a statement. The others are a function's return, and the two ways in which a run ends. */
export type StepKind = 'line' | 'return' | 'end' | 'error'

interface SteppedSnippet {
  /** null for the text in the prompt. */
  cellId: string | null
  source: string
}

export interface SteppedRun {
  stepCount: number
  /** The error, the paused call, or else the first step. */
  opensAt: number
  /** By the number that a `StackFrame` has for it. Only those that the run went through. */
  snippets: Record<number, SteppedSnippet>
  output: Segment[]
  calls: Call[]
  /** Whether it calls any function of the session's own. */
  hasCalls: boolean
  value: string | null
  error: RunError | null
  notices: string[]
}

export interface StackFrame {
  id: number
  /** `<module>` at the top, and `Class.method` for a method. */
  name: string
  /** With its arguments, as in `fib(n=2)`. */
  call: string
  snippet: number
  /** The offset of the statement that it is at. */
  at: number
  line: number
}

/** What a line gave when it last ran. */
export interface LineValue {
  line: number
  text: string
  /** `new` if this very step has brought it, and `old` if it is from an earlier round of a loop or a call that has ended. */
  age: 'new' | 'current' | 'old'
}

/** Every time that one statement ran. */
export interface LineTable {
  table: Table
  /** For each row. */
  steps: number[]
}

/** A call of one of the session's own functions. */
export interface SteppedCall {
  frame: number
  /** 0 for a call from the top level. */
  depth: number
  text: string
  /** Its first. */
  step: number
  /** null if it did not return. */
  result: { text: string; step: number } | null
}

export interface StepView {
  step: number
  kind: StepKind
  /** The innermost first. */
  stack: StackFrame[]
  /** The one whose variables these are. */
  frame: number
  variables: ValueRow[]
  /** For the frame's snippet. */
  lineValues: LineValue[]
  /** How much of the run's output, and how many of its host calls, came before this step. */
  printedChars: number
  callCount: number
}

export type Direction = 1 | -1

export type Move =
  | { kind: 'to'; step: number }
  | { kind: 'step' | 'over' | 'out'; direction: Direction }
  | { kind: 'line'; snippet: number; line: number; direction: Direction }
  | { kind: 'change'; variable: string; path?: number[] }
  /** Stays at the step, and looks at another of its frames. */
  | { kind: 'frame'; frame: number }

/** What a function returns is listed as a variable of this name, which no variable can have. */
export const RETURNED = 'return'
