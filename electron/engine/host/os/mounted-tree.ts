// The files as one run sees them: where a path leads within its mount, and what the run has changed and looked at.
import { createHash } from 'node:crypto'
import { posix } from 'node:path'
import { isWindowsPath, type Mount, namesOf } from '@shared/files'
import { OsError, osError } from './errors'
import { mountOf } from './mounted-files'
import { childOf, type Folder, nodeAt, TreeEditor, type TreeNode } from './tree'

export interface Place {
  mount: Mount
  /** From the root, with links resolved. */
  names: string[]
  node: TreeNode | undefined
}

export interface Lookup {
  isWrite?: boolean
  /** A link at the end of the path is the thing meant, not what it leads to. */
  keepsLink?: boolean
  /** Folders that are missing on the way are no error. */
  makesParents?: boolean
  /** In an overlay: whether a file that stood in the path's way when the snippet began is noticed as such. */
  asksDisk?: boolean
}

const MAX_LINK_HOPS = 40

export function normalized(path: string): string {
  return posix.resolve('/', path)
}

export class MountedTree {
  /** The mounts that have been written to. */
  readonly written = new Set<Mount>()
  /** Whether any path has been asked about. */
  isUsed = false
  private readonly editor: TreeEditor
  protected readonly diskReads = new Set<string>()
  /** The paths in real folders that it has met, each with whether its content was read. */
  readonly diskPaths = new Map<string, boolean>()
  readonly deleted = new Set<string>()

  constructor(
    private readonly mounts: Mount[],
    protected readonly rootAtStart: Folder,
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

  put({ mount, names }: Place, node: TreeNode | null): void {
    this.written.add(mount)
    if (!node) this.deleted.add(`/${names.join('/')}`)
    this.editor.put(names, node)
  }

  refuseMountItself(path: string): void {
    if (this.namesInMount(path, true).names.length === 0) throw osError('denied', path)
  }

  private refuseIfBlockedAtStart(path: string): void {
    const names = namesOf(normalized(path))
    const isBlocked = names.some((_, depth) => nodeAt(this.rootAtStart, names.slice(0, depth))?.kind === 'file')
    const isKnown = nodeAt(this.root, names) || this.deleted.has(normalized(path))
    if (isBlocked && !isKnown) throw osError('notFolder', path)
  }

  namesInMount(path: string, isWrite = false): { mount: Mount; names: string[] } {
    const mount = this.mountOf(path)
    if (!mount) throw osError('denied', path)
    if (isWrite && mount.mode === 'ro') throw osError('readOnly', path)
    const names = namesOf(normalized(path)).slice(namesOf(mount.path).length)
    if (names.some(isWindowsPath)) throw osError('denied', normalized(path))
    return { mount, names }
  }

  /** Links are followed here, name by name, so none can lead out of its mount. @param named what an error calls it */
  find(path: string, lookup: Lookup, named = path): Place {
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
    if (trail.at(-1) && mount.diskPath) this.meet(path)
    return { mount, names, node: trail.at(-1) }
  }

  protected meet(path: string, isRead = false): void {
    this.diskPaths.set(normalized(path), isRead || Boolean(this.diskPaths.get(normalized(path))))
  }
}
