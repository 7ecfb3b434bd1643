// File operations for one run, with the official client's results. Each takes the path as the snippet gave it, which
// is how an error names it. An overlay is a second implementation there, and some of its errors differ.
import { posix } from 'node:path'
import { MAX_FOLDER_ENTRIES, MAX_MOUNTED_FILE_BYTES } from '@shared/bounds'
import { isWindowsPath, namesOf, pathIn } from '@shared/files'
import { OsError, osError } from './errors'
import { MountedTree, type Place } from './mounted-tree'
import { childOf, MemoryFile, namesIn, newFolder, type PlainFile, type TreeNode } from './tree'

export interface ScanEntry {
  /** From the folder that was scanned. */
  path: string
  node: TreeNode | undefined
  isLink: boolean
}

const MAX_SCAN_DEPTH = 64
const SIZE_LIMIT = `${MAX_MOUNTED_FILE_BYTES / 1e6} MB`

export class FileSystem extends MountedTree {
  private writtenBytes = 0

  existing(path: string, asksDisk = true): TreeNode {
    const { node } = this.find(path, { asksDisk })
    if (!node) throw osError('missing', path)
    return node
  }

  file(path: string): PlainFile {
    return plainFile(this.existing(path), path)
  }

  read(path: string): Buffer {
    const file = this.file(path)
    if (file.diskPath) this.meet(path, true)
    return contentOf(file, path)
  }

  /** Links that lead nowhere, or out of the mount, are left out. */
  list(path: string): string[] {
    const folder = this.existing(path, false)
    if (folder.kind !== 'folder') throw osError('notFolder', path)
    const names = namesIn(folder)
    if (names.length > MAX_FOLDER_ENTRIES) throw tooManyEntries()
    if (folder.diskPath) this.diskReads.add(`${folder.diskPath} ${names.join('/')}`)
    for (const name of folder.diskPath ? names : []) this.meet(pathIn(path, name))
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
    const start = how === 'replace' ? undefined : old?.diskPath ? new MemoryFile(this.read(path)) : old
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

  /** An overlay refuses links, but lists those that led somewhere when the snippet began. */
  private targetOfLink(path: string): TreeNode | undefined {
    const mount = this.mountOf(path)
    return (mount?.mode === 'overlay' ? new MountedTree([{ ...mount, mode: 'ro' }], this.rootAtStart) : this).peek(path)
  }

  private belowMount(path: string): Place {
    this.refuseMountItself(path)
    return this.find(path, { isWrite: true, keepsLink: true })
  }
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
