// The files that the sandbox can see, as a tree whose old versions stay as they were: a run makes a new root, and shares
// what it did not change. A granted folder is a part of the tree that is read from the disk when it is looked at.
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathIn } from '@shared/files'

export type TreeNode = Folder | PlainFile | Link | { kind: 'special' }

export interface Folder {
  readonly kind: 'folder'
  /** The folder on the disk whose entries show through. */
  readonly diskPath: string | null
  /** null hides the disk's entry. */
  readonly entries: Map<string, TreeNode | null>
  readonly modifiedSecs?: number
}

export interface PlainFile {
  readonly kind: 'file'
  readonly size: number
  /** Only a file on the disk has these two. */
  readonly diskPath?: string
  readonly modifiedSecs?: number
  read(): Buffer
}

interface Link {
  readonly kind: 'link'
  readonly target: string
}

/** One path at which two trees differ. */
export interface Difference {
  path: string
  before: TreeNode | undefined
  after: TreeNode | undefined
}

export function newFolder(diskPath: string | null = null): Folder {
  return { kind: 'folder', diskPath, entries: new Map() }
}

/** Appending copies nothing until the file is read, so that a loop of small writes stays linear. */
export class MemoryFile implements PlainFile {
  readonly kind = 'file'
  readonly size: number

  /** @param start the file that `bytes` are appended to */
  constructor(
    private bytes: Uint8Array,
    private start?: PlainFile,
  ) {
    this.size = bytes.length + (start?.size ?? 0)
  }

  read(): Buffer {
    if (this.start) {
      const parts = [this.bytes]
      let earlier: PlainFile = this.start
      for (; earlier instanceof MemoryFile && earlier.start; earlier = earlier.start) parts.push(earlier.bytes)
      this.bytes = Buffer.concat([earlier.read(), ...parts.reverse()])
      this.start = undefined
    }
    return Buffer.from(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length)
  }
}

export function childOf(folder: Folder, name: string): TreeNode | undefined {
  if (folder.entries.has(name) || folder.diskPath === null) return folder.entries.get(name) ?? undefined
  return nodeOnDisk(join(folder.diskPath, name))
}

/** Sorted. */
export function namesIn({ diskPath, entries }: Folder): string[] {
  const names = new Set([...(diskPath === null ? [] : namesOnDisk(diskPath)), ...entries.keys()])
  return [...names].filter((name) => entries.get(name) !== null).sort()
}

/** Links are not followed. */
export function nodeAt(root: Folder, names: string[]): TreeNode | undefined {
  return names.reduce<TreeNode | undefined>(
    (node, name) => (node?.kind === 'folder' ? childOf(node, name) : undefined),
    root,
  )
}

/** Makes a new version of a tree. Each folder is copied once, when it is first changed. */
export class TreeEditor {
  private readonly copies = new WeakSet<Folder>()

  constructor(public root: Folder) {}

  /** Makes the folders above it. @param node null to delete */
  put(names: string[], node: TreeNode | null): void {
    const last = names.at(-1)
    if (last === undefined) {
      if (node?.kind === 'folder') this.root = node
      return
    }
    this.root = this.changeable(this.root)
    let folder = this.root
    for (const name of names.slice(0, -1)) {
      const inner = this.changeable(childOf(folder, name))
      folder.entries.set(name, inner)
      folder = inner
    }
    if (node || folder.diskPath !== null) folder.entries.set(last, node)
    else folder.entries.delete(last)
  }

  private changeable(node: TreeNode | undefined): Folder {
    if (node?.kind === 'folder' && this.copies.has(node)) return node
    const copy = node?.kind === 'folder' ? { ...node, entries: new Map(node.entries) } : newFolder()
    this.copies.add(copy)
    return copy
  }
}

/** Parents come first. All that is in a new folder is listed, but not what is in a deleted one or on the disk. */
export function* differences(
  before: TreeNode | undefined,
  after: TreeNode | undefined,
  path = '/',
): Generator<Difference> {
  if (isSameNode(before, after)) return
  const isSameFolder = before?.kind === 'folder' && after?.kind === 'folder' && before.diskPath === after.diskPath
  if (!isSameFolder) yield { path, before, after }
  if (after?.kind !== 'folder' || (!isSameFolder && after.diskPath !== null)) return
  for (const name of new Set([...(isSameFolder ? before.entries.keys() : []), ...after.entries.keys()]))
    yield* differences(isSameFolder ? childOf(before, name) : undefined, childOf(after, name), pathIn(path, name))
}

function isSameNode(a: TreeNode | undefined, b: TreeNode | undefined): boolean {
  if (a === b) return true
  if (a?.kind === 'link' && b?.kind === 'link') return a.target === b.target
  if (a?.kind !== 'file' || b?.kind !== 'file' || a.size !== b.size) return false
  return a.diskPath || b.diskPath ? a.diskPath === b.diskPath : a.read().equals(b.read())
}

/** The system never follows a link for us: each name is looked at by itself, and a link becomes a node. */
function nodeOnDisk(diskPath: string): TreeNode | undefined {
  try {
    refuseLinks(dirname(diskPath))
    const found = lstatSync(diskPath)
    const modifiedSecs = found.mtimeMs / 1000
    if (found.isDirectory()) return { ...newFolder(diskPath), modifiedSecs }
    if (found.isSymbolicLink()) return { kind: 'link', target: readlinkSync(diskPath) }
    if (!found.isFile()) return { kind: 'special' }
    return { kind: 'file', size: found.size, diskPath, modifiedSecs, read: () => readFileSync(refuseLinks(diskPath)) }
  } catch {
    return undefined
  }
}

function namesOnDisk(diskPath: string): string[] {
  try {
    return readdirSync(refuseLinks(diskPath))
  } catch {
    return []
  }
}

/** A record may hold a path from before something on it was replaced by a link. */
function refuseLinks(diskPath: string): string {
  if (realpathSync(diskPath) !== diskPath) throw new Error(`${diskPath} has become a link`)
  return diskPath
}
