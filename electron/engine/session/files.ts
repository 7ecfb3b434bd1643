// A session's files: those that it holds, the folders that it has been granted, and what its snippets made of them.
import { isUtf8 } from 'node:buffer'
import { posix } from 'node:path'
import { MAX_LISTED_FILES, MAX_SHOWN_FILE_BYTES, MAX_VALUE_CHARS } from '@shared/bounds'
import {
  type FileEntry,
  type FileView,
  type FolderListing,
  type GrantedFolder,
  isUnder,
  namesOf,
  pathIn,
  type SessionFile,
} from '@shared/files'
import { clip } from '@shared/text'
import { createPatch } from 'diff'
import { FileError } from '../files/document'
import { findBadFile, sizeProblem } from '../files/file-cells'
import { OsError } from '../host/os/errors'
import { FileSystem } from '../host/os/file-system'
import { type FileState, filesIn, type MountedFiles, mountFiles } from '../host/os/mounted-files'
import { differences, type Folder, namesIn, nodeAt, type TreeNode } from '../host/os/tree'
import { FRESH_HOST } from '../run/record'
import { pictureIn } from './pictures'
import type { Transcript } from './transcript'

const DIFF_TIMEOUT_MS = 500

export class SessionFiles {
  mountedFiles: MountedFiles

  /** @param onEdit called once the user's edit is made, with the way to take it back */
  constructor(
    private readonly transcript: Transcript,
    /** Those that the session file holds. */
    public own: readonly SessionFile[],
    public folders: readonly GrantedFolder[],
    private readonly onEdit: (label: string, takeBack: () => void) => Promise<void>,
  ) {
    this.mountedFiles = this.build()
  }

  /** After the settings' mounts have changed. */
  refresh(): void {
    this.mountedFiles = this.build()
  }

  setFolders(folders: readonly GrantedFolder[]): void {
    this.folders = folders
    this.refresh()
  }

  /** Each replaces any file of its path. Throws `FileError`, and changes nothing, if the session cannot hold them. */
  put(files: readonly SessionFile[]): Promise<void> {
    const byPath = new Map([...this.own, ...files].map((file) => [file.path, file]))
    const isReplacing = byPath.size < this.own.length + files.length
    return this.edit(isReplacing ? 'Edit File' : 'Add File', [...byPath.values()])
  }

  /** A file that was only listed or asked about is kept empty. Throws `FileError` if the session cannot hold them. */
  takeIn(mountPath: string): Promise<void> {
    const { root } = this.mountedFiles
    const looks = this.transcript.cells.flatMap(({ phase, record }) =>
      phase === 'done' && record ? [...record.diskPaths] : [],
    )
    const read = new Set(looks.flatMap(([path, isRead]) => (isRead ? path : [])))
    const paths = [...new Set(looks.map(([path]) => path))].filter(
      (path) => path !== mountPath && isUnder(path, mountPath),
    )
    const parents = new Set(paths.map((path) => posix.dirname(path)))
    const files = paths.flatMap((path) => {
      const node = new FileSystem(this.mountedFiles.mounts, root).peek(path)
      if (node?.kind === 'folder') return parents.has(path) ? [] : { path: `${path}/`, bytes: Buffer.alloc(0) }
      const isNew = node && !this.own.some((file) => file.path === path)
      return isNew ? { path, bytes: (read.has(path) && this.bytesIn(root, path)) || Buffer.alloc(0) } : []
    })
    if (files.length === 0) throw new FileError(`no snippet that has run has read anything in ${mountPath}`)
    return this.edit(
      'Take In Files',
      [...this.own, ...files],
      this.folders.filter((folder) => folder.mountPath !== mountPath),
    )
  }

  /** A file, or a folder with all that is in it. */
  rename(path: string, target: string): Promise<void> {
    if (target !== path && nodeAt(this.state.root, namesOf(target))) throw new FileError(`${target} is already there`)
    const moved = (file: SessionFile) =>
      isUnder(file.path, path) ? { ...file, path: target + file.path.slice(path.length) } : file
    return this.edit('Rename File', this.own.map(moved))
  }

  remove(path: string): Promise<void> {
    return this.edit(
      'Delete File',
      this.own.filter((file) => !isUnder(file.path, path)),
    )
  }

  /** As it is now, with what the snippets have deleted from it. Folders come first. */
  list(path: string): FolderListing {
    const state = this.state
    const folders = [state.base, state.root].map((root) => nodeAt(root, namesOf(path)))
    const names = [...new Set(folders.flatMap((node) => (node?.kind === 'folder' ? namesIn(node) : [])))].sort()
    const entries = names.slice(0, MAX_LISTED_FILES).map((name) => this.entry(pathIn(path, name), state))
    return { entries: entries.sort((a, b) => Number(b.isFolder) - Number(a.isFolder)), total: names.length }
  }

  view(path: string): FileView {
    const state = this.state
    const entry = this.entry(path, state)
    const [before, after] = [entry.change ? state.base : null, state.root].map(
      (root) => root && this.bytesIn(root, path),
    )
    const isCut = [before, after].some((bytes) => bytes && bytes.length > MAX_SHOWN_FILE_BYTES)
    const [textAtStart, text] = [before, after].map(textOf)
    const canCompare = entry.change && !isCut && (!before || textAtStart !== null) && (!after || text !== null)
    const patch =
      (canCompare && createPatch(path, textAtStart ?? '', text ?? '', '', '', { timeout: DIFF_TIMEOUT_MS })) || ''
    const hunks = patch.indexOf('\n@@')
    const diff = hunks < 0 ? null : clip(patch.slice(hunks + 1), MAX_VALUE_CHARS)
    return {
      ...entry,
      text: text ?? null,
      textAtStart: textAtStart ?? null,
      isCut,
      diff,
      picture: pictureIn(path, after),
    }
  }

  /** As it is now. null if it is no file, or cannot be read. */
  bytes(path: string): Buffer | null {
    return this.bytesIn(this.state.root, path)
  }

  private get state(): FileState {
    return filesIn(this.mountedFiles, (this.transcript.recordBefore()?.hostState ?? FRESH_HOST).files)
  }

  private bytesIn(root: Folder, path: string): Buffer | null {
    try {
      return new FileSystem(this.mountedFiles.mounts, root).read(path)
    } catch (error) {
      if (error instanceof OsError) return null
      throw error
    }
  }

  private entry(path: string, { base, root }: FileState): FileEntry {
    const [before, after] = [base, root].map((tree) => nodeAt(tree, namesOf(path)))
    const node: TreeNode | undefined = after ?? before
    const isChanged = !differences(before, after).next().done
    return {
      path,
      isFolder: node?.kind === 'folder',
      size: node?.kind === 'file' ? node.size : 0,
      change: !isChanged ? null : !before ? 'added' : after ? 'changed' : 'deleted',
      isOwn: Boolean(before) && this.own.some((file) => isUnder(file.path, path)),
    }
  }

  private edit(label: string, files: readonly SessionFile[], folders?: readonly GrantedFolder[]): Promise<void> {
    const bad = findBadFile(files)
    const problem = bad ? `${bad.file.path}: ${bad.problem}` : sizeProblem(files)
    if (problem) throw new FileError(problem)
    const mount = files.find(({ path }) => this.mountedFiles.mounts.some((each) => each.path === path))
    if (mount) throw new FileError(`${mount.path} is a mount, so it cannot be a file`)
    const before = { own: this.own, folders: folders && this.folders }
    const hold = (held: readonly SessionFile[], granted = this.folders) => {
      this.own = held
      this.setFolders(granted)
    }
    hold(files, folders)
    return this.onEdit(label, () => hold(before.own, before.folders))
  }

  private build(): MountedFiles {
    const mountedFiles = mountFiles(this.transcript.state.settings, this.own, this.folders)
    this.transcript.touchContext({ mounts: mountedFiles.mounts })
    return mountedFiles
  }
}

function textOf(bytes: Buffer | null | undefined): string | null {
  const shown = bytes?.subarray(0, MAX_SHOWN_FILE_BYTES)
  return bytes && shown && isUtf8(bytes) && !shown.includes(0) ? shown.toString() : null
}
