// Monty never checks stubs, so we do: with ty, for traps, and by having a scratch host take them in.
import { boundFindings, type Finding, finding, type StubFinding } from '@shared/findings'
import { offsetAt, rangeAt, START, shiftLines } from '@shared/positions'
import { stubSource } from '@shared/stubs'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { Bodies } from '../../host/bodies/bodies'
import { EMPTY_WORKER, HostWorker } from '../../host/bodies/host-worker'
import { HostObjects } from '../../host/bodies/objects'
import { programOf } from '../../host/bodies/program'
import { type Catalog, isKind, type Member, type Scope } from '../../host/declarations/catalog'
import { classInfo } from '../../host/declarations/class-info'
import { declaredStubs } from '../../host/declarations/declared-text'
import type { Pool } from '../../monty/pool'
import { whyNoHostModules } from '../../monty/runtime'
import type { StubChunk } from '../../python/declarations'
import { lineEndsOf } from '../../python/edits'
import { topLevelName } from '../../python/imports'
import { isIdentifier, wordsOf } from '../../python/statements'
import { type Objection, readObjection } from '../../rules/messages'
import type { Probes } from '../probes/probes'
import { makeContext } from '../ty/context'
import { checkerFindings } from '../ty/diagnostics'
import { Lane } from '../ty/lane'
import { trapsIn } from './stub-traps'

const LANE_IDLE_MS = 3_000

/** Findings for a function with no body, from its own first line. They hold while `surroundings` is the same. */
interface Remembered {
  surroundings: string
  findings: StubFinding[]
}

export class StubChecker {
  private readonly lane: Lane
  private readonly oneAtATime = pLimit(1)
  private readonly idleTimer: NodeJS.Timeout
  private readonly remembered = new LRUCache<string, Remembered>({ max: 20_000 })

  constructor(
    private readonly pool: Pool,
    private readonly probes: Probes,
  ) {
    this.lane = new Lane(pool)
    this.idleTimer = setTimeout(() => this.lane.isIdle && this.lane.release(), LANE_IDLE_MS).unref()
  }

  check(catalog: Catalog): Promise<StubFinding[]> {
    return this.oneAtATime(async () => {
      const findings: StubFinding[] = []
      for (const scope of catalog.scopes.values()) findings.push(...(await this.checkFile(catalog, scope)))
      const isSaid = ({ module, line }: StubFinding) =>
        findings.some((other) => other.module === module && other.line === line && other.code === 'invalid-syntax')
      findings.push(...(await this.unservable(catalog)).filter((found) => !isSaid(found)))
      this.idleTimer.refresh()
      return boundFindings(findings)
    })
  }

  /** Why a host module cannot have this name, if it cannot. */
  async moduleNameProblem(module: string): Promise<string | null> {
    const lacking = whyNoHostModules(this.pool.runtime)
    if (lacking) return lacking
    const bad = module.split('.').find((part) => !isIdentifier(part))
    if (bad !== undefined) return `"${bad}" is not a Python identifier, so no snippet could import ${module || 'it'}.`
    const top = topLevelName(module)
    if (await this.probes.failureOf(`import ${top}`)) return null
    return `The sandbox provides ${top} itself, so an import of it never reaches the host.`
  }

  /** Most of a large stub file is functions with no body, and an edit to one of them leaves the others as they were. */
  private async checkFile(catalog: Catalog, scope: Scope): Promise<StubFinding[]> {
    const { module, chunks } = scope
    const problem = module === null ? null : await this.moduleNameProblem(module)
    if (problem) return [{ ...finding('stubs', 'error', 'bad-module-name', problem, START), module }]

    const { modules } = declaredStubs(catalog)
    const shared = chunks
      .filter((chunk) => !standaloneName(chunk, scope))
      .map(({ text }) => text)
      .join('')
    const others = [...modules].filter(([name]) => name !== module && wordsOf(shared).has(topLevelName(name)))
    const surroundings = makeContext({
      stubs: shared,
      imports: [],
      modules: new Map(others),
      scriptName: module ?? '',
    }).key
    const known = (chunk: StubChunk) => {
      const remembered = standaloneName(chunk, scope) ? this.remembered.get(chunk.text) : undefined
      return remembered?.surroundings === surroundings ? remembered.findings : undefined
    }
    const stale = new Set(chunks.filter((chunk) => !known(chunk)))
    const mentioned = wordsOf([...stale].map(({ text }) => text).join(''))
    const isNeeded = (chunk: StubChunk) => stale.has(chunk) || mentioned.has(standaloneName(chunk, scope) ?? '')
    const source = chunks.map((chunk) => (isNeeded(chunk) ? chunk.text : lineEndsOf(chunk.text))).join('')

    const members = [...scope.names.values()].flatMap((all) => all.slice(-1)).filter(({ chunk }) => stale.has(chunk))
    const fresh = [...(await this.askTy(catalog, module, source)), ...(await this.traps(catalog, members))]
    return chunks.flatMap((chunk, at) => {
      const remembered = stale.has(chunk) ? undefined : known(chunk)
      if (remembered) return remembered.map((found) => shiftLines(found, chunk.line))
      const own = fresh.filter(({ line }) => line >= chunk.line && line < (chunks[at + 1]?.line ?? Infinity))
      if (standaloneName(chunk, scope)) {
        this.remembered.set(chunk.text, { surroundings, findings: own.map((found) => shiftLines(found, -chunk.line)) })
      }
      return own.sort((a, b) => a.line - b.line)
    })
  }

  private async askTy(catalog: Catalog, module: string | null, source: string): Promise<StubFinding[]> {
    if (!source.trim()) return []
    const { modules } = declaredStubs(catalog)
    const isRelative = module !== null && /^from \./m.test(source)
    const folder = module?.includes('.') ? module.slice(0, module.lastIndexOf('.')) : module
    const context = makeContext({
      stubs: '',
      // A relative import needs its package fetched, and the file to be inside it.
      imports: isRelative ? [`import ${topLevelName(module)} as __package_stubs__`] : [],
      modules: new Map([...modules].filter(([name]) => isRelative || wordsOf(source).has(topLevelName(name)))),
      scriptName: isRelative ? `${folder?.replaceAll('.', '/')}/__checked__.pyi` : 'stubs.pyi',
    })
    const findings = checkerFindings({ ...(await this.lane.check(context, source)), death: null })
    const unknown = findings.map(readObjection).filter(({ kind }) => kind === 'no-name')
    const builtins = await this.probes.builtinsAmong(unknown.map(({ name }) => name))
    const enums = [...catalog.all()].flatMap((member) =>
      isKind(member, 'class') && classInfo(catalog, member).style === 'enum' ? member.declaration.name : [],
    )
    // A body runs on the host and is never shown to a real checker, so it may use what the checker does not know.
    const isFalseAlarm = ({ kind, name }: Objection) =>
      (kind === 'no-name' && builtins.has(name)) ||
      (kind.startsWith('no-') && HOST_SIDE.has(name)) ||
      (kind === 'no-module' && catalog.moduleNames.includes(name))
    // The checker has no `enum` module, and takes a member for its bare value.
    const isAboutAnEnum = ({ message }: Finding) =>
      message.includes('Literal[') && enums.some((name) => wordsOf(message).has(name))
    return findings
      .filter((found) => !isFalseAlarm(readObjection(found)) && !isAboutAnEnum(found) && !isMisreadBody(found, source))
      .map((found) => ({ ...asHarmlessImport(found), module }))
  }

  private async traps(catalog: Catalog, members: Member[]): Promise<StubFinding[]> {
    const builtins = await this.probes.builtinsAmong(members.map(({ declaration }) => declaration.name))
    return members.flatMap((member) => trapsIn(catalog, member, builtins))
  }

  private async unservable(catalog: Catalog): Promise<StubFinding[]> {
    if (programOf(catalog).every(({ mayFail }) => mayFail)) return []
    const worker = new HostWorker(this.pool, EMPTY_WORKER)
    const failures = await new Bodies(worker, new HostObjects(), catalog, { seed: 0 })
      .failures()
      .finally(() => worker.release())
    return failures.map(({ piece, exception, place: { module, line } }) => {
      const text = stubSource(catalog.stubs, module).split('\n')[line - 1] ?? ''
      const range = shiftLines(rangeAt(text, text.length - text.trimStart().length, text.length), line - 1)
      const message = `${piece.name ? `\`${piece.name}\`` : 'This statement'} cannot be served: ${exception.type}: ${exception.message}`
      const isTrap =
        isKind(catalog.members(module, piece.name).at(-1), 'variable') && exception.message.includes('cannot cross')
      return { ...finding('stubs', isTrap ? 'warning' : 'error', 'cannot-serve', message, range), module }
    })
  }
}

/** What the host's rewrite stands in for. */
const HOST_SIDE =
  wordsOf(`super staticmethod classmethod cached_property __future__ ConnectionError ConnectionAbortedError
  ConnectionRefusedError ConnectionResetError BrokenPipeError IOError EOFError UnicodeError`)

/** ty reads the text as a `.pyi`, where `n = 0` is a constant, and takes `cls` for an instance. */
function isMisreadBody(found: Finding, source: string): boolean {
  const { kind } = readObjection(found)
  if (kind === 'constant-attribute') return !wordsOf(source).has('Literal')
  return kind === 'not-callable' && source.startsWith('cls(', offsetAt(source, found))
}

/** The playground serves these modules' types, and a real host takes such stubs too. */
function asHarmlessImport(found: Finding): Finding {
  const { kind, name: module } = readObjection(found)
  if (kind !== 'no-module' || !['enum', 'pydantic', 'uuid'].includes(module)) return found
  const message = `Monty's checker has no \`${module}\`, so it cannot catch a wrong use of a type built on it.`
  return { ...found, severity: 'warning', message }
}

/** The chunk's function, if that is all it holds and it has no body, decorator or namesake. */
function standaloneName({ declarations }: StubChunk, scope: Scope): string | null {
  const [only] = declarations
  if (declarations.length !== 1 || only?.kind !== 'function' || only.hasBody || only.decorators.length > 0) return null
  return scope.names.get(only.name)?.length === 1 ? only.name : null
}
