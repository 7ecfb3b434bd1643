// Every answer that a run got from outside the sandbox and cannot work out again.
import type { Decision } from '@shared/transcript'
import type { CallResult } from './backend'

/** What came from outside for one call. The user may let a call go on to a real tool, so it can have both. */
interface JournalEntry {
  decision?: Decision
  toolReply?: CallResult
}

/** By `StubCall.id`, in the order of the calls. */
export type Journal = ReadonlyMap<string, JournalEntry>

export const EMPTY_JOURNAL: Journal = new Map()

/** Writes the journal of one run, in front of that of an earlier run of the same snippet. */
export class JournalWriter {
  private readonly entries = new Map<string, JournalEntry>()

  constructor(private readonly earlier: Journal) {}

  /** What was written so far. An answer that arrives later, after a stop, is not added to it. */
  finish(): Journal {
    return this.entries.size > 0 ? new Map(this.entries) : EMPTY_JOURNAL
  }

  /** The earlier run's answer, which becomes this run's too. */
  recall<K extends keyof JournalEntry>(callId: string, kind: K): JournalEntry[K] {
    const answer = this.earlier.get(callId)?.[kind]
    if (answer) this.write(callId, { [kind]: answer })
    return answer
  }

  write(callId: string, answer: JournalEntry): void {
    this.entries.set(callId, { ...this.entries.get(callId), ...answer })
  }
}
