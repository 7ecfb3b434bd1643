// File operations for one run, with the official client's results. Each takes the path as the snippet gave it, which
// is how an error names it. An overlay is a second implementation there, and some of its errors differ.
import { createHash } from 'node:crypto'
import { posix } from 'node:path'
import { MAX_FOLDER_ENTRIES, MAX_MOUNTED_FILE_BYTES } from '@shared/bounds'
import { isUnder, isWindowsPath, type Mount, namesOf, pathIn } from '@shared/files'
import { OsError, osError } from './errors'
import { mountOf } from './mounted-files'
import {
  childOf,
  type Folder,
  MemoryFile,
  namesIn,
  newFolder,
  nodeAt,
  type PlainFile,
  TreeEditor,
  type TreeNode,
} from './tree'

interface Place {
  mount: Mount
  /** From the root, with links resolved. */
  names: string[]
  node: TreeNode | undefined
}

interface Lookup {
  isWrite?: boolean
  /** A link at the end of the path is the thing meant, not what it leads to. */
  keepsLink?: boolean
  /** Folders that are missing on the way are no error. */
  makesParents?: boolean
  /** In an overlay: whether a file that stood in the path's way when the snippet began is noticed as such. */
  asksDisk?: boolean
}

export interface ScanEntry {
  /** From the folder that was scanned. */
  path: string
  node: TreeNode | undefined
  isLink: boolean
}

const MOVED: Lookup = { isWrite: true, keepsLink: true }
const MAX_LINK_HOPS = 40
const MAX_SCAN_DEPTH = 64
const SIZE_LIMIT = `${MAX_MOUNTED_FILE_BYTES / 1e6} MB`

export function normalized(path: string): string {
  return posix.resolve('/', path)
}

export class FileSystem {
  /** The mounts that have been written to. */
  readonly written = new Set<Mount>()
  /** Whether any path has been asked about. */
  isUsed = false
  private readonly editor: TreeEditor
  private readonly diskReads = new Set<string>()
  private readonly deleted = new Set<string>()
  private writtenBytes = 0

  constructor(
    private readonly mounts: Mount[],
    private readonly rootAtStart: Folder,
  ) {
    this.editor = new TreeEditor(rootAtStart)
  }

  get root(): Folder {
    return this.editor.root
  }

  /** Equal for two runs that found the disk alike. Empty if it was not looked at. */
  get diskFingerprint(): string {
    return this.diskReads.size > 0
      ? createHash('sha1')
          .update([...this.diskReads].join('\n'))
          .digest('base64')
      : ''
  }

  mountOf(path: string): Mount | undefined {
    this.isUsed = true
    return mountOf(this.mounts, normalized(path))
  }

  /** undefined if the path leads nowhere. */
  peek(path: string, lookup: Lookup = {}): TreeNode | undefined {
    this.namesInMount(path)
    try {
      return this.find(path, lookup).node
    } catch (error) {
      if (error instanceof OsError) return undefined
      throw error
    }
  }

  existing(path: string, asksDisk = true): TreeNode {
    const { node } = this.find(path, { asksDisk })
    if (!node) throw osError('missing', path)
    return node
  }

  file(path: string): PlainFile {
    return plainFile(this.existing(path), path)
  }

  read(path: string): Buffer {
    return contentOf(this.file(path), path)
  }

  /** Links that lead nowhere, or out of the mount, are left out. */
  list(path: string): string[] {
    const folder = this.existing(path, false)
    if (folder.kind !== 'folder') throw osError('notFolder', path)
    const names = namesIn(folder)
    if (names.length > MAX_FOLDER_ENTRIES) throw tooManyEntries()
    if (folder.diskPath) this.diskReads.add(`${folder.diskPath} ${names.join('/')}`)
    const isVisible = (name: string) =>
      childOf(folder, name)?.kind !== 'link' || (!isWindowsPath(name) && this.targetOfLink(pathIn(path, name)))
    return names.filter(isVisible)
  }

  /** The path itself and all below it. The worker matches them against its pattern. */
  scan(path: string, maxDepth: number, entersLinks: (depth: number) => boolean): ScanEntry[] {
    const top = this.peek(path)
    if (!top) throw osError('missing', path)
    const found: ScanEntry[] = [{ path: '', node: top, isLink: this.peek(path, { keepsLink: true })?.kind === 'link' }]
    for (const { path: below, node, isLink } of found) {
      const depth = namesOf(below).length
      if (node?.kind !== 'folder' || depth >= Math.min(maxDepth, MAX_SCAN_DEPTH)) continue
      if (isLink && depth > 0 && (!entersLinks(depth) || !this.peek(posix.join(path, below)))) continue
      const folder = posix.join(path, below)
      for (const name of this.list(folder).filter((each) => !isWindowsPath(each))) {
        const child = childOf(node, name)
        const isChildLink = child?.kind === 'link'
        found.push({
          path: posix.join(below, name),
          node: isChildLink ? this.targetOfLink(pathIn(folder, name)) : child,
          isLink: isChildLink,
        })
      }
      if (found.length > MAX_FOLDER_ENTRIES) throw tooManyEntries()
    }
    return found
  }

  write(path: string, bytes: Uint8Array, how: 'replace' | 'append'): void {
    const place = this.find(path, { isWrite: true, asksDisk: how === 'append' && bytes.length === 0 })
    const old = place.node && plainFile(place.node, path)
    this.writtenBytes += bytes.length
    if (this.writtenBytes > MAX_MOUNTED_FILE_BYTES)
      throw new OsError('OSError', `disk write limit of ${SIZE_LIMIT} exceeded`)
    // The disk may change, so what is appended to is read now.
    const start = how === 'replace' ? undefined : old?.diskPath ? new MemoryFile(contentOf(old, path)) : old
    this.put(place, new MemoryFile(bytes, start))
  }

  writeAt(path: string, offset: number, bytes: Uint8Array): void {
    this.find(path, { isWrite: true })
    const old = this.read(path)
    if (offset > old.length) throw new OsError('ValueError', 'cannot write past the end of the file')
    this.write(path, Buffer.concat([old.subarray(0, offset), bytes, old.subarray(offset + bytes.length)]), 'replace')
  }

  create(path: string): void {
    const place = this.find(path, { isWrite: true, keepsLink: true })
    if (place.node) throw osError('exists', path)
    this.put(place, new MemoryFile(new Uint8Array()))
  }

  makeFolder(path: string, makesParents: boolean, mayExist: boolean): void {
    const place = this.find(path, { isWrite: true, keepsLink: true, makesParents, asksDisk: true })
    if (!place.node) this.put(place, newFolder())
    else if (!mayExist || this.peek(path)?.kind !== 'folder') throw osError('exists', path)
  }

  removeFile(path: string): void {
    const place = this.find(path, { isWrite: true, keepsLink: true })
    if (!place.node) throw osError('missing', path)
    if (place.node.kind === 'folder') throw osError('isFolder', path)
    this.put(place, null)
  }

  removeFolder(path: string): void {
    const place = this.belowMount(path)
    if (!place.node) throw osError('missing', path)
    if (place.node.kind !== 'folder') throw osError('notFolder', path)
    if (namesIn(place.node).length > 0) throw osError('notEmpty', path)
    this.put(place, null)
  }

  rename(path: string, target: string): void {
    const mount = this.mountOf(path)
    if (mount !== this.mountOf(target)) throw osError('otherMount', path, target)
    for (const each of [path, target]) this.namesInMount(each, true)
    for (const each of [path, target]) this.refuseMountItself(each)
    const [from, to] =
      mount?.mode === 'overlay' ? this.placesToMoveInOverlay(path, target) : this.placesToMove(path, target)
    if (!from.node) throw osError('missing', path)
    this.put(from, null)
    this.put(to, from.node)
  }

  /** An overlay refuses links, but lists those that led somewhere when the snippet began. */
  private targetOfLink(path: string): TreeNode | undefined {
    const mount = this.mountOf(path)
    return (mount?.mode === 'overlay' ? new FileSystem([{ ...mount, mode: 'ro' }], this.rootAtStart) : this).peek(path)
  }

  /** In the order in which Linux objects. */
  private placesToMove(path: string, target: string): [Place, Place] {
    const from = this.find(path, MOVED)
    const to = this.find(target, MOVED, path)
    const [source, destination] = [pathOf(from), pathOf(to)]
    if (!from.node || source === destination) return [from, to]
    if (isUnder(destination, source)) throw osError('intoItself', path)
    if (isUnder(source, destination)) throw osError('notEmpty', path)
    refuseToReplace(from, to, path)
    return [from, to]
  }

  private placesToMoveInOverlay(path: string, target: string): [Place, Place] {
    const to = this.find(target, MOVED)
    const from = this.find(path, MOVED)
    const isDeleted = !from.node && this.deleted.has(pathOf(from))
    if (!isDeleted) refuseToReplace(from, to, target)
    if (from.node?.kind !== 'folder') return [from, to]
    if (pathOf(to).startsWith(`${pathOf(from)}/`)) throw osError('intoItselfInOverlay', path)
    if (holdsLink(from.node)) throw osError('denied', path)
    return [from, to]
  }

  private put({ mount, names }: Place, node: TreeNode | null): void {
    this.written.add(mount)
    if (!node) this.deleted.add(`/${names.join('/')}`)
    this.editor.put(names, node)
  }

  private belowMount(path: string): Place {
    this.refuseMountItself(path)
    return this.find(path, { isWrite: true, keepsLink: true })
  }

  private refuseMountItself(path: string): void {
    if (this.namesInMount(path, true).names.length === 0) throw osError('denied', path)
  }

  private refuseIfBlockedAtStart(path: string): void {
    const names = namesOf(normalized(path))
    const isBlocked = names.some((_, depth) => nodeAt(this.rootAtStart, names.slice(0, depth))?.kind === 'file')
    const isKnown = nodeAt(this.root, names) || this.deleted.has(normalized(path))
    if (isBlocked && !isKnown) throw osError('notFolder', path)
  }

  private namesInMount(path: string, isWrite = false): { mount: Mount; names: string[] } {
    const mount = this.mountOf(path)
    if (!mount) throw osError('denied', path)
    if (isWrite && mount.mode === 'ro') throw osError('readOnly', path)
    const names = namesOf(normalized(path)).slice(namesOf(mount.path).length)
    if (names.some(isWindowsPath)) throw osError('denied', normalized(path))
    return { mount, names }
  }

  /** Links are followed here, name by name, so none can lead out of its mount. @param named what an error calls it */
  private find(path: string, lookup: Lookup, named = path): Place {
    const { isWrite, keepsLink, makesParents, asksDisk } = lookup
    const { mount, names: left } = this.namesInMount(path, isWrite)
    const isOverlay = mount.mode === 'overlay'
    if (isOverlay && asksDisk) this.refuseIfBlockedAtStart(path)
    const names = namesOf(mount.path)
    const trail = [nodeAt(this.root, names)]
    let hops = 0
    for (let name = left.shift(); name !== undefined; name = left.shift()) {
      const folder = trail.at(-1)
      if (!folder && !makesParents) throw osError('missing', named)
      if (folder && folder.kind !== 'folder') {
        if (isOverlay && makesParents) throw osError('notFolder', `/${names.join('/')}`)
        throw osError(isOverlay ? 'missing' : 'notFolder', named)
      }
      if (name === '..') {
        if (trail.length === 1) throw osError('denied', named)
        trail.pop()
        names.pop()
        continue
      }
      const node = folder && childOf(folder, name)
      if (folder?.diskPath)
        this.diskReads.add(`${folder.diskPath} ${name} ${node?.kind === 'file' ? node.modifiedSecs : node?.kind}`)
      if (node?.kind === 'link' && !(keepsLink && left.length === 0 && !(isOverlay && isWrite))) {
        if (isOverlay || posix.isAbsolute(node.target) || isWindowsPath(node.target)) throw osError('denied', named)
        if (++hops > MAX_LINK_HOPS) throw osError('linkLoop', named)
        left.unshift(...namesOf(node.target).filter((each) => each !== '.'))
        continue
      }
      trail.push(node)
      names.push(name)
    }
    return { mount, names, node: trail.at(-1) }
  }
}

function pathOf({ names }: Place): string {
  return `/${names.join('/')}`
}

function refuseToReplace({ node }: Place, { node: old }: Place, named: string): void {
  const isFolder = node?.kind === 'folder'
  if (old && isFolder !== (old.kind === 'folder')) throw osError(isFolder ? 'notFolder' : 'isFolder', named)
  if (old?.kind === 'folder' && namesIn(old).length > 0) throw osError('notEmpty', named)
}

function holdsLink(node: TreeNode | undefined): boolean {
  return node?.kind === 'folder' ? namesIn(node).some((name) => holdsLink(childOf(node, name))) : node?.kind === 'link'
}

function plainFile(node: TreeNode, path: string): PlainFile {
  if (node.kind !== 'file') throw osError(node.kind === 'folder' ? 'isFolder' : 'denied', path)
  return node
}

function contentOf(file: PlainFile, path: string): Buffer {
  if (file.size > MAX_MOUNTED_FILE_BYTES)
    throw new OsError('MemoryError', `mount memory usage limit of ${SIZE_LIMIT} exceeded`)
  try {
    return file.read()
  } catch (error) {
    throw osError((error as NodeJS.ErrnoException).code === 'ENOENT' ? 'missing' : 'denied', path)
  }
}

function tooManyEntries(): OsError {
  return new OsError('RuntimeError', `directory scan examined more than ${MAX_FOLDER_ENTRIES} entries`)
}
