// Where each of the debugger's moves leads.
import type { Move } from '@shared/steps'
import { lastChangeOf } from './provenance'
import type { Frame, Step, Timeline } from './timeline'

/** @param frame the one that is being looked at @returns null if there is no such step */
export function destination(timeline: Timeline, from: number, frame: Frame, move: Move): number | null {
  const last = timeline.steps.length - 1
  const within = (step: number) => Math.min(Math.max(step, 0), last)
  switch (move.kind) {
    case 'to':
      return within(move.step)
    case 'frame':
      return from
    case 'step':
      return within(from + move.direction)
    case 'over':
    case 'out': {
      // By frame, not by depth: other tasks run in between.
      const stack = timeline.stackAt(from).map((each) => each.frame)
      const wanted = new Set(stack.slice(stack.indexOf(frame) + (move.kind === 'out' ? 1 : 0)))
      return timeline.find(from, move.direction, (step) => wanted.has(step.frame)) ?? (move.direction > 0 ? last : 0)
    }
    case 'line': {
      const isThere = ({ kind, line, frame }: Step) =>
        kind === 'line' && line === move.line && frame.snippet === move.snippet
      const otherEnd = move.direction > 0 ? -1 : last + 1
      return timeline.find(from, move.direction, isThere) ?? timeline.find(otherEnd, move.direction, isThere)
    }
    case 'change':
      return lastChangeOf(timeline, from, frame, move.variable, move.path)
  }
}
