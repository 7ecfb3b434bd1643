// The chain of run records is the one source of truth about a session. Records never change and point backwards, so a
// rewind, its undo and a branch all share them. Checkpoints only cache what they say.
import { type Recorded, type Result, recordOf } from '@shared/results'
import { type Settings, type TypeCheckMode, typeCheckOf } from '@shared/settings'
import type { ResetKind } from '@shared/transcript'
import { isEdgeCase } from '../files/call-lines'
import type { HandedOut } from '../host/declarations/handed-out'
import type { Exchange, Journal } from '../host/exchanges'
import type { FileState, MountedFiles } from '../host/os/mounted-files'
import { weakMemo } from '../memo'
import type { Usage } from '../monty/feed'
import type { Value } from '../monty/values'
import type { HostInterface, Interruption, Profile, RunMemory } from '../profiles/profile'
import { type ChanceNames, findChance, NO_CHANCE_NAMES } from '../python/chance'
import { bindingsOf } from '../python/session-names'
import type { Instrumentation, InstrumentedCode } from './instrument'

/** All that a snippet is run under. */
export interface Conditions {
  profile: Profile
  host: HostInterface
  settings: Settings
  /** Where `random` starts, in a worker that this snippet is the first to use. */
  seed: number
  mountedFiles: MountedFiles
  /** The call lines that may answer: the snippet's own, and those of the session's other snippets. */
  recording: { own: readonly string[]; others: readonly (readonly string[])[] }
}

export interface RunRequest extends Conditions {
  cellId: string
  source: string
  /** `objected`: ty had findings, but nothing was being refused. */
  check: 'passed' | 'objected' | 'skipped' | 'off'
  /** It has no code to run. */
  resets?: ResetKind
  /** Only on a copy of the session. */
  instrumentation?: Instrumentation
}

/** What the host remembers between snippets, besides the state of the stubs' bodies. */
export interface HostState {
  /** null until a snippet has changed one. */
  readonly files: FileState | null
  /** By stub. */
  readonly callCounts: ReadonlyMap<string, number>
}

/** What the host did in one run. */
export interface HostReport {
  /** All that the snippet asked, in order, with the answers. `journal` and `callLines` are taken from these. */
  readonly exchanges: readonly Exchange[]
  /** False if some were too many or too large to keep. */
  readonly hasAllExchanges: boolean
  readonly inputs: Readonly<Record<string, Value>>
  readonly journal: Journal
  /** The values that were made up for each stub, also where a stub's body called it. */
  readonly generated: ReadonlyMap<string, readonly Value[]>
  readonly callLines: readonly string[]
  /** The recording's answers that the run did not ask for. */
  readonly spareLines: readonly string[]
  readonly hasUsedTools: boolean
  /** It asked for a file, whether or not it got one. */
  readonly hasUsedFiles: boolean
  /** Of what it found in granted folders, which a replay reads again. */
  readonly diskFingerprint: string
  /** The paths that it met in real folders, each with whether it read the content. */
  readonly diskPaths: ReadonlyMap<string, boolean>
}

export const FRESH_HOST: HostState = { files: null, callCounts: new Map() }

export interface RunRecord extends HostReport {
  readonly request: RunRequest
  readonly result: Result
  readonly previous: RunRecord | null
  /** How many records come before it. */
  readonly depth: number
  /** False if it was refused or rolled back, or if all that it changed went with its own sandbox. */
  readonly hasEffect: boolean
  /** The newest snippet that the session's runner holds after this run. */
  readonly lastFeed: Feed | null
  /** What that Monty session has spent. A snippet that breaks the suspension limit has spent it, as on a real host. */
  readonly usage: Usage
  readonly hostState: HostState
  readonly memory: RunMemory
  /** What kept it from its own end, if its profile carries on after that and does not roll it back. */
  readonly survived?: Interruption
}

/** A snippet as a part of one Monty session. */
export interface Feed {
  readonly request: RunRequest
  readonly before: Feed | null
  /** Monty calls it `<python-input-number>`. */
  readonly number: number
  /** Its number on a real host, whose worker is also sent the snippets that do not parse. */
  readonly hostNumber: number
  readonly code: InstrumentedCode
  readonly completed: boolean
  /** `check` takes it to have completed, although it did not. */
  readonly isPresumed?: boolean
  /** The module-level line at which it raised. */
  readonly failedLine: number | null
  readonly handedOut: HandedOut
  readonly chanceNames: ChanceNames
  /** From this snippet on, `type` may no longer be the builtin. */
  readonly mayHideType: boolean
}

/** What a file holds of a run. */
export function recordedOf({ result, callLines, spareLines }: RunRecord): Recorded {
  return { calls: callLines, ...recordOf(result), ...(spareLines.length > 0 && { spareCalls: spareLines }) }
}

/** A host that checks only the first snippet of a session refuses no other. */
export function conditionsAfter(
  after: RunRecord | null,
  conditions: Conditions,
  otherwise: TypeCheckMode = 'warn',
): Conditions {
  const { profile, settings, host } = conditions
  const isChecked = profile.isChecked?.(!after?.usage.feeds, host) ?? true
  return isChecked || typeCheckOf(settings) !== 'block'
    ? conditions
    : { ...conditions, settings: { ...settings, typeCheck: otherwise } }
}

/** The request, with call lines that answer before its own do. */
export function withAnswers(request: RunRequest, lines: readonly string[] = []): RunRequest {
  const { own, others } = request.recording
  return lines.length > 0
    ? { ...request, recording: { own: [...lines, ...own.filter((line) => !isEdgeCase(line))], others } }
    : request
}

export function workingDirectory({ settings, mountedFiles }: Conditions): string {
  return settings.cwd ?? mountedFiles.mounts[0]?.path ?? '/'
}

/** The snippets that a new one builds on. */
export function feedBefore(after: RunRecord | null, { profile }: Conditions): Feed | null {
  return profile.keepsState ? (after?.lastFeed ?? null) : null
}

/** Oldest first. */
export function historyOf(last: Feed | null): Feed[] {
  const feeds: Feed[] = []
  for (let feed = last; feed; feed = feed.before) feeds.push(feed)
  return feeds.reverse()
}

/** The newest that matches. */
export function findFeed(last: Feed | null, matches: (feed: Feed) => boolean): Feed | null {
  let feed = last
  while (feed && !matches(feed)) feed = feed.before
  return feed
}

/** The newest that matches. */
export function findRecord(last: RunRecord | null, matches: (record: RunRecord) => boolean): RunRecord | null {
  let record = last
  while (record && !matches(record)) record = record.previous
  return record
}

/** The record that the state after `record` is due to. */
export function lastEffect(record: RunRecord | null): RunRecord | null {
  return findRecord(record, ({ hasEffect }) => hasEffect)
}

export const bindingsIn = weakMemo(({ request }: Feed) => bindingsOf(request.source))

/** The stubs whose bodies read a clock or `random`. A body may call one that is declared below it, hence twice. */
const chanceInStubs = weakMemo(({ catalog }: HostInterface) =>
  [...catalog.stubs, ...catalog.stubs].reduce((names, { source }) => findChance(source, names).names, NO_CHANCE_NAMES),
)

/** The names that lead to a clock or `random` when a snippet starts. */
export function chanceNamesBefore(before: Feed | null, { host }: Conditions): ChanceNames {
  if (before?.request.host === host) return before.chanceNames
  return new Map([...chanceInStubs(host), ...(before?.chanceNames ?? [])])
}
