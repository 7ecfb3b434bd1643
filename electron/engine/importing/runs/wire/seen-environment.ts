// The files, variables and clock of a host, as far as its answers to OS calls show them.
import { MAX_SESSION_FILES, MAX_SESSION_FILES_BYTES } from '@shared/bounds'
import { isUnder, namesOf, pathIn, pathProblem, type SessionFile } from '@shared/files'
import type { MountMode } from '@shared/settings'
import { counted } from '@shared/text'
import type { OsCall } from '../../../monty/events'
import { subjectOf } from '../../../monty/os-calls'
import type { Outcome } from '../../../monty/requests'
import { isCompound, itemsOf, pairsOf, type Value } from '../../../monty/values'
import { isoText } from '../../../profiles/frameworks/json-text'

const WRITES = /^(write|append|create|mkdir|unlink|rmdir|rename)/
const FOLDER_BIT = 0o040000n

export class SeenEnvironment {
  env: Record<string, string> | undefined
  /** The first that the host told. */
  time: string | undefined
  /** What was there before any snippet ran. A file that was never read has null. */
  private readonly atStart = new Map<string, Uint8Array | 'folder' | null>()
  /** What the snippets have made or replaced, and in which of them. */
  private readonly written = new Map<string, object>()
  private readonly appendedBytes = new Map<string, number>()
  private readonly served = new Set<string>()
  private readonly unserved = new Set<string>()
  private readonly modes = new Map<string, MountMode>()

  /** @param feed tells one snippet from another */
  take(call: OsCall, outcome: Outcome, feed: object): void {
    const value = outcome.kind === 'value' ? outcome.value : undefined
    const path = subjectOf(call)
    if (outcome.kind === 'moduleFile') this.saw(outcome.path, Buffer.from(outcome.source))
    else if (call.operation === 'getenv' || call.operation === 'environ') this.takeVariables(call, value)
    else if (/^(now|today|time)$/.test(call.operation)) this.time ??= timeOf(value)
    else if (path?.startsWith('/') && !pathProblem(path)) this.takeFileCall(call, path, outcome, feed)
  }

  /** The host has said that its working directory is this. */
  takeFolder(path: string): void {
    if (path === '/' || pathProblem(path)) return
    this.served.add(path)
    this.saw(path, 'folder')
  }

  finish(): { mounts: Record<string, MountMode>; files: SessionFile[]; gaps: string[] } {
    const mounts: Record<string, MountMode> = {}
    for (const path of this.served) {
      const mount = this.mountFor(path)
      const mode = this.modes.get(path)
      if (!mounts[mount] || (mode && mounts[mount] !== 'overlay')) mounts[mount] = mode ?? 'ro'
    }
    const parents = new Set([...this.atStart.keys()].flatMap((path) => prefixesOf(path).slice(0, -1)))
    const leaves = [...this.atStart].filter(([path]) => !parents.has(path) && !(path in mounts) && path !== '/')
    let room = MAX_SESSION_FILES_BYTES
    const files = leaves.slice(0, MAX_SESSION_FILES).flatMap(([path, content]): SessionFile[] => {
      const bytes = content instanceof Uint8Array ? content : new Uint8Array()
      if (bytes.length > room) return []
      room -= bytes.length
      return [{ path: content === 'folder' ? `${path}/` : path, bytes }]
    })
    const unread = leaves.filter(([, content]) => content === null).map(([path]) => path)
    const gaps = [
      unread.length > 0 &&
        `The agent saw ${counted(unread.length, 'file')} without reading, such as ${unread[0]}. Here such a file is empty.`,
      files.length < leaves.length &&
        `A session holds no more files, so it leaves out ${leaves.length - files.length}. Mount their folder to replay.`,
    ]
    return { mounts, files, gaps: gaps.filter((gap) => gap !== false) }
  }

  /** The wire does not say where a mount starts, so it is the widest folder in which the host refused nothing. */
  private mountFor(path: string): string {
    const isFile = this.atStart.get(path) !== 'folder' && namesOf(path).length === 1
    const prefixes = isFile ? ['/'] : prefixesOf(path)
    return prefixes.find((prefix) => ![...this.unserved].some((other) => isUnder(other, prefix))) ?? path
  }

  private takeVariables(call: OsCall, value: Value | undefined): void {
    if (value === undefined) return
    const isSet = call.operation === 'getenv' && typeof value === 'string' && value !== call.valueAt(call.args.fallback)
    const pairs = isSet ? [[call.args.name, value]] : call.operation === 'environ' ? pairsOf(value) : []
    this.env = { ...Object.fromEntries(pairs), ...this.env }
  }

  private takeFileCall(call: OsCall, path: string, outcome: Outcome, feed: object): void {
    if (outcome.kind === 'missing') return void this.unserved.add(path)
    const isWrite = call.operation === 'open' ? /[wax+]/.test(call.args.mode) : WRITES.test(call.operation)
    // A host answers that a path outside its mounts does not exist.
    if (outcome.kind !== 'value' || outcome.value !== false) this.served.add(path)
    const isGone =
      outcome.kind === 'raise'
        ? outcome.type === 'FileNotFoundError'
        : call.operation === 'exists' && outcome.kind === 'value' && !outcome.value
    if (isGone && (this.written.get(path) ?? feed) !== feed) this.modes.set(path, 'overlay')
    if (outcome.kind !== 'value') return
    if (isWrite) this.takeWrite(call, path, feed)
    else this.takeRead(call, path, outcome.value)
  }

  private takeWrite({ operation, args }: OsCall, path: string, feed: object): void {
    if (!this.modes.has(path)) this.modes.set(path, 'rw')
    this.saw(prefixesOf(path).at(-2) ?? '/', operation === 'mkdir' && args.parents ? undefined : 'folder')
    if (operation === 'appendText' || operation === 'appendBytes') {
      const added = 'text' in args ? Buffer.byteLength(args.text) : (args.data?.length ?? 0)
      this.appendedBytes.set(path, (this.appendedBytes.get(path) ?? 0) + added)
    } else if (operation === 'unlink' || operation === 'rmdir' || operation === 'rename') {
      this.saw(path, operation === 'rmdir' ? 'folder' : null)
      this.written.delete(path)
      if (operation === 'rename') this.written.set(args.target, feed)
    } else if (operation !== 'open' || /[wx]/.test(args.mode)) this.written.set(path, feed)
  }

  private takeRead({ operation }: OsCall, path: string, value: Value): void {
    if (typeof value === 'string' || value instanceof Uint8Array) {
      const bytes = Buffer.from(value)
      if (operation.startsWith('read'))
        this.saw(path, bytes.subarray(0, bytes.length - (this.appendedBytes.get(path) ?? 0)))
    } else if (operation === 'iterdir' || operation === 'scan') {
      this.saw(path, 'folder')
      for (const entry of itemsOf(value)) {
        const [name, isFolder] = isCompound(entry) && entry.kind === 'path' ? [entry.text] : itemsOf(entry)
        const full = String(name).startsWith('/') ? String(name) : pathIn(path, String(name))
        if (name) this.saw(full, isFolder === true ? 'folder' : null)
      }
    } else if (operation === 'stat') {
      const [mode] = itemsOf(value)
      this.saw(path, typeof mode === 'bigint' && mode & FOLDER_BIT ? 'folder' : null)
    } else if (operation === 'open' || (value === true && operation !== 'isSymlink'))
      this.saw(path, operation === 'isDir' ? 'folder' : null)
  }

  private saw(path: string, content: Uint8Array | 'folder' | null | undefined): void {
    if (content === undefined || pathProblem(path)) return
    if (prefixesOf(path).some((prefix) => this.written.has(prefix))) return
    if (content !== null) this.served.add(path)
    this.atStart.set(path, this.atStart.get(path) ?? content)
  }
}

/** `/a/b` gives `/a` and `/a/b`. */
function prefixesOf(path: string): string[] {
  return namesOf(path).map((_, at, names) => `/${names.slice(0, at + 1).join('/')}`)
}

function timeOf(value: Value | undefined): string | undefined {
  if (typeof value === 'number') return new Date(value * 1000).toJSON() ?? undefined
  return isCompound(value) && 'parts' in value ? isoText(value.kind, value.parts) : undefined
}
