// Gets at a snippet's last value without sending it over the wire, which loses its repr and can cost gigabytes. The
// last expression is evaluated once, as an argument, and the feed then pauses. A dump taken there is the checkpoint:
// the runner is told to drop the value, and a copy to keep it.
import { type Position, positionAt } from '@shared/positions'
import { type Request, returned } from '../monty/requests'
import { builtin, tuple } from '../monty/values'
import { lastExpression } from '../python/statements'

export const PAUSE = '__playground_pause__'
export const KEPT_VALUE = '__playground_value__'

const OPENING = '(lambda v, f, s: f(s))(('
const CLOSING = `\n), *${PAUSE}())`

export interface Wrapped {
  code: string
  /** Where the last expression starts in the snippet; null if the code is the snippet unchanged. */
  at: (Position & { offset: number }) | null
}

export function wrapLastExpression(source: string): Wrapped {
  const last = lastExpression(source)
  if (!last) return { code: source, at: null }
  const code = source.slice(0, last.start) + OPENING + source.slice(last.start, last.end) + CLOSING
  return { code, at: { ...positionAt(source, last.start), offset: last.start } }
}

/** A column of the wrapped code as a column of the snippet. */
export function unwrapColumn({ at }: Wrapped, line: number, column: number): number {
  return at && line === at.line && column > at.column ? Math.max(column - OPENING.length, at.column) : column
}

export function unwrapOffset({ at }: Wrapped, offset: number): number {
  return at && offset > at.offset ? Math.max(offset - OPENING.length, at.offset) : offset
}

/** Ends the pause by running `code`, in which the value is `v`. */
export function resumeWith(callId: number, how: 'eval' | 'exec', code: string): Request {
  return { kind: 'resumeCall', callId, outcome: returned(tuple(builtin(how), code)) }
}
