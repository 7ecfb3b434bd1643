// Answers the sandbox's file calls, and imports, from the mounts.
import { isUtf8 } from 'node:buffer'
import { DEFAULT_HOST_READ_BYTES } from '@shared/bounds'
import { pathIn } from '@shared/files'
import type { OsCall } from '../../monty/events'
import { subjectOf } from '../../monty/os-calls'
import { type Outcome, raised, returned, returnedText } from '../../monty/requests'
import { list, tuple, type Value } from '../../monty/values'
import type { Backend } from '../backend'
import type { CallLog } from '../call-log'
import { decodeError, OsError, osError } from './errors'
import type { FileSystem } from './file-system'
import { normalized } from './mounted-tree'
import { rename } from './rename'
import type { TreeNode } from './tree'

const NOT_FILE_CALLS = new Set<OsCall['operation']>(['getenv', 'time', 'typeHints'])
const EXISTENCE_CHECKS = new Set<OsCall['operation']>(['exists', 'isFile', 'isDir', 'isSymlink'])
/** The system call that Python names when a path holds a NUL. */
const SYSTEM_CALLS: Partial<Record<OsCall['operation'], string>> = {
  mkdir: 'mkdir',
  unlink: 'unlink',
  rmdir: 'rmdir',
  stat: 'stat',
  iterdir: 'scandir',
  scan: 'scandir',
  resolve: 'lstat',
}
const STAT_FIELDS = 'mode ino dev nlink uid gid size atime mtime ctime'.split(' ').map((name) => `st_${name}`)
const NO_BYTES = new Uint8Array()

export class FilesBackend implements Backend {
  /** @param nowSecs when a file that is not on the disk was last changed */
  constructor(
    private readonly files: FileSystem,
    private readonly log: CallLog,
    private readonly nowSecs: number,
  ) {}

  async os(call: OsCall): Promise<Outcome | null> {
    const startedAt = performance.now()
    const outcome = this.outcomeOf(call)
    if (outcome) this.log.addOsCall(call, outcome, performance.now() - startedAt)
    return outcome
  }

  private outcomeOf(call: OsCall): Outcome | null {
    const path = subjectOf(call)
    if (path === null || NOT_FILE_CALLS.has(call.operation)) return null
    try {
      if (call.operation === 'importModule') return this.moduleFile(call.args.name, call.args.searchPath)
      const paths = call.operation === 'rename' ? [path, call.args.target] : [path]
      if (!paths.some((each) => this.files.mountOf(each))) return null
      const [fault] = paths.flatMap((each, at) => faultIn(each, call, at) ?? [])
      if (fault && !EXISTENCE_CHECKS.has(call.operation)) throw fault
      if (call.operation === 'readText') return returnedText(this.readUtf8(path))
      const value = fault ? false : this.perform(call, path)
      return value === undefined ? null : returned(value)
    } catch (error) {
      if (error instanceof OsError) return raised(error.type, error.message)
      throw error
    }
  }

  private perform({ operation, args }: OsCall, path: string): Value | undefined {
    const { files } = this
    switch (operation) {
      case 'exists':
        return files.peek(path) !== undefined
      case 'isFile':
        return files.peek(path)?.kind === 'file'
      case 'isDir':
        return files.peek(path)?.kind === 'folder'
      case 'isSymlink':
        return files.peek(path, { keepsLink: true })?.kind === 'link'

      case 'readBytes':
        return this.read(path)
      case 'stat':
        return this.stat(files.existing(path))
      case 'iterdir':
        return list(files.list(path).map((name) => ({ kind: 'path', text: pathIn(path, name) })))
      case 'scan': {
        const { maxDepth, hasMaxDepth, followSymlinks, pattern, recurseSymlinks } = args
        const isInsideWildcard = (depth: number) => pattern.slice(0, depth).includes('**')
        const entersLinks = (depth: number) =>
          followSymlinks && (recurseSymlinks || !isInsideWildcard(depth) || pattern.at(-1) !== '**')
        const entries = files.scan(path, hasMaxDepth ? maxDepth : Infinity, entersLinks)
        return list(
          entries.map(({ path, node, isLink }) => tuple(path, node?.kind === 'folder', node?.kind === 'file', isLink)),
        )
      }
      case 'resolve':
      case 'absolute':
        return { kind: 'path', text: normalized(path) }
      case 'writeText':
      case 'appendText':
        files.write(path, Buffer.from(args.text), operation === 'writeText' ? 'replace' : 'append')
        return BigInt(args.text.length - (args.text.match(/[\uD800-\uDBFF]/g)?.length ?? 0))
      case 'writeBytes':
      case 'appendBytes':
        files.write(path, Buffer.from(args.data ?? NO_BYTES), operation === 'writeBytes' ? 'replace' : 'append')
        return BigInt(args.data?.length ?? 0)
      case 'writeBytesAt':
        files.writeAt(path, args.offset, args.data ?? NO_BYTES)
        return BigInt(args.data?.length ?? 0)
      case 'open':
      case 'createExclusive':
        if (operation === 'createExclusive') files.create(path)
        else if (args.mode.startsWith('r')) files.file(path)
        else files.write(path, NO_BYTES, args.mode.startsWith('w') ? 'replace' : 'append')
        return { kind: 'file', path: normalized(path), mode: args.mode, position: 0 }
      case 'mkdir':
        files.makeFolder(path, args.parents, args.existOk)
        return null
      case 'unlink':
        files.removeFile(path)
        return null
      case 'rmdir':
        files.removeFolder(path)
        return null
      case 'rename':
        rename(files, path, args.target)
        return null
      default:
        return undefined
    }
  }

  private moduleFile(module: string, searchPath: string[]): Outcome | null {
    const path = findModule(this.files, module, searchPath)
    return path ? { kind: 'moduleFile', path, source: this.readUtf8(path).toString() } : null
  }

  private read(path: string): Buffer {
    const bytes = this.files.read(path)
    if (bytes.length > DEFAULT_HOST_READ_BYTES)
      this.log.note(
        `A host that sets no memory_usage_limit on its mount would have raised MemoryError: it reads at most ${DEFAULT_HOST_READ_BYTES / 1e6} MB at once, and ${path} is larger.`,
      )
    return bytes
  }

  private readUtf8(path: string): Buffer {
    const bytes = this.read(path)
    if (!isUtf8(bytes)) throw decodeError(bytes)
    return bytes
  }

  private stat(node: TreeNode): Value {
    const [mode, links, size] =
      node.kind === 'folder' ? [0o40755, 2, 4096] : [0o100644, 1, 'size' in node ? node.size : 0]
    const time = ('modifiedSecs' in node && node.modifiedSecs) || this.nowSecs
    const items = [...[mode, 0, 0, links, 0, 0, size].map((number) => BigInt(number ?? 0)), time, time, time]
    return { kind: 'namedtuple', name: 'StatResult', fields: STAT_FIELDS, items }
  }
}

/** The file that an import would read. */
export function findModule(files: FileSystem, module: string, searchPath: string[]): string | undefined {
  const name = module.slice(module.lastIndexOf('.') + 1)
  return searchPath
    .flatMap((folder) => [pathIn(folder, `${name}/__init__.py`), pathIn(folder, `${name}.py`)])
    .find((path) => files.mountOf(path) && files.peek(path)?.kind === 'file')
}

/** @param position 1 for the target of a rename */
function faultIn(path: string, { operation }: OsCall, position: number): OsError | null {
  const names = path.split('/')
  if (Buffer.byteLength(path) > 4096 || names.length > 64 || names.some((name) => Buffer.byteLength(name) > 255)) {
    const letters = [...path]
    return osError('tooLong', `${letters.slice(0, 20).join('')}…${letters.slice(-20).join('')}`)
  }
  if (!path.includes('\0')) return null
  if (operation === 'rename')
    return new OsError('ValueError', `rename: embedded null character in ${position ? 'dst' : 'src'}`)
  const call = SYSTEM_CALLS[operation]
  return new OsError('ValueError', call ? `${call}: embedded null character in path` : 'embedded null byte')
}
