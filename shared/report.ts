// What many runs have in common: the causes of their failures, and what a change to the host would do to them.
import { counted } from './text'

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

export const CAUSE_KINDS = {
  gap: 'Python that Monty lacks',
  argument: 'A wrong call to a tool',
  shape: "A wrong guess at a result's shape",
  absent: 'A value that was absent or None',
  tool: "A tool's own error",
  limit: 'A limit',
  other: 'A fault in the code itself',
} as const
export type CauseKind = keyof typeof CAUSE_KINDS

export interface FailurePlace {
  file: string
  /** From 1. */
  snippet: number
  /** Within the snippet. A file does not record it, so it is null unless the code shows it. */
  line: number | null
}

export interface Cause {
  kind: CauseKind
  /** The same for every failure with this cause, whatever its ids, values and names. */
  title: string
  tool: string | null
  field: string | null
  /** Of snippets that failed. */
  count: number
  /** Of all failures, from 0 to 1. */
  share: number
  /** How many of them the model answered with another snippet. */
  retries: number
  /** Of the first of `places`. */
  example: { code: string; error: string }
  advice: string[]
  /** For the model's instructions. */
  promptLine: string | null
  /** How many of the snippets that Fix all was tried on then ran. null if it was tried on none. */
  rescued: { count: number; tried: number } | null
  places: FailurePlace[]
}

export interface Report {
  /** Those that could be read. */
  files: number
  failedFiles: number
  snippets: number
  failures: number
  /** Snippets that have no recorded result, since they were never run. */
  unrun: number
  /** Most frequent first. */
  causes: Cause[]
  tools: { name: string; calls: number; errors: number }[]
  unreadable: { file: string; error: string }[]
}

/** What a change does to all the runs. */
export interface TriedChange {
  outcomes: Record<Outcome, number>
  /** How the tools differ from the stubs that the runs had. */
  differences: string[]
  /** Those that are not the same, in the order of `OUTCOMES`. */
  runs: (ChangedRun & { file: string })[]
  /** Files that it was stopped before. */
  untried: number
}

export function describeReport({ files, failedFiles, snippets, failures, unrun }: Report): string {
  const failed =
    failures === 0
      ? 'No failure is recorded'
      : `${counted(failures, 'snippet')} failed, in ${counted(failedFiles, 'file')}`
  const never = unrun > 0 ? ` ${counted(unrun, 'snippet')} ${unrun === 1 ? 'has' : 'have'} no recorded result.` : ''
  return `${counted(files, 'file')} with ${counted(snippets, 'snippet')}. ${failed}.${never}`
}

export function describeCount({ count, share, retries }: Cause): string {
  return `${counted(count, 'failure')}, ${Math.round(share * 100)}% of all, and ${retries} ${retries === 1 ? 'retry' : 'retries'}`
}

export function describeRescue({ rescued, count }: Cause): string | null {
  return (
    rescued &&
    `Fix all would have rescued ${rescued.count} of ${rescued.tried < count ? `the ${rescued.tried} that it was tried on` : count}.`
  )
}

export function describeChangedRun({ reason, restsOn, snippets, outcome }: ChangedRun): string {
  if (reason) return reason
  const own = snippets.filter((each) => each.outcome === outcome)
  const which = `${own.length === 1 ? 'snippet' : 'snippets'} ${own.map(({ snippet }) => snippet).join(', ')}`
  const error = outcome === 'broken' ? `: ${own[0]?.error?.split('\n')[0]}` : ''
  return `${which}${error}${restsOn.length > 0 ? `. It rests on ${restsOn.join(', and on ')}` : ''}`
}
