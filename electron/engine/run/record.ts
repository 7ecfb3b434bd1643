// History: the feeds that made the session what it is. It is the one source of truth; checkpoints only cache it.
// Steps never change and point backwards, so a rewind, its undo and a branch all share them.
import type { Recorded } from '@shared/results'
import type { Settings } from '@shared/settings'
import type { Stubs } from '@shared/stubs'
import type { Decision } from '@shared/transcript'
import { bindingsIn, type Fed } from '../analysis/ty/context'
import type { HandedOut } from '../host/declarations/handed-out'
import type { ToolAnswer } from '../host/stub-calls'
import type { Usage } from '../monty/feed'
import type { Wrapped } from '../scratch/value-pause'
import type { Profile } from '../profiles/profile'

/** A snippet, and all that its run depends on. */
export interface Feed extends Pick<Fed, 'source' | 'check'> {
  entryId: string
  stubs: Stubs
  settings: Settings
  /** What the user did at pauses, by call number. */
  decisions: Map<number, Decision>
  profile: Profile
  /** What real tools answered, so that none is called twice. */
  toolAnswers: { key: string; answer: Promise<ToolAnswer> }[]
}

export function newFeed(
  entryId: string,
  source: string,
  check: Feed['check'],
  { stubs, settings, profile }: Pick<Feed, 'stubs' | 'settings' | 'profile'>,
): Feed {
  return { entryId, source, check, stubs, settings, profile, decisions: new Map(), toolAnswers: [] }
}

export interface Step extends Feed, Fed {
  previous: Step | null
  /** Monty calls this feed `<python-input-index>`. */
  index: number
  wrapped: Wrapped
  /** The module-level line at which it raised. */
  failedLine: number | null
  /** To tell when a replay goes differently. */
  gave: Pick<Recorded, 'output' | 'error'>
  usage: Usage
  handedOut: HandedOut
  /** Dumping the session killed its worker, here or earlier. */
  cannotDump: boolean
}

/** Oldest first. */
export function historyOf(head: Step | null): Step[] {
  const steps: Step[] = []
  for (let step = head; step; step = step.previous) steps.push(step)
  return steps.reverse()
}

export function findStep(head: Step | null, matches: (step: Step) => boolean): Step | null {
  let step = head
  while (step && !matches(step)) step = step.previous
  return step
}

/** Whether the text of any step binds the name at module level. */
export function hasBound(head: Step | null, name: string): boolean {
  return findStep(head, (step) => bindingsIn(step).some((bound) => bound.name === name)) !== null
}
