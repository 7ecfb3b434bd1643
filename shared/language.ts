// What the editors ask about the code under the cursor.
import type { StubPlace } from './stubs'

export interface Completion {
  label: string
  insertText: string
  /** The Language Server Protocol's number. */
  kind: number
  detail: string
  documentation: string
  /** The checker knows it, but the worker lacks it. */
  isMissing: boolean
  /** How many characters before the cursor it replaces, if not the word there. */
  replaces?: number
}

export interface Signatures {
  signatures: {
    label: string
    documentation: string
    parameters: (string | [number, number])[]
    activeParameter?: number
  }[]
  active: number
  activeParameter: number
}

/** In the text that was asked about, in an earlier snippet, or in the stubs. Lines count from 1. */
export type Definition = { line: number; column: number } | { cellId: string; line: number } | StubPlace

/** Lines count from 1, and columns from 1 in UTF-16 units, as Monaco does. */
export interface Cursor {
  line: number
  column: number
}
