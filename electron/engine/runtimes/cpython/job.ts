// What CPython is given to run a snippet as Monty ran it: its files and clock, and all that the host told it.

import { dirname } from 'node:path/posix'
import { MAX_OUTPUT_CHARS } from '@shared/bounds'
import { readOffset, readTime } from '@shared/clock'
import { pathIn } from '@shared/files'
import { osPolicyOf } from '@shared/settings'
import { formatCount } from '@shared/text'
import { isKind, isPrivate } from '../../host/declarations/catalog'
import { filesIn } from '../../host/os/mounted-files'
import { childOf, type Folder, namesIn } from '../../host/os/tree'
import { weakMemo } from '../../memo'
import { readIfSmall } from '../../monty/read-values'
import { forKinds, repr, reprString, type SourceRules, toPythonSource } from '../../monty/repr'
import type { Outcome, Thrown } from '../../monty/requests'
import { dict, list, type TypeValue, tuple, type Value } from '../../monty/values'
import { feedBefore, type RunRecord, workingDirectory } from '../../run/record'
import { CannotCompare } from './interpreter'

/** Values are Python expressions. An object's attribute or method is named `id.name`. */
type Answer = { name: string } & ({ value: string } | { error: Thrown })

interface HostAnswers {
  inputs: Record<string, string>
  /** Globals that the host supplies where the snippet has none. */
  hostNames: Record<string, string>
  modules: string[]
  moduleFolders: string[]
  lookups: Answer[]
  absentAttributes: string[]
  calls: (Answer & { arguments: string; isAsync: boolean; delaySecs: number })[]
}

/** A run on Monty, and the source that CPython is to run in its place. */
export interface ComparedRun {
  record: RunRecord
  source: string
}

const MAX_FILES = 2_000
const MAX_FILE_BYTES = 30e6
const MAY_USE_FILES = /\b(open|pathlib|os|glob|shutil)\b/

/** As expressions that driver.py can read. */
const FOR_THE_DRIVER: SourceRules = {
  ...forKinds(['repr', 'cycle', 'builtin', 'file'], () => 'anything'),
  instance: (part, write) =>
    part.type.origin === 'host' ? hostObject(part, part.type, write(dict(part.attrs))) : 'anything',
  type: (part, write) => (part.origin === 'host' ? hostObject(part, null, write(dict(part.attrs))) : 'anything'),
  module: ({ name, attrs }, write) => `host_module(${reprString(name)}, ${write(dict(attrs))})`,
  function: ({ name }) => `host_function(${reprString(name)})`,
  namedtuple: ({ name, fields, items }, write) =>
    `named_tuple${write(tuple(name.replace(/.*\./, ''), list(fields), list(items)))}`,
}

const keys = new WeakMap<RunRecord, number>()
let lastKey = 0

export function jobFor(runs: ComparedRun[]): string {
  const steps: object[] = []
  let [root, folder]: [Folder | null, string | null] = [null, null]
  let hasReadClock = false
  for (const { record, source } of runs) {
    const { request, previous, hasUsedFiles } = record
    const { settings, mountedFiles, seed } = request
    const { datetime = '', timezone = '', sleep } = osPolicyOf(settings)
    hasReadClock ||= record.result.readsClock ?? false
    const time = readTime(datetime)
    const isFirst = !feedBefore(previous, request)
    const before: Folder | null =
      hasUsedFiles || MAY_USE_FILES.test(source) ? filesIn(mountedFiles, previous?.hostState.files ?? null).root : root
    if (!keys.has(record)) keys.set(record, ++lastKey)
    steps.push({
      ...hostAnswersIn(record),
      key: keys.get(record),
      source,
      isFirst,
      seed: String(seed),
      maxChars: MAX_OUTPUT_CHARS,
      environment: settings.env ?? {},
      clock: time && time.unixSeconds + time.microsecond / 1e6,
      // Only code that reads a clock could tell that its sleeps were skipped.
      sleeps: hasReadClock && sleep !== 'zero',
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
        throw new CannotCompare(
          `the mounts hold more than the ${formatCount(MAX_FILES)} files or ${MAX_FILE_BYTES / 1e6} MB that CPython is given`,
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

const hostAnswersIn = weakMemo(({ request, inputs, exchanges, hasAllExchanges }: RunRecord): HostAnswers => {
  if (!hasAllExchanges) throw new CannotCompare('the host was asked too much for all of its answers to be kept')
  const { catalog } = request.host
  const members = [...(catalog.scopes.get(null)?.names.keys() ?? [])].filter((name) => !isPrivate(name))
  const functions = members.filter((name) => isKind(catalog.members(null, name).at(-1), 'function'))
  const answers: HostAnswers = {
    inputs: Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, format(value)])),
    hostNames: Object.fromEntries(functions.map((name) => [name, format({ kind: 'function', name })])),
    modules: [],
    moduleFolders: [],
    lookups: [],
    absentAttributes: [],
    calls: [],
  }
  for (const { asked, outcome, isAsync = false, delayMs = 0 } of exchanges) {
    if (outcome?.kind === 'missing' && asked.kind === 'lookup' && asked.objectId)
      answers.absentAttributes.push(`${asked.objectId}.${asked.name}`)
    if (!outcome || outcome.kind === 'missing') continue
    if (asked.kind === 'os') {
      if (outcome.kind === 'value') answers.modules.push(format(outcome.value))
      if (outcome.kind === 'moduleFile')
        answers.moduleFolders.push(dirname(outcome.path.replace(/\/__init__\.py$/, '')))
      continue
    }
    const name = asked.objectId ? `${asked.objectId}.${asked.name}` : asked.name
    if (asked.kind === 'call') {
      const { args = [], kwargs = [] } = readIfSmall(asked) ?? {}
      const made = { arguments: format(tuple(tuple(...args), dict(kwargs))), isAsync, delaySecs: delayMs / 1000 }
      if (/^\w+$/.test(name)) answers.hostNames[name] = format({ kind: 'function', name })
      answers.calls.push(...answerOf(name, outcome).map((each) => ({ ...each, ...made })))
    } else if (asked.objectId) answers.lookups.push(...answerOf(name, outcome))
    else if (outcome.kind === 'value') answers.hostNames[name] = format(outcome.value)
  }
  return answers
})

function answerOf(name: string, outcome: Outcome): Answer[] {
  if (outcome.kind === 'value') return [{ name, value: format(outcome.value) }]
  return outcome.kind === 'raise' ? [{ name, error: { type: outcome.type, message: outcome.message } }] : []
}

function format(value: Value): string {
  return toPythonSource(value, FOR_THE_DRIVER)
}

function hostObject(object: Value & { id: string }, type: TypeValue | null, attributes: string): string {
  const kind = format(tuple(type?.id ?? '', type?.name ?? 'type', type?.isDataclass ?? false))
  return `host_object('${object.id}', ${kind}, ${reprString(repr(object, 10_000))}, ${attributes})`
}
