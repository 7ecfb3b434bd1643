// "Can I use…?" for one worker: measured there, and kept by version.
import { createHash } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Reference, ReferenceRow } from '@shared/reference'
import { NO_STUBS } from '@shared/stubs'
import { version } from '../../../package.json'
import { Lane } from '../analysis/ty/lane'
import { writeBytes } from '../files/disk'
import { Catalog } from '../host/declarations/catalog'
import { weakMemo } from '../memo'
import type { Pool } from '../monty/pool'
import { Outline } from '../python/outline'
import { RULES } from '../rules'
import { check } from '../rules/find'
import { substituteFor } from '../rules/substitutes'
import { cpython, type Example } from './cpython'
import { checkExamples, runExamples, type Tried } from './measure'

const HOST_REFUSALS: [refusal: RegExp, needed: string][] = [
  [/^PermissionError: Permission denied: /, 'It needs a host that mounts the folder. Here, add one in the Files tab.'],
  [/^RuntimeError: 'os\.urandom' is not supported/, 'It needs a host that gives the sandbox randomness.'],
  [
    /^RuntimeError: 'os\.(getenv|environ)' is not supported/,
    'It needs a host that sets variables. Here, use the Environment tab.',
  ],
]

const existence = weakMemo((_: Pool) => new Map<string, Promise<Map<string, boolean>>>())

/** Which of CPython's names the worker has. @param group a module, a type, `builtins` or `modules` */
export function namesIn(pool: Pool, group: string): Promise<Map<string, boolean>> {
  const measure = async () => {
    const examples = cpython().rows.flatMap((row) =>
      group === 'modules' && row.section === group
        ? { ...row, group, example: `import ${row.id}` }
        : row.group === group
          ? row
          : [],
    )
    const tried = examples.length > 0 ? await runExamples(pool, examples) : []
    return new Map(examples.map(({ id }, at) => [id.slice(id.lastIndexOf('.') + 1), tried[at]?.exists ?? true]))
  }
  const names = existence(pool).get(group) ?? measure()
  existence(pool).set(group, names)
  return names
}

export async function loadReference(
  pool: Pool,
  cacheFolder: string,
  onProgress: (share: number) => void,
): Promise<Reference> {
  if (!cacheFolder) return measureReference(pool, onProgress)
  const advice = createHash('sha1').update(JSON.stringify(RULES)).digest('hex').slice(0, 8)
  const path = join(cacheFolder, `reference-${version}-${pool.runtime.version}-${cpython().hash}-${advice}.json`)
  const cached: Reference | null = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => null)
  if (Array.isArray(cached?.rows)) return cached
  const reference = await measureReference(pool, onProgress)
  // Without the cache it is only measured again.
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeBytes(path, JSON.stringify(reference)))
    .catch(() => {})
  return reference
}

export async function measureReference(
  pool: Pool,
  onProgress: (share: number) => void = () => {},
  examples = cpython().rows,
): Promise<Reference> {
  const groups = new Map<string, Example[]>()
  for (const each of examples)
    groups.set(each.group ?? ` ${each.id}`, [...(groups.get(each.group ?? ` ${each.id}`) ?? []), each])
  let done = 0
  const forEachGroup = async <T>(work: (group: Example[]) => Promise<T[]>) => {
    const results: T[] = []
    for (const group of groups.values()) {
      results.push(...(await work(group)))
      done += group.length
      onProgress(done / examples.length / 2)
    }
    return results
  }
  const lane = new Lane(pool)
  const [tried, accepted] = await Promise.all([
    forEachGroup((group) => runExamples(pool, group)),
    forEachGroup((group) => checkExamples(lane, group)),
  ]).finally(() => lane.release())
  const rows = [...groups.values()]
    .flat()
    .flatMap((example, at) => (tried[at] ? rowOf(example, tried[at], accepted[at] ?? false) : []))
  const byId = new Map(rows.filter(({ section }) => section !== 'language').map((row) => [row.id, row]))
  for (const row of rows.filter((each) => !each.runs || each.agrees === false))
    for (const word of row.words) byId.get(word)?.gaps.push(row.id)
  return { montyVersion: pool.runtime.version, cpythonVersion: cpython().version, rows }
}

function rowOf(each: Example, { runs, result }: Tried, isAccepted: boolean): ReferenceRow {
  const { id, title, section, topic, words = [], example, cpython: expected } = each
  // The examples run with no host, which refuses what a host with a mount or an environment would answer.
  const needed = HOST_REFUSALS.find(([refusal]) => refusal.test(result))?.[1]
  const agrees = runs && expected !== null ? result === expected : null
  const isFine = runs && isAccepted && agrees !== false
  return {
    id,
    title,
    section,
    topic,
    words,
    example,
    isAccepted,
    runs: runs || needed !== undefined,
    agrees,
    monty: result,
    cpython: expected?.replace(/^!/, 'raises ') ?? null,
    substitute: isFine || needed ? null : adviceOn(each, result),
    needs: needed ?? null,
    gaps: [],
  }
}

function adviceOn({ id, example, group }: Example, result: string): string | null {
  const direct = RULES.find((rule) => rule.id === id || rule.topic === id)?.help ?? substituteFor(id)
  if (direct || (group !== null && group !== 'builtins')) return direct ?? null
  const subject = { outline: new Outline(example), catalog: Catalog.of(NO_STUBS), findings: [] }
  const missing = /(?:named|name) '([\w.]+)'/.exec(result)?.[1]
  return RULES.find((rule) => check(rule, subject).length > 0)?.help ?? (missing && substituteFor(missing)) ?? null
}
