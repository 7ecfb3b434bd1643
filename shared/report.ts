// What many runs have in common: the causes of their failures, and what a change to the host would do to them.

/** In their order of precedence. */
export const OUTCOMES = ['broken', 'cured', 'changed', 'same', 'unknown'] as const
export type Outcome = (typeof OUTCOMES)[number]

export interface ChangedSnippet {
  /** From 1. */
  snippet: number
  outcome: Exclude<Outcome, 'same'>
  /** From what was recorded to what it gives under the change. */
  diff: string
  /** How it fails under the change. */
  error: string | null
}

/** What a change does to one run. */
export interface ChangedRun {
  outcome: Outcome
  /** Why it is unknown. */
  reason: string | null
  /** What was not recorded and had a part in the outcome, as in "a made-up answer from `get_invoice`". */
  restsOn: string[]
  snippets: ChangedSnippet[]
}

export function describeBroken({ snippets }: ChangedRun): string[] {
  return snippets.flatMap(({ snippet, outcome, error }) =>
    outcome === 'broken' ? `Snippet ${snippet} would fail: ${error?.split('\n')[0]}` : [],
  )
}
