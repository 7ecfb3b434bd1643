// A piece of the stubs, as code that the host worker runs by itself.
import type { StubPlace } from '@shared/stubs'
import { reprString } from '../../monty/repr'

export interface Piece {
  /** Unique across the stubs. */
  key: string
  /** The name that it declares: `send` or `Notebook.add`. */
  name: string
  code: string
  place: StubPlace
  /** The stub file's line for the code's first. */
  firstLine: number
  /**
   * `value`: others that mention it are stale once it is run again. `state` and `value`: hold what the host remembers.
   * `link`: imports another stub file, so it is run after every change.
   */
  role: 'value' | 'state' | 'code' | 'link'
  /** Types and their imports often cannot run in Monty, and nothing that runs needs them. */
  mayFail?: boolean
}

export type PieceDraft = Pick<Piece, 'name' | 'code' | 'role' | 'mayFail'> & Partial<Pick<Piece, 'firstLine' | 'place'>>

/** Code for a function that returns generated values. */
export function fake(qualified: string, isAsync: boolean, receivers: number): string {
  return `__fake__(${reprString(qualified)}, ${isAsync ? 'True' : 'False'}, ${receivers})`
}
