// The steps of one run, and how each variable and each object stood at every one of them.
import type { StepKind } from '@shared/steps'
import type { ContainerKind as ValueShape } from '@shared/values/graph'

/** An object's number or, for a value with no parts, its type's name, a space and its text. */
export type Reference = number | string

type Changes = [at: number, to: Reference][]

/** What hooks.py prints. */
export type Report =
  | [kind: 'count', steps: number]
  | [kind: 'frame', number: number, caller: number | null, callLine: number, snippet: number, name: string]
  | [kind: 'variable', frame: number, name: string, to: Reference | null]
  | [kind: 'object', number: number, type: string, shape: ContainerKind, argument: string]
  | [kind: 'parts', number: number, size: number, recorded: number, labels: Changes, items: Changes]
  | [kind: StepKind, frame: number, line: number]

/** An `opaque` object's only part is its text. */
type ContainerKind = ValueShape | 'opaque'

export interface Frame {
  id: number
  name: string
  snippet: number
  caller: Frame | null
  callLine: number
  depth: number
  variables: Map<string, { step: number; reference: Reference | null }[]>
}

export interface Step {
  kind: StepKind
  frame: Frame
  line: number
  printedChars: number
  callCount: number
}

export interface Parts {
  step: number
  /** More than there are `items`, if the middle of a long collection is left out. */
  size: number
  labels: Reference[]
  items: Reference[]
}

export interface RecordedObject {
  type: string
  shape: ContainerKind
  /** What a defaultdict's repr starts with. */
  argument: string
  versions: Parts[]
}

export class Timeline {
  readonly steps: Step[] = []
  readonly frames = new Map<number, Frame>()
  readonly objects = new Map<number, RecordedObject>()
  /** The run took at least this many steps, which is known only if some were not recorded. */
  counted = 0

  /** @param soFar what the run had printed and called */
  add(report: Report, soFar: Pick<Step, 'printedChars' | 'callCount'>): void {
    const step = this.steps.length
    switch (report[0]) {
      case 'count':
        this.counted = report[1]
        return
      case 'frame': {
        const [, id, callerId, callLine, snippet, name] = report
        const caller = this.frames.get(callerId ?? -1) ?? null
        const depth = caller ? caller.depth + 1 : 0
        this.frames.set(id, { id, name, snippet, caller, callLine, depth, variables: new Map() })
        return
      }
      case 'variable': {
        const [, frame, name, reference] = report
        const variables = this.frames.get(frame)?.variables
        const history = variables?.get(name) ?? []
        if (history.at(-1)?.reference !== reference) history.push({ step, reference })
        variables?.set(name, history)
        return
      }
      case 'object':
        this.objects.set(report[1], { type: report[2], shape: report[3], argument: report[4], versions: [] })
        return
      case 'parts': {
        const [, number, size, recorded, labels, items] = report
        const versions = this.objects.get(number)?.versions ?? []
        const old = versions.at(-1)
        const parts = {
          step,
          size,
          labels: changed(old?.labels, labels, recorded),
          items: changed(old?.items, items, recorded),
        }
        if (size !== old?.size || parts.labels !== old.labels || parts.items !== old.items) versions.push(parts)
        return
      }
      default: {
        const frame = this.frames.get(report[1])
        if (frame) this.steps.push({ kind: report[0], frame, line: report[2], ...soFar })
      }
    }
  }

  /** The innermost first, each with the line that it is at. */
  stackAt(step: number): { frame: Frame; line: number }[] {
    const { frame, line = 0 } = this.steps[step] ?? {}
    const stack = frame ? [{ frame, line }] : []
    for (let callee = frame; callee?.caller; callee = callee.caller)
      stack.push({ frame: callee.caller, line: callee.callLine })
    return stack
  }

  /** In the order in which they were first bound. `step` is where each got its value. */
  variablesAt(step: number, { variables }: Frame): { name: string; reference: Reference; step: number }[] {
    return [...variables].flatMap(([name, history]) => {
      const { reference = null, step: boundAt = 0 } = latest(history, step) ?? {}
      return reference === null ? [] : [{ name, reference, step: boundAt }]
    })
  }

  /** Undefined for a value with no parts, and for an object that lay too deep to be recorded. */
  partsAt(step: number, reference: Reference): Parts | undefined {
    return typeof reference === 'number' ? latest(this.objects.get(reference)?.versions ?? [], step) : undefined
  }

  /** The last step, up to this one, at which the value or anything in it was seen to have changed. */
  lastChange(step: number, reference: Reference): number {
    let last = -1
    const reached = new Set([reference])
    for (const each of reached) {
      const parts = this.partsAt(step, each)
      if (!parts) continue
      // An object's first version is not a change to it.
      if (parts !== this.objects.get(Number(each))?.versions[0]) last = Math.max(last, parts.step)
      for (const item of parts.items) if (typeof item === 'number') reached.add(item)
    }
    return last
  }

  /** The nearest step after this one, or before it, that matches. */
  find(from: number, direction: 1 | -1, matches: (step: Step) => boolean): number | null {
    for (let at = from + direction, step = this.steps[at]; step; at += direction, step = this.steps[at])
      if (matches(step)) return at
    return null
  }
}

/** The very same list if nothing differs. */
function changed(old: Reference[] = [], changes: Changes, length: number): Reference[] {
  if (old.length <= length && changes.every(([at, to]) => old[at] === to)) return old
  const now = old.slice(0, length)
  for (const [at, to] of changes) now[at] = to
  return now
}

function latest<T extends { step: number }>(history: T[], step: number): T | undefined {
  let [low, high] = [0, history.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((history[middle]?.step ?? 0) <= step) low = middle + 1
    else high = middle
  }
  return history[low - 1]
}
