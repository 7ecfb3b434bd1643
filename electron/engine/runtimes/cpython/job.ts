// What CPython is given to run a snippet as Monty ran it: its files and clock, and all that the host told it.
import { dirname } from 'node:path/posix'
import { MAX_OUTPUT_CHARS } from '@shared/bounds'
import { readOffset, readTime } from '@shared/clock'
import { pathIn } from '@shared/files'
import { osPolicyOf } from '@shared/settings'
import { isKind, isPrivate } from '../../host/declarations/catalog'
import { inputsOf } from '../../host/inputs'
import { filesIn } from '../../host/os/mounted-files'
import { childOf, type Folder, namesIn } from '../../host/os/tree'
import type { FeedHost } from '../../monty/feed'
import { readIfSmall } from '../../monty/read-values'
import { repr, reprString } from '../../monty/repr'
import type { Outcome, Thrown } from '../../monty/requests'
import { dict, list, mapValue, type Pair, tuple, type Value } from '../../monty/values'
import type { Pipeline } from '../../run/pipeline'
import { feedBefore, type RunRecord, workingDirectory } from '../../run/record'

/** Values are Python expressions. An object's attribute or method is named `id.name`. */
type Answer = { name: string } & ({ value: string } | { error: Thrown })

interface CapturedCalls {
  inputs: Record<string, string>
  /** Globals that the host supplies where the snippet has none. */
  hostNames: Record<string, string>
  modules: string[]
  moduleFolders: string[]
  lookups: Answer[]
  calls: (Answer & { arguments: string; isAsync: boolean; delaySecs: number })[]
}

/** A run on Monty, and the source that CPython is to run in its place. */
export interface ComparedRun {
  record: RunRecord
  source: string
}

export class TooManyFiles extends Error {}

const MAX_FILES = 2_000
const MAX_FILE_BYTES = 30e6
const MAY_USE_FILES = /\b(open|pathlib|os|glob|shutil)\b/

const heard = new WeakMap<RunRecord, CapturedCalls>()
const keys = new WeakMap<RunRecord, number>()
let lastKey = 0

export async function jobFor(runs: ComparedRun[], pipeline: Pipeline, signal?: AbortSignal): Promise<string> {
  const steps: object[] = []
  let [root, folder]: [Folder | null, string | null] = [null, null]
  for (const { record, source } of runs) {
    const { request, previous, hasUsedFiles } = record
    const { settings, mountedFiles, seed } = request
    const { datetime = '', timezone = '' } = osPolicyOf(settings)
    const time = readTime(datetime)
    const isFirst = !feedBefore(previous, request)
    const before: Folder | null =
      hasUsedFiles || MAY_USE_FILES.test(source) ? filesIn(mountedFiles, previous?.hostState.files ?? null).root : root
    if (!keys.has(record)) keys.set(record, ++lastKey)
    const captured = heard.get(record) ?? (await captureHostCalls(record, pipeline, signal))
    if (!signal?.aborted) heard.set(record, captured)
    steps.push({
      ...captured,
      key: `${keys.get(record)} ${source === request.source}`,
      source,
      isFirst,
      seed: String(seed),
      maxChars: MAX_OUTPUT_CHARS,
      environment: settings.env ?? {},
      clock: time && time.unixSeconds + time.microsecond / 1e6,
      offsetSecs: offsetOf(timezone, time ? new Date(time.unixSeconds * 1000) : new Date()),
      mounts: mountedFiles.mounts.map(({ path }) => path),
      files: before && (before !== root || steps.length === 0) ? contentsOf(before) : steps.length === 0 ? {} : null,
      cwd: isFirst || before !== root || folder !== workingDirectory(request) ? workingDirectory(request) : null,
    })
    ;[root, folder] = [before, workingDirectory(request)]
  }
  return JSON.stringify({ steps })
}

/** Pyodide has no time zones, so it gets the zone's offset at that moment. */
function offsetOf(timezone: string, at: Date): number {
  if (!timezone || readOffset(timezone) !== null) return readOffset(timezone) ?? 0
  const formatted = new Intl.DateTimeFormat('en', { timeZone: timezone, timeZoneName: 'longOffset' }).format(at)
  return readOffset(formatted.slice(-6)) ?? 0
}

/** In base 64, by path. A folder has null. */
function contentsOf(root: Folder): Record<string, string | null> {
  const contents: [string, string | null][] = []
  let bytes = 0
  const visit = (folder: Folder, path: string) => {
    for (const name of namesIn(folder)) {
      const node = childOf(folder, name)
      bytes += node?.kind === 'file' ? node.size : 0
      if (bytes > MAX_FILE_BYTES || contents.length > MAX_FILES)
        throw new TooManyFiles(
          `the mounts hold more than the ${MAX_FILES.toLocaleString('en')} files or ${MAX_FILE_BYTES / 1e6} MB that CPython is given`,
        )
      if (node?.kind === 'file') contents.push([pathIn(path, name), node.read().toString('base64')])
      if (node?.kind !== 'folder') continue
      contents.push([pathIn(path, name), null])
      visit(node, pathIn(path, name))
    }
  }
  visit(root, '/')
  return Object.fromEntries(contents)
}

/** Replays the run on a copy. Its journal answers, so no real tool is called. */
async function captureHostCalls(record: RunRecord, pipeline: Pipeline, signal?: AbortSignal): Promise<CapturedCalls> {
  const { request, previous, journal, result } = record
  const members = [...(request.host.catalog.scopes.get(null)?.names.keys() ?? [])].filter((name) => !isPrivate(name))
  const functions = members.filter((name) => isKind(request.host.catalog.members(null, name).at(-1), 'function'))
  const captured: CapturedCalls = {
    inputs: {},
    hostNames: Object.fromEntries(functions.map((name) => [name, format({ kind: 'function', name })])),
    modules: [],
    moduleFolders: [],
    lookups: [],
    calls: [],
  }
  const hasAHost =
    request.host.catalog.scopes.size > 1 || members.length > 0 || inputsOf(request.settings, request.source).size > 0
  if (result.status === 'refused' || (!hasAHost && result.callCount === 0 && !record.hasUsedFiles)) return captured

  const listening = (host: FeedHost, inputs: Record<string, Value>): FeedHost => {
    captured.inputs = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, format(value)]))
    return {
      settlesTogether: host.settlesTogether,
      refuseSleep: host.refuseSleep?.bind(host),
      async call(call) {
        const answer = await host.call(call)
        const { args = [], kwargs = [] } = readIfSmall(call) ?? {}
        const name = call.objectId ? `${call.objectId}.${call.name}` : call.name
        const made = {
          arguments: format(tuple(tuple(...args), dict(kwargs))),
          isAsync: Boolean(answer.isAsync),
          delaySecs: (answer.delayMs ?? 0) / 1000,
        }
        void Promise.resolve(answer.outcome).then((outcome) => {
          if (outcome.kind !== 'missing' && /^\w+$/.test(name))
            captured.hostNames[name] = format({ kind: 'function', name })
          captured.calls.push(...answerOf(name, outcome).map((each) => ({ ...each, ...made })))
        })
        return answer
      },
      async lookup(lookup) {
        const outcome = await host.lookup(lookup)
        if (lookup.objectId) captured.lookups.push(...answerOf(`${lookup.objectId}.${lookup.name}`, outcome))
        else if (outcome.kind === 'value') captured.hostNames[lookup.name] = format(outcome.value)
        return outcome
      },
      async os(call) {
        const outcome = await host.os(call)
        if (outcome.kind === 'moduleFile')
          captured.moduleFolders.push(dirname(outcome.path.replace(/\/__init__\.py$/, '')))
        if (outcome.kind === 'value' && call.operation === 'importModule') captured.modules.push(format(outcome.value))
        return outcome
      },
    }
  }
  await pipeline.run(request, previous, {
    answers: 'replay',
    keep: false,
    skipsWaits: true,
    journal,
    signal,
    captureHostCalls: listening,
  })
  return captured
}

function answerOf(name: string, outcome: Outcome): Answer[] {
  if (outcome.kind === 'value') return [{ name, value: format(outcome.value) }]
  return outcome.kind === 'raise' ? [{ name, error: { type: outcome.type, message: outcome.message } }] : []
}

/** As an expression that driver.py can read. */
function format(root: Value): string {
  const code = (text: string): Value => ({ kind: 'repr', text })
  const attributes = (pairs: Pair[]) => format(dict(pairs))
  const formatted = mapValue(root, (value) => {
    const object = (id: string, classId: string, pairs: string) =>
      code(`host_object('${id}', '${classId}', ${reprString(repr(value, 10_000))}, ${pairs})`)
    switch (value.kind) {
      case 'instance':
        return value.type.origin === 'host'
          ? object(value.id, value.type.id, repr(dict(value.attrs), Infinity))
          : code('anything')
      case 'type':
        return value.origin === 'host' ? object(value.id, '', attributes(value.attrs)) : code('anything')
      case 'module':
        return code(`host_module(${reprString(value.name)}, ${attributes(value.attrs)})`)
      case 'function':
        return code(`host_function(${reprString(value.name)})`)
      case 'namedtuple':
        return code(
          `named_tuple${repr(tuple(value.name.replace(/.*\./, ''), list(value.fields), list(value.items)), Infinity)}`,
        )
      case 'repr':
      case 'cycle':
      case 'builtin':
      case 'file':
        return code('anything')
      default:
        return value
    }
  })
  return repr(formatted, Infinity)
}
