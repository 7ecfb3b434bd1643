// The steps of one run, and how each variable and each object stood at every one of them.
import type { StepKind } from '@shared/steps'
import type { ContainerKind as ValueShape } from '@shared/values/graph'
import type { SteppedCode } from './stepped-code'

/** An object's number or, for a value with no parts, its type's name, a space and its text. */
export type Reference = number | string

type Changes = [at: number, to: Reference][]

/** What hooks.py prints. */
export type Report =
  | [kind: 'count', steps: number]
  | [
      kind: 'frame',
      number: number,
      caller: number | null,
      calledAt: number,
      snippet: number,
      definition: number,
      name: string,
    ]
  | [kind: 'seen', frame: number, place: number, value: Reference]
  | [kind: 'variable', frame: number, name: string, to: Reference | null]
  | [kind: 'object', number: number, type: string, shape: ContainerKind, argument: string]
  | [kind: 'parts', number: number, size: number, recorded: number, labels: Changes, items: Changes]
  | [kind: StepKind, frame: number, at: number]

/** An `opaque` object's only part is its text. */
type ContainerKind = ValueShape | 'opaque'

export interface Frame {
  id: number
  name: string
  snippet: number
  /** The offset of its function. */
  definition: number
  caller: Frame | null
  /** The offset of the caller's statement. */
  calledAt: number
  callees: Frame[]
  depth: number
  /** The indexes of its own. */
  steps: number[]
  variables: Map<string, { step: number; reference: Reference | null }[]>
}

export interface Step {
  kind: StepKind
  frame: Frame
  /** The offset of its statement. */
  at: number
  line: number
  /** The values that watched.ts lists for the statement, each with the first step after it was worked out. */
  seen?: { step: number; reference: Reference }[]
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
  /** What a defaultdict's repr starts with, or a closure's whole repr. */
  argument: string
  versions: Parts[]
}

export class Timeline {
  readonly steps: Step[] = []
  readonly frames = new Map<number, Frame>()
  readonly objects = new Map<number, RecordedObject>()
  /** The run took at least this many steps, which is known only if some were not recorded. */
  counted = 0

  constructor(readonly code: SteppedCode) {}

  /** @param soFar what the run had printed and called */
  add(report: Report, soFar: Pick<Step, 'printedChars' | 'callCount'>): void {
    const step = this.steps.length
    switch (report[0]) {
      case 'count':
        this.counted = report[1]
        return
      case 'frame': {
        const [, id, callerId, calledAt, snippet, definition, name] = report
        const caller = this.frames.get(callerId ?? -1) ?? null
        const depth = caller ? caller.depth + 1 : 0
        const frame = {
          id,
          name,
          snippet,
          definition,
          caller,
          calledAt,
          callees: [],
          depth,
          steps: [],
          variables: new Map(),
        }
        this.frames.set(id, frame)
        caller?.callees.push(frame)
        return
      }
      case 'seen': {
        const running = this.steps[this.frames.get(report[1])?.steps.at(-1) ?? -1]
        if (!running) return
        running.seen ??= []
        running.seen[report[2]] = { step, reference: report[3] }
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
        const [kind, id, at] = report
        const frame = this.frames.get(id)
        if (frame) this.addStep({ kind, frame, at, line: this.code.lineAt(frame.snippet, at), ...soFar })
      }
    }
  }

  addStep(step: Step): void {
    step.frame.steps.push(this.steps.push(step) - 1)
  }

  /** The innermost first, each with the statement that it is at. */
  stackAt(step: number): Pick<Step, 'frame' | 'at' | 'line'>[] {
    const { frame, at = 0, line = 0 } = this.steps[step] ?? {}
    const stack = frame ? [{ frame, at, line }] : []
    for (let callee = frame; callee?.caller; callee = callee.caller) {
      const { caller, calledAt } = callee
      stack.push({ frame: caller, at: calledAt, line: this.code.lineAt(caller.snippet, calledAt) })
    }
    return stack
  }

  /** What a name stands for in a frame: its own variable, or else the top level's. */
  referenceTo(step: number, frame: Frame, name: string): Reference | undefined {
    const history = frame.variables.get(name) ?? this.frames.values().next().value?.variables.get(name)
    return latest(history ?? [], step)?.reference ?? undefined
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
