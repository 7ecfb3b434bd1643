// The Monty sessions of a recorded command as runs: one for each set of stubs and settings.

import { MAX_ANSWER_CHARS } from '@shared/bounds'
import { formatTime } from '@shared/clock'
import { type Limits, type OsPolicy, PROFILE_DEFAULTS, type ProfileName, type Settings } from '@shared/settings'
import { NO_STUBS, type Stubs, stubSource, withStubFile } from '@shared/stubs'
import { groupBy } from '../../../group-by'
import { recordedValueText } from '../../../host/recording/call-recorder'
import type { Configuration } from '../../../monty/read-requests'
import { pairsOf } from '../../../monty/values'
import { PYDANTIC_AI_IMPORTS } from '../../../profiles/pydantic-ai/declarations'
import { CALL_TOOL } from '../../../profiles/tool-table'
import { mayUseRandom } from '../../../python/chance'
import { nameSnippets, type ObservedCell, type ObservedRun, type ObservedSnippet, snippetsOf } from '../observed'
import { SeenCalls } from './seen-calls'
import { SeenEnvironment } from './seen-environment'
import { resultOfFeed } from './seen-results'
import type { SeenFeed, SeenSession } from './worker-log'

const MONTY_DEFAULTS: Limits = { max_recursion_depth: 1_000 }
const READS_CLOCK = /\b(now|today|time|time_ns|monotonic|perf_counter)\(\s*(\)|[\w.]*(tz|zone|utc|UTC))/

/** @param isOver whether the command has ended, so that a snippet with no end will not get one */
export function runsOf(sessions: SeenSession[], startedAt: Date, isOver: boolean): ObservedRun[] {
  const used = sessions.filter(({ feeds }) => feeds.length > 0)
  const alike = groupBy(used, ({ configuration }) => JSON.stringify(configuration))
  return [...alike.values()].flatMap((group) =>
    group[0] ? runOf(group, group[0].configuration, startedAt, isOver) : [],
  )
}

function runOf(sessions: SeenSession[], configuration: Configuration, startedAt: Date, isOver: boolean): ObservedRun {
  const feeds = sessions.flatMap((session) => session.feeds)
  const profile = profileOf(configuration, sessions)
  const [calls, environment] = [new SeenCalls(profile), new SeenEnvironment()]
  const mayBeDisguised = feeds.some(({ request }) => /collections|\.(keys|values|items)\(\)\s*$/.test(request.code))
  const cwd = feeds.find(({ request }) => request.cwd)?.request.cwd
  const gaps = new Set<string>()
  let stubs = withStubFile(NO_STUBS, null, configuration.stubs)
  if (cwd) environment.takeFolder(cwd)

  const observe = (feed: SeenFeed): ObservedSnippet => {
    for (const { asked, outcome } of feed.exchanges) {
      if (asked.kind !== 'os' || !outcome) continue
      environment.take(asked, outcome, feed)
      if (asked.operation === 'importStubs' && outcome.kind === 'value')
        for (const [module, source] of pairsOf(outcome.value))
          stubs = withStubFile(stubs, String(module), String(source))
    }
    const { code, inputs = {}, skipTypeCheck = false } = feed.request
    return {
      kind: 'snippet',
      source: code,
      skipCheck: skipTypeCheck && configuration.isChecked && profile === 'repl',
      inputs: new Map(Object.entries(inputs)),
      calls: calls.of(feed),
      ...(feed.end || isOver
        ? resultOfFeed(feed, mayBeDisguised)
        : { result: { output: feed.output, value: null, error: null } }),
    }
  }
  const cells = sessions.flatMap((session, at): ObservedCell[] => {
    const before = sessions[at - 1]
    const goesOn = session.loaded !== undefined && session.loaded === before?.dumped
    if (session.loaded && !goesOn)
      gaps.add('A session started from a snapshot, so it may use variables that no snippet here sets.')
    // A session whose only snippet was refused has left nothing to forget.
    const isEmpty = before?.feeds.every(({ end }) => end?.kind === 'typingError') ?? true
    const restarts = PROFILE_DEFAULTS[profile].keepsState && !goesOn && !isEmpty
    return [...(restarts ? [{ kind: 'restart' } as const] : []), ...session.feeds.map(observe)]
  })

  const snippets = snippetsOf({ cells })
  // A name that the host looks up is the same to a snippet as one that it passes in.
  for (const { inputs } of snippets)
    for (const [name, value] of calls.constants.get(null) ?? []) if (!inputs.has(name)) inputs.set(name, value)
  const { mounts, files, gaps: fileGaps } = environment.finish()
  const { osPolicy, gaps: chanceGaps } = policyOf(configuration, profile, environment, snippets, startedAt)
  const stopped = nameSnippets(snippets, ({ result }) => result?.error === 'stopped')
  if (stopped) gaps.add(`The host ended its worker during ${stopped}, which is recorded as stopped.`)
  const defaults = PROFILE_DEFAULTS[profile]
  const settings: Settings = {
    profile,
    ...(profile === 'repl' && !configuration.isChecked && { typeCheck: 'off' }),
    limits: without(
      { ...configuration.limits, max_tool_calls: calls.callBudget },
      { ...MONTY_DEFAULTS, ...defaults.limits },
    ),
    behaviours: {},
    ...(Object.keys(osPolicy).length > 0 && { osPolicy }),
    ...(environment.env && { env: environment.env }),
    ...(Object.keys(mounts).length > 0 && { mounts }),
    ...((cwd || '/') !== (Object.keys(mounts)[0] ?? '/') && { cwd: cwd || '/' }),
  }
  const all = [...gaps, ...fileGaps, ...chanceGaps]
  return { settings, seed: configuration.seed, stubs: withModuleConstants(stubs, calls), files, cells, gaps: all }
}

function profileOf({ stubs, isChecked, limits, osPolicy }: Configuration, sessions: SeenSession[]): ProfileName {
  const hasLimitsOf = (profile: ProfileName) => limits.max_memory === PROFILE_DEFAULTS[profile].limits.max_memory
  if (stubs.startsWith(PYDANTIC_AI_IMPORTS) || (!stubs && osPolicy.sleep === 'call_host' && hasLimitsOf('pydantic-ai')))
    return 'pydantic-ai'
  const feeds = sessions.flatMap((session) => session.feeds)
  const isBridged = feeds.some(({ request }) => request.code.includes(`${CALL_TOOL}(`))
  return !stubs && !isChecked && feeds.length === sessions.length && (isBridged || hasLimitsOf('fastmcp'))
    ? 'fastmcp'
    : 'repl'
}

/** The worker reads the system's clock and entropy by itself, so neither is on the wire. */
function policyOf(
  { osPolicy, seed }: Configuration,
  profile: ProfileName,
  environment: SeenEnvironment,
  snippets: ObservedSnippet[],
  startedAt: Date,
): { osPolicy: OsPolicy; gaps: string[] } {
  const timed =
    (environment.time || !osPolicy.datetime) && nameSnippets(snippets, ({ source }) => READS_CLOCK.test(source))
  const datetime = environment.time ?? (timed ? formatTime(startedAt) : osPolicy.datetime)
  const isSeeded = seed !== null || osPolicy.random_start || snippets.some(({ source }) => /\bseed\([^)]/.test(source))
  const drawn = !isSeeded && nameSnippets(snippets, ({ source }) => mayUseRandom(source))
  const defaults = PROFILE_DEFAULTS[profile].osPolicy ?? {}
  const system = Object.fromEntries(Object.keys(defaults).map((key) => [key, 'system']))
  return {
    osPolicy: without({ ...system, ...osPolicy, ...(datetime && { datetime }) }, defaults),
    gaps: [
      ...(timed ? [`The clock ran on during ${timed}. Here it stands at ${datetime}, so exact times may differ.`] : []),
      ...(drawn ? [`The numbers that \`random\` drew in ${drawn} cannot be recorded, so a replay draws others.`] : []),
    ],
  }
}

/** The entries that say something which the defaults do not. */
function without<T extends object>(all: T, defaults: T): T {
  const usual = new Map(Object.entries(defaults))
  return Object.fromEntries(
    Object.entries(all).filter(([key, value]) => value !== undefined && value !== usual.get(key)),
  ) as T
}

function withModuleConstants(declared: Stubs, { constants }: SeenCalls): Stubs {
  let stubs = declared
  for (const [module, values] of constants) {
    if (module === null) continue
    const lines = [...values].flatMap(([name, value]) => {
      const text = recordedValueText(value, null, MAX_ANSWER_CHARS)
      return text ? `${name} = ${text}` : []
    })
    stubs = withStubFile(stubs, module, [stubSource(stubs, module).trimEnd(), ...lines].filter(Boolean).join('\n'))
  }
  return stubs
}
