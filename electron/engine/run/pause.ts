// Gets at a value without sending it over the wire, which loses its repr and can cost gigabytes. The expression is
// evaluated once, as an argument, and the feed then pauses. While it waits we can have it evaluate code of ours, in
// which the value is `v` and the builtin `eval` is `f`, whatever the snippet has shadowed. No global name is added.
import type { Limits } from '@shared/settings'
import { type FeedEnd, runFeed } from '../monty/feed'
import { reprString } from '../monty/repr'
import { type Request, returned } from '../monty/requests'
import { builtin, itemsOf, tuple, type Value } from '../monty/values'
import type { Worker } from '../monty/worker'
import DESCRIBE from './describe.py?raw'
import DESCRIBE_PLAIN from './describe_plain.py?raw'

export const PAUSE = '__playground_pause__'

export interface ShownValue {
  /** null for `None`. */
  value: string | null
  truncated: boolean
  expandable: boolean
  /** Of its whole repr, if that is cut. */
  checksum?: string
  /** Why it is not shown as it would usually be. */
  notice?: string
}

export const NO_VALUE: ShownValue = { value: null, truncated: false, expandable: false }
export const UNSHOWN_VALUE: ShownValue = { ...NO_VALUE, value: '<value that cannot be shown>', truncated: true }

/** Describing runs on the snippet's own time and memory, so in the live session it must be quick. */
const MAX_PLAIN_CHARS = 2_000
const IS_SHORT_SCALAR = `v is None or type(v) in (bool, float) or type(v) is int and abs(v) < 10**20 or type(v) is str and len(v) < 90`

type Wrapper = [opening: string, closing: string]

/** Such a value loses nothing on the wire. */
const IS_SIMPLE = 'v is None or v is True or v is False or type(v) is type(0) and -1e18 < v < 1e18'

/** A simple value ends the feed, which spares two requests. Only for code in which `type` is surely the builtin. */
export const PAUSE_UNLESS_SIMPLE: Wrapper = [
  `(lambda v: v if ${IS_SIMPLE} else (f := (s := ${PAUSE}(None))[0])(s[1]))((`,
  '))',
]

export function around({ start, end }: { start: number; end: number }, [opening, closing]: Wrapper) {
  return [
    { at: start, text: opening },
    { at: end, text: closing },
  ] as const
}

/** @param label tells this pause from the others in the snippet; null for the last expression's */
export function pauseWrapper(label: number | null): Wrapper {
  return ['(lambda v, f, s: f(s))((', `), *${PAUSE}(${label ?? 'None'}))`]
}

/** Ends a pause. What `expression` gives is then the paused expression's value. */
export function resumeWith(callId: number, expression: string): Request {
  return { kind: 'resumeCall', callId, outcome: returned(tuple(builtin('eval'), expression)) }
}

/** @param described as `result` in describe.py gives it */
export function readShownValue(described: Value): ShownValue {
  const [text, truncated, expandable] = itemsOf(described)
  return typeof text === 'string'
    ? { value: text, truncated: truncated === true, expandable: expandable === true }
    : NO_VALUE
}

/** A feed that waits with a value in hand. */
export class Pause {
  /** How the feed ended, if our own code ended it. */
  failure: FeedEnd | null = null

  constructor(
    readonly runner: Worker,
    public callId: number,
    private readonly options: { limits: Limits; signal?: AbortSignal },
  ) {}

  /** null unless the value is small and its repr runs none of the user's code. */
  async describePlain(): Promise<ShownValue | null> {
    const scalar = await this.evaluate(`(v if v is None else [repr(v)]) if ${IS_SHORT_SCALAR} else False`)
    if (scalar !== false) return scalar === undefined ? null : readShownValue(scalar)
    const described = await this.evaluate(
      `exec(${reprString(DESCRIBE_PLAIN)}, names) or names['described']`,
      `'names': {'value': v, 'limit': ${MAX_PLAIN_CHARS}}`,
    )
    return described ? readShownValue(described) : null
  }

  /** Any value, still with none of the user's code. `isComplete` is false if an object had to be left out for that. */
  async describeSafely(maxChars: number): Promise<{ shown: ShownValue; isComplete: boolean }> {
    const answer = await this.evaluate(
      `exec(${reprString(DESCRIBE)}, names) or (names['result'](v, ${maxChars}, False), not names['passed_over'])`,
      `'v': v, 'names': {}`,
    )
    const [described, isComplete] = itemsOf(answer)
    return {
      shown: described === undefined ? UNSHOWN_VALUE : readShownValue(described),
      isComplete: isComplete !== false,
    }
  }

  /** @param names the items of the globals dict that the expression gets */
  private async evaluate(expression: string, names = "'v': v"): Promise<Value | undefined> {
    if (this.failure) return undefined
    const pausingAgain = `f(${PAUSE}(f(${reprString(expression)}, {${names}}))[1])`
    const end = await runFeed(this.runner, resumeWith(this.callId, pausingAgain), { pauseAt: PAUSE, ...this.options })
    if (end.kind !== 'paused') {
      this.failure = end
      return undefined
    }
    this.callId = end.call.callId
    return end.call.read().args[0]
  }
}
